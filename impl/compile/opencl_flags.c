// Clang's flags for OpenCL's languages, and for CUDA that is translated with its host code.
#include "compile/flags.h"

#include "base/error.h"
#include "compile/dialect.h"

void cj_opencl_flags(const cj_options *options, cj_strings *flags) {
  const char *standard = options->language == CJ_OPENCL_CXX ? "CLC++2021" : "CL1.2";
  cj_add_flags(cj_opencl_dialect, CJ_COUNT(cj_opencl_dialect), flags);
  cj_strings_add(flags, options->language == CJ_OPENCL_CXX ? "-xclcpp" : "-xcl");
  cj_strings_add(flags, "-cl-std=%s",
                 options->opencl_standard ? options->opencl_standard : standard);
  cj_strings_add(flags, "-ffp-contract=%s", cj_chosen(options->fuse, true) ? "on" : "off");
  if (options->single_precision_constants) cj_strings_add(flags, "-cl-single-precision-constant");
  if (options->fast_math) cj_strings_add(flags, "-D__FAST_RELAXED_MATH__");
}

void cj_host_code_flags(const cj_options *options, cj_target target, cj_strings *flags) {
  cj_add_flags(cj_host_code_dialect, CJ_COUNT(cj_host_code_dialect), flags);
  cj_add_flags(cj_lenient_flags, CJ_COUNT(cj_lenient_flags), flags);
  // Clang parses the C++ library in half the time as C++14, and accepts C++17's syntax in that mode
  // too. This is a shortcut, so after an error we compile again without it.
  bool quick = options->standard == 17 && !options->parse_all;
  cj_strings_add(flags, "-std=gnu++%02u", quick ? 14 : options->standard);
  cj_strings_add(flags, "-Wno-c++17-extensions");
  cj_strings_add(flags, "-D__CUDA_ARCH__=%u0", cj_target_cuda_model(target).sm);
  cj_add_system_folders(flags);
}

void cj_opencl_build_options(const cj_options *options, cj_buffer *text) {
  bool translated = options->language == CJ_CUDA;
  if (options->language == CJ_OPENCL_CXX && !options->opencl_standard)
    cj_buffer_printf(text, "-cl-std=CLC++ ");
  if (options->opencl_standard) cj_buffer_printf(text, "-cl-std=%s ", options->opencl_standard);
  for (size_t i = 0; i < options->opencl.count; i++)
    cj_buffer_printf(text, "%s ", cj_strings_items(&options->opencl)[i]);
  // A translation's warnings would be about text that the user did not write.
  if (translated || options->no_warnings) cj_buffer_printf(text, "-w ");
  if (!translated) return;
  if (cj_chosen(options->precise_division, !options->fast_math) ||
      cj_chosen(options->precise_sqrt, !options->fast_math))
    cj_buffer_printf(text, "-cl-fp32-correctly-rounded-divide-sqrt ");
}
