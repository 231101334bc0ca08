# CUDAJIT_LLVM=source: builds the pinned LLVM, Clang and zstd, and sets the variables that
# provider.cmake lists.
include(ExternalProject)

cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set(CUDAJIT_JOBS ${cores} CACHE STRING "How many of LLVM's files to compile at once")
set(CUDAJIT_LLVM_SOURCE "${CUDAJIT_LLVM_URL}" CACHE STRING "LLVM's source: a URL, tarball or folder")
set(CUDAJIT_ZSTD_SOURCE "${CUDAJIT_ZSTD_URL}" CACHE STRING "zstd's source: a URL, tarball or folder")
set(CUDAJIT_PROFILE "" CACHE STRING "With Clang: `generate` to record a profile of LLVM, or a .profdata file to optimise for")
if(CUDAJIT_PROFILE STREQUAL generate)
  add_link_options(-fprofile-generate)
endif()

cudajit_source(llvm clang/CMakeLists.txt "llvm,clang,cmake,third-party,libc,libcxx")
cudajit_source(zstd lib/zstd.h "lib,build,LICENSE")

# LLVM and zstd use the parent project's toolchain, and those of its flags that choose a processor,
# a runtime or an ABI.
set(toolchain -DCMAKE_BUILD_TYPE=Release -DCMAKE_POSITION_INDEPENDENT_CODE=ON)
foreach(name CMAKE_TOOLCHAIN_FILE CMAKE_SYSROOT CMAKE_C_COMPILER CMAKE_CXX_COMPILER
    CMAKE_C_COMPILER_TARGET CMAKE_CXX_COMPILER_TARGET CMAKE_C_COMPILER_LAUNCHER
    CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_TRY_COMPILE_PLATFORM_VARIABLES})
  if(${name})
    list(APPEND toolchain "-D${name}=${${name}}")
  endif()
endforeach()
foreach(language C CXX)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_${language}_FLAGS}")
  list(FILTER flags INCLUDE REGEX "^(--gcc-|--sysroot=|--target=|-stdlib=|-m|-D_GLIBCXX_USE)")
  list(JOIN flags " " flags)
  list(APPEND toolchain "-DCMAKE_${language}_FLAGS=${flags}"
    "-DCMAKE_${language}_FLAGS_RELEASE=-O2 -DNDEBUG -w -fvisibility=hidden -ffunction-sections -fdata-sections")
endforeach()
list(REMOVE_DUPLICATES toolchain)

set(targets NVPTX)
if(CUDAJIT_CPU)
  string(APPEND targets "|${cudajit_back_end}")
endif()
set(settings ${toolchain}
  -DLLVM_ENABLE_PROJECTS=clang -DLLVM_TARGETS_TO_BUILD=${targets} -DLLVM_ENABLE_PIC=ON
  -DLLVM_ENABLE_RTTI=${cudajit_rtti} -DLLVM_ENABLE_EH=${cudajit_exceptions}
  -DCMAKE_OPTIMIZE_DEPENDENCIES=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  -DLLVM_APPEND_VC_REV=OFF -DCLANG_INCLUDE_DOCS=OFF -DCLANG_BUILD_TOOLS=OFF)
foreach(part ZLIB ZSTD LIBXML2 LIBEDIT LIBPFM FFI BINDINGS BACKTRACES CRASH_OVERRIDES PLUGINS
    TELEMETRY WARNINGS UNWIND_TABLES)
  list(APPEND settings -DLLVM_ENABLE_${part}=OFF)
endforeach()
foreach(part STATIC_ANALYZER OBJC_REWRITER LIBXML2)
  list(APPEND settings -DCLANG_ENABLE_${part}=OFF)
endforeach()
foreach(part TESTS BENCHMARKS EXAMPLES DOCS RUNTIMES UTILS)
  list(APPEND settings -DLLVM_INCLUDE_${part}=OFF)
endforeach()

# All build folders with the same settings share one build of LLVM, wherever their checkouts are.
set(key "${settings};${llvm_source};${zstd_source};${CMAKE_CXX_COMPILER_VERSION}")
if(CMAKE_TOOLCHAIN_FILE)
  string(REPLACE "${CMAKE_TOOLCHAIN_FILE}" "" key "${key}")
  file(STRINGS "${CMAKE_TOOLCHAIN_FILE}" toolchain_lines REGEX "^[^#]")
  string(APPEND key "${toolchain_lines}")
endif()
string(SHA256 key "${key}")
string(SUBSTRING ${key} 0 12 key)
set(home "${CUDAJIT_BUILD_CACHE}/build-${key}")
set(CUDAJIT_LLVM_BUILD_DIR "${home}/llvm" CACHE INTERNAL "")
message(STATUS "cudajit: LLVM ${CUDAJIT_LLVM_VERSION} builds in ${home}")

# LLVM's build reads copies of these files, because it can outlive the checkout that started it.
foreach(file llvm-tuning.cmake llvm-libraries.cmake llvm-unlinked.txt llvm-unlinked-aarch64.txt llvm-profiled.txt)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/${file}" "${home}/recipe/${file}" COPYONLY)
endforeach()
list(APPEND settings "-DCMAKE_PROJECT_LLVM_INCLUDE=${home}/recipe/llvm-tuning.cmake" "-DCUDAJIT_PROFILE=${CUDAJIT_PROFILE}")
# The linker matters only for TableGen, the one program that LLVM's build may have to link.
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld CUDAJIT_HAVE_LLD)
if(CUDAJIT_HAVE_LLD)
  list(APPEND settings -DLLVM_USE_LINKER=lld)
