// A GPU has no atomics in local memory, so libcu++ asks where each address lies. The CPU cannot
// answer that, and does not need to.
#pragma once

#if defined(__CUDAJIT_CPU__) && !defined(_CCCL_ATOMIC_UNSAFE_AUTOMATIC_STORAGE)
#define _CCCL_ATOMIC_UNSAFE_AUTOMATIC_STORAGE
#endif
#include_next <cuda/std/__internal/atomic.h>
