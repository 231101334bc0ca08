// new and delete, built on the driver's malloc. They are in this library so that they are linked
// only when used.
#pragma once

EXPORT void *malloc(unsigned long size);
EXPORT void *__cuda_syscall_aligned_malloc(unsigned long size, unsigned long alignment);
EXPORT void free(void *memory);

#define ALLOCATOR(name, symbol)                                                                    \
  void *name(unsigned long size) __asm__(symbol);                                                  \
  void *name(unsigned long size) { return malloc(size); }
#define ALIGNED_ALLOCATOR(name, symbol)                                                            \
  void *name(unsigned long size, unsigned long alignment) __asm__(symbol);                         \
  void *name(unsigned long size, unsigned long alignment) {                                        \
    return __cuda_syscall_aligned_malloc(size, alignment);                                         \
  }
#define DEALLOCATOR(name, symbol, ...)                                                             \
  void name(__VA_ARGS__) __asm__(symbol);                                                          \
  void name(__VA_ARGS__) { free(memory); }
DEALLOCATOR(delete_one, "_ZdlPv", void *memory)
DEALLOCATOR(delete_many, "_ZdaPv", void *memory)
DEALLOCATOR(delete_one_aligned, "_ZdlPvSt11align_val_t", void *memory, unsigned long)
DEALLOCATOR(delete_many_aligned, "_ZdaPvSt11align_val_t", void *memory, unsigned long)

// In a symbol, size_t is "m" on Linux and "y" on Windows.
#define WITH_SIZE(t)                                                                               \
  ALLOCATOR(new_one_##t, "_Znw" #t)                                                                \
  ALLOCATOR(new_many_##t, "_Zna" #t)                                                               \
  DEALLOCATOR(delete_one_sized_##t, "_ZdlPv" #t, void *memory, unsigned long)                      \
  DEALLOCATOR(delete_many_sized_##t, "_ZdaPv" #t, void *memory, unsigned long)                     \
  ALIGNED_ALLOCATOR(new_one_aligned_##t, "_Znw" #t "St11align_val_t")                              \
  ALIGNED_ALLOCATOR(new_many_aligned_##t, "_Zna" #t "St11align_val_t")                             \
  DEALLOCATOR(delete_one_sized_aligned_##t, "_ZdlPv" #t "St11align_val_t", void *memory,           \
              unsigned long, unsigned long)                                                        \
  DEALLOCATOR(delete_many_sized_aligned_##t, "_ZdaPv" #t "St11align_val_t", void *memory,          \
              unsigned long, unsigned long)
WITH_SIZE(m)
WITH_SIZE(y)
