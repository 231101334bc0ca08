#include "cpu/debugger.h"

#include "base/process.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

__asm__(".pushsection .rodata\n"
        "debugger_hook: .incbin \"" CJ_DEBUGGER_HOOK_FILE "\"\n"
        "debugger_hook_end:\n"
        ".popsection\n");
__attribute__((visibility("hidden"))) extern const char debugger_hook[], debugger_hook_end[];

enum { ADDED = 1, REMOVED = 2 };

static cj_lock lock;
static cj_debugger_list *list;
static void (*announce)(void);

// The file stays open, for gdb reads the library by this path.
static bool load_hook(void) {
  int file = cj_is_static_program() ? -1 : cj_memory_file("cudajit-gdb");
  if (file < 0) return false;
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), file);
  bool written =
      cj_write_all(file, debugger_hook, (uintptr_t)debugger_hook_end - (uintptr_t)debugger_hook);
  void *library = written ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
  void *function = library ? dlsym(library, "__jit_debug_register_code") : NULL;
  memcpy((void *)&announce, (const void *)&function, sizeof function);
  list = function ? dlsym(library, "__jit_debug_descriptor") : NULL;
  if (!list) close(file);
  return list;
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
