#pragma once

#include "__functions.h"
#include <stddef.h>

__CUDAJIT_STRING(__CUDAJIT_DECLARE)
