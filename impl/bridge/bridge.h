// Clang and LLVM behind one C call. What to compile, with which flags and from which files is
// decided by the caller; the bridge opens no file itself.
#ifndef CJ_BRIDGE_H
#define CJ_BRIDGE_H

#include "cudajit.h"
#include "program/format.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Where the embedded files appear.
#define CJ_EMBEDDED "/__cudajit/"
#define CJ_LIBRARY_PATH CJ_EMBEDDED "baked/math.bc"
#define CJ_CPU_LIBRARY_PATH CJ_EMBEDDED "baked/cpu.bc"
#define CJ_OPENCL_LIBRARY_PATH CJ_EMBEDDED "baked/opencl.bc"
#define CJ_CPU_TRIPLE "x86_64-unknown-linux-gnu"

// The source ends with one function for each name expression: this prefix and the expression's
// index name it, and its body is the expression cast to void.
#define CJ_NAME_FUNCTION "__cudajit_name_"

typedef enum {
  CJ_MAKE_PTX,                // this and the last two give an ELF object if `cpu` is set
  CJ_MAKE_PLAIN_CODE,         // an ELF object
  CJ_MAKE_PRECOMPILED_HEADER, // of our own headers
  CJ_MAKE_PREAMBLE,           // the same, of the start of a user's source
  CJ_MAKE_LIBRARY,            // bitcode
  CJ_DESCRIBE_OPENCL,         // these two give a CJ_RECORD_OPENCL, and no output
  CJ_TRANSLATE,               // from CUDA
  CJ_LINK_PTX,                // from `parts`, without Clang
  CJ_SPECIALIZE_PTX           // likewise, with `bindings`
} cj_bridge_product;

typedef enum { CJ_DIVIDE_IEEE, CJ_DIVIDE_FULL_RANGE, CJ_DIVIDE_APPROXIMATE } cj_division;

// Choices that act after Clang.
typedef struct {
  bool flush_denormals;
  cj_division division;
  bool approximate_sqrt;
  bool fast_functions;    // sinf becomes __sinf, and so on
  bool restrict_pointers; // on kernels' parameters
  bool strip;
  bool relocatable; // all external symbols stay visible, and may be undefined
  bool unoptimized;
  bool keep_ir;
  bool never_fuse;        // for a translation
  bool check, keep_lines; // for kernels on the CPU
  unsigned max_registers; // 0: no limit
} cj_bridge_lowering;

typedef struct {
  const char *name; // for diagnostics
  const char *text; // a NUL follows; lives until the compile ends
  size_t size;
  uint64_t id; // the same for two paths of one file
} cj_bridge_file;

typedef struct {
  const char *kernel;            // its symbol
  const uint64_t *const *values; // for each parameter, NULL or the bits of its value
  size_t count;
  uint32_t block[3]; // zeros when it is left open
} cj_bridge_bindings;

// All are called on the thread that runs the compile.
typedef struct {
  void *context;
  // Returns 0 or an errno value.
  int (*open)(void *context, const char *path, cj_bridge_file *file);
  bool (*cancelled)(void *context);
  void (*shortcut)(void *context); // one was taken
  void (*time)(void *context);     // the source used __TIME__ or __DATE__
  // `text` is its rendering with source line and caret.
  void (*diagnostic)(void *context, const cudajit_diagnostic *diagnostic, const char *text);
  void (*function)(void *context, const char *name, const char *symbol); // of plain code
  void (*kernel)(void *context, const char *name, const char *symbol);
  void (*param)(void *context, const cudajit_param_info *param); // of the last kernel
  void (*global)(void *context, const cudajit_global_info *global);
  void (*name)(void *context, size_t index, const char *symbol);
  void (*bitcode)(void *context, const char *bytes, size_t size); // of relocatable code
  void (*ir)(void *context, const char *bytes, size_t size);      // for keep_ir
  void (*record)(void *context, cj_record record);                // of any other kind
  void (*ptx_version)(void *context, unsigned ptx);               // the code needs this later one
  // Called once, and only if the compile succeeds.
  void (*output)(void *context, const char *bytes, size_t size);
} cj_bridge_host;

typedef struct {
  cj_bridge_product product;
  const char *const *args; // for clang -cc1, without the input
  size_t arg_count;
  const char *path;     // the input
  size_t preamble_size; // the input's bytes that the precompiled header stands for
  bool take_shortcuts;  // see baked.cpp and late.cpp
  // FOLDER NAME.pch may be loaded for each of the headers, in their order: see baked.cpp.
  const char *baked_folder;
  const char *const *baked_headers;
  size_t baked_header_count;
  const char *gpu; // "sm_90a"
  unsigned sm, ptx;
  bool ptx_is_chosen;            // by the user; otherwise it rises to what the code needs
  bool verify;                   // run LLVM's verifier after each of our passes
  const char *cpu;               // "x86-64-v3", or NULL for a GPU
  const char *const *check_args; // with which a translation is compiled
  size_t check_arg_count;
  const char *build_options;   // for an OpenCL device
  const cj_bridge_file *parts; // the bitcode to link
  size_t part_count;
  const char *const *exported; // the symbols of their kernels and globals
  size_t exported_count;
  cj_bridge_bindings bindings;
  cj_bridge_lowering lowering;
  cj_bridge_host host;
} cj_bridge_job;

// Runs the job on a thread of its own and waits. Returns 0, ENOMEM, or the errno value for which
// that thread could not start.
int cj_bridge_run(const cj_bridge_job *job);
// In the child of a fork: makes LLVM as it was before its first use. Nothing is freed.
void cj_bridge_forget(void);

#ifdef __cplusplus
}
#endif

#endif
