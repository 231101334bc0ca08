// What the files of this folder share.
//
// Each C library finds a thread's storage through the same register. So a function that runs on a
// foreign thread, or during a visit, must not call the host's C library or touch errno. Such
// functions make their own system calls, with machine.h.
#ifndef CJ_FOREIGN_INTERNAL_H
#define CJ_FOREIGN_INTERNAL_H

#include "base/os/linux/foreign/foreign.h"

#include <elf.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/types.h>
#include <time.h>

// ---- event.c. One thread waits for an event, and any thread sets it. Both may be foreign.

typedef struct {
  atomic_int state;
} cj_event;

void cj_event_set(cj_event *event);
// Clears the event and returns true when it is set, or returns false after `limit`, if that is not
// NULL.
bool cj_event_wait(cj_event *event, const struct timespec *limit);

// The cores on which two threads that wait for each other were last seen, counted from 1.
typedef enum { CJ_CALLER, CJ_SERVER } cj_role;
typedef struct {
  atomic_uint last[2];
} cj_cores;

// Waking a thread takes longer than most calls do. So a thread that expects the event soon calls
// this before it waits. It returns when the event is set, or after a moment.
void cj_event_poll(const cj_event *event, cj_cores *cores, cj_role role);

// A function that one thread runs while another waits.
typedef struct cj_job {
  void (*run)(void *argument);
  void *argument;
  cj_event done;
  struct cj_job *next;
} cj_job;

// ---- loader.c

typedef struct {
  char *start;
  size_t size;
  uintptr_t entry;
} cj_loader;

enum { CJ_LOADER_PATH_SIZE = 1024 };
// Finds the path of the system's glibc loader. Returns false if there is none.
bool cj_loader_find(char path[CJ_LOADER_PATH_SIZE]);
// Maps the loader as the kernel would. Returns 0 or an errno value, which is ENOEXEC if the file is
// not glibc's loader.
int cj_loader_map(const char *path, cj_loader *loader);

// ---- stub.c

// The parts of the foreign C library that we call. The loader fills this in.
typedef struct {
  ssize_t (*read)(void *cookie, char *bytes, size_t size);
  ssize_t (*write)(void *cookie, const char *bytes, size_t size);
  void *seek, *close;
} cj_cookie_functions;
typedef struct {
  void *(*dlopen)(const char *path, int flags);
  void *(*dlsym)(void *library, const char *symbol);
  const char *(*dlerror)(void);
  int (*pthread_create)(uintptr_t *thread, const void *attributes, void *(*run)(void *), void *);
  int (*pthread_detach)(uintptr_t thread);
  void *(*fopencookie)(void *cookie, const char *mode, cj_cookie_functions functions);
  void (*setbuf)(void *stream, char *buffer);
  void **standard_output;
  int (*sigaction)(int number, const void *action, void *old_action);
} cj_foreign_libc;
extern cj_foreign_libc cj_glibc;

// Makes the dynamic program that the loader is to link, and returns its program headers. The path
// must stay valid.
const Elf64_Phdr *cj_stub_make(const char *loader_path, size_t *header_count);

// ---- boot.c

// The host's calls fail unless their library has this generation. A fork changes it in the child.
extern atomic_uint cj_foreign_generation;

// ---- partners.c

// Forgets all partners, before a boot. Returns 0 or an errno value.
int cj_partners_prepare(void);
// What the foreign main thread does once the loader has started it.
_Noreturn void cj_partners_serve(void);
// Runs a function on the calling thread's partner. Fails as cj_visit_begin does.
int cj_partner_run(unsigned generation, void (*run)(void *), void *argument);

// ---- callbacks.c

// Starts the host thread that runs callbacks. Returns 0 or an errno value.
int cj_callbacks_start(void);
// Called on a foreign thread, this runs a function on a thread of the host.
void cj_callback_run(void (*run)(void *), void *argument);
// Called on a foreign thread, this makes the foreign stdout write into the host's.
void cj_callbacks_share_stdout(void *unused);

#endif
