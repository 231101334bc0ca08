# CUDAJIT_LLVM=system: uses the static libraries of an installed LLVM, and sets the variables that
# provider.cmake lists.
find_program(CUDAJIT_LLVM_CONFIG NAMES llvm-config-${CUDAJIT_LLVM_MAJOR} llvm-config
  DOC "llvm-config of the installed LLVM ${CUDAJIT_LLVM_MAJOR}")
set(packages "llvm-22-dev libclang-22-dev clang-22 lld-22 libc++-22-dev libzstd-dev zlib1g-dev")
set(answers)
if(CUDAJIT_LLVM_CONFIG)
  execute_process(COMMAND "${CUDAJIT_LLVM_CONFIG}" --version --includedir --libdir --has-rtti
    OUTPUT_VARIABLE answers OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(NOT answers MATCHES "^${CUDAJIT_LLVM_MAJOR}\\.")
  message(FATAL_ERROR "CUDAJIT_LLVM=system needs LLVM and Clang ${CUDAJIT_LLVM_MAJOR} with their "
    "static libraries (Debian: ${packages}), or CUDAJIT_LLVM_CONFIG set to its llvm-config.")
endif()
string(REPLACE "\n" ";" answers "${answers}")
list(POP_FRONT answers cudajit_llvm_version cudajit_llvm_includes library_dir has_rtti)

message(STATUS "cudajit: LLVM ${cudajit_llvm_version} from ${library_dir}, RTTI ${has_rtti}. It is "
  "already built, so CUDAJIT_RTTI and CUDAJIT_EXCEPTIONS have no effect")
set(cudajit_clang_headers "${library_dir}/clang/${CUDAJIT_LLVM_MAJOR}/include")
set(cudajit_libcxx_headers "${cudajit_llvm_includes}/c++/v1")
# The same release of LLVM must be installed at the same place in a cross build's sysroot.
if(CMAKE_CROSSCOMPILING)
  string(PREPEND library_dir "${CMAKE_SYSROOT}")
  string(PREPEND cudajit_llvm_includes "${CMAKE_SYSROOT}")
endif()
set(cudajit_rtti OFF)
set(cudajit_exceptions OFF)

list(TRANSFORM cudajit_llvm_names REPLACE "^(.+)$" "${library_dir}/lib\\1.a" OUTPUT_VARIABLE cudajit_llvm_archives)
foreach(archive IN LISTS cudajit_llvm_archives)
  if(NOT EXISTS "${archive}")
    message(FATAL_ERROR "${archive} is missing (Debian: ${packages}).")
  endif()
endforeach()

if(NOT EXISTS "${cudajit_libcxx_headers}/type_traits")
  message(FATAL_ERROR "The headers of libc++ are not in ${cudajit_libcxx_headers} (Debian: ${packages}).")
endif()

find_library(CUDAJIT_ZSTD_ARCHIVE libzstd.a REQUIRED)
find_path(CUDAJIT_ZSTD_INCLUDE zstd.h REQUIRED)
set(cudajit_zstd_archive "${CUDAJIT_ZSTD_ARCHIVE}")
set(cudajit_zstd_include "${CUDAJIT_ZSTD_INCLUDE}")

# Distributions build LLVM with both zlib and zstd, so we must link both.
find_library(CUDAJIT_ZLIB_ARCHIVE libz.a REQUIRED)
list(APPEND cudajit_llvm_archives "${CUDAJIT_ZLIB_ARCHIVE}" "${cudajit_zstd_archive}")
list(APPEND cudajit_notices zlib)
set(cudajit_provider_targets)

file(STRINGS "${cudajit_zstd_include}/zstd.h" lines REGEX "^#define ZSTD_VERSION_(MAJOR|MINOR|RELEASE) ")
string(REGEX MATCHALL "[0-9]+" numbers "${lines}")
list(JOIN numbers . cudajit_zstd_version)
set(cudajit_llvm_origin NOASSERTION)
set(cudajit_zstd_origin NOASSERTION)
