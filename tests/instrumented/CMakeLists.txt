# The library's C sources built again with a sanitizer, on top of the sealed LLVM of a finished build.
#   cmake -DPRODUCT=<that build> -DSANITIZE=address,undefined|thread
cmake_minimum_required(VERSION 3.25)
project(cudajit_instrumented C)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O1 -gline-tables-only")
get_filename_component(root ../.. ABSOLUTE)
set(built "${PRODUCT}/impl")
execute_process(COMMAND llvm-config-22 --includedir --libdir OUTPUT_VARIABLE llvm COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" llvm "${llvm}")
list(POP_FRONT llvm llvm_includes llvm_libraries)

add_compile_options(-fsanitize=${SANITIZE} -fno-sanitize-recover=all -fno-sanitize=function)
add_link_options(-fsanitize=${SANITIZE} -fuse-ld=lld)
add_compile_definitions(_GNU_SOURCE CJ_WITH_CPU CJ_WITH_OPENCL MOCK_DRIVER="${CMAKE_BINARY_DIR}/libmock_driver.so"
  cj_bridge_run=cudajit_private_bridge_run cj_bridge_forget=cudajit_private_bridge_forget
  CJ_PACKED_FILE="${built}/embedded_files.bin" CJ_DEBUGGER_HOOK_FILE="${built}/cudajit_debugger_hook.so")
include_directories("${root}" "${root}/impl" ../support SYSTEM "${llvm_includes}")
link_libraries("${llvm_libraries}/libLLVMSupport.a" libzstd.a m)

file(GLOB sources CONFIGURE_DEPENDS ${root}/impl/*/*.c)
list(FILTER sources EXCLUDE REGEX "/(bake|cli|nvrtc)/|licenses|debugger_hook")
add_library(library STATIC ${sources} "${built}/embedded_files.c" "${built}/build_id.c")
target_link_libraries(library INTERFACE "${built}/cudajit_llvm.o")
target_compile_options(library PRIVATE -include "${CMAKE_CURRENT_SOURCE_DIR}/faulty.h")

add_library(mock_driver MODULE ../support/mock_driver.c)
file(GLOB tests CONFIGURE_DEPENDS ../unit/*.c ../guest/*.c ../cpu/*.c ../opencl/*.c ../device/images.c ../device/runtime.c)
add_executable(cudajit-tests ../support/main.c ../support/helpers.c ../support/device.c faults.c ${tests})
target_link_libraries(cudajit-tests library)

if(SANITIZE MATCHES address)
  set(parsers ${sources} ${root}/impl/cli/npy.c)
  list(FILTER parsers INCLUDE REGEX "/(base|target|program)/|option|entry|object|debugger|npy")
  add_library(parsers STATIC ${parsers})
  target_compile_options(parsers PRIVATE -fsanitize=fuzzer-no-link)
  foreach(name options target program entry npy)
    add_executable(fuzz_${name} ../fuzz/${name}.c)
    target_link_libraries(fuzz_${name} parsers)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
