#!/usr/bin/env bash
# The cudajit command, and the examples.
. "$(dirname "$0")/support/suite.sh"
saxpy=$root/tests/kernels/saxpy.cu

test_compile_reads_files_and_standard_input() {
  ptx=$(cudajit compile "$saxpy" -arch=sm_90)
  contains "$ptx" ".target sm_90"
  same "$(cudajit compile - -arch sm_90 <"$saxpy")" "$ptx"
  mkdir "my kérnels"
  cp "$saxpy" "my kérnels/-a.cu"
  cudajit compile -D UNUSED -o "my kérnels/out.ptx" "my kérnels/-a.cu" -arch=sm_90
  same "$(cat "my kérnels/out.ptx")" "$ptx"
}

test_host_abis_agree_with_their_compilers() {
  layouts=$root/tests/cases/host-abi/layouts.h
  g++ -fsyntax-only -std=c++20 -DCOLUMN="$([ "$(uname -m)" = aarch64 ] && echo 1 || echo 0)" -x c++ "$layouts"
  clang-22 --target=aarch64-linux-gnu -fsyntax-only -std=c++20 -DCOLUMN=1 -x c++ "$layouts"
  clang-22 --target=x86_64-pc-windows-msvc -fsyntax-only -w -std=c++20 -DCOLUMN=2 -x c++ "$layouts"
  cudajit compile -x cuda "$layouts" -std=c++20 -DCOLUMN=2 --host-abi=windows-x64 -o saved.cjp
  contains "$(cudajit inspect saved.cjp)" "host ABI windows-x64"
  same "$(cudajit inspect saved.cjp --json | jq -r .host_abi)" windows-x64
}

test_exit_status_tells_input_from_usage() {
  echo 'int x = ;' >bad.cu
  exits 1 "bad.cu:1:9: error: expected expression" cudajit compile bad.cu
  exits 1 "absent.cu: No such file" cudajit compile absent.cu
  exits 1 "Is a directory" cudajit compile .
  exits 1 "limit of 256 MiB" cudajit compile /dev/zero
  exits 1 "cannot write" cudajit compile "$saxpy" -o absent/out.ptx
  [ "${EMULATED:-}" = wine ] || exits 1 "No space left" cudajit compile "$saxpy" -o /dev/full
  exits 1 "sse2.pause" cudajit compile "$root/tests/cases/must-be-errors/intrinsic_for_another_processor.cu"
  exits 2 "unknown option '--fast'" cudajit compile "$saxpy" --fast
  exits 2 "unknown target 'sm_9'" cudajit compile "$saxpy" -arch=sm_9
  exits 2 "give a file" cudajit compile
  exits 2 "give one file" cudajit compile a.cu b.cu
  exits 2 "-o needs a value" cudajit compile "$saxpy" -o
  exits 2 "unknown command" cudajit build
  exits 2 "usage:" cudajit
}

test_a_crash_of_the_compiler_is_a_status() {
  { printf 'int x = '; head -c 3000000 /dev/zero | tr '\0' '!'; echo '1;'; } >deep.cu
  exits 1 "nests too deeply" cudajit compile deep.cu
  sed -i 's/int x =/#if/' deep.cu
  exits 1 "nests too deeply" cudajit compile deep.cu
  # No hook bounds the operand of sizeof.
  { printf 'int x = sizeof(1.f'; head -c 2000000 /dev/zero | sed 's/\x0/+1/g'; echo ');'; } >deep.cu
  exits 1 "the compiler crashed" cudajit compile deep.cu
  exits 1 "the compiler crashed" cudajit compile deep.cu --isolate
  exits 1 "limit of 1 ms" cudajit compile "$saxpy" --max-seconds 0.001
}

