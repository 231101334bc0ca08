// What is particular to Windows in the parts that need no compiler.
#include "base/os/windows/system.h"
#include "device.h"

#include <aclapi.h>
#include <sddl.h>

TEST(windows_takes_the_driver_only_from_the_system_folder) {
  CHECK(CopyFileW(cj_widen(MOCK_DRIVER), cj_widen(scratch("nvcuda.dll")), TRUE));
  CHECK(SetCurrentDirectoryW(cj_widen(scratch(""))) && SetDllDirectoryW(cj_widen(scratch(""))));
  setenv("MOCK_GPUS", "90", 1);
  cudajit_device *gpu;
  if (GetFileAttributesW(L"C:\\Windows\\System32\\nvcuda.dll") != INVALID_FILE_ATTRIBUTES)
    skip("this machine has a driver");
  FAILS(cudajit_device_open("cuda", &gpu), NO_DRIVER, "nvcuda.dll");

  CHECK(!mkdir(scratch("ドライバ"), 0) &&
        !rename(scratch("nvcuda.dll"), scratch("ドライバ/a.dll")));
  setenv("CUDAJIT_DRIVER", "ドライバ\\a.dll", 1);
  OK(cudajit_device_open("cuda", &gpu));
}

static cudajit_cache_stats load_through(cudajit_cache *cache, cudajit_program *program) {
  setenv("CUDAJIT_DRIVER", MOCK_DRIVER, 1);
  setenv("MOCK_GPUS", "90", 1);
  need_device();
  cudajit_module *module;
  OK(cudajit_module_load_cached(device, program, cache, &module));
  cudajit_cache_stats stats = {sizeof stats};
  OK(cudajit_cache_statistics(cache, &stats));
  return stats;
}

TEST(windows_keeps_the_cache_in_local_app_data) {
  const char *home = scratch("Jörg 李/Local");
  setenv("LOCALAPPDATA", home, 1);
  unsetenv("CUDAJIT_CACHE_DIR");
  cudajit_cache *cache;
  OK(cudajit_cache_open(NULL, &cache));
  CHECK_CONTAINS(cudajit_cache_folder(cache), "\\Jörg 李\\Local\\cudajit");
  cudajit_program *program = compile("__global__ void k() {}", LIST("-arch=sm_90"));
  CHECK_EQUAL(load_through(cache, program).stores, 1);
  CHECK_EQUAL(load_through(cache, program).hits, 1);
  CHECK(!access(format("%s/cudajit/usage", home), F_OK));
  uint64_t entries;
  uint64_t bytes;
  OK(cudajit_cache_trim(cache, UINT64_MAX, &entries, &bytes));
  CHECK_EQUAL(entries, 1);
  OK(cudajit_cache_trim(cache, 0, &entries, &bytes));
  CHECK_EQUAL(entries, 0);
}

TEST(windows_refuses_a_cache_that_others_can_write_to) {
  cudajit_cache_desc desc = {sizeof desc, .folder = scratch("cache")};
  cudajit_cache *cache;
  OK(cudajit_cache_open(&desc, &cache));
  CHECK_EQUAL(load_through(cache, compile("__global__ void k() {}", LIST("-arch=sm_90"))).stores,
              1);
  OK(cudajit_cache_open(&desc, &cache));

  PSECURITY_DESCRIPTOR for_everyone;
  CHECK(ConvertStringSecurityDescriptorToSecurityDescriptorW(L"D:(A;;FA;;;WD)", SDDL_REVISION_1,
                                                             &for_everyone, NULL));
  CHECK(SetFileSecurityW(cj_widen(desc.folder), DACL_SECURITY_INFORMATION, for_everyone));
  FAILS(cudajit_cache_open(&desc, &cache), CACHE, "other users can write");
  desc.flags = CUDAJIT_CACHE_SHARED;
  OK(cudajit_cache_open(&desc, &cache));
}

// Linux's convention and Windows's keep different registers, and pass these types differently.
TEST(windows_runs_cpu_kernels_that_call_the_run_time) {
  on_cpu = true;
  cudajit_module *module = load_source(
      "__global__ void k(double *p, long long by) {"
      "  __int128 wide = (__int128)p[0] * by;"
      "  p[0] = (double)(wide / (by + 1)) + (double)((unsigned __int128)wide % (by - 1));"
      "  char *own = (char *)malloc(by % 1000); memset(own, 3, by % 1000);"
      "  p[1] = own[7] + __dadd_ru(p[1], 0x1p-80); free(own);"
      "  printf(\"%ld %lld %s %.1f\\n\", -2L, by, \"é\", 0.5); }"
      "__global__ void stop() { __trap(); }",
      NULL, NULL);
  const long long by = 1LL << 40;
  double *data = to_device((double[]){0x1p50, 8}, 2 * sizeof(double));
  start_capture(stdout);
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 1), ARGS(POINTER(data), cudajit_arg_i64(by))));
  CHECK_TEXT(end_capture(stdout), "-2 1099511627776 é 0.5\n");
  const double *got = from_device(data, 2 * sizeof(double));
  // 2^90 / (2^40 + 1) is just above 2^50 - 2^10, and 2^90 modulo 2^40 - 1 is 2^10.
  CHECK(got[0] == 0x1p50 && got[1] == 11 + 0x1p-49);

  const NT_TIB before = *(NT_TIB *)NtCurrentTeb();
  OK(cudajit_launch(kernel_of(module, "stop"), LINE(1, 1), NULL, 0));
  FAILS(cudajit_device_synchronize(device), KERNEL_FAULT, "trapped");
  CHECK(before.StackBase == ((NT_TIB *)NtCurrentTeb())->StackBase);
}
