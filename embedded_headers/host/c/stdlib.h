#pragma once

#include "__functions.h"
#include <stddef.h>

typedef struct {
  int quot, rem;
} div_t;
typedef struct {
  long quot, rem;
} ldiv_t;
typedef struct {
  long long quot, rem;
} lldiv_t;

__CUDAJIT_STDLIB(__CUDAJIT_DECLARE)
