#pragma once

#include "__functions.h"
#include <stddef.h>

__CUDAJIT_STDIO(__CUDAJIT_DECLARE)

/* There are no files, but libc++'s <cstdio> needs remove declared, or it would clash with
 * std::remove. */
__CUDAJIT_DECLARE(int, remove, (const char *))

#define EOF (-1)
