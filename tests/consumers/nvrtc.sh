#!/usr/bin/env bash
# The two forms of the NVRTC drop-in, against NVIDIA's where it is installed.
. "$(dirname "$0")/../support/suite.sh"
user=$root/tests/consumers/hosts/nvrtc_user.cpp
ours=$PACKAGE/lib/cudajit-nvrtc
toolkit=${CUDA_HOME:-/usr/local/cuda}

need_nvrtc() { [ -e "$toolkit/lib64/libnvrtc.so.13" ] || skip "NO NVRTC"; }
exports() { nm -D --defined-only "$1" | awk '$2 == "T" && $3 ~ /^nvrtc/ { print $3 }' | sort; }
newest=${NEWEST_NVRTC:-$HOME/.cache/cudajit-build/nvrtc-13.4}/lib/libnvrtc.so.13
need_newest() { [ -e "$newest" ] || skip "NO NVRTC 13.4"; }

tools=$(mktemp -d)
trap 'rm -r "$tools"' EXIT
cc -I "$PACKAGE/include/cudajit-nvrtc" -DCUDAJIT_NVRTC_SHARED "$root/tests/consumers/hosts/nvrtc_tool.c" \
  -L "$ours" -lnvrtc -Wl,-rpath,"$ours" -o "$tools/tool"
# tool SOURCE ACTION [OPTION]...
tool() { printf '%b' "$1" | LD_LIBRARY_PATH='' timeout 20 "$tools/tool" "${@:2}"; }
log_of() { tool "$1" none "${@:2}" 2>&1 || true; }
with_mock_fallback() { CUDAJIT_NVRTC_FALLBACK=$BUILD/libmock_nvrtc.so "$@"; }
kernel='__global__ void k() {}'

# Gives the mock driver a folder of its own, where it also stands for the assembler.
use_mock_assembler() {
  ln -s "$BUILD/libmock_driver.so" libcuda.so.1
  ln -s "$BUILD/libmock_driver.so" libnvidia-ptxjitcompiler.so.1
  export CUDAJIT_DRIVER=$PWD/libcuda.so.1
}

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
  need_newest
  same "$(comm -23 <(exports "$newest") <(exports "$ours/libnvrtc.so.13"))" ""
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

test_compiles_are_isolated_on_request() {
  # The helper process gives itself a name.
  traced() { printf '%s' "$kernel" | strace -f -qq -e trace=prctl -o calls "$tools/tool" ptx; }
  plain=$(CUDAJIT_ISOLATE=0 traced)
  lacks "$(cat calls)" cudajit-helper
  same "$(CUDAJIT_ISOLATE=1 traced)" "$plain"
  contains "$(cat calls)" cudajit-helper
  same "$(CUDAJIT_ISOLATE=1 log_of '#include "given.h"')" "$(log_of '#include "given.h"')"
}

test_the_log_has_nvrtcs_shape() {
  same "$(log_of '#warning first\n#include "given.h"\nint x = unseen;')" 'k.cu(1): warning #1105-D: #warning directive: first
  #warning first
   ^

given.h(1): warning #1105-D: #warning directive: in given
  #warning in given
   ^

given.h(2): catastrophic error: cannot open source file "absent.h"
  #include "absent.h"
           ^

1 catastrophic error detected in the compilation of "k.cu".
Compilation terminated.'
  same "$(log_of '#line 7 "other.cu"\nvoid f() {}\nvoid f() {}\n#define M(x) x + y\nint g() { return M(1); }')" 'other.cu(8): error: "f" has already been defined
  void f() {}
       ^
other.cu(7): note: previous definition is here
  void f() {}
       ^

other.cu(10): error: identifier "y" is undefined
  int g() { return M(1); }
                   ^

2 errors detected in the compilation of "k.cu".'
  tool '#warning last' none -no-err-no 2>log
  printf 'k.cu(1): warning: #warning directive: last\n  #warning last\n   ^\n\n' | cmp - log
  same "$(log_of "$kernel")" ""
}

test_the_log_has_the_phrases_that_hosts_look_for() {
  contains "$(log_of '\n#include <absent.h>')" 'k.cu(2): catastrophic error: cannot open source file "absent.h"'
  contains "$(log_of '#include <a.h>' -no-source-include)" 'could not open source file "a.h" (no directories in search list)'
  contains "$(log_of '#include <a.h>' -no-source-include -I .)" 'cannot open source file "a.h"'
  contains "$(log_of 'T x;\n#  error 100%s wrong')" 'k.cu(2): catastrophic error: #error directive: 100%s wrong'
  contains "$(log_of 'T x;\n#error')" '1 error and 1 catastrophic error detected'
  contains "$(log_of 'int f() { return error; }')" 'k.cu(1): error: identifier "error" is undefined'
  contains "$(log_of 'void f() { int i; }')" 'k.cu(1): warning: variable "i" was declared but never referenced'
  contains "$(log_of '#pragma message("hello")')" 'k.cu(1): remark: #pragma message: "hello"'
  contains "$(log_of "$kernel" '&k' '&other')" 'Error in parsing name expression "&other"'
  same "$(log_of 'T x;' -brief-diag=true | head -n 2)" 'k.cu(1): error: identifier "T" is undefined'
  exits 5 "nvrtc: error: unknown option '-nonsense'" tool "" ptx -nonsense
}

