// The C interface to Clang and LLVM. The caller decides what to compile, with which flags and from
// which files; the bridge opens no file itself.
//
// Each function does its work on a new thread and waits for it. It returns 0, ENOMEM, or the errno
// value with which that thread failed to start. Errors in the source arrive as diagnostics.
#ifndef CJ_BRIDGE_H
#define CJ_BRIDGE_H

#include "cudajit.h"
#include "program/format.h"
#include "target/abi.h"
#include "target/target.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// The folder in which Clang sees the embedded files.
#define CJ_EMBEDDED "/__cudajit/"
#define CJ_CCCL_FOLDER CJ_EMBEDDED "cccl"
#define CJ_LIBRARY_PATH CJ_EMBEDDED "baked/math.bc"
#define CJ_CPU_LIBRARY_PATH CJ_EMBEDDED "baked/cpu.bc"
#define CJ_OPENCL_LIBRARY_PATH CJ_EMBEDDED "baked/opencl.bc"

// With `as_nvrtc`, each #include first asks for the name that it spells, between these two.
#define CJ_SPELLED_START "/__spelled/"
#define CJ_SPELLED_END ">"

// The source ends with one function for each name expression. Its name is this prefix followed by
// the expression's index, and its body is the expression cast to void.
#define CJ_NAME_FUNCTION "__cudajit_name_"

// This bit is set in a hint about the source itself, and clear in one about a header or the top.
#define CJ_HINT_IN_SOURCE (UINT64_C(1) << 63)

typedef struct {
  const char *name; // for diagnostics
  const char *text; // followed by a NUL; it must stay valid until the compile ends
  size_t size;
  uint64_t id; // the same for two paths of one file
} cj_bridge_file;

// The caller's side of a compile. All functions are called on the compile's thread.
typedef struct {
  void *context;
  // Returns 0 or an errno value.
  int (*open)(void *context, const char *path, cj_bridge_file *file);
  bool (*cancelled)(void *context);
  // `text` is the diagnostic as a compiler would print it, with the source line and a caret.
  void (*diagnostic)(void *context, const cudajit_diagnostic *diagnostic, const char *text);
  // Receives the program one record at a time. The code record is sent only after a success.
  void (*record)(void *context, cj_record record);
  // Receives a precompiled header or a library, once, and only after a success.
  void (*output)(void *context, const char *bytes, size_t size);
  // Gives the symbol that the name expression with this index stands for.
  void (*name)(void *context, size_t index, const char *symbol);
  // Reports that the code needs this PTX version, which is later than the target's.
  void (*ptx_version)(void *context, unsigned ptx);
  // Reports that the compile took a shortcut that could cause an error in valid source.
  void (*shortcut)(void *context);
  // Reports something that may let a failed compile succeed: see clang/hooks/hints.cpp.
  void (*hint)(void *context, uint64_t hint);
  // Reports an identifier that a precompiled top may depend on, or CJ_PLACE_WORD.
  void (*word)(void *context, const char *word, size_t size);
  // Reports that Clang begins to parse a header of this size. `offset` lies in the source's
  // #include that led to it, or 0 for the option --pre-include.
  void (*inclusion)(void *context, uint32_t offset, size_t size);
  // Reports that the source used __TIME__ or __DATE__.
  void (*time)(void *context);
} cj_bridge_host;

typedef enum { CJ_DIVIDE_IEEE, CJ_DIVIDE_FULL_RANGE, CJ_DIVIDE_APPROXIMATE } cj_division;

// The options that act after Clang has parsed the source.
typedef struct {
  bool flush_denormals;
  cj_division division;
  bool approximate_sqrt;
  bool fast_functions;    // sinf becomes __sinf, and so on
  bool restrict_pointers; // the pointer parameters of kernels do not alias
  bool strip;
  bool relocatable; // all external symbols stay visible, and may be undefined
  bool may_launch;  // kernels may launch kernels, through functions that the host will link
  bool as_nvrtc;    // see the option --nvrtc
  bool unoptimized;
  bool keep_ir;
  bool never_fuse;        // for a translation to OpenCL
  bool keep_lines;        // for kernels on the CPU, as are the next two
  bool keep_variables;    // a debugger can show each thread's variables
  unsigned check;         // what --check looks for: the CJ_CHECK_* bits of cpu/abi.h
  unsigned max_registers; // 0 means no limit
} cj_bridge_lowering;

// What every call needs.
typedef struct {
  cj_bridge_host host;
  cj_target target;
  cj_bridge_lowering lowering;
  bool verify; // run LLVM's verifier after each of our passes
} cj_bridge_job;

