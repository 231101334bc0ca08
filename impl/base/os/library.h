// Shared libraries, which are loaded at run time and never unloaded.
//
// In a fully static program, a library runs on the system's C library and not on the program's own,
// so its functions cannot be called directly. They are called through a gate, or during a visit. In
// a dynamic program a gate is the function itself, and a visit does nothing.
#ifndef CJ_OS_LIBRARY_H
#define CJ_OS_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  void *handle;
  // This is 0 in a dynamic program. In a static one, it tells whether this process loaded the
  // library, or the parent that forked it.
  unsigned generation;
} cj_library;

static inline bool cj_library_is_foreign(const cj_library *library) { return library->generation; }

// On failure, sets `why` to a message that lasts until this thread's next load.
bool cj_library_open(const char *path, cj_library *library, const char **why);
// Loads a library from its bytes, in a way that lets a debugger read it. This always fails in a
// static program.
bool cj_library_open_bytes(const char *label, const void *bytes, size_t size, cj_library *library);

// Stores the symbol's address, or NULL, in the function or data pointer at `pointer`. Returns 0,
// ENOENT if there is no such symbol, or an error of cj_visit_begin.
int cj_library_bind(const cj_library *library, const char *symbol, void *pointer);

typedef struct {
  // A gate returns one of these when it cannot make the call.
  int after_fork;
  int without_thread;
  // If this is set, the gate first passes it the integer or pointer argument with the given index,
  // which is below 6. It may change the argument, or return a nonzero result to refuse the call.
  int (*prepare)(uintptr_t *argument);
  unsigned argument;
  // If this is set, the gate calls it just before the function.
  void (*before)(void);
} cj_gate_rules;

// Replaces the library's function at `pointer` with its gate, which any thread may call in its
// place. NULL stays NULL. The rules must outlive the gate. Returns false if no gate is left.
bool cj_library_gate(const cj_library *library, const cj_gate_rules *rules, void *pointer);
// Replaces a function of the static program with a gate that a library may call back. Returns false
// if no gate is left.
bool cj_library_callback_gate(uintptr_t *function);

// A visit is the quickest way to call a library. Between its begin and its end, the thread may call
// the library's functions directly, but no gate, no function of its own C library, and nothing else
// that uses thread-local storage. Its signals wait until the end, so a visit must be short.
typedef struct {
  void *own_storage;
  uint64_t own_signal_mask;
} cj_visit;

// Returns 0, ESTALE in the child of a fork, or EAGAIN if a thread that it needs cannot be started.
int cj_visit_begin(const cj_library *library, cj_visit *visit);
void cj_visit_end(const cj_visit *visit);

// Returns a variable that lives exactly as long as what a foreign library keeps for this thread,
// and starts as NULL. Returns NULL in a dynamic program, or if a visit would fail.
void **cj_library_thread_note(const cj_library *library);

#endif
