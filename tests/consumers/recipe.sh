#!/usr/bin/env bash
# Tests as much of CUDAJIT_LLVM=source as fits in minutes: it configures LLVM and builds one
# library.
. "$(dirname "$0")/../support/suite.sh"
mapfile -t sources <"$BUILD/sources"
# The source is unpacked once for all the tests. It stays until the next run, because deleting so many
# files takes minutes on some disks.
cache=$BUILD/recipe
rm -rf "$cache"

configure() { cmake -G Ninja -B build "${sources[@]}" "-DCUDAJIT_BUILD_CACHE=$cache" "-DCUDAJIT_JOBS=$JOBS" "$@"; }
llvm_folder() { sed -n 's/^CUDAJIT_LLVM_BUILD_DIR:INTERNAL=//p' build/CMakeCache.txt; }

# Configures LLVM, and prints how it would compile a file of Clang's.
llvm_command() {
  cmake --build build --target cudajit_llvm-configure >&2
  grep '"command".*/SemaExpr\.cpp' "$(llvm_folder)/compile_commands.json"
}

vendor() {
  mkdir -p parent
  printf 'cmake_minimum_required(VERSION 3.25)\nproject(parent C CXX)\n%s\nadd_subdirectory("%s" cudajit)\n' "$1" "$root" >parent/CMakeLists.txt
  rm -rf build
  configure -S parent "${@:2}"
}

test_the_default_builds_a_library_and_resumes() {
  configure -S "$root"
  command=$(llvm_command)
  for flag in -fno-rtti -fno-exceptions -fPIC; do contains "$command" " $flag "; done
  llvm=$(llvm_folder)
  for part in ZLIB ZSTD LIBXML2 LIBEDIT FFI; do grep -q "^LLVM_ENABLE_$part:.*=OFF" "$llvm/CMakeCache.txt"; done
  grep -q '^LLVM_TARGETS_TO_BUILD:.*=NVPTX;X86$' "$llvm/CMakeCache.txt"
  timeout -s KILL 2 ninja -C "$llvm" -j "$JOBS" LLVMDemangle || true
  ninja -C "$llvm" -j "$JOBS" LLVMDemangle
  contains "$(nm -C "$llvm/lib/libLLVMDemangle.a")" "T llvm::demangle"

  # Another build folder with the same settings finds the work done.
  rm -r build
  configure -S "$root"
  llvm_command
  contains "$(ninja -C "$(llvm_folder)" LLVMDemangle)" "no work to do"
}

test_tablegen_is_built_if_none_is_installed() {
  # The flag gives this test a build folder of its own, which goes on after TableGen is installed.
  for found in OFF "$(command -v llvm-tblgen-22)"; do
    configure -S "$root" "-DCUDAJIT_TBLGEN=$found" -DCMAKE_CXX_FLAGS=-m64
    llvm_command
    contains "$(ninja -C "$(llvm_folder)" -t commands llvm-min-tblgen)" InitLLVM.cpp
  done
}

test_rtti_without_exceptions_or_the_cpu() {
  vendor 'add_compile_options(-fno-exceptions)' -DCUDAJIT_CPU=OFF
  command=$(llvm_command)
  contains "$command" " -fno-exceptions "
  lacks "$command" -fno-rtti
  grep -q '^LLVM_TARGETS_TO_BUILD:.*=NVPTX$' "$(llvm_folder)/CMakeCache.txt"
  lacks "$(cat build/build.ninja)" LLVMX86CodeGen
}

test_a_parents_toolchain_rtti_and_exceptions() {
  ln -s / sysroot
  printf 'set(CMAKE_C_COMPILER clang-22)\nset(CMAKE_CXX_COMPILER clang++-22)\nset(CMAKE_SYSROOT "%s")\nadd_compile_definitions(FROM_THE_TOOLCHAIN)\n' \
    "$PWD/sysroot" >toolchain.cmake
  vendor '' "-DCMAKE_TOOLCHAIN_FILE=$PWD/toolchain.cmake"
  command=$(llvm_command)
  for part in clang++-22 "--sysroot=$PWD/sysroot" -DFROM_THE_TOOLCHAIN; do contains "$command" "$part"; done
  for flag in -fno-rtti -fno-exceptions; do lacks "$command" $flag; done
}

test_options_win_over_the_parent() {
  contains "$(vendor '' -DCUDAJIT_RTTI=OFF -DCUDAJIT_EXCEPTIONS=OFF)" "RTTI OFF and exceptions OFF"
  contains "$(vendor '' "-DCMAKE_CXX_FLAGS=-fno-rtti -fno-exceptions")" "RTTI OFF and exceptions OFF"
  contains "$(vendor '' -DCMAKE_CXX_FLAGS=-fno-rtti)" "RTTI ON and exceptions ON"
  exits 1 "LLVM needs RTTI for exceptions" vendor '' -DCUDAJIT_RTTI=OFF -DCUDAJIT_EXCEPTIONS=ON
}

test_other_source_is_refused() {
  exits 1 "is neither a tarball" configure -S "$root" "-DCUDAJIT_LLVM_SOURCE=$PWD"
  echo "not LLVM" >llvm.tar.xz
  configure -S "$root" "-DCUDAJIT_LLVM_SOURCE=file://$PWD/llvm.tar.xz" "-DCUDAJIT_BUILD_CACHE=$PWD/cache" -DCUDAJIT_CCCL=OFF
  contains "$(cmake --build build --target cudajit_llvm-configure 2>&1 | tr -s ' \n' ' ')" "is not the pinned release"
}

run_tests "$@"
