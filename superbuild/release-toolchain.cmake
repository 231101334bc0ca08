# The toolchain of releases: Clang 22 aimed at glibc 2.17 and a C++ runtime built for that glibc.
# CUDAJIT_OLD_GLIBC names the prefix that ci/release fills.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CUDAJIT_OLD_GLIBC)
if(NOT IS_DIRECTORY "${CUDAJIT_OLD_GLIBC}")
  message(FATAL_ERROR "Set CUDAJIT_OLD_GLIBC to the prefix that ci/release installs.")
endif()

set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
set(CMAKE_SYSROOT "${CUDAJIT_OLD_GLIBC}/x86_64-conda-linux-gnu/sysroot")
set(CMAKE_C_FLAGS_INIT "--gcc-install-dir=${CUDAJIT_OLD_GLIBC}/lib/gcc/x86_64-conda-linux-gnu/14.3.0")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -static-libstdc++ -static-libgcc -Qunused-arguments")
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
