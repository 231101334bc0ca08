// usage: open_device ID
// Opens a device, uses it from a second thread, and prints its name. It links no compiler.
#include "cudajit.h"

#include <pthread.h>
#include <stdio.h>

static void *use(void *device) { return cudajit_device_synchronize(device); }

int main(int argc, char **argv) {
  cudajit_device *device;
  void *error = cudajit_device_open(argv[argc - 1], &device);
  pthread_t thread;
  if (!error && (pthread_create(&thread, NULL, use, device) || pthread_join(thread, &error)))
    return 2;
  if (error)
    fprintf(stderr, "code %d: %s\n", cudajit_error_code(error), cudajit_error_message(error));
  else puts(cudajit_device_describe(device)->name);
  return error != NULL;
}
