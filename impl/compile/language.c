#include "compile/language.h"

#include "base/error.h"
#include "compile/kinds.h"

#include <string.h>

static cj_language by_ending(const char *name, bool may_be_plain) {
  static const struct {
    const char *ending;
    cj_language language;
  } known[] = {{".cl", CJ_OPENCL}, {".clcpp", CJ_OPENCL_CXX}, {".c", CJ_C},
               {".cpp", CJ_CXX},   {".cc", CJ_CXX},           {".cxx", CJ_CXX}};
  const char *ending = strrchr(name, '.');
  for (size_t i = 0; ending && i < CJ_COUNT(known); i++)
    if (strcmp(ending, known[i].ending) == 0 && (may_be_plain || known[i].language < CJ_C))
      return known[i].language;
  return CJ_CUDA;
}

static cudajit_error *refuse(const char *why) { return cj_error(CUDAJIT_ERROR_OPTION, "%s", why); }

static cudajit_error *check_options(const cudajit_compile_desc *desc, cj_target target,
                                    const cj_options *options) {
  const cj_kind_rules *rules = cj_rules_for(target);
  bool plain = cj_is_plain(options);
  bool as_ir = options->keep_ir || cj_chosen(options->relocatable, false);
  if (options->c_standard && options->language != CJ_C)
    return cj_error(CUDAJIT_ERROR_OPTION, "'c%u' is no value for --std here; it is for plain C",
                    options->c_standard);
  if (plain && !rules->takes_plain_code)
    return cj_error(CUDAJIT_ERROR_TARGET, "plain C and C++ need the target cpu");
  if (options->check && (plain || !rules->takes_check))
    return refuse(
        "--check is for CUDA on the target cpu, and for OpenCL there; a GPU has compute-sanitizer");
  if (plain && as_ir) return refuse("plain C and C++ cannot be linked or specialised");
  if (rules->makes_source && (as_ir || options->strip))
    return refuse(
        "a program for the target opencl is source, and cannot be linked, specialised or stripped");
  if (!cj_is_opencl(options) && (options->opencl.count || options->opencl_standard))
    return refuse("the -cl- options are for OpenCL; give --language=cl");
  if (cj_is_opencl(options) && desc->name_expression_count)
    return refuse("OpenCL has no name expressions, because its kernels cannot be templates");
  bool has_host_code = cj_chosen(options->host_code, false);
  if (has_host_code && options->language != CJ_CUDA) return refuse("--host-code is for CUDA");
  if (has_host_code && !rules->makes_source && (options->nvrtc || options->default_device))
    return refuse("--host-code cannot go with --nvrtc or -default-device");
  if (!CJ_TAKES_HOST_CODE && (plain || has_host_code))
    return cj_error(CUDAJIT_ERROR_UNSUPPORTED,
                    "host code and plain C and C++ can be compiled only on Linux");
  if (options->abi != CJ_OWN_ABI && (plain || has_host_code))
    return cj_error(
        CUDAJIT_ERROR_OPTION,
        "host code and plain C and C++ are always compiled for this host, so --host-abi must be %s",
        cj_abi_name(CJ_OWN_ABI));
  if (options->abi == CJ_ABI_WINDOWS_X64 && rules->makes_source && options->language == CJ_CUDA)
    return refuse("the translator to OpenCL cannot follow the ABI windows-x64; give "
                  "--host-abi=linux-x86_64, which makes `long` 64 bits wide");
  return rules->refuse(target, options);
}

cudajit_error *cj_choose_language(const cudajit_compile_desc *desc, cj_target target,
                                  cj_options *options) {
  const cj_kind_rules *rules = cj_rules_for(target);
  const char *standard = options->opencl_standard;
  if (!options->language) {
    bool says_opencl = standard || options->opencl.count;
    cj_language named = by_ending(desc->name, rules->takes_plain_code);
    bool says_cuda = named < CJ_C && (options->default_device || desc->name_expression_count);
    options->language = says_opencl && named == CJ_CUDA ? CJ_OPENCL
                        : says_cuda && !says_opencl     ? CJ_CUDA
                                                        : named;
    options->language_was_guessed = !says_opencl;
  }
  if (cj_is_opencl(options) && standard)
    options->language = strchr(standard, '+') ? CJ_OPENCL_CXX : CJ_OPENCL;
  CJ_TRY(check_options(desc, target, options));
  if (options->language != CJ_CUDA || rules->makes_source) options->default_device = false;
  if (cj_is_plain(options)) options->parse_all = true;
  options->is_program = cj_chosen(options->host_code, false) && !rules->makes_source;
  if (options->is_program || options->abi != CJ_OWN_ABI) options->no_reuse = true;
  return NULL;
}
