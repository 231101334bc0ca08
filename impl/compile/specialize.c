// Specialises a kernel for constant arguments and a block size, from a program that kept its IR.
#include "base/error.h"
#include "compile/findings.h"
#include "program/program.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_DESC_SIZE = offsetof(cudajit_specialize_desc, cancel) + sizeof(void *) };

typedef struct {
  uint64_t *bits;          // the bits of each parameter's value
  const uint64_t **values; // for each parameter, a pointer to its bits or NULL
} bound_values;

static cudajit_error *bind(const cudajit_kernel_info *kernel, const cudajit_binding *binding,
                           bound_values *bound) {
  size_t index = binding->index;
  if (index >= kernel->param_count)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "%s has %zu parameters, so none with index %zu to bind", kernel->name,
                    kernel->param_count, index);
  const cudajit_param_info *param = kernel->params[index];
  bool scalar = param->kind == CUDAJIT_KIND_INTEGER || param->kind == CUDAJIT_KIND_FLOAT;
  if (!scalar || param->size > sizeof(uint64_t))
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "%s: the parameter with index %zu is a %s; only numbers of up to 64 bits can "
                    "be bound",
                    kernel->name, index, param->type);
  if (bound->values[index])
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "%s: the parameter with index %zu is bound twice", kernel->name, index);
  if (!cj_arg_fits(&binding->value, param)) return cj_arg_mismatch(kernel, &binding->value, index);
  memcpy(&bound->bits[index], cj_arg_bytes(&binding->value), param->size);
  bound->values[index] = &bound->bits[index];
  return NULL;
}

static cudajit_error *complete_block(uint32_t block[3]) {
  enum { MOST_THREADS = 1024, MOST_IN_Z = 64 };
  if (!(block[0] | block[1] | block[2])) return NULL;
  for (int axis = 1; axis < 3; axis++) block[axis] += !block[axis];
  if (block[0] && block[2] <= MOST_IN_Z && (uint64_t)block[0] * block[1] <= MOST_THREADS / block[2])
    return NULL;
  return cj_error(CUDAJIT_ERROR_LAUNCH_SIZE,
                  "cannot bind a block of %" PRIu32 " x %" PRIu32 " x %" PRIu32
                  "; it must have from 1 to %d threads, and at most %d in z",
                  block[0], block[1], block[2], MOST_THREADS, MOST_IN_Z);
}

// Describes the specialised kernel with its bound values, and all the globals.
static void copy_reflection(const cudajit_program *program, const cj_bridge_bindings *bindings,
                            cj_buffer *records, cj_strings *symbols) {
  cj_reader reader = cj_format_reader(program->bytes.data, program->bytes.size);
  bool in_kernel = false;
  bool copied = false;
  size_t param = 0;
  for (cj_record record; cj_format_read(&reader, &record);) {
    if (record.tag == CJ_RECORD_OTHER_LAYOUT) {
      if (copied) cj_format_write(records, record);
      continue;
    }
    if (record.tag != CJ_RECORD_PARAM)
      in_kernel =
          record.tag == CJ_RECORD_KERNEL && strcmp(record.strings[1], bindings->kernel) == 0;
    bool names_other_kernel = false;
    for (size_t i = 0; record.tag == CJ_RECORD_NAME && i < cudajit_program_kernel_count(program);
         i++)
      names_other_kernel |= strcmp(record.strings[1], program->kernels[i].symbol) == 0 &&
                            strcmp(record.strings[1], bindings->kernel) != 0;
    copied = in_kernel || record.tag == CJ_RECORD_GLOBAL ||
             (record.tag == CJ_RECORD_NAME && !names_other_kernel);
    if (!copied) continue;
    cj_format_write(records, record);
    if (record.tag == CJ_RECORD_KERNEL || record.tag == CJ_RECORD_GLOBAL)
      cj_strings_add(symbols, "%s", record.strings[1]);
    const uint32_t *block = bindings->block;
    if (record.tag == CJ_RECORD_KERNEL && block[0])
      cj_format_write(records, (cj_record){.tag = CJ_RECORD_BOUND_BLOCK,
                                           .numbers = {block[0], block[1], block[2]}});
    const uint64_t *value = record.tag == CJ_RECORD_PARAM ? bindings->values[param++] : NULL;
    if (value)
      cj_format_write(records, (cj_record){CJ_RECORD_BOUND_VALUE, .strings = {(const char *)value},
                                           .sizes = {record.numbers[0]}});
  }
}

static cudajit_error *run_bridge(const cudajit_program *program, cj_bridge_bindings bindings,
                                 cudajit_cancel *cancel, cudajit_program **specialized) {
  const cudajit_compile_desc no_source = {.cancel = cancel};
  cj_findings findings = {.files = {.desc = &no_source, .source_name = ""},
                          .target = program->target,
                          .abi = program->abi};
  cj_strings symbols = {0};
  cj_findings_begin(&findings);
  copy_reflection(program, &bindings, &findings.records, &symbols);
  const cj_bridge_job job = cj_findings_job(&findings);
  const cj_bridge_file ir = {"program", program->ir, program->ir_size, 0};
  const cj_bridge_objects objects = {&ir, 1, cj_strings_view(&symbols)};
  int failure =
      cj_strings_failed(&symbols) ? ENOMEM : cj_bridge_specialize(&job, &objects, &bindings);
  cudajit_error *error = cj_findings_end(&findings, failure, specialized);
  cj_strings_free(&symbols);
  return error;
}

cudajit_error *cudajit_specialize(const cudajit_program *program,
                                  const cudajit_specialize_desc *desc,
                                  cudajit_program **specialized) {
  CJ_RESULT(specialized);
  CJ_REQUIRE(program);
  CJ_REQUIRE(desc);
  cudajit_specialize_desc own;
  CJ_TRY(cj_read_descriptor("cudajit_specialize_desc", desc, FIRST_DESC_SIZE, &own, sizeof own));
  CJ_REQUIRE(desc->kernel);
  if (own.binding_count) CJ_REQUIRE(desc->bindings);
  if (!program->ir_size)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "the program cannot be specialised; %s",
                    program->ir ? "link it first"
                                : "start from one that was compiled with --keep-ir");
  const cudajit_kernel_info *kernel;
  CJ_TRY(cudajit_program_find_kernel(program, own.kernel, &kernel));
  CJ_TRY(complete_block(own.block));
  // A kernel already has a bound block if it uses OpenCL's reqd_work_group_size.
  if (kernel->bound_block[0] && !own.block[0])
    memcpy(own.block, kernel->bound_block, sizeof own.block);
  if (kernel->bound_block[0] && memcmp(own.block, kernel->bound_block, sizeof own.block) != 0)
    return cj_error(CUDAJIT_ERROR_LAUNCH_SIZE, "%s requires another block", kernel->name);

  bound_values bound = {calloc(kernel->param_count + 1, sizeof *bound.bits),
                        (const uint64_t **)calloc(kernel->param_count + 1, sizeof *bound.values)};
  cudajit_error *error = bound.bits && bound.values ? NULL : cj_out_of_memory();
  for (size_t i = 0; !error && i < own.binding_count; i++)
    error = bind(kernel, &own.bindings[i], &bound);
  cj_bridge_bindings bindings = {kernel->symbol,
                                 bound.values,
                                 kernel->param_count,
                                 {own.block[0], own.block[1], own.block[2]}};
  if (!error) error = run_bridge(program, bindings, own.cancel, specialized);
  free(bound.bits);
  free((void *)bound.values);
  return error;
}
