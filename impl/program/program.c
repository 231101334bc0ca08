#include "program/program.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static cudajit_error *malformed(void) {
  return cj_error(CUDAJIT_ERROR_BAD_PROGRAM, "the saved program's records are malformed");
}

static bool within(uint64_t value, uint64_t low, uint64_t high) {
  return value >= low && value <= high;
}

// Adds the nth record with its tag to the index. Returns false if the record is invalid.
static bool index_record(cudajit_program *program, const cj_record *record, size_t nth) {
  const uint64_t *number = record->numbers;
  const char *const *string = record->strings;
  size_t kernel_count = program->counts[CJ_RECORD_KERNEL];
  size_t param_count = program->counts[CJ_RECORD_PARAM];
  size_t global_count = program->counts[CJ_RECORD_GLOBAL];
  switch (record->tag) {
  case CJ_RECORD_TARGET:
    program->target_name = string[0];
    return true;
  case CJ_RECORD_PTX:
    program->ptx = string[0];
    program->ptx_size = record->sizes[0];
    return true;
  case CJ_RECORD_CUBIN:
    program->cubin = string[0];
    program->cubin_size = record->sizes[0];
    program->cubin_sm = number[0];
    program->cubin_driver = number[1];
    return true;
  case CJ_RECORD_LOG:
    program->log = string[0];
    return true;
  case CJ_RECORD_DIAGNOSTIC:
    program->diagnostics[nth] =
        (cudajit_diagnostic){string[0], string[1], (uint32_t)number[1], (uint32_t)number[2],
                             (cudajit_severity)number[0]};
    return within(number[0], CUDAJIT_SEVERITY_NOTE, CUDAJIT_SEVERITY_ERROR);
  case CJ_RECORD_KERNEL:
    program->kernels[nth] =
        (cudajit_kernel_info){string[0], string[1], program->param_pointers + param_count, 0, {0}};
    program->needs[nth].hidden = program->hidden + program->counts[CJ_RECORD_HIDDEN];
    return true;
  case CJ_RECORD_PARAM:
    if (!kernel_count) return false;
    program->kernels[kernel_count - 1].param_count++;
    program->params[nth] = (cudajit_param_info){
        string[0], string[1], number[0], number[1], (cudajit_kind)number[2], NULL};
    program->param_pointers[nth] = &program->params[nth];
    return number[2] <= CUDAJIT_KIND_POINTER ||
           (number[2] <= CUDAJIT_KIND_SAMPLER && number[0] == sizeof(void *));
  case CJ_RECORD_GLOBAL:
    program->globals[nth] = (cudajit_global_info){string[0], string[1], string[2],
                                                  number[0], number[1], (cudajit_space)number[2]};
    return within(number[2], CUDAJIT_SPACE_GLOBAL, CUDAJIT_SPACE_MANAGED);
  case CJ_RECORD_NAME:
    program->names[nth] = (cj_name){string[0], string[1]};
    return true;
  case CJ_RECORD_DEPENDENCY:
    program->dependencies[nth] = string[0];
    return true;
  case CJ_RECORD_BITCODE:
    program->bitcode = string[0];
    program->bitcode_size = record->sizes[0];
    program->stripped_bitcode = number[0];
    return true;
  case CJ_RECORD_IR:
    program->ir = string[0];
    program->ir_size = record->sizes[0];
    return true;
  case CJ_RECORD_BOUND_VALUE:
    if (!param_count) return false;
    program->params[param_count - 1].bound = string[0];
    return record->sizes[0] == program->params[param_count - 1].size;
  case CJ_RECORD_BOUND_BLOCK:
    for (int axis = 0; kernel_count && axis < 3; axis++)
      program->kernels[kernel_count - 1].bound_block[axis] = (uint32_t)number[axis];
    return kernel_count;
  case CJ_RECORD_OBJECT:
    program->object = string[0];
    program->object_size = record->sizes[0];
    program->ptx = "";
    return true;
  case CJ_RECORD_FUNCTION:
    program->functions[nth] = (cj_name){string[0], string[1]};
    return true;
  case CJ_RECORD_OPENCL:
    program->opencl = string[0];
    program->opencl_wrappers = string[1];
    program->opencl_options = string[2];
    program->ptx = "";
    return true;
  case CJ_RECORD_HOST_SOURCE:
    program->host_source = string[0];
    return true;
  case CJ_RECORD_HIDDEN:
    program->hidden[nth] = string[0];
    return kernel_count && ++program->needs[kernel_count - 1].hidden_count;
  case CJ_RECORD_FOLLOWS_POINTERS:
    if (kernel_count) program->needs[kernel_count - 1].follows_pointers = true;
    return kernel_count;
  case CJ_RECORD_INITIAL_VALUE:
    if (!global_count) return false;
    program->initial_values[global_count - 1] = string[0];
    return record->sizes[0] == program->globals[global_count - 1].size;
  case CJ_RECORD_SUB_GROUPS:
    program->uses_sub_groups = true;
    return true;
  case CJ_RECORD_HOST_ABI:
    return (program->abi = cj_abi_named(string[0])) != CJ_ABI_COUNT;
  case CJ_RECORD_OTHER_LAYOUT: {
    cj_abi abi = cj_abi_named(string[0]);
    if (abi != CJ_ABI_COUNT && !program->other_layouts[abi])
      program->other_layouts[abi] = string[1];
    return abi != CJ_ABI_COUNT;
  }
  case CJ_RECORD_END:
    break;
  }
  return false;
}

// Fills in what a file of an older format version has no record for.
static void migrate(cudajit_program *program) {
  if (cj_format_version(program->bytes.data) < 5 && program->opencl)
    program->uses_sub_groups = strstr(program->opencl, "#define " CJ_WARPS_MACRO " ");
}

