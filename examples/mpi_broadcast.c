// usage: mpirun -n 4 mpi_broadcast
// One rank compiles a kernel, and all ranks run it. This assumes that their devices are alike.
#include "cudajit.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cudajit_error *error) {
  if (error) fprintf(stderr, "%s\n", cudajit_error_message(error)), MPI_Abort(MPI_COMM_WORLD, 1);
}

static cudajit_program *compile_once(int rank, const char *source, const char *target) {
  cudajit_program *program = NULL;
  size_t size = 0;
  void *bytes = NULL;
  if (rank == 0) {
    check(cudajit_compile(&(cudajit_compile_desc){.struct_size = sizeof(cudajit_compile_desc),
                                                  .source = source,
                                                  .target = target},
                          &program));
    bytes = (void *)cudajit_program_save(program, &size);
    printf("rank 0 compiled %zu bytes for %s\n", size, target);
  }
  MPI_Bcast(&size, sizeof size, MPI_BYTE, 0, MPI_COMM_WORLD);
  if (rank != 0 && !(bytes = malloc(size + 1))) MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Bcast(bytes, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD);
  if (rank != 0) check(cudajit_program_restore(bytes, size, &program)), free(bytes);
  return program;
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  cudajit_device *device;
  cudajit_module *module;
  cudajit_kernel *kernel;
  void *memory;
  check(cudajit_device_open("any", &device));
  cudajit_program *program =
      compile_once(rank, "__global__ void square(int n, int *out) { *out = n * n; }",
                   cudajit_device_describe(device)->target);
  check(cudajit_module_load(device, program, &module));
  check(cudajit_module_kernel(module, "square", &kernel));

  int square;
  int sum = 0;
  cudajit_launch_desc launch = {.struct_size = sizeof launch, .grid = {1}, .block = {1}};
  check(cudajit_alloc(device, sizeof square, &memory));
  check(cudajit_launch(kernel, &launch,
                       (cudajit_arg[]){cudajit_arg_i32(rank + 1), cudajit_arg_pointer(memory)}, 2));
  check(cudajit_download(device, &square, memory, sizeof square, NULL));
  MPI_Reduce(&square, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("the squares add up to %d\n", sum);

  check(cudajit_free(device, memory));
  cudajit_module_release(module);
  cudajit_program_release(program);
  cudajit_device_release(device);
  return MPI_Finalize();
}
