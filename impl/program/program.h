// The result of a compile: its saved form, and an index into those bytes.
#ifndef CJ_PROGRAM_H
#define CJ_PROGRAM_H

#include "program/format.h"
#include "target/abi.h"
#include "target/target.h"

#include <stdatomic.h>

typedef struct {
  const char *expression, *symbol;
} cj_name;

// What a kernel needs, besides the user's arguments, to run on an OpenCL device.
typedef struct {
  const char *const *hidden;
  size_t hidden_count;
  bool follows_pointers;
} cj_kernel_needs;

struct cudajit_program {
  atomic_size_t references;
  cj_buffer bytes;

  const char *target_name;
  cj_target target;
  cj_abi abi;
  const char
      *other_layouts[CJ_ABI_COUNT]; // for each ABI, something that it lays out otherwise, or NULL
  const char *ptx;
  size_t ptx_size;
  const char *cubin;
  size_t cubin_size;
  uint64_t cubin_sm, cubin_driver;
  const char *log;
  const char *bitcode;
  size_t bitcode_size;
  bool stripped_bitcode;
  const char *ir;
  size_t ir_size;
  const char *object;
  size_t object_size;
  const char *opencl, *opencl_wrappers, *opencl_options, *host_source;
  bool uses_sub_groups;

  size_t counts[CJ_RECORD_END]; // the lengths of the arrays below, by record tag
  cudajit_diagnostic *diagnostics;
  cudajit_kernel_info *kernels;
  cudajit_param_info *params;
  const cudajit_param_info **param_pointers;
  cudajit_global_info *globals;
  cj_name *names, *functions;
  const char **dependencies, **hidden;
  cj_kernel_needs *needs;      // for each kernel
  const char **initial_values; // for each global; NULL for zeros
};

// Takes over a finished saved form, even if it fails. The saved form of a failed compile has no
// PTX.
cudajit_error *cj_program_adopt(cj_buffer *bytes, cudajit_program **program);

cudajit_error *cj_program_with_cubin(const cudajit_program *program, const cj_buffer *cubin,
                                     unsigned sm, unsigned driver, cudajit_program **result);

// Makes the error for a failed compile. It takes over `remains`, a program that has diagnostics but
// no code.
cudajit_error *cj_compile_error(cudajit_program *remains);
// Returns that program, or NULL for an error of another kind.
const cudajit_program *cj_error_findings(const cudajit_error *error);

// An imported cubin has no PTX to fall back on.
static inline bool cj_program_is_only_cubin(const cudajit_program *program) {
  return program->cubin && !program->ptx_size;
}

void cj_program_retain(cudajit_program *program);

cudajit_error *cj_program_find_function(const cudajit_program *program, const char *name,
                                        const char **symbol);

// Appends "name(type a, type b)".
void cj_append_signature(cj_buffer *text, const cudajit_kernel_info *kernel);

static inline bool cj_arg_fits(const cudajit_arg *arg, const cudajit_param_info *param) {
  if (arg->size != param->size) return false;
  if (arg->kind == CUDAJIT_KIND_BYTES)
    return arg->value.pointer && param->kind <= CUDAJIT_KIND_POINTER;
  bool takes_any = param->kind == CUDAJIT_KIND_BYTES && !*param->type;
  return (takes_any ? arg->kind <= CUDAJIT_KIND_POINTER : arg->kind == param->kind) &&
         arg->size <= sizeof arg->value;
}

static inline const void *cj_arg_bytes(const cudajit_arg *arg) {
  return arg->kind == CUDAJIT_KIND_BYTES ? arg->value.pointer : &arg->value;
}

// Makes an error whose message is the kernel's signature followed by `fault`, and frees `fault`.
cudajit_error *cj_signature_error(const cudajit_kernel_info *kernel, cj_buffer *fault);
// Makes the error for an argument that does not fit the parameter with that index.
cudajit_error *cj_arg_mismatch(const cudajit_kernel_info *kernel, const cudajit_arg *arg,
                               size_t index);

#endif
