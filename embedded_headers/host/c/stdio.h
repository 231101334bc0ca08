#pragma once

#include "__functions.h"
#include <stddef.h>

__CUDAJIT_STDIO(__CUDAJIT_DECLARE)

/* libc++'s <cstdio> needs it declared, lest it clash with std::remove. There are no files. */
__CUDAJIT_DECLARE(int, remove, (const char *))

#define EOF (-1)
