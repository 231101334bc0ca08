#include "run/cpu/debugger.h"

#include "base/os/library.h"
#include "base/os/platform.h"
#include "base/os/thread.h"

CJ_INCLUDE_FILE(debugger_hook, CJ_DEBUGGER_HOOK_FILE);

enum { ADDED = 1, REMOVED = 2 };

static cj_lock lock;
static cj_debugger_list *list;
static void (*announce)(void);

static bool load_hook(void) {
  cj_library library;
  return cj_library_open_bytes("cudajit-gdb", debugger_hook,
                               (uintptr_t)debugger_hook_end - (uintptr_t)debugger_hook, &library) &&
         !cj_library_bind(&library, "__jit_debug_register_code", (void *)&announce) &&
         !cj_library_bind(&library, "__jit_debug_descriptor", (void *)&list);
}

bool cj_debugger_add(cj_debugger_entry *entry) {
  cj_lock_take(&lock);
  bool ready = list || load_hook();
  if (ready) {
    entry->next = list->first;
    if (entry->next) entry->next->previous = entry;
    list->first = list->changed = entry;
    list->action = ADDED;
    announce();
  }
  cj_lock_give(&lock);
  return ready;
}

void cj_debugger_remove(cj_debugger_entry *entry) {
  cj_lock_take(&lock);
  *(entry->previous ? &entry->previous->next : &list->first) = entry->next;
  if (entry->next) entry->next->previous = entry->previous;
  list->changed = entry;
  list->action = REMOVED;
  announce();
  cj_lock_give(&lock);
}
