// The few names of the C and C++ libraries that need no #include.
#pragma once

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;

#define NULL __null

// The driver defines all but printf, which Clang turns into vprintf.
extern "C" {
__device__ int printf(const char *format, ...);
__device__ void *malloc(size_t size);
__device__ void free(void *memory);
__device__ void __assertfail(const char *message, const char *file, unsigned line,
                             const char *function, size_t char_size);
}

__CUDAJIT_INLINE clock_t clock() { return (unsigned)__nvvm_read_ptx_sreg_clock(); }

__CUDAJIT_INLINE void *operator new(size_t, void *place) throw() { return place; }
__CUDAJIT_INLINE void *operator new[](size_t, void *place) throw() { return place; }
__CUDAJIT_INLINE void operator delete(void *, void *) throw() {}
__CUDAJIT_INLINE void operator delete[](void *, void *) throw() {}
