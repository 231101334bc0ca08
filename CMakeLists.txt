cmake_minimum_required(VERSION 3.25)
file(STRINGS "${CMAKE_CURRENT_SOURCE_DIR}/cudajit.h" version REGEX "^#define CUDAJIT_VERSION \"")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(cudajit VERSION ${version} LANGUAGES C CXX
  DESCRIPTION "Compiles and runs CUDA kernels with only the NVIDIA driver installed")

set(CUDAJIT_LLVM source CACHE STRING "source: build the pinned LLVM; system: take an installed one")
set(CUDAJIT_RTTI AUTO CACHE STRING "Build LLVM with RTTI: ON, OFF, or AUTO for the parent's setting")
set(CUDAJIT_EXCEPTIONS AUTO CACHE STRING "Build LLVM with exceptions: ON, OFF, or AUTO likewise")
string(COMPARE EQUAL "${CMAKE_SYSTEM_PROCESSOR}" x86_64 cudajit_on_x86)
option(CUDAJIT_CPU "Compile for the CPU and run there; x86-64 only" ${cudajit_on_x86})
option(CUDAJIT_NVRTC "Build the shared libraries that stand in for NVRTC" ${PROJECT_IS_TOP_LEVEL})
option(CUDAJIT_INSTALL "Install the package" ${PROJECT_IS_TOP_LEVEL})
option(CUDAJIT_WERROR "Treat warnings as errors" OFF)

include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ stdlib.h CUDAJIT_HAVE_GLIBC)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "cudajit needs 64-bit Linux.")
elseif(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 OR NOT CUDAJIT_HAVE_GLIBC)
  message(WARNING "cudajit is built and tested on x86-64 with glibc, and that archive also links with "
    "musl. Building on other processors (this is ${CMAKE_SYSTEM_PROCESSOR}) or C libraries is untested.")
endif()
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(WARNING "cudajit runs its own compiler during the build. Cross-compiling is untested, and "
    "needs CMAKE_CROSSCOMPILING_EMULATOR unless this machine can run the target's programs.")
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# A parent project's warning flags and language standards must not apply to this code.
get_directory_property(cudajit_parent_options COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
add_compile_options(-Wall -Wextra -Wconversion $<IF:$<BOOL:${CUDAJIT_WERROR}>,-Werror,-Wno-error>)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)

set(cudajit_notices cudajit llvm llvm-third-party zstd gcc-runtime)
include(superbuild/provider.cmake)
include(superbuild/seal.cmake)
add_subdirectory(impl)
include(dist/package.cmake)