# Jitify 2 drops each header whose warning it does not find, and CUB has hundreds of them.
test_a_long_log_keeps_every_warning() {
  yes "#warning $(printf '%0500d' 0)" | head -n 3000 >many.h || true
  same "$(log_of '#include "many.h"' | grep -c 'warning directive')" 3000
}

test_variables_are_visible_only_in_relocatable_ptx() {
  source='__device__ int g; __constant__ int c;'
  same "$(tool "$source" ptx | grep -c '^\.\(global\|const\) ')" 2
  same "$(tool "$source" ptx -rdc true | grep -c '^\.visible \.\(global\|const\) ')" 2
  same "$(tool "$source" ptx -dc -rdc=false | grep -c '^\.\(global\|const\) ')" 2
}

test_ptx_suits_the_driver_and_does_not_start_it() {
  for pair in 11000:7.0 11080:7.8 12000:8.0 12050:8.5 12060:8.5 12080:8.7 12090:8.8 13000:9.0 13040:9.0; do
    contains "$(MOCK_HANG=cuInit MOCK_VERSION=${pair%:*} with_mock_gpus 90 tool "$kernel" ptx -arch=sm_75)" ".version ${pair#*:}"
  done
}

test_cubins_that_no_gpu_makes_come_from_the_drivers_assembler() {
  use_mock_assembler
  same "$(tool "$kernel" cubin -arch=sm_90)" c # the mock linker's cubin
  same "$(tool "$kernel" cubin -arch sm_100a)" "[--gpu-name=sm_100a]"
  same "$(MOCK_HANG=cuInit tool "$kernel" cubin -arch=sm_90 -dc -lineinfo)" "[--gpu-name=sm_90][--compile-only][--generate-line-info]"
  same "$(tool "$kernel" cubin -arch=compute_90 -dc)" ""
  exits 6 "the mock assembler refuses" with_mock_fallback tool '__global__ void bad() {}' cubin -arch=sm_90 -dc
  exits 6 CUDAJIT_NVRTC_FALLBACK tool "$kernel" cubin -arch=sm_120
  same "$(with_mock_fallback tool "$kernel" cubin -arch=sm_120)" "theirs: k.cu -arch=sm_120"
  # An older driver can only link.
  rm libnvidia-ptxjitcompiler.so.1
  same "$(tool "$kernel" cubin -arch=sm_90 -dc)" c
}

test_nvidias_linker_takes_relocatable_cubins() {
  need_nvrtc
  tool "$kernel" cubin -arch=sm_90 -dc >/dev/null || { [ -z "${CUDAJIT_TEST_NEED_GPU:-}" ] && skip "NO DRIVER"; }
  tool '__device__ int f(); __global__ void k(int *to) { *to = f(); }' cubin -arch=sm_90 -dc >k.cubin
  tool '__device__ int f() { return 1; }' cubin -arch=sm_90 -dc >f.cubin
  "$toolkit/bin/nvlink" -arch=sm_90 k.cubin f.cubin -o linked.cubin
  exits 255 "Undefined reference to '_Z1fv'" "$toolkit/bin/nvlink" -arch=sm_90 k.cubin -o linked.cubin
}

test_without_a_fallback_the_refusal_names_the_variable() {
  for option in -dlto --optix-ir -enable-tile; do
    exits 5 "set CUDAJIT_NVRTC_FALLBACK" tool "$kernel" lto -arch=sm_90 $option
  done
  exits 11 "set CUDAJIT_NVRTC_FALLBACK" tool "$kernel" private
  CUDAJIT_DRIVER=$PWD/none exits 6 "set CUDAJIT_NVRTC_FALLBACK" tool "$kernel" cubin -arch=sm_90
  same "$(tool "$kernel" tile)" ""
}

test_a_useless_fallback_is_explained_and_harms_nothing_else() {
  for pair in "$PWD/none:No such file" "libm.so.6:lacks NVRTC's functions" "libnvrtc.so.13:cudajit's own library"; do
    export CUDAJIT_NVRTC_FALLBACK=${pair%:*}
    exits 5 "${pair#*:}" tool "$kernel" lto -dlto
    contains "$(tool "$kernel" ptx)" .entry
  done
}

