#!/usr/bin/env bash
# The two forms of the NVRTC drop-in, against NVIDIA's where it is installed.
. "$(dirname "$0")/../support/suite.sh"
user=$root/tests/consumers/hosts/nvrtc_user.cpp
ours=$PACKAGE/lib/cudajit-nvrtc
toolkit=${CUDA_HOME:-/usr/local/cuda}

need_nvrtc() { [ -e "$toolkit/lib64/libnvrtc.so.13" ] || skip "NO NVRTC"; }
exports() { nm -D --defined-only "$1" | awk '$2 == "T" && $3 ~ /^nvrtc/ { print $3 }' | sort; }

test_a_program_rebuilds_or_runs_unchanged() {
  g++ -Wall -Werror -I "$PACKAGE/include/cudajit-nvrtc" "$user" "$PACKAGE/lib/libcudajit.a" -o rebuilt
  lacks "$(ldd rebuilt)" nvrtc
  ./rebuilt >printed
  contains "$(cat printed)" "k<float const*, N> is _Z1kIPKfLi3EEvT_"
  need_nvrtc
  g++ -I "$toolkit/include" "$user" -L "$toolkit/lib64" -lnvrtc -o original
  LD_LIBRARY_PATH=$toolkit/lib64 ./original | diff - printed
  contains "$(LD_LIBRARY_PATH=$ours ldd original)" "$ours/libnvrtc.so.13"
  LD_LIBRARY_PATH=$ours ./original 2>&1 | diff - printed
}

test_the_libraries_export_nvrtcs_functions_under_its_versions() {
  same "$(exports "$ours/libnvrtc.so.12")" "$(exports "$ours/libnvrtc.so" | sed 's/13$/12/')"
  same "$(nm -D --defined-only "$ours/libnvrtc.so" | sed '/nvrtc/d')" ""
  need_nvrtc
  same "$(comm -23 <(exports "$toolkit/lib64/libnvrtc.so.13") <(exports "$ours/libnvrtc.so.13"))" ""
}

test_parts_that_include_nvidias_half_header_link() {
  need_nvrtc
  for name in first second; do
    printf '#include <cuda_fp16.h>\n__global__ void %s(half *h) { *h = *h * h[1]; }' $name |
      "$PACKAGE/bin/cudajit" compile - -dc -I "$toolkit/include" -o $name.cjp
  done
  contains "$("$PACKAGE/bin/cudajit" link first.cjp second.cjp)" mul.f16
}

test_a_cubin_without_a_driver_is_a_clear_error() {
  cc -x c - -I "$PACKAGE/include/cudajit-nvrtc" -x none "$PACKAGE/lib/libcudajit.a" -lm <<'C'
#include <nvrtc.h>
#include <stdio.h>
int main(void) {
  nvrtcProgram program;
  size_t size;
  char log[1000];
  nvrtcCreateProgram(&program, "", 0, 0, 0, 0);
  if (nvrtcCompileProgram(program, 1, (const char *[]){"-arch=sm_90"})) return 2;
  int failed = nvrtcGetCUBINSize(program, &size) != NVRTC_SUCCESS;
  nvrtcGetProgramLog(program, log);
  fputs(log, stderr);
  return failed;
}
C
  CUDAJIT_DRIVER=$PWD/none exits 1 "no NVIDIA driver" ./a.out
}

# NVRTC must know every spelling. The exceptions are cudajit's own options, which have no short
# form, and nvcc's two options about warnings.
test_every_option_is_spelled_as_nvrtc_spells_it() {
  need_nvrtc
  # shellcheck disable=SC2016 # Markdown's quotes
  cudajit options | sed -n 's/^| `\([^`]*\)`, `\([^`]*\)` | \([^ ]*\).*/\1 \3\n\2 \3/p' | PYTHONPATH=$root/tests/peer python3 -c '
import sys
from nvrtc import THEIRS, compile_with
ours = ("-W", "warning-as", "--language", "-x ")
lines = [line.split() for line in sys.stdin if not any(each in line for each in ours)]
assert len(lines) > 100
unknown = [name for name, *value in lines if "unrecognized option" in compile_with(THEIRS, "", [name + "=1" * len(value)]).log]
sys.exit(" ".join(unknown) or None)'
}

run_tests "$@"
