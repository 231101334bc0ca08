// Starts the system's loader and C library inside this process, and opens libraries with them.
#include "base/os/float_mode.h"
#include "base/os/linux/foreign/internal.h"
#include "base/os/linux/foreign/machine.h"
#include "base/os/mapping.h"
#include "base/os/platform.h"
#include "base/os/thread.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_SIZE = 8 << 20, AUXILIARY_TYPES = 64, REHEARSAL_PASSED = 86 };

atomic_uint cj_foreign_generation = 1;

static cj_lock lock;
static struct {
  enum { NOT_STARTED, STARTED, BROKEN } state;
  char loader_path[CJ_LOADER_PATH_SIZE];
  char *stack_top;
  uintptr_t canary;
  cj_event started;
  bool takes_callbacks;
} boot;

// What the new thread or process needs in order to enter the loader.
typedef struct {
  cj_loader loader;
  uintptr_t *arguments;
  int output; // replaces standard output and standard error, unless it is -1
} start;

static void enter_loader(void *argument) {
  const start *plan = argument;
  for (uintptr_t file = STDOUT_FILENO; plan->output >= 0 && file <= STDERR_FILENO; file++)
    cj_system_call(SYS_dup3, (uintptr_t)plan->output, file, 0, 0);
  cj_enter_program(plan->loader.entry, plan->arguments);
}

static size_t variable_count(void) {
  size_t count = 0;
  while (environ && environ[count]) count++;
  return count;
}

// Writes what the kernel puts on a new program's stack: the arguments, the environment and the
// auxiliary vector.
static uintptr_t *write_arguments(const cj_loader *loader, void (*entry)(void)) {
  size_t variables = variable_count();
  size_t words = 4 + variables + 2 * (size_t)AUXILIARY_TYPES;
  uintptr_t *const first = (uintptr_t *)boot.stack_top - (words + 1) / 2 * 2;
  uintptr_t *word = first;
  uintptr_t name = getauxval(AT_EXECFN);
  *word++ = 1, *word++ = name ? name : (uintptr_t)"", *word++ = 0;
  for (size_t i = 0; i < variables; i++) *word++ = (uintptr_t)environ[i];
  *word++ = 0;

  uintptr_t values[AUXILIARY_TYPES];
  for (unsigned long type = 1; type < AUXILIARY_TYPES; type++) values[type] = getauxval(type);
  values[AT_PHDR] = (uintptr_t)cj_stub_make(boot.loader_path, &values[AT_PHNUM]);
  values[AT_ENTRY] = (uintptr_t)entry;
  values[AT_BASE] = (uintptr_t)loader->start;
  for (uintptr_t type = 1; type < AUXILIARY_TYPES; type++)
    if (values[type] || type == AT_SECURE) *word++ = type, *word++ = values[type];
  *word++ = AT_NULL, *word = 0;
  return first;
}

// Maps a fresh copy of the loader, and starts it on a new thread or process, which goes on to
// `entry`. Returns the new id, or a negated errno value.
static long start_loader(start *plan, uintptr_t flags, void (*entry)(void)) {
  int failure = cj_loader_map(boot.loader_path, &plan->loader);
  if (failure) return -failure;
  plan->arguments = write_arguments(&plan->loader, entry);
  // Foreign threads inherit this mask. See stub.c for SIGFPE.
  uint64_t mask = cj_set_signal_mask(~cj_signal_bit(SIGFPE));
  long id = cj_clone(flags, plan->arguments, enter_loader, plan);
  cj_set_signal_mask(mask);
  if (id < 0) cj_pages_free(plan->loader.start, plan->loader.size);
  return id;
}

CJ_PROGRAM_ENTRY static void pass_rehearsal(void) {
  cj_system_call(SYS_exit_group, REHEARSAL_PASSED, 0, 0, 0);
}

// A loader that fails prints a message and ends its process. So we first try it in a child process.
// The child shares our memory, which makes it cheap however large the host is, and its end raises
// no SIGCHLD. Returns false, and what the loader said, if the loader failed.
static bool rehearse(char *said, size_t size) {
  int ends[2] = {-1, -1};
  start plan = {.output = pipe2(ends, O_CLOEXEC | O_NONBLOCK) ? -1 : ends[1]};
  long child = start_loader(&plan, CLONE_VM | CLONE_VFORK, pass_rehearsal);
  int status = 0;
  bool failed = child > 0 && TEMP_FAILURE_RETRY(waitpid((pid_t)child, &status, __WALL)) > 0 &&
                !(WIFEXITED(status) && WEXITSTATUS(status) == REHEARSAL_PASSED);
  if (child > 0) cj_pages_free(plan.loader.start, plan.loader.size);
  ssize_t count = read(ends[0], said, size - 1);
  said[count > 0 ? count : 0] = 0;
  said[strcspn(said, "\n")] = 0;
  close(ends[0]), close(ends[1]);
  return !failed;
}

