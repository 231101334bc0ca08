// Checks the descriptor that a user passes to a compile.
#ifndef CJ_DESCRIPTOR_H
#define CJ_DESCRIPTOR_H

#include "cudajit.h"

// Copies a descriptor of any released size into `desc`, and fills in the defaults.
cudajit_error *cj_read_compile_descriptor(const cudajit_compile_desc *given,
                                          cudajit_compile_desc *desc);

#endif
