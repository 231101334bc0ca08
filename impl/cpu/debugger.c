// gdb's interface for code that is made at run time. It finds these two symbols by name.
#include "cpu/object.h"

#include <pthread.h>

enum { ADDED = 1, REMOVED = 2 };

// NOLINTBEGIN(bugprone-reserved-identifier,misc-use-internal-linkage)
struct {
  uint32_t version, action;
  cj_debugger_entry *changed, *first;
} __jit_debug_descriptor = {.version = 1};

__attribute__((noinline)) void __jit_debug_register_code(void) {
  __asm__ volatile("" ::"r"(&__jit_debug_descriptor) : "memory");
}
// NOLINTEND(bugprone-reserved-identifier,misc-use-internal-linkage)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void announce_and_unlock(cj_debugger_entry *entry, uint32_t action) {
  __jit_debug_descriptor.changed = entry;
  __jit_debug_descriptor.action = action;
  __jit_debug_register_code();
  pthread_mutex_unlock(&lock);
}

void cj_debugger_add(cj_debugger_entry *entry) {
  pthread_mutex_lock(&lock);
  entry->next = __jit_debug_descriptor.first;
  if (entry->next) entry->next->previous = entry;
  __jit_debug_descriptor.first = entry;
  announce_and_unlock(entry, ADDED);
}

void cj_debugger_remove(cj_debugger_entry *entry) {
  pthread_mutex_lock(&lock);
  *(entry->previous ? &entry->previous->next : &__jit_debug_descriptor.first) = entry->next;
  if (entry->next) entry->next->previous = entry->previous;
  announce_and_unlock(entry, REMOVED);
}