CJ_PROGRAM_ENTRY static void foreign_main(void) {
  // All foreign threads inherit these. A function that begins a visit is entered with the host's
  // storage and returns with a foreign one, so the two must have the same canary.
  cj_set_stack_canary(boot.canary);
  cj_use_default_float_mode();
  cj_event_set(&boot.started);
  cj_partners_serve();
}

static int start_for_good(void) {
  // glibc installs handlers for two signals of its own, at the latest when it starts its first
  // thread. The host's C library uses the same signals, so we put its handlers back.
  enum { FIRST_RESERVED = 32, RESERVED = 2 };
  cj_signal_action own[RESERVED];
  for (int i = 0; i < RESERVED; i++) cj_exchange_action(FIRST_RESERVED + i, NULL, &own[i]);
  boot.canary = cj_stack_canary();
  start plan = {.output = -1};
  long id = start_loader(
      &plan, CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM,
      foreign_main);
  if (id < 0) return (int)-id;
  cj_event_wait(&boot.started, NULL);
  cj_foreign_note(cj_foreign_generation); // starts the first thread
  for (int i = 0; i < RESERVED; i++) cj_exchange_action(FIRST_RESERVED + i, &own[i], NULL);
  return 0;
}

// No foreign thread survives a fork, so the child starts again when it next opens a library.
static void forget_in_child(void) {
  cj_foreign_generation++;
  memset(&boot, 0, sizeof boot);
}

static int prepare(void) {
  static bool watches_forks;
  if (!watches_forks && pthread_atfork(NULL, NULL, forget_in_child)) return ENOMEM;
  watches_forks = true;
  if (boot.stack_top) return 0;
  int failure = cj_partners_prepare();
  if (failure) return failure;
  // The stack must be able to grow down, or the loader refuses libraries that want it executable.
  char *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_GROWSDOWN | MAP_NORESERVE, -1, 0);
  if (stack == MAP_FAILED) return errno;
  boot.stack_top = stack + STACK_SIZE;
  return 0;
}

// Returns NULL, or why it failed. A loader that has failed is not tried again, because each try
// leaves its libraries mapped.
static const char *start_glibc(void) {
  static char why[CJ_LOADER_PATH_SIZE + 512];
  if (boot.state != NOT_STARTED) return boot.state == BROKEN ? why : NULL;
  if (!cj_loader_find(boot.loader_path))
    return "a static program loads libraries with glibc's loader, usually " CJ_USUAL_LOADER
           ", and this system has none; CUDAJIT_LOADER can name one";
  char said[400] = "";
  int failure = prepare();
  // As it starts, the foreign C library points the shared environ at the copy on its stack.
  char **own_environment = environ;
  if (!failure && !rehearse(said, sizeof said)) boot.state = BROKEN;
  else if (!failure && !(failure = start_for_good())) boot.state = STARTED;
  environ = own_environment;
  if (boot.state == STARTED) return NULL;
  snprintf(why, sizeof why, "the system's loader %s does not start: %s", boot.loader_path,
           failure == ENOEXEC ? "it is not glibc's loader for " CJ_ARCHITECTURE
           : failure          ? strerror(failure)
           : *said            ? said
                              : "it ended without a message");
  return why;
}

typedef struct {
  const char *name;
  void *library;
  void *found;
  const char *why;
} request;

static void open_library(void *argument) {
  request *call = argument;
  call->found = cj_glibc.dlopen(call->name, RTLD_NOW | RTLD_LOCAL);
  if (!call->found) call->why = cj_glibc.dlerror();
}

// We wait with this until a library has been found, so that on a machine without one the host's C
// library has no thread of ours to wait for.
static int take_callbacks(void) {
  int failure = boot.takes_callbacks ? 0 : cj_callbacks_start();
  if (!failure && !boot.takes_callbacks)
    cj_partner_run(cj_foreign_generation, cj_callbacks_share_stdout, NULL);
  boot.takes_callbacks = !failure;
  return failure;
}

bool cj_foreign_open(const char *path, cj_library *library, const char **why) {
  int cancel_state = cj_thread_forbid_cancel();
  cj_lock_take(&lock);
  request call = {.name = path, .why = start_glibc()};
  if (!call.why && (cj_partner_run(cj_foreign_generation, open_library, &call) ||
                    (call.found && take_callbacks())))
    call.why = "a thread that it needs cannot be started";
  cj_lock_give(&lock);
  cj_thread_restore_cancel(cancel_state);
  if (call.why) *why = call.why;
  else *library = (cj_library){call.found, cj_foreign_generation};
  return !call.why;
}

static void find_symbol(void *argument) {
  request *call = argument;
  call->found = cj_glibc.dlsym(call->library, call->name);
}

int cj_foreign_find(const cj_library *library, const char *symbol, void **address) {
  request call = {.name = symbol, .library = library->handle};
  int failure = cj_partner_run(library->generation, find_symbol, &call);
  *address = call.found;
  return failure;
}
