# libcudajit.a has nine members, so that a program links only the ones that it calls:
#   cudajit_runtime.o    programs, devices and launches
#   cudajit_compiler.o   options, files, isolation and the embedded headers
#   cudajit_llvm.o       the bridge, Clang, LLVM and the C++ runtime
#   cudajit_nvrtc.o      NVRTC's functions, for nvrtc/nvrtc.h
#   cudajit_library.o    the loading of plain C and C++
#   cudajit_cache.o      the cache, with the BLAKE3 of LLVM's support library
#   cudajit_translated.o CUDA's run-time API, for translated programs
#   cudajit_tune.o       the tuner
#   cudajit_licenses.o   the notices
cudajit_objects(cudajit_any_libc ${os}/any_libc.c)
cudajit_seal_llvm("${here}/cudajit_llvm.o" ${bridge_for_cpu})
if(CUDAJIT_CPU)
  # tests/bench/footprint measures this variant, which has no code generator for the CPU.
  cudajit_seal_llvm("${here}/cudajit_llvm_without_cpu.o" cudajit_bridge_without_cpu)
  add_custom_target(cudajit_gpu_footprint DEPENDS "${here}/cudajit_llvm_without_cpu.o")
endif()

file(GLOB foreign_sources CONFIGURE_DEPENDS ${os}/foreign/*.c)
target_sources(cudajit_runtime PRIVATE ${foreign_sources})
add_library(cudajit_debugger_hook MODULE run/cpu/debugger_hook.c)
target_include_directories(cudajit_debugger_hook PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(cudajit_debugger_hook PRIVATE -fno-sanitize=all -fno-lto)
target_link_options(cudajit_debugger_hook PRIVATE -nostdlib -fno-sanitize=all -s)
set_target_properties(cudajit_debugger_hook PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "$<1:${here}>")
set(hook "${here}/cudajit_debugger_hook.so")
set_source_files_properties(run/cpu/debugger.c PROPERTIES COMPILE_DEFINITIONS "CJ_DEBUGGER_HOOK_FILE=\"${hook}\"" OBJECT_DEPENDS "${hook}")
add_dependencies(cudajit_runtime cudajit_debugger_hook)
cudajit_seal("${here}/cudajit_runtime.o" OURS cudajit_runtime cudajit_buffer
  OTHERS "${cudajit_zstd_archive}" ${cudajit_cxx_runtime})

set(support ${cudajit_llvm_archives})
list(FILTER support INCLUDE REGEX "/libLLVMSupport\\.a$")
cudajit_seal("${here}/cudajit_cache.o" OURS cudajit_cache OTHERS ${support} "${cudajit_zstd_archive}")

cudajit_objects(cudajit_library run/cpu/library.c)
cudajit_seal("${here}/cudajit_library.o" OURS cudajit_library)

# `ci/cross --quick` tests these members, which are built without the compiler.
add_library(cudajit_loader STATIC EXCLUDE_FROM_ALL "${here}/cudajit_library.o" "${here}/cudajit_cache.o" "${here}/cudajit_runtime.o")
set_target_properties(cudajit_loader PROPERTIES LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

foreach(name precompile_header compile_library)
  target_compile_definitions(cudajit_bake_objects PRIVATE cj_bridge_${name}=cudajit_private_bridge_${name})
endforeach()
target_sources(cudajit_bake PRIVATE "${here}/cudajit_llvm.o" "${here}/cudajit_runtime.o")
target_link_libraries(cudajit_bake PRIVATE dl m)

target_sources(cudajit_compiler PRIVATE ${os}/shed.c)
cudajit_name_build("${here}/cudajit_llvm.o" "${here}/cudajit_runtime.o")
cudajit_seal("${here}/cudajit_compiler.o" OURS cudajit_compiler cudajit_build_id cudajit_zstd_hooks
  OTHERS "${cudajit_zstd_archive}")

cudajit_objects(cudajit_nvrtc ${nvrtc_sources})
cudajit_seal("${here}/cudajit_nvrtc.o" OURS cudajit_nvrtc)
cudajit_seal("${here}/cudajit_tune.o" OURS cudajit_tune)
cudajit_seal("${here}/cudajit_licenses.o" OURS cudajit_licenses)

include(runtime/runtime.cmake)

add_library(cudajit STATIC "${here}/cudajit_translated.o" "${here}/cudajit_tune.o" "${here}/cudajit_nvrtc.o" "${here}/cudajit_compiler.o" "${here}/cudajit_library.o"
  "${here}/cudajit_cache.o" "${here}/cudajit_runtime.o"
  "${here}/cudajit_llvm.o" "${here}/cudajit_licenses.o")
add_dependencies(cudajit cudajit_bake)
set_target_properties(cudajit PROPERTIES LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(cudajit INTERFACE dl pthread m)
set(nvrtc_provider cudajit)

# These shared libraries replace NVIDIA's libnvrtc in programs that were linked against it. They
# export only NVRTC's names, under the symbol version that those programs ask for.
if(CUDAJIT_NVRTC)
  foreach(major 12 13)
    set(library cudajit_libnvrtc${major})
    file(CONFIGURE OUTPUT "${here}/${library}.map" CONTENT "libnvrtc.so.${major} { global: nvrtc*; __nvrtcCPEx; local: *; };\n")
    add_library(${library} SHARED ${nvrtc_sources})
    target_compile_definitions(${library} PRIVATE _GNU_SOURCE CUDAJIT_NVRTC_SHARED=${major})
    target_link_libraries(${library} PRIVATE cudajit)
    target_link_options(${library} PRIVATE "LINKER:--version-script=${here}/${library}.map" LINKER:-z,defs -s)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME nvrtc SOVERSION ${major}
      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/nvrtc${major}")
  endforeach()
  # clang-tidy would read the same files once more.
  set_target_properties(cudajit_libnvrtc12 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

if(CUDAJIT_CC)
  # The command links this member in place of the archive's. It can also compile the host's side of a program.
  file(GLOB host_sources CONFIGURE_DEPENDS bridge/targets/host/*.cpp)
  cudajit_bridge_objects(cudajit_bridge_host ${host_sources})
  target_precompile_headers(cudajit_bridge_host REUSE_FROM cudajit_bridge)
  cudajit_objects(cudajit_host_side cc/host_side.c)
  cudajit_seal_llvm("${here}/cudajit_llvm_with_host.o" "cudajit_bridge_cpu;cudajit_bridge_host;cudajit_host_side" KEEP "OpenMP|OMP")
  file(GLOB cc_sources CONFIGURE_DEPENDS cli/cc/*.c cli/cc/${cudajit_architecture}/*.c)
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/cli/cc/embed-intrinsics.cmake")
  set(intrinsics ${cudajit_generated_headers} "${cudajit_clang_headers}")
  list(GET intrinsics 0 intrinsics)
  add_custom_command(OUTPUT intrinsics.c DEPENDS "${script}" cudajit_bake VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${intrinsics}" -DARCHITECTURE=${cudajit_architecture} -DOUT=intrinsics.c -P "${script}")
  target_sources(cudajit_command_objects PRIVATE ${cc_sources} "${here}/intrinsics.c")
  target_compile_definitions(cudajit_command_objects PRIVATE CJ_WITH_CC)
  target_sources(cudajit_command PRIVATE "${here}/cudajit_llvm_with_host.o")
  add_dependencies(cudajit_command cudajit_cuda_runtime)
endif()
# cudajit_detect_architectures builds these at configure time, when the command does not exist yet.
set_property(TARGET cudajit_command PROPERTY CUDAJIT_ARCH_SOURCES cli/arch_alone.c cli/arguments.c
  cli/devices.c cli/io.c base/buffer.c base/error.c base/version.c base/os/environment.c base/os/lock.c
  ${os}/command.c ${os}/library.c ${os}/process.c
  ${os}/thread.c ${processor}/processor.c target/abi.c target/target.c program/format.c program/program.c program/reflect.c
  run/device.c run/cuda/backend.c run/cuda/code.c run/cuda/context.c run/cuda/driver.c run/cuda/image.c
  run/cuda/memory.c)

if(CUDAJIT_SHARED)
  include(shared.cmake)
endif()
