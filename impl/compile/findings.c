#include "compile/findings.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/os/process.h"
#include "program/program.h"

#include <errno.h>
#include <string.h>

enum { LOG_MEBIBYTES = 1, LONG_LOG_MEBIBYTES = 64, MAX_ENTRY_SIZE = 64 << 10 };

static int on_open(void *context, const char *path, cj_bridge_file *file) {
  return cj_files_open(&((cj_findings *)context)->files, path, file);
}

static void on_inclusion(void *context, uint32_t offset, size_t size) {
  cj_findings *findings = context;
  findings->header_bytes += size;
  if (findings->inclusions)
    cj_buffer_append(findings->inclusions, &(cj_inclusion){offset, size}, sizeof(cj_inclusion));
}

bool cj_findings_gave_way(const cj_findings *findings) {
  return findings->most_header_bytes && findings->header_bytes > findings->most_header_bytes;
}

static bool on_cancelled(void *context) {
  const cj_findings *findings = context;
  return cj_findings_gave_way(findings) || cj_is_cancelled(findings->files.desc->cancel);
}

static void on_shortcut(void *context) { ((cj_findings *)context)->took_shortcut = true; }

void cj_add_hint(cj_buffer *hints, uint64_t hint) {
  for (size_t at = 0; at < hints->size; at += sizeof hint)
    if (memcmp(hints->data + at, &hint, sizeof hint) == 0) return;
  cj_buffer_append(hints, &hint, sizeof hint);
}

static void on_hint(void *context, uint64_t hint) {
  cj_buffer *hints = ((cj_findings *)context)->hints;
  if (hints) cj_add_hint(hints, hint);
}

static void on_word(void *context, const char *word, size_t size) {
  const uint64_t hash = cj_hash(word, size);
  cj_buffer_append(((cj_findings *)context)->words, &hash, sizeof hash);
}

static void on_time(void *context) { ((cj_findings *)context)->saw_the_time = true; }

static void on_diagnostic(void *context, const cudajit_diagnostic *diagnostic, const char *text) {
  cj_findings *findings = context;
  // The first error is always logged, however many warnings came before it.
  bool first_error = diagnostic->severity == CUDAJIT_SEVERITY_ERROR && !findings->has_error;
  findings->has_error |= first_error;
  size_t mebibytes = findings->long_log ? LONG_LOG_MEBIBYTES : LOG_MEBIBYTES;
  if (findings->log.size > mebibytes << 20 && !first_error) {
    if (!findings->log_full)
      cj_buffer_printf(&findings->log, "note: the log is past %zu MiB; the rest is left out\n",
                       mebibytes);
    findings->log_full = true;
    return;
  }
  size_t size = strnlen(text, MAX_ENTRY_SIZE);
  cj_buffer_append(&findings->log, text, size);
  if (text[size]) cj_buffer_printf(&findings->log, "...\n");
  cj_format_write(&findings->diagnostics,
                  (cj_record){CJ_RECORD_DIAGNOSTIC,
                              {diagnostic->severity, diagnostic->line, diagnostic->column},
                              {diagnostic->file, diagnostic->message},
                              {0, strnlen(diagnostic->message, MAX_ENTRY_SIZE)}});
}

static void record(void *context, cj_record what) {
  cj_findings *findings = context;
  findings->has_output |=
      what.tag == CJ_RECORD_PTX || what.tag == CJ_RECORD_OBJECT || what.tag == CJ_RECORD_OPENCL;
  cj_format_write(&findings->records, what);
}

static void on_name(void *context, size_t index, const char *symbol) {
  const cudajit_compile_desc *desc = ((cj_findings *)context)->files.desc;
  if (index < desc->name_expression_count)
    record(context,
           (cj_record){CJ_RECORD_NAME, .strings = {desc->name_expressions[index], symbol}});
}

static void on_header(void *context, const char *bytes, size_t size) {
  cj_findings *findings = context;
  findings->has_output = true;
  cj_buffer_append(&findings->records, bytes, size);
}

static void on_ptx_version(void *context, unsigned ptx) {
  ((cj_findings *)context)->target.ptx = ptx;
}

void cj_findings_begin(cj_findings *findings) { cj_format_begin(&findings->records); }

static cudajit_error *conclude(cj_findings *findings, cudajit_program **program) {
  if (findings->files.out_of_memory || findings->diagnostics.failed || findings->log.failed)
    return cj_out_of_memory();
  bool succeeded = findings->has_output && !findings->has_error;
  if (!succeeded && on_cancelled(findings))
    return cj_error(CUDAJIT_ERROR_CANCELLED, "the compile was cancelled");

  char name[CJ_TARGET_NAME_SIZE];
  cj_target_name(findings->target, name);
  record(findings, (cj_record){CJ_RECORD_TARGET, .strings = {name}});
  if (findings->abi != CJ_ABI_LINUX_X86_64)
    record(findings, (cj_record){CJ_RECORD_HOST_ABI, .strings = {cj_abi_name(findings->abi)}});
  if (!succeeded || !findings->strip) {
    cj_buffer_append(&findings->records, findings->diagnostics.data, findings->diagnostics.size);
    record(findings, (cj_record){CJ_RECORD_LOG, .strings = {cj_buffer_text(&findings->log)},
                                 .sizes = {findings->log.size}});
    const cj_strings *paths = &findings->files.dependencies;
    for (size_t i = 0; i < paths->count; i++)
      record(findings, (cj_record){CJ_RECORD_DEPENDENCY, .strings = {cj_strings_items(paths)[i]}});
  }
  cj_format_end(&findings->records);
  cudajit_program *made = NULL;
  CJ_TRY(cj_program_adopt(&findings->records, &made));
  if (!succeeded) return cj_compile_error(made);
  *program = made;
  return NULL;
}

cj_bridge_job cj_findings_job(cj_findings *findings) {
  const char *verify = cj_environment("CUDAJIT_VERIFY");
  return (cj_bridge_job){.host = {.context = findings,
                                  .open = on_open,
                                  .cancelled = on_cancelled,
                                  .diagnostic = on_diagnostic,
                                  .record = record,
                                  .output = on_header,
                                  .name = on_name,
                                  .ptx_version = on_ptx_version,
                                  .shortcut = on_shortcut,
                                  .hint = on_hint,
                                  .word = on_word,
                                  .inclusion = on_inclusion,
                                  .time = on_time},
                         .target = findings->target,
                         .verify = verify && strcmp(verify, "1") == 0};
}

cudajit_error *cj_bridge_error(int failure) {
  if (!failure) return NULL;
  if (failure == ENOMEM) return cj_out_of_memory();
  return cj_error(CUDAJIT_ERROR_OUT_OF_MEMORY, "cannot start the compiler's thread: %s",
                  strerror(failure));
}

bool cj_findings_end_header(cj_findings *findings) {
  cj_files_forget(&findings->files);
  return findings->has_output && !findings->has_error && !findings->files.out_of_memory;
}

cudajit_error *cj_findings_end(cj_findings *findings, int failure, cudajit_program **program) {
  cudajit_error *error = failure ? cj_bridge_error(failure) : conclude(findings, program);
  cj_files_forget(&findings->files);
  cj_buffer_free(&findings->records);
  cj_buffer_free(&findings->diagnostics);
  cj_buffer_free(&findings->log);
  return error;
}
