// Turns name expressions, such as reduce<float, 256>, into source code.
#ifndef CJ_NAMES_H
#define CJ_NAMES_H

#include "base/buffer.h"
#include "cudajit.h"

// Appends the code that makes Clang resolve the expression. Text that could break out of that code
// is refused.
cudajit_error *cj_append_name_expression(cj_buffer *source, size_t index, const char *expression);

#endif
