// Events that threads of both C libraries can share, because they use the kernel's futex directly.
#include "base/os/linux/foreign/internal.h"
#include "base/os/linux/foreign/machine.h"
#include "base/os/processor.h"

#include <errno.h>

enum { CLEAR, SET, AWAITED };
enum { PRIVATE_WAIT = 128, PRIVATE_WAKE = 129 };

// About 2 and 50 microseconds.
enum { SHORT_POLL_CYCLES = 6000, POLL_CYCLES = 150000 };

static bool poll_for(const cj_event *event, uint64_t cycles) {
  for (uint64_t start = cj_cycles(); cj_cycles() - start < cycles; cj_pause())
    if (atomic_load_explicit(&event->state, memory_order_relaxed) == SET) return true;
  return false;
}

// Polling would keep the other thread from running if the two share a core.
void cj_event_poll(const cj_event *event, cj_cores *cores, cj_role role) {
  if (poll_for(event, SHORT_POLL_CYCLES)) return;
  unsigned core = 0;
  cj_system_call(SYS_getcpu, (uintptr_t)&core, 0, 0, 0);
  atomic_store_explicit(&cores->last[role], core + 1, memory_order_relaxed);
  if (atomic_load_explicit(&cores->last[!role], memory_order_relaxed) != core + 1)
    poll_for(event, POLL_CYCLES);
}

// The waiter may free the event as soon as it is set. Waking an unused address does no harm.
void cj_event_set(cj_event *event) {
  if (atomic_exchange(&event->state, SET) == AWAITED)
    cj_system_call(SYS_futex, (uintptr_t)&event->state, PRIVATE_WAKE, 1, 0);
}

bool cj_event_wait(cj_event *event, const struct timespec *limit) {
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
