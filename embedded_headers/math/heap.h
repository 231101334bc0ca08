// new and delete, built on the driver's malloc. They are in this library so that they are linked
// only when used.
#pragma once

EXPORT void *malloc(unsigned long size);
EXPORT void free(void *memory);

#define ALLOCATOR(name, symbol)                                                                    \
  void *name(unsigned long size) __asm__(symbol);                                                  \
  void *name(unsigned long size) { return malloc(size); }
#define DEALLOCATOR(name, symbol, ...)                                                             \
  void name(__VA_ARGS__) __asm__(symbol);                                                          \
  void name(__VA_ARGS__) { free(memory); }
ALLOCATOR(new_one, "_Znwm")
ALLOCATOR(new_many, "_Znam")
DEALLOCATOR(delete_one, "_ZdlPv", void *memory)
DEALLOCATOR(delete_many, "_ZdaPv", void *memory)
DEALLOCATOR(delete_one_sized, "_ZdlPvm", void *memory, unsigned long)
DEALLOCATOR(delete_many_sized, "_ZdaPvm", void *memory, unsigned long)
