// The faults of launches, kept until a call that waits for the device reports them.
//
// The thread that made the launch always gets its fault. If another thread waits first, that one
// gets the fault as well, since it may be waiting for the same launch.
#ifndef CJ_CPU_FAULTS_H
#define CJ_CPU_FAULTS_H

#include "base/os/thread.h"
#include "cudajit.h"

#include <stdatomic.h>

// Initialise it with zeros.
typedef struct {
  cj_lock lock;
  _Atomic(struct cj_fault *) first;
  atomic_bool lost; // there was no memory to keep a fault
} cj_faults;

// Takes over the fault of the calling thread's launch.
void cj_faults_keep(cj_faults *faults, cudajit_error *error);
// Whether a launch of the calling thread's has a fault that nobody has heard of.
bool cj_faults_pending(cj_faults *faults);
cudajit_error *cj_faults_take(cj_faults *faults);
void cj_faults_free(cj_faults *faults);

#endif