test_the_fallback_gets_only_what_we_cannot_make() {
  export CUDAJIT_NVRTC_FALLBACK=$BUILD/libmock_nvrtc.so
  same "$(tool "$kernel" lto '&k' -D X --dlink-time-opt)" "theirs: k.cu &k -D X --dlink-time-opt"
  same "$(tool "$kernel" tile -enable-tile)" "theirs: k.cu -enable-tile"
  same "$(tool "$kernel" private)" "theirs: k.cu 1 2 3 4 5 6 7 8"
  exits 6 "their log" tool theirs_fails lto -dlto
  same "$(CUDAJIT_DRIVER=$PWD/none tool "$kernel" cubin -arch=sm_90)" "theirs: k.cu -arch=sm_90"
  same "$(with_mock_gpus 90 tool "$kernel" cubin -arch=sm_100)" "theirs: k.cu -arch=sm_100"
  exits 6 "their log" with_mock_gpus 90 tool "// theirs_fails" cubin -arch=sm_100

  contains "$(tool "$kernel" ptx -arch=sm_100 -I -dlto)" "LLVM NVPTX"
  same "$(with_mock_gpus 90 tool "$kernel" cubin -arch=sm_90)" c
  exits 6 'identifier "T" is undefined' tool "T x;" cubin -arch=sm_100
  MOCK_FAIL="cuLinkAddData_v2 218" exits 6 "cannot assemble" with_mock_gpus 90 tool "$kernel" cubin -arch=sm_90
}

test_nvidias_library_serves_as_the_fallback() {
  need_nvrtc
  export CUDAJIT_NVRTC_FALLBACK=$toolkit/lib64/libnvrtc.so.13 CUDAJIT_DRIVER=$PWD/none
  [ "$(tool "$kernel" lto -arch=sm_90 -dlto | wc -c)" -gt 100 ]
  same "$(tool "$kernel" cubin -arch=sm_90 | head -c 4 | tail -c 3)" ELF
  contains "$(tool "$kernel" ptx)" "LLVM NVPTX"
  need_newest
  CUDAJIT_NVRTC_FALLBACK=$newest
  tool "" install headers 0
  [ "$(tool "#include <cuda_fp16.h>\n$kernel" lto -arch=sm_90 -dlto -I headers | wc -c)" -gt 100 ]
}

test_bundled_headers_need_no_files() {
  same "$(tool "" info)" "1 13.0"
  tool "" install some/folder 0
  tool "" install some/folder 3
  same "$(find some | sort | xargs)" "some some/folder some/folder/cccl"
  source="#include <cuda_fp16.h>\n$kernel"
  contains "$(tool "$source" ptx -I some/folder -I some/folder/cccl)" .entry
  contains "$(tool "$source" ptx --use-bundled-headers=other)" .entry
  touch some/folder/mine
  tool "" remove some/folder
  same "$(find some | sort | xargs)" "some some/folder some/folder/mine"
  exits 7 "Not a directory" tool "" install some/folder/mine 0
  rm some/folder/mine
  tool "" remove some/folder
  tool "" remove some/folder
  same "$(find . | sort | xargs)" ". ./some"
  exits 3 "unknown flags" tool "" install some 4
  exits 3 "NULL or empty" tool "" install "" 0
  exits 3 "NULL or empty" tool "" remove
}

test_the_cache_is_used_only_if_a_folder_is_named() {
  HOME=$PWD XDG_CACHE_HOME=$PWD CUDAJIT_CACHE_DIR='' tool "$kernel" ptx >plain
  same "$(ls -A)" plain
  # shellcheck disable=SC2031 # each test has its own subshell
  export CUDAJIT_CACHE_DIR=$PWD/cache
  for _ in 1 2; do tool "$kernel" ptx | diff - plain; done
  same "$(find cache -name '????????*' | wc -l)" 1
  chmod 777 cache
  tool "$kernel" ptx | diff - plain
}

test_compile_times_are_reported() {
  tool "$kernel" none -time times.csv --fdevice-time-trace=trace
  tool "$kernel" none --time=times.csv
  same "$(sed 's/[0-9]\+/N/' times.csv | xargs -d '\n')" "File name, phase name, metric, unit k.cu, Compile, N, ms k.cu, Compile, N, ms"
  jq -e '.traceEvents[0].dur > 0' trace.json
  contains "$(log_of "$kernel" -time=-)" "k.cu, Compile, "
  exits 12 "cannot write the file 'no/t'" tool "$kernel" none -time=no/t
  exits 17 "cannot write the file 'no/t.json'" tool "$kernel" none -fdevice-time-trace=no/t
}

# NVRTC must know every spelling. The exceptions are cudajit's own options, which have no short
# form, and nvcc's two options about warnings.
test_every_option_is_spelled_as_nvrtc_spells_it() {
  need_nvrtc
  # shellcheck disable=SC2016 # Markdown's quotes
  cudajit options | sed -n 's/^| `\([^`]*\)`, `\([^`]*\)` | \([^ ]*\).*/\1 \3\n\2 \3/p' | PYTHONPATH=$root/tests/peer python3 -c '
import sys
from nvrtc import THEIRS, compile_with
ours = ("-W", "warning-as", "--language", "-x ", "-no-pch")
lines = [line.split() for line in sys.stdin if not any(each in line for each in ours)]
assert len(lines) > 100
unknown = [name for name, *value in lines if "unrecognized option" in compile_with(THEIRS, "", [name + "=1" * len(value)]).log]
sys.exit(" ".join(unknown) or None)'
}

run_tests "$@"
