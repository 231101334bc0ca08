#!/usr/bin/env bash
# NVIDIA's assembler accepts all the PTX that the tests left in CUDAJIT_TEST_PTX. PTXAS names
# another assembler, such as CUDA 12's for the GPUs before sm_75.
. "$(dirname "$0")/support/suite.sh"
ptxas=${PTXAS:-$(PATH=$PATH:/usr/local/cuda/bin command -v ptxas)}

test_ptxas_accepts_all_ptx() {
  [ -n "$ptxas" ] || skip "NO PTXAS"
  known=$("$ptxas" --help | grep -o "'sm_[0-9a-z]*'" | tr -d "'" | sort -u)
  # CUDA 12's ptxas reveals its newest PTX version only in an error message.
  echo .version 99.9 >future.ptx
  newest=$("$ptxas" future.ptx 2>&1 | sed -n "s/.*current version is '\([0-9]*\)\.\([0-9]\)'.*/\1\2/p") || [ -n "$newest" ]
  declare -A seen
  for file in "$CUDAJIT_TEST_PTX"/*.ptx; do
    sum=$(md5sum <"$file")
    if [ -n "${seen[$sum]:-}" ] || [ "$(sed -n '/^\.version/{s/[^0-9]//gp;q}' "$file")" -gt "$newest" ]; then continue; fi
    seen[$sum]=1
    own=$(sed -n '/^\.target/{s/.target \(sm_[0-9a-z]*\).*/\1/p;q}' "$file")
    gpus=$own
    # Portable PTX is for every later GPU too. The large files were compiled for each GPU anyway.
    if [[ $own != *[af] ]] && [ "$(stat -c %s "$file")" -lt 20000 ]; then
      for later in 75 90 120; do [ "${own#sm_}" -ge $later ] || gpus+=" sm_$later"; done
    fi
    for gpu in $gpus; do
      # PTX that still has to be linked is assembled as a relocatable object.
      kind=--machine=64
      ! grep '^.extern .func' "$file" | grep -qvwE 'vprintf|malloc|free|__assertfail' || kind=--compile-only
      if grep -qx "$gpu" <<<"$known"; then printf '%s\0' "-arch=$gpu" "$kind" "$file"; fi
    done
  done >work
  [ "$(tr -dc '\0' <work | wc -c)" -ge 200 ] || fail "there is hardly any PTX to check"
  xargs -0 -n 3 -P "$JOBS" "$ptxas" -o /dev/null <work
}

# The interface that we read from nvcc's PTX and cubins is the one that we find in the source.
test_code_from_nvcc_is_imported() {
  nvcc=$(PATH=$PATH:/usr/local/cuda/bin command -v nvcc) || skip "NO NVCC"
  cat >k.cu <<'END'
struct Large { char bytes[5000]; };
struct Pair { double a; char b; };
__device__ int three[3] = {1, 2, 3};
__constant__ float four[4];
__managed__ short shared;
extern "C" __global__ void small(int *p, char c, Pair pair, float x) { *p = three[c] + four[c] + shared + pair.b + x + "text"[c]; }
__global__ void large(int *p, Large l) { *p = l.bytes[*p]; }
__global__ void none() {}
END
  interface() { cudajit inspect --json "$@" | jq -c '[.kernels[] | [.symbol, .params[].size]] + [.globals[] | [.symbol, .size, .space]] | sort'; }
  "$nvcc" -arch=sm_75 -ptx k.cu
  same "$(interface k.ptx)" "$(interface k.cu -arch=sm_90+ptx87)"
  for gpu in sm_75 sm_120; do
    "$ptxas" -arch=$gpu k.ptx -o k.cubin
    same "$(interface k.cubin)" "$(interface k.ptx)"
    contains "$(cudajit inspect k.cubin)" "target $gpu"
  done
  exits 2 "cubin is for sm_120" with_mock_gpus 90 cudajit inspect k.cubin --device cuda
  head -c 3000 k.cubin >cut.cubin
  exits 1 "cut short" cudajit inspect cut.cubin
  "$ptxas" -arch=sm_75 --compile-only k.ptx -o part.cubin
  exits 1 "relocatable" cudajit inspect part.cubin
}

run_tests "$@"
