// The prelude declares malloc, free and abs.
#pragma once

__CUDAJIT_INLINE __attribute__((noreturn)) void abort() { __builtin_trap(); }
