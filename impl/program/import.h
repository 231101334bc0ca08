// Reads the interface of code that another compiler made. Each function appends the records of a
// whole program.
#ifndef CJ_IMPORT_H
#define CJ_IMPORT_H

#include "program/program.h"

cudajit_error *cj_import_ptx(const char *text, size_t size, cj_buffer *records);
cudajit_error *cj_import_cubin(const char *bytes, size_t size, cj_buffer *records);

// Appends the target that is nearest to this GPU and PTX version. `variant` is 'a', 'f' or 0.
cudajit_error *cj_import_target(unsigned sm, char variant, unsigned ptx, cj_buffer *records);

#endif
