#pragma once

#include "__functions.h"
#include <stddef.h>

__CUDAJIT_STDIO(__CUDAJIT_DECLARE)

#define EOF (-1)
