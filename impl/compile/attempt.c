#include "compile/attempt.h"

#include "base/error.h"
#include "compile/dialect.h"
#include "compile/findings.h"
#include "compile/flags.h"
#include "compile/preamble.h"

#include <stdio.h>
#include <string.h>

void cj_end_source(const cj_options *options, cj_buffer *source) {
  if (options->default_device)
    cj_buffer_printf(source, "\n\n#pragma clang attribute __cudajit.pop\n");
}

cj_files cj_attempt_files(const cj_attempt *attempt) {
  return (cj_files){attempt->desc,
                    attempt->desc->name,
                    &attempt->source,
                    .use_disk = !attempt->options.no_file_access,
                    .allowed_folders = &attempt->options.allowed_folders,
                    .trail = attempt->trail,
                    .ask_for_file = attempt->ask_for_file};
}

static cj_findings findings_for(const cj_attempt *attempt, const cj_buffer *source) {
  cj_findings findings = {.files = cj_attempt_files(attempt),
                          .target = attempt->target,
                          .strip = attempt->options.strip};
  findings.files.source = source;
  return findings;
}

static cj_bridge_job job_for(const cj_attempt *attempt, cj_bridge_product product,
                             const cj_strings *flags) {
  const cj_options *options = &attempt->options;
  return (cj_bridge_job){.product = product,
                         .args = cj_strings_items(flags),
                         .arg_count = flags->count,
                         .path = options->no_source_include ? CJ_SOURCE_WITHOUT_FOLDER
                                                            : attempt->desc->name,
                         .lowering = cj_lowering(options, attempt->target)};
}

// NULL if the text does not compile on its own; the whole source then says why.
static cj_preamble *make_preamble(const cj_attempt *attempt, size_t size, const cj_strings *flags,
                                  cj_buffer *key) {
  cj_buffer text = {0};
  cj_buffer_append(&text, attempt->source.data, size);
  cj_end_source(&attempt->options, &text);
  cj_preamble made = {0};
  cj_findings findings = findings_for(attempt, &text);
  findings.files.trail = &made.trail;
  bool succeeded =
      !text.failed && cj_findings_precompile(&findings, job_for(attempt, CJ_MAKE_PREAMBLE, flags));
  cj_buffer_free(&text);
  made.key = *key;
  *key = (cj_buffer){0};
  made.header = findings.records;
  made.header.failed |= !succeeded;
  made.diagnostics = findings.diagnostics;
  made.log = findings.log;
  return cj_preamble_keep(&made);
}

// Also opens its files in `files`, so that they count among the program's dependencies.
static cj_preamble *get_preamble(const cj_attempt *attempt, size_t size, cj_files *files) {
  cj_strings flags = {0};
  cj_clang_flags(&attempt->options, attempt->target, CJ_FOR_PREAMBLE, &flags);
  cj_buffer key = {0};
  key.failed = cj_strings_failed(&flags);
  for (size_t i = 0; !key.failed && i < flags.count; i++)
    cj_buffer_printf(&key, "%s%c", cj_strings_items(&flags)[i], '\0');
  cj_buffer_printf(&key, "%s%c%d", attempt->desc->name, '\0', attempt->options.no_source_include);
  cj_buffer_append(&key, attempt->source.data, size);

  cj_preamble *preamble = key.failed ? NULL : cj_preamble_find(&key, files);
  if (!preamble && !key.failed) {
    cj_files_forget(files);
    preamble = make_preamble(attempt, size, &flags, &key);
    if (preamble && !cj_files_retrace(files, preamble->trail.data, preamble->trail.size)) {
      cj_preamble_release(preamble);
      preamble = NULL;
    }
  }
  cj_buffer_free(&key);
  cj_strings_free(&flags);
  return preamble;
}

static cj_bridge_product product_of(const cj_attempt *attempt) {
  if (attempt->target.opencl)
    return cj_is_opencl(&attempt->options) ? CJ_DESCRIBE_OPENCL : CJ_TRANSLATE;
  return cj_is_plain(&attempt->options) ? CJ_MAKE_PLAIN_CODE : CJ_MAKE_PTX;
}

cudajit_error *cj_attempt_run(cj_attempt *attempt, cudajit_program **program) {
  const cj_options *options = &attempt->options;
  cj_findings findings = findings_for(attempt, &attempt->source);
  bool shortcuts = !options->parse_all;
  size_t size = shortcuts && options->reuse_headers ? cj_preamble_size(attempt->source.data) : 0;
  cj_preamble *preamble = size ? get_preamble(attempt, size, &findings.files) : NULL;
  if (preamble) {
    findings.files.preamble = &preamble->header;
    cj_buffer_append(&findings.diagnostics, preamble->diagnostics.data, preamble->diagnostics.size);
    cj_buffer_append(&findings.log, preamble->log.data, preamble->log.size);
  }

  cj_strings flags = {0};
  cj_clang_flags(options, attempt->target, preamble ? CJ_FOR_REST : CJ_FOR_WHOLE, &flags);
  findings.files.out_of_memory |= cj_strings_failed(&flags);
  char folder[sizeof CJ_BAKED_FOLDER_FORMAT];
  snprintf(folder, sizeof folder, CJ_BAKED_FOLDER_FORMAT, options->standard);
  cj_bridge_job job = job_for(attempt, product_of(attempt), &flags);
  cj_strings check_flags = {0};
  cj_buffer build_options = {0};
  if (job.product == CJ_TRANSLATE)
    cj_opencl_flags(&(cj_options){.language = CJ_OPENCL}, &check_flags);
  if (attempt->target.opencl) cj_opencl_build_options(options, &build_options);
  findings.files.out_of_memory |= cj_strings_failed(&check_flags) || build_options.failed;
  job.check_args = cj_strings_items(&check_flags);
  job.check_arg_count = check_flags.count;
  job.build_options = cj_buffer_text(&build_options);
  job.preamble_size = preamble ? size : 0;
  job.take_shortcuts = shortcuts && options->language == CJ_CUDA;
  job.baked_folder = folder;
  job.baked_headers = cj_baked_headers;
  job.baked_header_count = CJ_COUNT(cj_baked_headers);

  cj_findings_begin(&findings);
  cudajit_error *error = cj_findings_run(&findings, job, program);
  attempt->took_shortcut = preamble || findings.took_shortcut;
  attempt->saw_the_time |= findings.saw_the_time;
  cj_strings_free(&check_flags);
  cj_buffer_free(&build_options);
  cj_strings_free(&flags);
  cj_preamble_release(preamble);
  return error;
}
