# Clang 22 aimed at aarch64 Linux. On another machine, QEMU runs what the build makes.
#   CUDAJIT_SYSROOT   the C library
#   CUDAJIT_GCC       the folder with GCC's run-time libraries, if the sysroot lacks them
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CUDAJIT_SYSROOT CUDAJIT_GCC)
if(NOT IS_DIRECTORY "${CUDAJIT_SYSROOT}")
  message(FATAL_ERROR "Set CUDAJIT_SYSROOT to a folder with the C library for aarch64, as ci/cross does.")
endif()

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_SYSROOT "${CUDAJIT_SYSROOT}")
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
foreach(language C CXX ASM)
  set(CMAKE_${language}_COMPILER_TARGET aarch64-linux-gnu)
  if(CUDAJIT_GCC)
    set(CMAKE_${language}_FLAGS_INIT "--gcc-install-dir=${CUDAJIT_GCC}")
  endif()
endforeach()
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -static-libstdc++ -static-libgcc -Qunused-arguments")
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
if(NOT CMAKE_HOST_SYSTEM_PROCESSOR STREQUAL aarch64)
  # Named processors are quicker to emulate than the default one, which has pointer authentication.
  set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64-static -cpu cortex-a76 -L "${CMAKE_SYSROOT}")
endif()
