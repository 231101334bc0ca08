// What the tests must know about the system and the processor that they run on.
#ifndef PLATFORM_H
#define PLATFORM_H

#include <stdint.h>

#ifdef _WIN32
#define ON_LINUX 0
#define OWN_ABI "windows-x64"
#define SYSTEM_LIBRARY "kernel32.dll"
#else
#define ON_LINUX 1
#define OWN_ABI OWN_LINUX_ABI
#define SYSTEM_LIBRARY "libm.so.6"
#endif

// set_hostile_float_mode rounds upwards, flushes denormals, and traps where the processor can.
// float_mode returns all those settings.
#ifdef __aarch64__
#define ON_X86_64 0
#define CPU_TARGET "cpu+aarch64"
#define OLDEST_CPU_TARGET CPU_TARGET
#define OTHER_CPU_TARGET "cpu+v3"
#define OWN_LINUX_ABI "linux-aarch64"
#define OTHER_LINUX_ABI "linux-x86_64"

static inline uint64_t float_mode(void) {
  uint64_t mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}

static inline void set_hostile_float_mode(void) {
  enum { TRAPS = 7 << 8, UPWARD = 1 << 22, FLUSH = 1 << 24 | 1 << 19 };
  __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)(TRAPS | UPWARD | FLUSH)));
}
#else
#include <xmmintrin.h>

#define ON_X86_64 1
#define CPU_TARGET "cpu+v3"
#define OLDEST_CPU_TARGET "cpu+v1"
#define OTHER_CPU_TARGET "cpu+aarch64"
#define OWN_LINUX_ABI "linux-x86_64"
#define OTHER_LINUX_ABI "linux-aarch64"

static inline uint64_t float_mode(void) { return _mm_getcsr() & ~0x3fU; }

static inline void set_hostile_float_mode(void) {
  // Only invalid operations, divisions by zero and overflows trap.
  enum { MASKED = 0x32, UPWARD = 2, FLUSH = 0x8040 };
  const uint16_t x87 = 0x340 | MASKED | UPWARD << 10;
  __asm__ volatile("fnclex; fldcw %0" : : "m"(x87));
  _mm_setcsr(MASKED << 7 | UPWARD << 13 | FLUSH);
}
#endif

#endif
