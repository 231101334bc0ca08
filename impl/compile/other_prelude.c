#include "compile/other_prelude.h"

#include "base/cancel.h"
#include "base/error.h"
#include "compile/dialect.h"
#include "compile/findings.h"

#include <errno.h>

cudajit_error *cj_make_other_prelude(cj_attempt *attempt) {
  const cj_options *options = &attempt->options;
  if (options->abi == CJ_OWN_ABI || options->language != CJ_CUDA || attempt->other_prelude.size)
    return NULL;
  cj_strings flags = {0};
  cj_add_baking_flags(options->standard, "fast", &flags);
  cj_findings findings = {.files = {.desc = attempt->desc, .source_name = ""},
                          .target = attempt->target};
  const cj_bridge_job job = cj_findings_job(&findings);
  const cj_bridge_source source = {
      .abi = options->abi, .args = cj_strings_view(&flags), .path = CJ_PRELUDE_SOURCE};
  int failure = cj_strings_failed(&flags) ? ENOMEM : cj_bridge_precompile_header(&job, &source);
  bool made = cj_findings_end_header(&findings) && !findings.records.failed;
  cudajit_error *error = cj_bridge_error(failure);
  if (!error && cj_is_cancelled(attempt->desc->cancel))
    error = cj_error(CUDAJIT_ERROR_CANCELLED, "the compile was cancelled");
  else if (!error && !made)
    error = findings.log.size ? cj_error(CUDAJIT_ERROR_COMPILE, "%s", cj_buffer_text(&findings.log))
                              : cj_out_of_memory();
  if (error) cj_buffer_free(&findings.records);
  else attempt->other_prelude = findings.records;
  cj_buffer_free(&findings.diagnostics);
  cj_buffer_free(&findings.log);
  cj_strings_free(&flags);
  return error;
}