endif()

# An installed TableGen of the very same release saves a tenth of the build.
find_program(CUDAJIT_TBLGEN NAMES llvm-tblgen-${CUDAJIT_LLVM_MAJOR} llvm-tblgen)
if(CUDAJIT_TBLGEN)
  file(REAL_PATH "${CUDAJIT_TBLGEN}" tblgen)
  get_filename_component(tools "${tblgen}" DIRECTORY)
  execute_process(COMMAND "${tblgen}" --version OUTPUT_VARIABLE version)
  if(version MATCHES "version ${CUDAJIT_LLVM_VERSION}[^0-9]" AND EXISTS "${tools}/clang-tblgen")
    file(MAKE_DIRECTORY "${home}/tools")
    file(CREATE_LINK "${tblgen}" "${home}/tools/llvm-tblgen" SYMBOLIC)
    file(CREATE_LINK "${tblgen}" "${home}/tools/llvm-min-tblgen" SYMBOLIC)
    file(CREATE_LINK "${tools}/clang-tblgen" "${home}/tools/clang-tblgen" SYMBOLIC)
    list(APPEND settings "-DLLVM_NATIVE_TOOL_DIR=${home}/tools")
  endif()
endif()

find_program(CUDAJIT_NINJA NAMES ninja ninja-build)
set(generator "Unix Makefiles")
if(CUDAJIT_NINJA)
  set(generator Ninja)
endif()

list(TRANSFORM cudajit_llvm_names REPLACE "^(.+)$" "${home}/llvm/lib/lib\\1.a" OUTPUT_VARIABLE cudajit_llvm_archives)
# Clang generates its headers of intrinsics for Arm.
set(header_targets)
if(CUDAJIT_CC AND cudajit_architecture STREQUAL aarch64)
  set(header_targets clang-resource-headers)
  set(cudajit_generated_headers "${home}/llvm/lib/clang/${CUDAJIT_LLVM_MAJOR}/include")
endif()
ExternalProject_Add(cudajit_llvm
  PREFIX "${PROJECT_BINARY_DIR}/llvm" SOURCE_DIR "${llvm_source}" SOURCE_SUBDIR llvm BINARY_DIR "${home}/llvm"
  DOWNLOAD_COMMAND ${llvm_fetch} LIST_SEPARATOR "|" CMAKE_GENERATOR "${generator}" CMAKE_ARGS ${settings}
  BUILD_COMMAND "${CMAKE_COMMAND}" --build . -j ${CUDAJIT_JOBS} --target ${cudajit_llvm_names} ${header_targets}
  BUILD_ALWAYS ON BUILD_BYPRODUCTS ${cudajit_llvm_archives} INSTALL_COMMAND ""
  STEP_TARGETS configure LOG_CONFIGURE ON LOG_OUTPUT_ON_FAILURE ON
  USES_TERMINAL_DOWNLOAD ON USES_TERMINAL_BUILD ON)

set(cudajit_zstd_archive "${home}/zstd/lib/libzstd.a")
ExternalProject_Add(cudajit_zstd
  PREFIX "${PROJECT_BINARY_DIR}/zstd" SOURCE_DIR "${zstd_source}" SOURCE_SUBDIR build/cmake BINARY_DIR "${home}/zstd"
  DOWNLOAD_COMMAND ${zstd_fetch} CMAKE_GENERATOR "${generator}"
  CMAKE_ARGS ${toolchain} -DZSTD_BUILD_PROGRAMS=OFF -DZSTD_BUILD_SHARED=OFF -DZSTD_BUILD_TESTS=OFF
    -DZSTD_LEGACY_SUPPORT=OFF -DZSTD_MULTITHREAD_SUPPORT=OFF
  BUILD_COMMAND "${CMAKE_COMMAND}" --build . -j ${CUDAJIT_JOBS}
  BUILD_BYPRODUCTS "${cudajit_zstd_archive}" INSTALL_COMMAND ""
  LOG_CONFIGURE ON LOG_OUTPUT_ON_FAILURE ON)

set(cudajit_provider_targets cudajit_llvm cudajit_zstd)
set(cudajit_targets_for_c cudajit_llvm-configure cudajit_zstd)
set(cudajit_llvm_includes "${llvm_source}/llvm/include" "${llvm_source}/clang/include"
  "${home}/llvm/include" "${home}/llvm/tools/clang/include")
set(cudajit_clang_headers "${llvm_source}/clang/lib/Headers")
set(cudajit_libcxx_headers "${llvm_source}/libcxx/include")
set(cudajit_zstd_include "${zstd_source}/lib")
set(cudajit_llvm_version ${CUDAJIT_LLVM_VERSION})
set(cudajit_llvm_origin "${CUDAJIT_LLVM_URL}")
set(cudajit_zstd_version ${CUDAJIT_ZSTD_VERSION})
set(cudajit_zstd_origin "${CUDAJIT_ZSTD_URL}")
