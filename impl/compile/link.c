// Links relocatable programs.
#include "base/error.h"
#include "compile/findings.h"
#include "program/program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static cudajit_error *common_target(cudajit_program *const *programs, size_t count,
                                    cj_target *target) {
  for (size_t i = 0; i < count; i++) {
    const cudajit_program *part = programs[i];
    if (!part) return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "programs[%zu] is NULL", i);
    if (!part->bitcode)
      return cj_error(
          CUDAJIT_ERROR_INVALID_ARGUMENT,
          "program %zu cannot be linked; compile it with --relocatable-device-code=true", i + 1);
    if (!i) *target = part->target;
    if (!cj_target_same_processor(part->target, *target))
      return cj_error(CUDAJIT_ERROR_TARGET,
                      "program %zu is for %s and the first for %s; compile all for one GPU", i + 1,
                      part->target_name, programs[0]->target_name);
    if (part->abi != programs[0]->abi)
      return cj_error(
          CUDAJIT_ERROR_TARGET,
          "program %zu follows the ABI %s and the first %s; compile all with one --host-abi", i + 1,
          cj_abi_name(part->abi), cj_abi_name(programs[0]->abi));
    if (part->target.ptx > target->ptx) *target = part->target;
  }
  return NULL;
}

static bool add_new(cj_strings *symbols, const char *symbol) {
  for (size_t i = 0; i < symbols->count; i++)
    if (strcmp(cj_strings_items(symbols)[i], symbol) == 0) return false;
  cj_strings_add(symbols, "%s", symbol);
  return true;
}

// A template may be instantiated in several relocatable objects, but must be described only once.
static void copy_reflection(const cudajit_program *part, cj_buffer *records, cj_strings *symbols) {
  cj_reader reader = cj_format_reader(part->bytes.data, part->bytes.size);
  bool wanted = false;
  for (cj_record record; cj_format_read(&reader, &record);) {
    if (record.tag == CJ_RECORD_KERNEL || record.tag == CJ_RECORD_GLOBAL)
      wanted = add_new(symbols, record.strings[1]);
    else if (record.tag != CJ_RECORD_PARAM && record.tag != CJ_RECORD_BOUND_BLOCK &&
             record.tag != CJ_RECORD_OTHER_LAYOUT)
      wanted = record.tag == CJ_RECORD_NAME;
    if (wanted) cj_format_write(records, record);
  }
}

cudajit_error *cudajit_link(cudajit_program *const *programs, size_t count,
                            cudajit_program **linked) {
  CJ_RESULT(linked);
  CJ_REQUIRE(programs);
  if (!count) return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: count is 0", __func__);
  static const cudajit_compile_desc no_source;
  cj_findings findings = {.files = {.desc = &no_source, .source_name = ""}};
  CJ_TRY(common_target(programs, count, &findings.target));
  findings.abi = programs[0]->abi;
  cj_bridge_file *parts = calloc(count, sizeof *parts);
  if (!parts) return cj_out_of_memory();

  cj_strings symbols = {0};
  bool keep_ir = false;
  cj_findings_begin(&findings);
  for (size_t i = 0; i < count; i++) {
    parts[i] = (cj_bridge_file){"part", programs[i]->bitcode, programs[i]->bitcode_size, i};
    findings.strip |= programs[i]->stripped_bitcode;
    keep_ir |= programs[i]->ir != NULL;
    copy_reflection(programs[i], &findings.records, &symbols);
  }
  cj_bridge_job job = cj_findings_job(&findings);
  job.lowering = (cj_bridge_lowering){.strip = findings.strip, .keep_ir = keep_ir};
  const cj_bridge_objects objects = {parts, count, cj_strings_view(&symbols)};
  int failure = cj_strings_failed(&symbols) ? ENOMEM : cj_bridge_link(&job, &objects);
  cudajit_error *error = cj_findings_end(&findings, failure, linked);
  cj_strings_free(&symbols);
  free(parts);
  return error;
}
