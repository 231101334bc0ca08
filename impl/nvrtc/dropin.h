// What the files of the drop-in share. They implement NVRTC's functions on top of cudajit.h, and
// are built once for the archive, and once for each shared library with CUDAJIT_NVRTC_SHARED set to
// 12 or 13.
#ifndef CUDAJIT_DROPIN_H
#define CUDAJIT_DROPIN_H

#include "cudajit.h"
#include "nvrtc.h"

#include <stdbool.h>

#if defined(CUDAJIT_NVRTC_SHARED) && CUDAJIT_NVRTC_SHARED == 12
enum { MAJOR = 12, MINOR = 9, NEWEST_PTX = 88 };
#else
enum { MAJOR = 13, MINOR = 0, NEWEST_PTX = 90 };
#endif

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define NEED_PROGRAM(program)                                                                      \
  if (!(program)) return NVRTC_ERROR_INVALID_PROGRAM
#define NEED(condition)                                                                            \
  if (!(condition)) return NVRTC_ERROR_INVALID_INPUT

// ---- options.c

// What the drop-in itself must know of a compile's options.
typedef struct {
  bool wants_cubin, relocatable, line_info;
  bool searches_no_folder, hides_numbers;
  const char *closed_option, *closed_format; // NULL unless the options ask for such a format
  const char *time_file, *trace_file;        // NULL unless the options ask for such a report
} dropin_request;

// The result points into the options. Unless `passed` is NULL, it gets `count` options for
// cudajit_compile, in which those that only the drop-in knows are empty.
dropin_request dropin_read_options(size_t count, const char *const *options, const char **passed);

// ---- program.c

typedef struct {
  char **items;
  size_t count;
} dropin_strings;

bool dropin_add_string(dropin_strings *strings, const char *text);

typedef struct dropin_program {
  // The host's handle is this struct's address, or NVIDIA's handle if there is a fallback.
  nvrtcProgram handle;
  struct dropin_program *next; // in the table of NVIDIA's handles

  char *source, *name;
  cudajit_header *headers;
  size_t header_count;
  dropin_strings expressions;
  int (*callback)(void *, void *);
  void *payload;

  // The rest describes the last compile, and is empty if that was NVIDIA's.
  bool attempted;
  dropin_strings options;
  dropin_request request;
  cudajit_program *compiled;
  char *log, *ptx;
  char *cubin;
  size_t cubin_size;
  bool cubin_is_nvidias;
} dropin_program;

// Returns NULL for a handle that nvrtcCreateProgram did not make.
dropin_program *dropin_find(nvrtcProgram handle);
void dropin_forget_result(dropin_program *program);

// ---- log.c

// Each of these replaces the program's log, and returns false if memory runs out. The first writes
// the diagnostics of the error, or those of the compiled program if the error is NULL.
bool dropin_log_diagnostics(dropin_program *program, const cudajit_error *error);
__attribute__((format(printf, 2, 3))) bool dropin_log_error(dropin_program *program,
                                                            const char *format, ...);

// ---- isolation.c

// Gives the process's one isolator if CUDAJIT_ISOLATE asks for it, and otherwise NULL.
cudajit_error *dropin_isolator(cudajit_isolator **isolator);

// ---- cubin.c

// Makes the program's cubin, if its options ask for one and it has none yet.
nvrtcResult dropin_make_cubin(dropin_program *program);

// ---- timing.c

// Writes the reports that the options ask for, about a compile that took this long.
nvrtcResult dropin_report_time(dropin_program *program, long long microseconds);

// ---- fallback.c

// Returns a function of the library that CUDAJIT_NVRTC_FALLBACK names, or NULL.
cudajit_function dropin_fallback_function(const char *name);
#define FALLBACK(name) ((__typeof__(name) *)dropin_fallback_function(#name))
// Returns the result of NVIDIA's function from the caller, if there is such a function.
#define HAND_ON(name, ...)                                                                         \
  do {                                                                                             \
    __typeof__(name) *theirs = FALLBACK(name);                                                     \
    if (theirs) return theirs(__VA_ARGS__);                                                        \
  } while (0)

bool dropin_has_fallback(void);
// Says how to get a fallback, or why the one that was named is of no use.
const char *dropin_fallback_remedy(void);
// Tells whether this thread has called NVIDIA's private entry in vain since it last asked.
bool dropin_refused_private_entry(void);

#endif
