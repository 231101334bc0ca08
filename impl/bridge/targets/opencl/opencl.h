// An OpenCL device has its own compiler, so a program for it is source text that we have checked.
#ifndef CJ_TARGETS_OPENCL_H
#define CJ_TARGETS_OPENCL_H

#include "bridge/targets/targets.h"

#include <optional>
#include <string>

namespace cj {

// A translated kernel takes a struct that holds pointers as bytes, in a type whose name starts with
// this prefix.
#define CJ_POINTERS_TYPE "cuda_pointers"

// Both functions describe the kernels to the host. They return nothing if the source has an error.

// describe.cpp
struct OpenClProgram {
  std::string text;     // the source with the user's headers
  std::string wrappers; // see CJ_WRAPPER_PREFIX
  std::string buildOptions;
  bool usesSubGroups;
};
std::optional<OpenClProgram> describeOpenCl(const cj_bridge_job &job,
                                            const cj_bridge_source &source);

// translate/
struct Translation {
  std::string text;
  std::string textWithLines; // the same, with #line directives that lead back to the CUDA source
  std::string buildOptions;
  std::string hostSource; // empty for a file of kernels
};
std::optional<Translation> translate(const cj_bridge_job &job, const cj_bridge_source &source);

} // namespace cj

#endif