test_the_cache_is_used_shown_trimmed_and_cleared() {
  exits 0 "0 hits, 1 misses" cudajit compile "$saxpy" --cache-stats
  exits 0 "1 hits, 0 misses" strace -f -o trace cudajit compile "$saxpy" --cache-stats
  [ -n "${EMULATED:-}" ] || lacks "$(cat trace)" CLONE_THREAD # LLVM runs on a thread of its own, and so does QEMU
  CUDAJIT_CACHE=0 exits 0 "0 hits" cudajit compile "$saxpy" --cache-stats
  cudajit compile "$saxpy" -arch=sm_90
  # shellcheck disable=SC2031 # each test runs in the subshell that sets it
  contains "$(cudajit cache | tr "\\\\" /)" "$CUDAJIT_CACHE_DIR"$'\nentries  2\n'
  contains "$(cudajit cache trim --cache-mib 0.002)" "entries  1"
  exits 0 "1 hits" cudajit compile "$saxpy" -arch=sm_90 --cache-stats
  # shellcheck disable=SC2031
  chmod 777 "$CUDAJIT_CACHE_DIR"
  exits 0 "not caching: other users can write" cudajit compile "$saxpy"
  contains "$(cudajit cache clear --shared-cache)" "entries  0"
}

test_a_failure_loses_no_file() {
  echo old >out.ptx
  exits 1 error cudajit compile - -o out.ptx <<<'nonsense'
  same "$(cat out.ptx)" old
  cp "$saxpy" k.cu
  exits 2 "is the source file" cudajit compile k.cu -o ./k.cu
  cmp k.cu "$saxpy"
}

test_inspect_shows_source_and_saved_programs() {
  contains "$(cudajit inspect "$saxpy")" "kernel saxpy(int n, float a, const float *x, float *y)"
  contains "$(cudajit inspect "$root/tests/kernels/stencil.cu")" "constant weights: float[3][3], 36 bytes"
  cudajit compile "$root/tests/kernels/reduce.cu" -e 'reduce<double, 64>' -arch=sm_80 -o r.cjp
  same "$(cudajit inspect r.cjp --json | jq -c '[.target, .kernels[0].name, .kernels[0].params[2]]')" \
    '["sm_80+ptx70","reduce<double, 64>",{"name":"n","type":"int","kind":"integer","size":4,"alignment":4}]'
  same "$(cudajit inspect - --json -e 'k<34, 92>' <<<'template <char, char> __global__ void k() {}' |
    jq -r '.kernels[0].name')" "k<'\"', '\\\\'>"
  same "$(with_mock_gpus 90 cudajit inspect r.cjp --device cuda --json | jq -c '[.assembler_log, .kernels[0].registers]')" \
    "[\"the mock assembler's log\",40]"
  contains "$(cudajit inspect "$saxpy" --device cpu)" "0 shared, 0 constant; at most 1024 threads"
  head -c 100 r.cjp >cut.cjp
  exits 1 "damaged" cudajit inspect cut.cjp
}

# shellcheck disable=SC2016 # the folder has a dollar sign in its name
test_dependencies_are_a_makefile_rule() {
  mkdir 'a $b'
  echo '#include "x#.h"' >k.cu
  touch 'a $b/x#.h'
  cudajit compile k.cu -I 'a $b' -o k.ptx -MD
  same "$(cat k.ptx.d)" $'k.ptx: k.cu \\\n  a\\ $$b/x\\#.h\na\\ $$b/x\\#.h:'
}

test_devices_and_arch() {
  contains "$(with_mock_gpus "90 75" cudajit devices)" "cuda:1  Mock GPU 1  target sm_75+ptx90"
  arch() { with_mock_gpus "90 75 90" cudajit arch "$@"; }
  same "$(arch) $(arch --format=sm) $(arch --format compute) $(arch --format=cmake)" "90 sm_90 compute_90 90;75"
  same "$(arch --format=nvcc)" "--generate-code=arch=compute_90,code=sm_90 --generate-code=arch=compute_75,code=sm_75"
  same "$(arch --min 9.0)" 90
  exits 1 "has compute capability 7.5, and 8.6 or later is needed" arch --min 8.6 --format=cmake
  exits 2 "like 7.5" arch --min seven
  contains "$(with_mock_gpus 90 cudajit devices)" $'\ncpu:0  '
  for command in arch devices; do
    CUDAJIT_DRIVER=$PWD/none exits 1 "no NVIDIA driver" cudajit $command
  done
}

