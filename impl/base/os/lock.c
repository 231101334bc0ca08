// The cj_lock of base/os/thread.h, which is the same on every system.
#include "base/os/process.h"
#include "base/os/thread.h"

bool cj_lock_try(cj_lock *lock) {
  int self = cj_process_id();
  return __atomic_exchange_n(&lock->holder, self, __ATOMIC_SEQ_CST) != self;
}

bool cj_lock_take(cj_lock *lock) {
  for (int self = cj_process_id();; cj_sleep(20)) {
    int last = __atomic_exchange_n(&lock->holder, self, __ATOMIC_SEQ_CST);
    if (last != self) return last;
  }
}

void cj_lock_give(cj_lock *lock) { __atomic_store_n(&lock->holder, 0, __ATOMIC_SEQ_CST); }
