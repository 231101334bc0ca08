# shellcheck shell=bash disable=SC2154 # suite.sh sets root
# What the tests for both platforms share. Each defines `cudajit` to run its package's command.

# wrap PATH WORD... makes a script that runs those words.
wrap() {
  mkdir -p "$(dirname "$1")"
  { echo '#!/usr/bin/env bash' && printf '%q ' exec "${@:2}" && echo '"$@"'; } >"$1"
  chmod +x "$1"
}

# compare_ptx ABI
compare_ptx() {
  local compared=0
  for source in "$root"/tests/{bench/,}kernels/*.cu; do
    "$NATIVE_COMMAND" compile "$source" -arch=sm_90 "--host-abi=$1" -o theirs.ptx 2>/dev/null || continue
    cudajit compile "$source" -arch=sm_90 -o ours.ptx
    cmp ours.ptx theirs.ptx || fail "$source differs"
    compared=$((compared + 1))
  done
  [ $compared -ge 30 ] || fail "only $compared sources compile by themselves"
}

# build_embedding_app CONDITION PLATFORM SYSROOT
# Builds build/app with the package for CMake. Its kernel compiles only if the condition holds.
build_embedding_app() {
  cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(app C)
find_package(cudajit REQUIRED)
add_executable(app app.c)
cudajit_embed(app k.cu ARCHITECTURES 90)
END
  echo "static_assert($1); __global__ void k() {}" >k.cu
  cat >app.c <<END
#include "k.cudajit.h"
int main(void) {
  cudajit_device *device;
  cudajit_module *module;
  return cudajit_device_open(0, &device) || k_load(device, &module);
}
END
  cmake -B build "-DCMAKE_TOOLCHAIN_FILE=$root/superbuild/$2-toolchain.cmake" "-DCUDAJIT_SYSROOT=$3" \
    "-Dcudajit_DIR=$PACKAGE/lib/cmake/cudajit" "-DCUDAJIT_COMMAND=$NATIVE_COMMAND"
  cmake --build build
}