test_help_version_and_licenses() {
  contains "$(cudajit --help)" "--use_fast_math"
  same "$(cudajit --version)" "cudajit $(sed -n 's/^#define CUDAJIT_VERSION "\(.*\)"/\1/p' "$root/cudajit.h")"
  for holder in "LLVM Exceptions" "Meta Platforms" "GCC RUNTIME LIBRARY EXCEPTION" "Henry Spencer"; do
    contains "$(cudajit licenses)" "$holder"
  done
}

test_the_options_page_shows_the_table() { same "$(grep '^|' "$root/docs/options.md")" "$(cudajit options)"; }

test_link_joins_saved_parts() {
  cudajit compile - -dc -o a.cjp <<<'__device__ int f(); __global__ void k(int *p) { *p = f(); }'
  cudajit compile - -dc -o b.cjp <<<'__device__ int f() { return 4321; }'
  contains "$(cudajit link a.cjp b.cjp)" 4321
  exits 1 "'f()' is used but never defined" cudajit link a.cjp
  exits 1 "not a saved cudajit program" cudajit link a.cjp "$saxpy"
}

test_examples_report_a_missing_driver() {
  export CUDAJIT_DRIVER=$PWD/none
  exits 1 "no NVIDIA driver" "$BUILD/examples/hello" cuda
  exits 1 "no NVIDIA driver" "$BUILD/examples/embedded"
  }

test_the_demo_uses_the_cpu_where_there_is_no_gpu() {
  shown=$(CUDAJIT_DRIVER=$PWD/none "$BUILD/examples/demo")
  contains "$shown" "There is no GPU, so this uses the CPU: no NVIDIA driver"
  contains "$shown" "1048576 of 1048576 results are right"
  contains "$shown" "the sum is right"
  /usr/bin/python3 -c 'import sys, numpy, PIL.Image as image
ours, shown = (numpy.asarray(image.open(path).convert("RGB"), float) for path in sys.argv[1:])
assert abs(ours - shown).mean() < 0.1' demo.bmp "$root/docs/demo.png"
}

numpy() { /usr/bin/python3 -c "from numpy import *; $1"; }

test_run_takes_and_gives_arrays() {
  numpy 'save("x é.npy", arange(1000, dtype=float32).reshape(10, 100)); save("y.npy", ones(1000, float32))'
  cudajit compile "$saxpy" -arch=cpu -o saxpy.cjp
  for program in "$saxpy" saxpy.cjp; do
    contains "$(cudajit run "$program" --device cpu --grid 4 --block 256 --repeat 3 -- 999 -2.5 "x é.npy" out.npy=y.npy)" " ms, the median of 3"
    numpy 'assert array_equal(load("out.npy"), append(1 - 2.5 * arange(999), 1)) and (load("y.npy") == 1).all()'
    rm out.npy
  done
  numpy 'save("pair.npy", array([3, 4], int32)); save("offset.npy", array(0.5))'
  cudajit run - --grid 1 --block 3,2 --kernel 'k<double>' --global offset=offset.npy -- pair.npy 0xffffffffff true 'out.npy=float64[2,4]' <<<'
    __constant__ double offset; __global__ void other() {}
    template <class T> __global__ void k(int2 step, long long big, bool on, T *out) {
      out[4 * threadIdx.y + threadIdx.x] = step.x * threadIdx.x + step.y * threadIdx.y + (big >> 36) + on + offset; }'
  numpy 'assert array_equal(load("out.npy"), [[16.5, 19.5, 22.5, 0], [20.5, 23.5, 26.5, 0]])'
}

