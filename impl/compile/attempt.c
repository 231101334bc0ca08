#include "compile/attempt.h"

#include "base/error.h"
#include "base/hash.h"
#include "compile/dialect.h"
#include "compile/flags.h"
#include "compile/kinds.h"
#include "compile/language.h"
#include "compile/names.h"
#include "compile/other_prelude.h"
#include "compile/reading.h"
#include "compile/reuse.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static cudajit_error *build_source(const cudajit_compile_desc *desc, const cj_options *options,
                                   cj_buffer *source) {
  cj_buffer_append(source, desc->source, desc->source_size);
  cj_end_source(options, source);
  for (size_t i = 0; i < desc->name_expression_count; i++)
    CJ_TRY(cj_append_name_expression(source, i, desc->name_expressions[i]));
  return source->failed ? cj_out_of_memory() : NULL;
}

cudajit_error *cj_attempt_prepare(cj_attempt *attempt) {
  CJ_TRY(cj_choose_language(attempt->desc, attempt->target, &attempt->options));
  return build_source(attempt->desc, &attempt->options, &attempt->source);
}

void cj_attempt_free(cj_attempt *attempt) {
  cj_buffer_free(&attempt->source);
  cj_buffer_free(&attempt->other_prelude);
  cj_buffer_free(&attempt->hints);
  cj_options_free(&attempt->options);
}

cj_files cj_attempt_files(const cj_attempt *attempt) {
  return (cj_files){attempt->desc,
                    attempt->desc->name,
                    &attempt->source,
                    .use_disk = !attempt->options.no_file_access,
                    .as_nvrtc = attempt->options.nvrtc,
                    .allowed_folders = &attempt->options.allowed_folders,
                    .preamble = attempt->other_prelude.size ? &attempt->other_prelude : NULL,
                    .trail = attempt->trail,
                    .ask_for_file = attempt->ask_for_file};
}

// In relocatable code, Clang adds this id to the symbol of a static kernel. It must be the same for
// both sides of a program, and differ between two of its files.
static void add_file_id(const cj_attempt *attempt, cj_strings *flags) {
  uint64_t id = cj_hash(cj_buffer_text(&attempt->source), attempt->source.size);
  const cj_strings *given = &attempt->options.clang;
  for (size_t i = 0; i <= given->count; i++) {
    const char *word = i < given->count ? cj_strings_items(given)[i] : attempt->desc->name;
    id = 31 * id + cj_hash(word, strlen(word));
  }
  cj_strings_add(flags, "-cuid=%" PRIx64, id);
}

static int run_bridge(const cj_attempt *attempt, const cj_reuse *reuse, cj_findings *findings) {
  const cj_options *options = &attempt->options;
  cj_strings flags = {0};
  const cj_host_side *host_side = attempt->host_side;
  if (host_side) cj_host_side_flags(options, &host_side->flags, &flags);
  else cj_clang_flags(options, attempt->target, reuse->item ? CJ_FOR_REST : CJ_FOR_WHOLE, &flags);
  if (options->is_program) add_file_id(attempt, &flags);
  cj_bridge_top top = {0};
  if (reuse->item) cj_reuse_describe(reuse, &flags, &top);
  cj_strings check_flags = {0};
  cj_buffer build_options = {0};
  if (cj_rules_for(attempt->target)->makes_source) {
    cj_opencl_flags(&(cj_options){.language = CJ_OPENCL}, &check_flags);
    cj_opencl_build_options(options, &build_options);
  }
  char folder[sizeof CJ_BAKED_FOLDER_FORMAT];
  snprintf(folder, sizeof folder, CJ_BAKED_FOLDER_FORMAT, options->standard);

  cj_bridge_source source = cj_reading_source(attempt, &flags);
  source.top = top;
  source.take_shortcuts = !options->parse_all && options->language == CJ_CUDA;
  source.baked_folder = folder;
  if (!options->is_program && options->abi == CJ_OWN_ABI)
    source.baked_headers = (cj_bridge_strings){cj_baked_headers, CJ_COUNT(cj_baked_headers)};
  source.build_options = cj_buffer_text(&build_options);
  source.check_args = cj_strings_view(&check_flags);
  const cj_bridge_job job = cj_reading_job(attempt, findings);
  bool out_of_memory = findings->files.out_of_memory || cj_strings_failed(&flags) ||
                       cj_strings_failed(&check_flags) || build_options.failed;
  int failure =
      out_of_memory ? ENOMEM : (host_side ? host_side->compile : cj_bridge_compile)(&job, &source);
  cj_strings_free(&check_flags);
  cj_buffer_free(&build_options);
  cj_strings_free(&flags);
  return failure;
}

