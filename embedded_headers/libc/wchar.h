// The one type that libc++'s declarations need of a C library.
#pragma once

typedef struct {
  int __state;
} mbstate_t;
