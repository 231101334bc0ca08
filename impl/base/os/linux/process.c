// The Linux implementation of base/os/process.h.
#include "base/os/process.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

int cj_process_id(void) { return getpid(); }

int64_t cj_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

void cj_sleep(unsigned microseconds) { usleep(microseconds); }

size_t cj_core_count(void) {
  cpu_set_t allowed;
  long count = sched_getaffinity(0, sizeof allowed, &allowed) ? sysconf(_SC_NPROCESSORS_ONLN)
                                                              : CPU_COUNT(&allowed);
  return count > 0 ? (size_t)count : 1;
}

uint64_t cj_physical_memory(void) {
  return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

// Only /proc counts the page cache that the system would give up.
uint64_t cj_available_memory(void) {
  static const char label[] = "MemAvailable:";
  char text[256] = "";
  FILE *file = fopen("/proc/meminfo", "re");
  if (file) text[fread(text, 1, sizeof text - 1, file)] = 0, fclose(file);
  const char *found = strstr(text, label);
  return found ? strtoull(found + strlen(label), NULL, 10) << 10
               : (uint64_t)sysconf(_SC_AVPHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}
