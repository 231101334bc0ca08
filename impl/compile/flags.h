// Turns options and a target into Clang's flags.
#ifndef CJ_FLAGS_H
#define CJ_FLAGS_H

#include "bridge/bridge.h"
#include "compile/options.h"
#include "target/target.h"

// With a preamble, a source is compiled in two parts.
typedef enum { CJ_FOR_WHOLE, CJ_FOR_PREAMBLE, CJ_FOR_REST } cj_source_part;

void cj_clang_flags(const cj_options *options, cj_target target, cj_source_part part,
                    cj_strings *flags);

// Adds the flags for the host's side of a program. `own` has those that only that side gets.
void cj_host_side_flags(const cj_options *options, const cj_strings *own, cj_strings *flags);
// Adds the folders of the system's C++ and C libraries.
void cj_add_system_folders(cj_strings *flags);

// opencl_flags.c
// These two add the language's flags, for OpenCL and for CUDA with host code.
void cj_opencl_flags(const cj_options *options, cj_strings *flags);
void cj_host_code_flags(const cj_options *options, cj_target target, cj_strings *flags);
// Appends the options for an OpenCL device's own compiler.
void cj_opencl_build_options(const cj_options *options, cj_buffer *text);

#endif
