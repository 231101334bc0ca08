// Each change to the list is a single store, so that the list is valid in the child of a fork.
#include "run/cpu/faults.h"

#include "base/error.h"

#include <stdlib.h>

typedef _Atomic(struct cj_fault *) fault_link;
typedef struct cj_fault {
  cudajit_error *error;
  uint64_t thread;
  bool reported; // to another thread
  fault_link next;
} fault;

// A thread may end without ever waiting, so we keep only so many faults that have been reported.
enum { MOST_REPORTED = 64 };

// The system reuses the ids of threads that have ended, so we count our own.
static uint64_t this_thread(void) {
  static _Atomic uint64_t count;
  static _Thread_local uint64_t own;
  if (!own) own = ++count;
  return own;
}

static cudajit_error *detach(fault_link *link) {
  fault *found = *link;
  *link = found->next;
  cudajit_error *error = found->error;
  free(found);
  return error;
}

// Returns the link to the calling thread's fault, or the empty link at the end.
static fault_link *find_own(cj_faults *faults) {
  fault_link *link = &faults->first;
  while (*link && (*link)->thread != this_thread()) link = &(*link)->next;
  return link;
}

void cj_faults_keep(cj_faults *faults, cudajit_error *error) {
  cj_lock_take(&faults->lock);
  fault_link *own = find_own(faults);
  if (*own && (*own)->reported) cudajit_error_free(detach(own));
  size_t reported = 0;
  for (fault_link *link = &faults->first; *link;)
    if ((*link)->reported && ++reported > MOST_REPORTED) cudajit_error_free(detach(link));
    else link = &(*link)->next;
  bool is_first = !*find_own(faults);
  fault *made = is_first ? calloc(1, sizeof *made) : NULL;
  if (made) {
    made->error = error;
    made->thread = this_thread();
    made->next = faults->first;
    faults->first = made;
  } else {
    if (is_first) faults->lost = true;
    cudajit_error_free(error);
  }
  cj_lock_give(&faults->lock);
}

bool cj_faults_pending(cj_faults *faults) {
  if (!faults->first) return false;
  cj_lock_take(&faults->lock);
  const fault *own = *find_own(faults);
  bool pending = own && !own->reported;
  cj_lock_give(&faults->lock);
  return pending;
}

cudajit_error *cj_faults_take(cj_faults *faults) {
  if (faults->lost && atomic_exchange(&faults->lost, false)) return cj_out_of_memory();
  if (!faults->first) return NULL;
  cj_lock_take(&faults->lock);
  fault_link *own = find_own(faults);
  cudajit_error *error = *own ? detach(own) : NULL;
  for (fault *other = faults->first; !error && other; other = other->next)
    if (!other->reported) {
      other->reported = true;
      error = cj_error(other->error->code, "%s", other->error->message);
    }
  cj_lock_give(&faults->lock);
  return error;
}

void cj_faults_free(cj_faults *faults) {
  while (faults->first) cudajit_error_free(detach(&faults->first));
}
