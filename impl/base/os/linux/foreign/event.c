// Events that threads of both C libraries can share, because they use the kernel's futex directly.
#include "base/os/linux/foreign/internal.h"
#include "base/os/linux/foreign/machine.h"

#include <errno.h>

enum { CLEAR, SET, AWAITED };
enum { PRIVATE_WAIT = 128, PRIVATE_WAKE = 129 };

// Waking a thread takes longer than most calls do, so a waiter first polls for about 50 µs.
enum { POLL_CYCLES = 150000 };
static bool polls;

void cj_events_poll_first(bool poll) { polls = poll; }

// The waiter may free the event as soon as it is set. Waking an unused address does no harm.
void cj_event_set(cj_event *event) {
  if (atomic_exchange(&event->state, SET) == AWAITED)
    cj_system_call(SYS_futex, (uintptr_t)&event->state, PRIVATE_WAKE, 1, 0);
}

bool cj_event_wait(cj_event *event, const struct timespec *limit) {
  if (polls && !limit)
    for (uint64_t start = cj_cycles(); cj_cycles() - start < POLL_CYCLES; cj_pause())
      if (atomic_load_explicit(&event->state, memory_order_relaxed) == SET) break;
  for (;;) {
    int state = CLEAR;
    if (!atomic_compare_exchange_strong(&event->state, &state, AWAITED) && state == SET) break;
    if (cj_system_call(SYS_futex, (uintptr_t)&event->state, PRIVATE_WAIT, AWAITED,
                       (uintptr_t)limit) == -ETIMEDOUT)
      return false;
  }
  // An exchange also makes visible what a second setter wrote in the meantime.
  atomic_exchange(&event->state, CLEAR);
  return true;
}