typedef struct {
  const char *const *items;
  size_t count;
} cj_bridge_strings;

// The top of a source, and its pieces, are explained in compile/top.h.
typedef enum {
  CJ_PIECE_OTHER,
  CJ_PIECE_INCLUDE,
  CJ_PIECE_IF,
  CJ_PIECE_ASIDE // a #line or #pragma once, which has an effect on this source only
} cj_bridge_piece_kind;

typedef struct {
  cj_bridge_piece_kind kind;
  uint32_t start, end, line;
  uint32_t macro_start, macro_size; // the name, if this always defines a macro without parameters
  uint32_t conditionals;            // how many are open after this piece
  bool may_be_last;                 // a cut after it is allowed
  bool knows_its_place;             // its meaning may depend on the source's name or on its line
} cj_bridge_piece;
// This word says that the top did ask for the name of a file or the number of a line.
#define CJ_PLACE_WORD "(place)"

// Says on which line of the source the text at an offset in the precompiled top is.
typedef struct {
  uint32_t offset, line;
} cj_bridge_anchor;

typedef struct {
  const char *name;                // the source's; NULL if no top is made or used
  cj_bridge_strings macros;        // when it is made: those to leave out if nothing uses them
  const cj_bridge_anchor *anchors; // when it is used
  size_t anchor_count;
} cj_bridge_top;

typedef enum { CJ_SOURCE_CUDA, CJ_SOURCE_OPENCL, CJ_SOURCE_PLAIN } cj_bridge_language;

typedef struct {
  cj_bridge_language language;
  bool is_program;        // CUDA with host code, of which we compile one side
  cj_abi abi;             // OpenCL ignores it
  cj_bridge_strings args; // for clang -cc1, without the input
  const char *path;       // the input
  cj_bridge_top top;
  // With shortcuts, we load <baked_folder><name>.pch in place of each of `baked_headers`, in their
  // order, and postpone work on functions that may never be used.
  bool take_shortcuts;
  const char *baked_folder;
  cj_bridge_strings baked_headers;
  const uint64_t *hints; // what earlier compiles of this source reported
  size_t hint_count;
  const char *severities; // NULL, or a line for each option like --diag-suppress=177,550
  // Only the opencl target uses these two: the options for the device's compiler, and the arguments
  // with which Clang checks a translation.
  const char *build_options;
  cj_bridge_strings check_args;
} cj_bridge_source;

// The bitcode of programs that were compiled earlier.
typedef struct {
  const cj_bridge_file *files;
  size_t count;
  cj_bridge_strings exported; // the symbols of the kernels and globals to keep
} cj_bridge_objects;

typedef struct {
  const char *kernel;            // its symbol
  const uint64_t *const *values; // for each parameter, NULL or the bits of its value
  size_t count;
  uint32_t block[3]; // zeros if any block size stays allowed
} cj_bridge_bindings;

// These three make a program, and pass it to `record`.
int cj_bridge_compile(const cj_bridge_job *job, const cj_bridge_source *source);
int cj_bridge_link(const cj_bridge_job *job, const cj_bridge_objects *objects);
int cj_bridge_specialize(const cj_bridge_job *job, const cj_bridge_objects *objects,
                         const cj_bridge_bindings *bindings);

// Compiles the host's side of a program, and sends its ELF object to `record`. Only the command has
// this function.
int cj_bridge_compile_host_side(const cj_bridge_job *job, const cj_bridge_source *source);

// These three pass their result to `output`. The first precompiles the top of a user's source.
// The others serve the bake step: they make a precompiled header, and a library of bitcode.
int cj_bridge_precompile_preamble(const cj_bridge_job *job, const cj_bridge_source *source);
int cj_bridge_precompile_header(const cj_bridge_job *job, const cj_bridge_source *source);
int cj_bridge_compile_library(const cj_bridge_job *job, const cj_bridge_source *source);

// These two only run Clang's lexer over a text, which must be followed by a NUL.
// *count is the room for pieces before the call, and their number after it.
int cj_bridge_scan_top(const char *text, size_t size, cj_bridge_piece *pieces, size_t *count);
// Host code is a main function, a kernel launch, or a call that manages device memory.
int cj_bridge_find_host_code(const char *text, size_t size, bool *found);

// In the child of a fork, resets LLVM to its state before the first compile. Nothing is freed.
void cj_bridge_forget(void);

#ifdef __cplusplus
}
#endif

#endif
