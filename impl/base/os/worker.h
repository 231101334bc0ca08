// Worker processes that run our own code apart from the host.
//
// On Linux the host forks one helper, early. The helper forks each worker, so a worker inherits
// none of the locks and little of the memory that the host has by then. Each worker also has a
// keeper process, which kills it when the host asks or dies, and reports how it ended.
#ifndef CJ_OS_WORKER_H
#define CJ_OS_WORKER_H

#include "base/os/file.h"
#include "cudajit.h"

typedef struct {
  // Runs once in the new helper, to reset what it has inherited from the host.
  void (*reset)(void);
  // Runs in each worker, which ends when it returns. Returning ENOMEM says that memory ran out.
  int (*serve)(cj_handle channel, uint64_t memory_bytes);
  uint64_t memory_bytes; // how far a worker's address space may grow
} cj_worker_program;

// The user of this header defines this function. A system that cannot fork calls it in each new
// worker.
cj_worker_program cj_own_worker(uint64_t memory_bytes);

typedef struct {
  cj_handle control; // the helper ends when this is closed
  int process;       // 0 if we must not wait for it
  uint64_t memory_bytes;
} cj_helper;

typedef struct {
  cj_handle channel; // to the worker
  cj_handle keeper;
} cj_worker_process;

typedef struct {
  // ENDED means that another process asked it to end. KILLED means that it was given no choice, as
  // when the machine is out of memory.
  enum { CJ_WORKER_OUT_OF_MEMORY, CJ_WORKER_CRASHED, CJ_WORKER_KILLED, CJ_WORKER_ENDED } how;
  const char *signal; // the name of the signal that ended it, or NULL
} cj_worker_end;

// ---- In the host

// Returns what this system lacks for workers, or NULL.
const char *cj_workers_lack(void);

int cj_helper_start(const cj_worker_program *program, cj_helper *helper);
void cj_helper_end(cj_helper *helper);

// Returns EPIPE if the helper is gone.
int cj_worker_start(const cj_helper *helper, cj_worker_process *worker);
// Whether an idle worker is still there.
bool cj_worker_is_alive(cj_worker_process worker);
// Kills the worker and waits until it has ended.
cj_worker_end cj_worker_stop(cj_worker_process worker);
// Closes our handles and leaves the worker running, as the child of a fork must.
void cj_worker_leave(cj_worker_process worker);

// ---- On both sides

// Sends or receives exactly `size` bytes. The deadline is a time on the clock of cj_seconds, and 0
// means none. Returns 0, ETIMEDOUT, ECANCELED, or the error that says why the other side is gone.
int cj_worker_transfer(cj_handle channel, bool sends, void *bytes, size_t size, double deadline,
                       const cudajit_cancel *cancel);

// ---- In a worker

// How far the worker's address space has grown since it began to serve, not counting a fixed
// allowance for space that is only reserved.
uint64_t cj_worker_growth(void);
_Noreturn void cj_worker_exit(int status);

#endif
