#include "compile/reading.h"

#include "compile/kinds.h"

void cj_end_source(const cj_options *options, cj_buffer *source) {
  if (options->default_device)
    cj_buffer_printf(source, "\n\n#pragma clang attribute __cudajit.pop\n");
}

cj_findings cj_reading_findings(const cj_attempt *attempt) {
  return (cj_findings){.files = cj_attempt_files(attempt),
                       .target = attempt->target,
                       .abi = attempt->options.abi,
                       .strip = attempt->options.strip,
                       .long_log = attempt->options.nvrtc};
}

cj_bridge_job cj_reading_job(const cj_attempt *attempt, cj_findings *findings) {
  cj_bridge_job job = cj_findings_job(findings);
  job.lowering = cj_rules_for(attempt->target)->lowering(&attempt->options);
  return job;
}

cj_bridge_source cj_reading_source(const cj_attempt *attempt, const cj_strings *flags) {
  const cj_options *options = &attempt->options;
  return (cj_bridge_source){.language = cj_is_plain(options)    ? CJ_SOURCE_PLAIN
                                        : cj_is_opencl(options) ? CJ_SOURCE_OPENCL
                                                                : CJ_SOURCE_CUDA,
                            .is_program = options->is_program,
                            .abi = options->abi,
                            .args = cj_strings_view(flags),
                            .hints = (const void *)attempt->hints.data,
                            .hint_count = attempt->hints.size / sizeof(uint64_t),
                            .severities = cj_buffer_text(&options->severities),
                            .path = options->no_source_include ? CJ_SOURCE_WITHOUT_FOLDER
                                                               : attempt->desc->name};
}
