// Loads the system's shared libraries into a fully static program. docs/static-programs.md explains
// the method. The system's glibc and all that runs on it are "foreign", and the program with its
// own C library is the "host". This header is what library.c needs of the folder.
#ifndef CJ_FOREIGN_H
#define CJ_FOREIGN_H

#include "base/os/library.h"

#ifdef CJ_WITH_FOREIGN

bool cj_foreign_open(const char *path, cj_library *library, const char **why);
int cj_foreign_find(const cj_library *library, const char *symbol, void **address);
// Returns the gate to a foreign function, or to a function of the host if there are no rules.
// Returns 0 if no gate is left.
uintptr_t cj_foreign_gate(uintptr_t function, unsigned generation, const cj_gate_rules *rules);
int cj_foreign_enter(unsigned generation, cj_visit *visit);
void cj_foreign_leave(const cj_visit *visit);
void **cj_foreign_note(unsigned generation);

#else

static inline bool cj_foreign_open(const char *path, cj_library *library, const char **why) {
  (void)path, (void)library;
  *why = "this build cannot load a library into a fully static program; link without -static";
  return false;
}
// No library is foreign, so these are never reached.
#define cj_foreign_find(library, symbol, address) 0
#define cj_foreign_gate(function, generation, rules) ((void)(rules), (uintptr_t)0)
#define cj_foreign_enter(generation, visit) 0
#define cj_foreign_leave(visit) (void)0
#define cj_foreign_note(generation) NULL

#endif
#endif