static cudajit_error *index_records(cudajit_program *program) {
  const cj_reader start = cj_format_reader(program->bytes.data, program->bytes.size);
  cj_reader reader = start;
  cj_record record;
  size_t counts[CJ_RECORD_END] = {0};
  while (cj_format_read(&reader, &record)) counts[record.tag]++;
  if (reader.malformed) return malformed();

#define ALLOCATE(array, tag)                                                                       \
  (program->array = (__typeof__(program->array))calloc(counts[tag] + 1, sizeof *program->array))
  if (!ALLOCATE(diagnostics, CJ_RECORD_DIAGNOSTIC) || !ALLOCATE(kernels, CJ_RECORD_KERNEL) ||
      !ALLOCATE(params, CJ_RECORD_PARAM) || !ALLOCATE(param_pointers, CJ_RECORD_PARAM) ||
      !ALLOCATE(globals, CJ_RECORD_GLOBAL) || !ALLOCATE(names, CJ_RECORD_NAME) ||
      !ALLOCATE(functions, CJ_RECORD_FUNCTION) || !ALLOCATE(dependencies, CJ_RECORD_DEPENDENCY) ||
      !ALLOCATE(hidden, CJ_RECORD_HIDDEN) || !ALLOCATE(needs, CJ_RECORD_KERNEL) ||
      !ALLOCATE(initial_values, CJ_RECORD_GLOBAL))
    return cj_out_of_memory();
#undef ALLOCATE

  for (reader = start; cj_format_read(&reader, &record); program->counts[record.tag]++)
    if (!index_record(program, &record, program->counts[record.tag])) return malformed();
  if (!program->target_name) return malformed();
  migrate(program);
  return cj_target_parse(program->target_name, &program->target);
}

cudajit_error *cj_program_adopt(cj_buffer *bytes, cudajit_program **program) {
  cudajit_program *made = bytes->failed ? NULL : calloc(1, sizeof *made);
  if (!made) {
    cj_buffer_free(bytes);
    return cj_out_of_memory();
  }
  atomic_init(&made->references, 1);
  made->bytes = *bytes;
  *bytes = (cj_buffer){0};
  cudajit_error *error = index_records(made);
  if (error) cudajit_program_release(made);
  else *program = made;
  return error;
}

cudajit_error *cj_program_with_cubin(const cudajit_program *program, const cj_buffer *cubin,
                                     unsigned sm, unsigned driver, cudajit_program **result) {
  cj_buffer bytes = {0};
  cj_format_begin(&bytes);
  cj_reader reader = cj_format_reader(program->bytes.data, program->bytes.size);
  for (cj_record record; cj_format_read(&reader, &record);)
    if (record.tag != CJ_RECORD_CUBIN) cj_format_write(&bytes, record);
  cj_format_write(&bytes, (cj_record){CJ_RECORD_CUBIN, {sm, driver}, {cubin->data}, {cubin->size}});
  cj_format_end(&bytes);
  return cj_program_adopt(&bytes, result);
}

cudajit_error *cudajit_program_restore(const void *bytes, size_t size, cudajit_program **program) {
  CJ_RESULT(program);
  if (size) CJ_REQUIRE(bytes);
  CJ_TRY(cj_format_verify(bytes, size));
  cj_buffer copy = {0};
  cj_buffer_append(&copy, bytes, size);
  cudajit_program *restored = NULL;
  CJ_TRY(cj_program_adopt(&copy, &restored));
  if (!restored->ptx) {
    cudajit_program_release(restored);
    return malformed();
  }
  *program = restored;
  return NULL;
}

static void release_findings(void *remains) { cudajit_program_release(remains); }

cudajit_error *cj_compile_error(cudajit_program *remains) {
  size_t count = cudajit_program_diagnostic_count(remains);
  size_t errors = 0;
  const cudajit_diagnostic *first = NULL;
  for (size_t i = 0; i < count; i++)
    if (remains->diagnostics[i].severity == CUDAJIT_SEVERITY_ERROR && !errors++)
      first = &remains->diagnostics[i];

  cj_buffer text = {0};
  if (first && *first->file)
    cj_buffer_printf(&text, "%s:%" PRIu32 ":%" PRIu32 ": ", first->file, first->line,
                     first->column);
  cj_buffer_printf(&text, "error: %s", first ? first->message : "the compiler gave no result");
  if (errors > 1) cj_buffer_printf(&text, " (and %zu more in the log)", errors - 1);
  cudajit_error *error =
      text.failed ? cj_out_of_memory() : cj_error(CUDAJIT_ERROR_COMPILE, "%s", text.data);
  cj_buffer_free(&text);

  if (error->code != CUDAJIT_ERROR_COMPILE) {
    cudajit_program_release(remains);
    return error;
  }
  error->log = remains->log;
  error->diagnostics = remains->diagnostics;
  error->diagnostic_count = count;
  error->owner = remains;
  error->release = release_findings;
  return error;
}

const cudajit_program *cj_error_findings(const cudajit_error *error) { return error->owner; }

void cj_program_retain(cudajit_program *program) { atomic_fetch_add(&program->references, 1); }

void cudajit_program_release(cudajit_program *program) {
  if (!program || atomic_fetch_sub(&program->references, 1) != 1) return;
  free(program->diagnostics);
  free(program->kernels);
  free(program->params);
  free((void *)program->param_pointers);
  free(program->globals);
  free(program->names);
  free(program->functions);
  free((void *)program->dependencies);
  free((void *)program->hidden);
  free(program->needs);
  free((void *)program->initial_values);
  cj_buffer_free(&program->bytes);
  free(program);
}
