// Registers a loaded object file with gdb. The object's sections must have their addresses filled
// in. The structs are those of gdb's JIT interface.
#ifndef CJ_DEBUGGER_H
#define CJ_DEBUGGER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct cj_debugger_entry {
  struct cj_debugger_entry *next, *previous;
  const char *bytes;
  uint64_t size;
} cj_debugger_entry;

typedef struct {
  uint32_t version, action;
  cj_debugger_entry *changed, *first;
} cj_debugger_list;

// Returns false if this process cannot load a shared library from memory.
bool cj_debugger_add(cj_debugger_entry *entry);
void cj_debugger_remove(cj_debugger_entry *entry);

#endif