// Sets *again if another reading may end otherwise, and prepares the attempt for it.
//
// An error counts only if no remedy helps. The first remedy is the hints that the reading gave. The
// others are to use no preamble, and then to take no shortcut at all, since either can cause an
// error: for example, a precompiled header does not see what the source declared before it.
static cudajit_error *read_once(cj_attempt *attempt, cj_reuse *reuse, bool *again,
                                cudajit_program **program) {
  cj_findings findings = cj_reading_findings(attempt);
  cj_buffer reported = {0};
  findings.hints = &reported;
  cj_reuse_choose(reuse, attempt, &findings);
  cj_findings_begin(&findings);
  int failure = run_bridge(attempt, reuse, &findings);
  cudajit_error *error = cj_findings_end(&findings, failure, program);
  attempt->saw_the_time |= findings.saw_the_time;
  if (!error) cj_reuse_remember(reuse);

  const size_t known = attempt->hints.size;
  for (size_t i = 0; i < reported.size / sizeof(uint64_t); i++)
    cj_add_hint(&attempt->hints, ((const uint64_t *)reported.data)[i]);
  attempt->hints.failed |= reported.failed;
  cj_buffer_free(&reported);
  *again = cudajit_error_code(error) == CUDAJIT_ERROR_COMPILE;
  if (error && cj_findings_gave_way(&findings)) {
    attempt->hints.size = known;
    *again = reuse->at_once = true;
  } else if (*again && attempt->hints.size == known && !attempt->hints.failed) {
    *again = reuse->item || findings.took_shortcut;
    attempt->options.parse_all |= *again && !reuse->item;
    attempt->options.no_reuse |= *again;
    // A hint may have come from an error that a shortcut caused.
    cj_buffer_free(&attempt->hints);
  }
  return error;
}

static cudajit_error *compile_and_confirm(cj_attempt *attempt, cudajit_program **program) {
  enum { MOST_READINGS = 32 };
  CJ_TRY(cj_make_other_prelude(attempt));
  cj_reuse reuse = {0};
  cj_reuse_begin(&reuse, attempt);
  cudajit_error *error = NULL;
  bool again = true;
  for (int reading = 0; again && reading < MOST_READINGS; reading++) {
    cudajit_error_free(error);
    error =
        attempt->hints.failed ? cj_out_of_memory() : read_once(attempt, &reuse, &again, program);
    again &= cudajit_error_code(error) != CUDAJIT_ERROR_OUT_OF_MEMORY;
  }
  cj_reuse_end(&reuse);
  return error;
}

cudajit_error *cj_compile_in_process(cj_attempt *attempt, cudajit_program **program) {
  cudajit_error *error = compile_and_confirm(attempt, program);
  // Some projects keep CUDA in files that end in .cl. If the file is not CUDA either, the user gets
  // the errors for OpenCL.
  if (cudajit_error_code(error) != CUDAJIT_ERROR_COMPILE || !cj_is_opencl(&attempt->options) ||
      !attempt->options.language_was_guessed)
    return error;
  attempt->options.language = CJ_CUDA;
  cudajit_error_free(compile_and_confirm(attempt, program));
  if (!*program) return error;
  cudajit_error_free(error);
  return NULL;
}
