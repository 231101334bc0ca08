// The only type that libc++'s declarations need from a C library.
#pragma once

typedef struct {
  int __state;
} mbstate_t;