test_run_refuses_what_does_not_fit() {
  numpy 'save("x.npy", ones(8, float32)); save("wide.npy", ones(8)); save("big.npy", ones(8, ">f4")); save("f.npy", ones((2, 4), float32, "F"))'
  head -c 140 x.npy >cut.npy
    # shellcheck disable=SC2317 # exits calls it
  run() { cudajit run "$saxpy" --device cpu --grid 1 --block 8 "$@"; }
  exits 2 "takes 4 arguments" run -- 8 1 x.npy
  exits 2 "argument 1 (int n) cannot be '1.5'" run -- 1.5 1 x.npy x.npy
  exits 2 "cannot be '4294967296'" run -- 4294967296 1 x.npy x.npy
  exits 1 "holds float64" run -- 8 1 wide.npy x.npy
  exits 1 "byte order" run -- 8 1 big.npy x.npy
  exits 1 "ascontiguousarray" run -- 8 1 f.npy x.npy
  exits 1 "cut.npy: its size" run -- 8 1 cut.npy x.npy
  exits 2 "like float32[480,640]" run -- 8 1 x.npy 'out.npy=real[8]'
  exits 2 "--block" cudajit run "$saxpy" --grid 1 -- 8 1 x.npy x.npy
  exits 1 "out of bounds" run --check -- 8 1 x.npy 'out.npy=float32[7]'
  exits 1 "bad pointer" run -- 8 1 null 'out.npy=float32[8]'
  [ ! -e out.npy ]
}

test_gdb_stops_at_a_kernels_line() {
  [ -z "${EMULATED:-}" ] || skip "gdb would see only the emulator"
  "${CC:-clang-22}" -I "$PACKAGE/include" "$root/tests/consumers/hosts/debugged.c" "$PACKAGE/lib/libcudajit.a" -fuse-ld=lld -lm -o debugged
  shown=$(gdb -batch -ex 'set breakpoint pending on' -ex 'break kernel.cu:3' -ex run -ex backtrace -ex delete -ex continue ./debugged 2>&1)
  contains "$shown" "Breakpoint 1, "
  contains "$(grep "^#0" <<<"$shown")" "twice"
  contains "$shown" "at kernel.cu:3"
  contains "$shown" "exited normally"
}

test_gdb_shows_a_threads_variables() {
  [ -z "${EMULATED:-}" ] || skip "gdb would see only the emulator"
  printf '%s\n' '__device__ int twice(int v) {' '  return 2 * v;' '}' '__global__ void k(int *out, int n) {' \
    '  __shared__ int tile[4];' '  int i = threadIdx.x + n;' '  tile[threadIdx.x] = twice(i);' '  __syncthreads();' \
    '  out[threadIdx.x] = i;' '}' >k.cu
  shown=$(gdb -batch -ex 'set follow-fork-mode child' -ex 'set breakpoint pending on' -ex 'break k.cu:2 if threadIdx.x == 2' \
    -ex 'break k.cu:9 if i == 13' -ex run -ex backtrace -ex continue -ex 'print tile' -ex 'print threadIdx' -ex continue \
    --args "$PACKAGE/bin/cudajit" run k.cu --device cpu -G --grid 1 --block 4 -- 'out.npy=int32[4]' 10 2>&1)
  contains "$shown" "twice (v=12) at k.cu:2"
  contains "$(grep "^#1" <<<"$shown")" "n=10) at k.cu:7"
  contains "$shown" "= {20, 22, 24, 26}"
  contains "$shown" "= {x = 3, y = 0, z = 0}"
  contains "$shown" "exited normally"
}

# shellcheck disable=SC2317 # exits calls it
tune() {
  cudajit tune "a & b.cu" --device cpu --size 1000 --block WIDTH --tile 'WIDTH * EACH' --try WIDTH=32,64 --try EACH=1,2,4,8 "$@"
}

