#!/usr/bin/env bash
# Whole programs on a GPU.
. "$(dirname "$0")/support/suite.sh"

test_the_examples_run() {
  need_gpu
  same "$("$BUILD/examples/hello" cuda)" "7 * 7 = 49"
  shown=$("$BUILD/examples/demo")
  contains "$shown" "This uses the GPU"
  contains "$shown" "1048576 of 1048576 results are right"
  contains "$("$BUILD/examples/embedded")" "4 * 10 = 40"
}

test_no_library_of_the_toolkit_is_opened() {
  need_gpu
  (cd "$root/tests" && CUDA_CACHE_DISABLE=1 LD_DEBUG=files LD_DEBUG_OUTPUT=$OLDPWD/loaded "$BUILD/cudajit-tests" gpu_black_scholes gpu_cubin)
  loaded=$(sed -n 's/.*calling init: //p' loaded.* | sort -u)
  contains "$loaded" libcuda.so.1
  for part in nvrtc libnvvm cudart nvJitLink /cuda/ /cuda-; do lacks "$loaded" $part; done
}

test_the_command_agrees_with_nvidia_smi() {
  need_gpu
  IFS=, read -r name capability < <(nvidia-smi --query-gpu=name,compute_cap --format=csv,noheader)
  contains "$(cudajit devices)" "$name"
  same "$(cudajit arch --min "${capability# }")" "${capability//[ .]/}"
  cudajit compile "$root/tests/kernels/saxpy.cu" -o saxpy.cubin
  contains "$(readelf -hsW saxpy.cubin)" "NVIDIA CUDA"
}

test_inspect_shows_spills() {
  need_gpu
  echo '__global__ void k(float *p) { float a[64]; for (int i = 0; i < 64; i++) a[i] = ((volatile float *)p)[i];
    __syncthreads(); for (int i = 0; i < 64; i++) ((volatile float *)p)[i] = a[63 - i]; }' >k.cu
  for _ in first second; do
    cudajit inspect k.cu --device cuda --maxrregcount=32 --json >shown
    same "$(jq '.kernels[0] | .registers <= 32 and .local_bytes > 100' shown)" true
    contains "$(jq -r .assembler_log shown)" "bytes spill stores"
  done
}

test_ncu_shows_source_lines() {
  need_gpu
  command -v ncu || skip "Nsight Compute is not installed"
  report=$PWD/report
  cd "$root/tests"
  ncu --target-processes all --clock-control none --section SourceCounters -o "$report" "$BUILD/cudajit-tests" gpu_saxpy
  contains "$(ncu --import "$report.ncu-rep" --page source --print-source cuda,sass)" "y[i] = a * x[i] + y[i];"
}

test_compute_sanitizer_finds_nothing() {
  need_gpu
  command -v compute-sanitizer || skip "compute-sanitizer is not installed"
  cd "$root/tests"
  sanitize() { compute-sanitizer --tool "$1" --target-processes all --error-exitcode 9 "$BUILD/cudajit-tests" "${@:2}"; }
  # The tool runs kernels one at a time, so a dependent launch cannot start early under it. The
  # other tests that are left out make mistakes on purpose.
  sanitize memcheck gpu_ -gpu_error -gpu_host -gpu_dependent -gpu_tuner_gets_past_a_fault -gpu_kernels_use_registered
  for tool in racecheck synccheck initcheck; do sanitize $tool gpu_tiled gpu_template gpu_histogram gpu_warp; done
}

run_tests "$@"
