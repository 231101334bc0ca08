// The child of a fork does not wait for a lock that another thread of its parent held.
#include "device.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

typedef cudajit_error *call(void);

static void *run_call(void *function) { return (*(call **)function)(); }

// Forks while another thread's call is stuck in a function of the mock driver. The child then makes
// the same call, which must return.
static void fork_inside(const char *driver_function, call *function, void (*in_child)(call *)) {
  static call *stuck;
  stuck = function;
  setenv("MOCK_HANG", driver_function, 1);
  setenv("MOCK_HANG_NOTE", scratch("stuck"), 1);
  pthread_t thread;
  CHECK(!pthread_create(&thread, NULL, run_call, (void *)&stuck));
  while (access(scratch("stuck"), F_OK)) usleep(1000);
  if (!fork()) alarm(60), in_child(function), _exit(0);
  int status;
  CHECK(wait(&status) > 0 && !status);
  _exit(0);
}

// A static program's child is refused by the driver, and a dynamic one's is not by the mock.
static void call_again(call *function) {
  unsetenv("MOCK_HANG");
  if (STATIC_PROGRAM) FAILS(function(), DRIVER, "fork");
  else OK(function());
}

static cudajit_module *module;
static cudajit_kernel *kernel;
static cudajit_image *image;

static void load_on_the_mock(void) {
  setenv("CUDAJIT_DRIVER", MOCK_DRIVER, 1);
  module = load_source("__global__ void k() {}", NULL, NULL);
}

static cudajit_error *find_kernel(void) { return cudajit_module_kernel(module, "k", &kernel); }

TEST(guest_child_finds_a_kernel) {
  load_on_the_mock();
  fork_inside("cuModuleGetFunction", find_kernel, call_again);
}

static cudajit_error *launch_with_much_shared_memory(void) {
  return cudajit_launch(kernel, SHAPE(.grid = {1}, .block = {1}, .shared_bytes = 60000), NULL, 0);
}

TEST(guest_child_raises_the_limit_on_shared_memory) {
  load_on_the_mock();
  OK(find_kernel());
  fork_inside("cuFuncSetAttribute", launch_with_much_shared_memory, call_again);
}

static cudajit_error *make_texture(void) {
  return cudajit_image_texture(image, NULL, &(uint64_t){0});
}

TEST(guest_child_makes_a_texture) {
  load_on_the_mock();
  OK(cudajit_image_create(device, &(cudajit_image_desc){.width = 4}, &image));
  fork_inside("cuTexObjectCreate", make_texture, call_again);
}

static cudajit_error *open_gpu(void) { return cudajit_device_open("cuda", &device); }

// The mock still hangs here, as a driver would whose own lock is held.
static void be_refused(call *function) { FAILS(function(), DRIVER, "fork"); }

TEST(guest_child_does_not_enter_a_driver_that_was_starting) {
  setenv("CUDAJIT_DRIVER", MOCK_DRIVER, 1);
  fork_inside("cuInit", open_gpu, be_refused);
}
