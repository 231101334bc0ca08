// The Windows implementation of base/os/process.h.
#include "base/os/process.h"

#include "base/os/windows/system.h"

int cj_process_id(void) { return (int)GetCurrentProcessId(); }

int64_t cj_nanoseconds(void) {
  const int64_t billion = 1000000000;
  LARGE_INTEGER ticks;
  LARGE_INTEGER rate;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&rate);
  return ticks.QuadPart / rate.QuadPart * billion +
         ticks.QuadPart % rate.QuadPart * billion / rate.QuadPart;
}

// A sleep lasts until the clock's next tick, which may be 16 ms away. So for a short one we only
// let another thread run.
void cj_sleep(unsigned microseconds) {
  enum { SHORT = 100 };
  if (microseconds < SHORT) SwitchToThread();
  else Sleep((microseconds + 999) / 1000);
}

// The mask covers one group of up to 64 cores. It is 0 if the process spans several.
size_t cj_core_count(void) {
  DWORD_PTR own = 0;
  DWORD_PTR all;
  GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
  return own ? (size_t)__builtin_popcountll(own) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

static MEMORYSTATUSEX memory_status(void) {
  MEMORYSTATUSEX status = {.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  return status;
}

uint64_t cj_physical_memory(void) { return memory_status().ullTotalPhys; }

uint64_t cj_available_memory(void) { return memory_status().ullAvailPhys; }
