// Compile options, in NVRTC's spelling.
#ifndef CJ_OPTIONS_H
#define CJ_OPTIONS_H

#include "base/buffer.h"
#include "cudajit.h"
#include "target/abi.h"

// A boolean option that remembers whether it was given, because its default may depend on other
// options such as --use_fast_math.
typedef enum { CJ_UNSET, CJ_FALSE, CJ_TRUE } cj_choice;

typedef enum { CJ_BY_NAME, CJ_CUDA, CJ_OPENCL, CJ_OPENCL_CXX, CJ_C, CJ_CXX } cj_language;

typedef struct {
  cj_buffer target;    // empty when not given
  unsigned ptx;        // 0 when not given
  unsigned standard;   // 3, 11, 14, 17 or 20
  unsigned c_standard; // 99, 11, 17 or 23; 0 when not given
  cj_abi abi;
  cj_language language;
  bool language_was_guessed;
  const char *opencl_standard; // "CL1.2"; NULL when not given
  cj_strings opencl;           // the other -cl- options
  bool single_precision_constants;
  cj_choice host_code;
  unsigned max_registers;
  unsigned nvrtc; // the major version of the NVRTC to behave as; 0 when not given
  cj_choice flush_denormals, precise_division, precise_sqrt, fuse;
  cj_choice move_forward, initializer_list, relocatable, brief;
  bool debug, optimize_debug, no_source_include, int128, extensible;
  bool fast_math, restrict_pointers, default_device, line_info, no_warnings, strip, no_file_access;
  bool reuse_headers, no_reuse, keep_ir, no_cache;
  unsigned check; // the CJ_CHECK_* bits of cpu/abi.h
  cj_strings allowed_folders;
  cj_buffer severities; // see cj_bridge_source
  bool is_program;      // the source has host code, and is not translated
  bool parse_all;       // take no shortcuts; users cannot set this
  cj_strings clang;     // Clang's flags for macros, includes and warnings, in the user's order
} cj_options;

// The caller must free the options even after a failure.
cudajit_error *cj_options_parse(const char *const *words, size_t count, cj_options *options);
void cj_options_free(cj_options *options);

static inline bool cj_chosen(cj_choice choice, bool otherwise) {
  return choice == CJ_UNSET ? otherwise : choice == CJ_TRUE;
}

static inline bool cj_is_unoptimized(const cj_options *options) {
  return options->debug && !options->optimize_debug;
}

static inline bool cj_is_plain(const cj_options *options) { return options->language >= CJ_C; }

static inline bool cj_is_opencl(const cj_options *options) {
  return options->language == CJ_OPENCL || options->language == CJ_OPENCL_CXX;
}

#endif
