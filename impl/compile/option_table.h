// The one table of options, which drives the parser, the command's help and docs/options.md.
#ifndef CJ_OPTION_TABLE_H
#define CJ_OPTION_TABLE_H

#include "cudajit.h"

typedef enum {
  SWITCH,      // sets the bool at `field`
  CHOICE,      // sets the cj_choice at `field` to the value
  CHOOSE_TRUE, // these two set it to a fixed value
  CHOOSE_FALSE,
  ACCEPTED,  // is ignored, because it cannot change a kernel's results
  ASSEMBLER, // is ignored too, but is refused if its value mentions fmad
  REFUSED,   // is an error unless its value is false
  TARGET,
  PTX_VERSION,
  NVRTC_VERSION,
  HOST_ABI,
  STANDARD,
  LANGUAGE,
  ALLOWED_FOLDER,
  OPENCL, // is passed on to an OpenCL device, and sets the bool at `field` if that is not 0
  OPENCL_FLUSH,
  OPENCL_STANDARD,
  WORDS,
  CHECKS, // its value is optional, and must be joined to it by an equals sign
  REGISTERS,
  SEVERITY,
  WARN_REORDER,
  WARNINGS_AS_ERRORS,
  MACRO, // these two pass the value to Clang, after a flag with the option's short name
  PATH
} cj_option_action;

typedef struct {
  cudajit_option_info info;
  cj_option_action action;
  size_t field; // in cj_options
} cj_option;

extern const cj_option cj_option_table[];
extern const size_t cj_option_count;

#endif
