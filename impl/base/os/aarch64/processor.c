// The implementation of base/os/processor.h for aarch64.
#include "base/os/processor.h"

#include "base/os/float_mode.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

unsigned cj_processor_level(void) { return 1; }

// Only the kernel can read the registers that give the model and the caches' sizes.
void cj_processor_name(char *name, size_t size) { snprintf(name, size, "aarch64 CPU"); }

// Linux gives each size in KiB. glibc's sysconf does not know them on this architecture.
uint64_t cj_largest_cache_bytes(void) {
  uint64_t largest = 0;
  for (int index = 0;; index++) {
    char path[64];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/size", index);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return largest;
    char text[24] = "";
    uint64_t bytes = read(file, text, sizeof text - 1) > 0 ? strtoull(text, NULL, 10) << 10 : 0;
    close(file);
    if (bytes > largest) largest = bytes;
  }
}

// The timer runs at anything from 19 MHz to 1 GHz. Kernels that wait for a number of cycles expect
// a processor's clock, so we scale it to about 2 GHz.
uint64_t cj_cycles(void) {
  uint64_t ticks;
  uint64_t hertz;
  __asm__ volatile("mrs %0, cntvct_el0; mrs %1, cntfrq_el0" : "=r"(ticks), "=r"(hertz));
  return ticks * (1 + UINT64_C(2000000000) / (hertz + 1));
}

void cj_pause(void) { __asm__ volatile("yield"); }

cj_rounding cj_swap_rounding(cj_rounding rounding) {
  enum { SHIFT = 22, MASK = 3 };
  // The register has "up" and "down" the other way round, so this table converts in both
  // directions.
  static const unsigned char other[] = {0, 2, 1, 3};
  cj_float_mode mode = cj_get_float_mode();
  cj_set_float_mode((mode & ~((cj_float_mode)MASK << SHIFT)) | (cj_float_mode)other[rounding]
                                                                   << SHIFT);
  return (cj_rounding)other[mode >> SHIFT & MASK];
}

float cj_fuse_floats(float a, float b, float c) {
  __asm__ volatile("fmadd %s0, %s0, %s1, %s2" : "+w"(a) : "w"(b), "w"(c));
  return a;
}

double cj_fuse_doubles(double a, double b, double c) {
  __asm__ volatile("fmadd %d0, %d0, %d1, %d2" : "+w"(a) : "w"(b), "w"(c));
  return a;
}

float cj_root_of_float(float a) {
  __asm__ volatile("fsqrt %s0, %s0" : "+w"(a));
  return a;
}

double cj_root_of_double(double a) {
  __asm__ volatile("fsqrt %d0, %d0" : "+w"(a));
  return a;
}
