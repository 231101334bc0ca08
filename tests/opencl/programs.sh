#!/usr/bin/env bash
# Whole CUDA programs, translated and built by a plain C++ compiler, on every kind of device.
. "$(dirname "$0")/../support/suite.sh"
programs=$root/tests/opencl/programs

build() { "${CXX:-c++}" -std=c++11 -Wall -Werror -I "$PACKAGE/include" "$@" "$PACKAGE/lib/libcudajit.a" -ldl -lpthread -lm -o program; }

devices() { echo "${CUDAJIT_TEST_OPENCL:-opencl}" cpu "$(cudajit arch &>/dev/null && echo cuda)"; }

runs_everywhere() {
  cudajit translate "$programs/$1.cu" -o program.cpp
  build program.cpp
  for device in $(devices); do CUDAJIT_DEVICE=$device ./program | grep "^0 wrong"; done
  [ "$1" = host_side ] || CUDAJIT_OPENCL_SVM=0 CUDAJIT_DEVICE=${CUDAJIT_TEST_OPENCL:-opencl} ./program
}

test_vector_add() {
  runs_everywhere vector_add
  CUDAJIT_DEVICE=opencl CUDAJIT_OPENCL=$PWD/none exits 1 "no OpenCL loader" ./program
}
test_needleman_wunsch() { runs_everywhere needleman_wunsch; }
test_srad() { runs_everywhere srad; }
test_runtime_calls() { runs_everywhere runtime_calls; }
test_host_side() { runs_everywhere host_side; }

test_textures_and_collectives_agree_with_cudajit_cc() {
  cudajit cc "$programs/sampling.cu" -o direct
  CUDAJIT_DEVICE=cpu ./direct >expected
  cudajit translate "$programs/sampling.cu" -o program.cpp
  build program.cpp
  for device in $(devices); do
    CUDAJIT_DEVICE=$device ./program >got
    same "$(paste expected got | awk 'NF != 6 || ($3 - $6) ^ 2 > 1e-8 { print } END { print NR }')" 1740
  done
}

test_a_program_of_several_files() {
  echo '__global__ void add(int *p, int n);' >add.h
  printf '#include "add.h"\n__global__ void add(int *p, int n) { *p += n; }' >add.cu
  printf '#include "add.h"\n%s' '__global__ void set(int *p) { *p = 40; }
    int main() { int *p; cudaMallocHost(&p, 4); set<<<1, 1>>>(p); add<<<1, 1>>>(p, 2); cudaDeviceSynchronize(); return *p; }' >main.cu
  for name in add main; do cudajit translate --host-code=true $name.cu -o $name.cpp; done
  build add.cpp main.cpp
  CUDAJIT_DEVICE=cpu exits 42 "" ./program
}

test_a_program_ends_on_a_device_that_refuses_its_kernels() {
  printf '%s\n' '__global__ void k(int *p) { __shared__ volatile int s[32]; s[threadIdx.x] = 5;' '*p = s[7]; }' \
    'int main() { int *p; cudaMallocHost(&p, 4); k<<<1, 32>>>(p); cudaDeviceSynchronize(); return *p; }' >k.cu
  cudajit translate k.cu -o k.cpp
  build k.cpp
  CUDAJIT_DEVICE=cpu exits 5 "" ./program
  [[ ${CUDAJIT_TEST_OPENCL:-} ]] || CUDAJIT_DEVICE=opencl exits 1 "k.cu:2 counts on a warp's threads running in step" ./program
}

test_the_ending_cl_asks_for_the_kernels_alone() {
  cudajit translate "$programs/needleman_wunsch.cu" -o kernels.cl -MD
  contains "$(cat kernels.cl.d)" common.h
  contains "$(cudajit inspect kernels.cl)" "kernel fill_diagonal(__global int *scores"
  lacks "$(cat kernels.cl)" main
}

test_a_call_that_has_no_translation_is_an_error_at_its_line() {
  printf 'int main() {\n  cudaGraphAddMemAllocNode(0);\n}\n' >graph.cu
  exits 1 "graph.cu:2:3: error: use of undeclared identifier 'cudaGraphAddMemAllocNode'" cudajit translate graph.cu
}

test_a_whole_program_is_cxx_17() {
  printf '#include <optional>\n__global__ void k(int *p) { *p = 1; }\nint main() { std::optional<int> none; }' >library.cu
  contains "$(cudajit translate library.cu)" "__kernel void k"
  contains "$(cudajit translate - <<<'__global__ void k(long *p) { *p = __cplusplus; } int main() {}')" "*p = 201703L"
}

test_a_file_as_windows_saves_it_gives_the_same() {
  mkdir "my kérnels"
  for file in srad.cu common.h; do { printf '\xef\xbb\xbf'; sed 's/$/\r/' "$programs/$file"; } | head -c -2 >"my kérnels/$file"; done
  cudajit translate "my kérnels/srad.cu" -o saved.cpp
  cudajit translate "$programs/srad.cu" | diff - saved.cpp
}

run_tests "$@"
