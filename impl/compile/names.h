// Name expressions.
#ifndef CJ_NAMES_H
#define CJ_NAMES_H

#include "base/buffer.h"
#include "cudajit.h"

// Appends the code that makes Clang resolve the expression. Text that could be more than one
// expression there is refused.
cudajit_error *cj_append_name_expression(cj_buffer *source, size_t index, const char *expression);

#endif
