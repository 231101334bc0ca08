// Memory that runs out while LLVM starts is an error, and later compiles work.
#include "test.h"

#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const cudajit_compile_desc desc = {.source = "__global__ void k(float *x) { *x += 1; }"};
static pthread_barrier_t limited;
enum { REFUSED = 10 };

static void *compile_when_limited(void *unused) {
  (void)unused;
  pthread_barrier_wait(&limited);
  return cudajit_compile(&desc, &(cudajit_program *){NULL});
}

// Exits with REFUSED if a compile ran out of memory.
_Noreturn static void compile_with_room(unsigned thread_count, size_t bytes) {
  enum { SMALLEST_STACK = 32 << 20 };
  alarm(60);
  pthread_t threads[2];
  CHECK(!pthread_barrier_init(&limited, NULL, thread_count + 1));
  for (unsigned i = 0; i < thread_count; i++)
    CHECK(!pthread_create(&threads[i], NULL, compile_when_limited, NULL));
  struct rlimit usual;
  CHECK(!getrlimit(RLIMIT_AS, &usual));
  rlim_t limit = memory_in_use() + (size_t)thread_count * SMALLEST_STACK + bytes;
  CHECK(!setrlimit(RLIMIT_AS, &(struct rlimit){limit, usual.rlim_max}));
  pthread_barrier_wait(&limited);
  void *errors[2] = {NULL};
  for (unsigned i = 0; i < thread_count; i++) pthread_join(threads[i], &errors[i]);
  CHECK(!setrlimit(RLIMIT_AS, &usual));
  for (unsigned i = 0; i < thread_count; i++)
    if (errors[i]) FAILS(errors[i], OUT_OF_MEMORY, "");
  OK(cudajit_compile(&desc, &(cudajit_program *){NULL}));
  _exit(errors[0] || errors[1] ? REFUSED : 0);
}

TEST(guest_memory_runs_out_in_the_first_compile) {
  start_capture(stderr);
  int refusals = 0;
  for (unsigned round = 0; round < 40; round++) {
    size_t bytes = (size_t)round * round * 4096;
    if (!fork()) compile_with_room(1 + round % 2, bytes);
    int status;
    CHECK(wait(&status) > 0);
    if (status && !(WIFEXITED(status) && WEXITSTATUS(status) == REFUSED))
      FAIL("with %zu bytes to spare, the status is %#x: %s", bytes, status, end_capture(stderr));
    refusals += status != 0;
  }
  CHECK_TEXT(end_capture(stderr), "");
  CHECK(refusals > 10);
}
