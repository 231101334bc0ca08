// The one function that `cudajit cc` needs beyond cudajit.h. It is not in libcudajit.a: the command
// links a sealed member of its own, which also has Clang's OpenMP.
#ifndef CJ_HOST_SIDE_H
#define CJ_HOST_SIDE_H

#include "cudajit.h"

// The descriptor's include callback must supply the device code under this name.
#define CUDAJIT_BUNDLE_NAME "<device code>"

// Compiles the host's side of a CUDA source. The descriptor must be the one for the device's side,
// and `flags` are further flags for `clang -cc1`. The result has the log and the dependencies, and
// owns the ELF object.
CUDAJIT_API cudajit_error *cudajit_private_compile_host_side(const cudajit_compile_desc *desc,
                                                             const char *const *flags,
                                                             size_t flag_count,
                                                             cudajit_program **result,
                                                             const void **object, size_t *size);

#endif
