// The host's code cannot run on a foreign thread, so a foreign library's calls into the host are
// handed to threads of the host's C library. One of those is always free, so that a callback that
// waits does not hold up the next one.
#include "base/os/linux/foreign/internal.h"
#include "base/os/thread.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static _Atomic(cj_job *) waiting;
static cj_event posted;
static cj_mutex taker; // only its holder takes jobs and waits for `posted`
static atomic_int free_threads;
static cj_cores cores;

static int add_thread(void);

static void *serve(void *unused) {
  for (;;) {
    cj_mutex_lock(&taker);
    cj_job *job;
    while (!(job = waiting) || !atomic_compare_exchange_weak(&waiting, &job, job->next))
      if (!job) cj_event_poll(&posted, &cores, CJ_SERVER), cj_event_wait(&posted, NULL);
    cj_mutex_unlock(&taker);
    if (--free_threads == 0) add_thread();
    job->run(job->argument);
    free_threads++;
    cj_event_set(&job->done);
  }
  return unused;
}

static int add_thread(void) {
  cj_thread thread;
  free_threads++;
  int failure = cj_thread_start(&thread, 0, serve, NULL);
  if (failure) free_threads--;
  return failure;
}

int cj_callbacks_start(void) {
  waiting = NULL;
  posted = (cj_event){0};
  free_threads = 0;
  cj_mutex_init(&taker);
  return add_thread();
}

void cj_callback_run(void (*run)(void *), void *argument) {
  cj_job job = {.run = run, .argument = argument, .next = waiting};
  while (!atomic_compare_exchange_weak(&waiting, &job.next, &job)) {}
  cj_event_set(&posted);
  cj_event_poll(&job.done, &cores, CJ_CALLER);
  cj_event_wait(&job.done, NULL);
}

typedef struct {
  const char *bytes;
  size_t size;
} text;

static void write_to_host(void *argument) {
  text *part = argument;
  part->size = fwrite(part->bytes, 1, part->size, stdout);
  fflush(stdout);
}

static ssize_t write_from_foreign(void *cookie, const char *bytes, size_t size) {
  (void)cookie;
  text part = {bytes, size};
  cj_callback_run(write_to_host, &part);
  return (ssize_t)part.size;
}

// The driver prints a kernel's output to the foreign stdout. With a buffer of its own, that would
// come out of order with the host's output, and never be flushed at exit.
void cj_callbacks_share_stdout(void *unused) {
  (void)unused;
  char *stream =
      cj_glibc.fopencookie(NULL, "w", (cj_cookie_functions){.write = write_from_foreign});
  if (!stream) return;
  cj_glibc.setbuf(stream, NULL);
  // fileno(stdout) must still work. The layout of FILE is part of glibc's ABI.
  enum { FILENO_OFFSET = 112 };
  *(int *)(stream + FILENO_OFFSET) = STDOUT_FILENO;
  *cj_glibc.standard_output = stream;
}