write_tunable() {
  printf '\xef\xbb\xbf%s\r\n' '__constant__ float shift; __global__ void k(int n, float a, const float *x, float *y) {' >"a & b.cu"
  printf '%s\r\n' 'static_assert(EACH != 8, "too many");' 'for (int j = 0, i = (blockIdx.x * WIDTH + threadIdx.x) * EACH; j < EACH; j++)' \
    'if (i + j < n && j < 3) y[i + j] += a * x[i + j] + shift; }' >>"a & b.cu"
  numpy 'save("x.npy", arange(1000, dtype=float32)); save("y.npy", ones(1000, float32)); save("shift.npy", float32(10))'
  numpy 'save("right.npy", 11 + 2 * arange(1000, dtype=float32)); save("wide.npy", ones(1000)); save("ints.npy", ones(1000, int32))'
}

test_tune_reports_skips_and_remembers() {
  write_tunable
  search() { tune --global shift=shift.npy --expect right.npy --where 'WIDTH > 32 || EACH < 2' --list --chart chart.svg -- 1000 2 x.npy out.npy=y.npy; }
  shown=$(search 2>skipped)
  contains "$shown" "Tried 5 of 5 candidates, and skipped 2."
  contains "$shown" "wrong  WIDTH=64 EACH=4"
  contains "$shown" "did not compile  WIDTH=64 EACH=8"
  contains "$(cat skipped)" "skipped WIDTH=64 EACH=4: element 3 of output 1 is 1, not 17"
  contains "$(cat skipped)" "too many"
  numpy 'assert array_equal(load("out.npy"), load("right.npy"))'
  same "$(numpy 'from xml.etree.ElementTree import parse; print(len(parse("chart.svg").findall("{*}circle")))')" 5
  again=$(search)
  contains "$again" "from the cache"
  same "$(tail -n 1 <<<"$again")" "$(tail -n 1 <<<"$shown")"
}

test_tune_refuses_what_does_not_fit() {
  write_tunable
  exits 2 "needs --size and --block" cudajit tune "a & b.cu" -- 1
  exits 2 "needs a result" tune -- 1000 2 x.npy y.npy
  exits 2 "a name that is no parameter at column 1" tune --where 'WIDHT > 1' -- 1000 2 x.npy out.npy=y.npy
  exits 1 "takes 4 arguments" tune --trials 1 -- 1000 x.npy out.npy=y.npy
  exits 1 "holds float64" tune --trials 1 -- 1000 2 wide.npy out.npy=y.npy
  exits 1 "holds int32, and out.npy is float32" tune --expect ints.npy -- 1000 2 x.npy out.npy=y.npy
  exits 2 "none of the 2 candidates" tune --trials 2 --expect right.npy -- 1000 2 x.npy out.npy=y.npy
  exits 2 "is the source file" tune --chart "a & b.cu" -- 1000 2 x.npy out.npy=y.npy
}

test_run_reports_a_leak() {
  echo '__global__ void k() { malloc(8); }' >k.cu
  cudajit run k.cu --device cpu --check --grid 1 --block 2
  exits 1 "did not free 16 bytes in 2 allocations" cudajit run --check=leak k.cu --device cpu --grid 1 --block 2
}

test_the_specialize_example_drops_the_division() {
  same "$("$BUILD/examples/specialize" | grep -c 'no division')" 3
}

test_the_readme_shows_the_hello_example() {
  # shellcheck disable=SC2016 # a code fence
  same "$(sed -n '/^```c$/,/^```$/{/^```/d;p}' "$root/README.md")" "$(cat "$root/examples/hello.c")"
  [ "$(wc -l <"$root/examples/hello.c")" -le 30 ]
  same "$(CUDAJIT_DRIVER=$PWD/none "$BUILD/examples/hello" | tr -d '\r')" "7 * 7 = 49"
}

run_tests "$@"
