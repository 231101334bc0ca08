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
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(here "${CMAKE_CURRENT_BINARY_DIR}")

function(cudajit_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  target_include_directories(${name} SYSTEM PRIVATE "${cudajit_zstd_include}" ${cudajit_llvm_includes})
  # The API has protected visibility, so that two plugins that each hold a copy of the archive never
  # call into each other's copy.
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE CUDAJIT_NO_RELEASE_CHECK CJ_WITH_FOREIGN CJ_WITH_OPENCL)
  target_compile_options(${name} PRIVATE -fvisibility=hidden -ffunction-sections -fdata-sections -fno-lto
    "-DCUDAJIT_API=__attribute__((visibility(\"protected\")))")
  if(CUDAJIT_CPU)
    target_compile_definitions(${name} PRIVATE CJ_WITH_CPU)
  endif()
  if(cudajit_provider_targets)
    add_dependencies(${name} ${cudajit_provider_targets})
  endif()
endfunction()

set(os base/os/linux)
set(processor base/os/${cudajit_architecture})
cudajit_objects(cudajit_any_libc ${os}/any_libc.c)
cudajit_objects(cudajit_zstd_hooks base/zstd_hooks.c)
cudajit_objects(cudajit_instructions target/instructions.c)

function(cudajit_bridge_objects name)
  cudajit_objects(${name} ${ARGN})
  # LLVM's headers must be read as LLVM was built: without assertions.
  target_compile_options(${name} PRIVATE -DNDEBUG -U_FORTIFY_SOURCE -fvisibility-inlines-hidden
    -fno-sanitize=all $<IF:$<BOOL:${cudajit_rtti}>,-frtti,-fno-rtti>
    $<IF:$<BOOL:${cudajit_exceptions}>,-fexceptions,-fno-exceptions>)
endfunction()

# The bridge is built in groups, each with a precompiled header of only what that group reads. The
# compiler and clang-tidy spend most of their time on those headers.
file(GLOB_RECURSE bridge_sources CONFIGURE_DEPENDS bridge/*.cpp)
list(FILTER bridge_sources EXCLUDE REGEX "/bridge/(targets/cpu|targets/host|clang/hooks)/")
set(clang_sources ${bridge_sources})
list(FILTER clang_sources INCLUDE REGEX "/bridge/(clang|targets/opencl)/")
list(REMOVE_ITEM bridge_sources ${clang_sources})
cudajit_bridge_objects(cudajit_bridge ${bridge_sources})
target_precompile_headers(cudajit_bridge PRIVATE <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
  <llvm/IR/PassManager.h> <llvm/Analysis/LoopInfo.h>)
cudajit_bridge_objects(cudajit_bridge_clang ${clang_sources})
target_precompile_headers(cudajit_bridge_clang PRIVATE <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h>
  <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h> <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h> <llvm/IR/Module.h>)
file(GLOB hook_sources CONFIGURE_DEPENDS bridge/clang/hooks/*.cpp)
cudajit_bridge_objects(cudajit_bridge_hooks ${hook_sources})
target_precompile_headers(cudajit_bridge_hooks PRIVATE <clang/Parse/Parser.h> <clang/Sema/Lookup.h> <clang/Sema/Sema.h>)
# These files use private types and members of the parser and the preprocessor.
set_source_files_properties(bridge/clang/hooks/late_bodies.cpp bridge/clang/precompile.cpp PROPERTIES
  COMPILE_OPTIONS -fno-access-control SKIP_PRECOMPILE_HEADERS ON)
cudajit_bridge_objects(cudajit_bridge_without_cpu bridge/targets/cpu/absent.cpp)
if(CUDAJIT_CPU)
  file(GLOB cpu_bridge_sources CONFIGURE_DEPENDS bridge/targets/cpu/*.cpp)
  list(FILTER cpu_bridge_sources EXCLUDE REGEX "/absent\\.cpp$")
  cudajit_bridge_objects(cudajit_bridge_cpu ${cpu_bridge_sources})
  target_precompile_headers(cudajit_bridge_cpu REUSE_FROM cudajit_bridge)
  cudajit_seal_llvm("${here}/cudajit_llvm.o" cudajit_bridge_cpu)
  # tests/bench/footprint measures this variant, which has no code generator for the CPU.
  cudajit_seal_llvm("${here}/cudajit_llvm_without_cpu.o" cudajit_bridge_without_cpu)
  add_custom_target(cudajit_gpu_footprint DEPENDS "${here}/cudajit_llvm_without_cpu.o")
  file(GLOB cpu_sources CONFIGURE_DEPENDS run/cpu/*.c run/cpu/check/*.c)
  list(FILTER cpu_sources EXCLUDE REGEX "/run/cpu/(debugger|debugger_hook|helpers|library|object)\\.c$")
  list(APPEND cpu_sources ${os}/c_locale.c ${os}/stack.c)
else()
  cudajit_seal_llvm("${here}/cudajit_llvm.o" cudajit_bridge_without_cpu)
endif()

cudajit_objects(cudajit_buffer base/buffer.c)
file(GLOB runtime_sources CONFIGURE_DEPENDS program/*.c run/*.c run/cuda/*.c run/opencl/*.c)
file(GLOB foreign_sources CONFIGURE_DEPENDS ${os}/foreign/*.c)
cudajit_objects(cudajit_runtime ${runtime_sources} ${foreign_sources} base/cancel.c base/error.c base/version.c
  ${os}/file.c ${os}/library.c ${os}/mapping.c ${os}/process.c ${os}/thread.c
  ${processor}/machine_code.c ${processor}/processor.c target/abi.c target/target.c
  run/cpu/debugger.c run/cpu/helpers.c run/cpu/object.c ${cpu_sources})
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

file(GLOB cache_sources CONFIGURE_DEPENDS cache/*.c)
cudajit_objects(cudajit_cache ${cache_sources} base/digest.c ${os}/folder.c ${os}/path.c entry/cached_load.c)
set(support ${cudajit_llvm_archives})
list(FILTER support INCLUDE REGEX "/libLLVMSupport\\.a$")
cudajit_seal("${here}/cudajit_cache.o" OURS cudajit_cache OTHERS ${support} "${cudajit_zstd_archive}")

cudajit_objects(cudajit_library run/cpu/library.c)
cudajit_seal("${here}/cudajit_library.o" OURS cudajit_library)

# `ci/cross --quick` tests these members, which are built without the compiler.
add_library(cudajit_loader STATIC EXCLUDE_FROM_ALL "${here}/cudajit_library.o" "${here}/cudajit_cache.o" "${here}/cudajit_runtime.o")
set_target_properties(cudajit_loader PROPERTIES LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# The bake step compiles the prelude and the math library with the bridge that was just sealed.
cudajit_objects(cudajit_pack bake/pack.c)
cudajit_objects(cudajit_bake_objects bake/bake.c)
foreach(name precompile_header compile_library)
  target_compile_definitions(cudajit_bake_objects PRIVATE cj_bridge_${name}=cudajit_private_bridge_${name})
endforeach()
add_executable(cudajit_bake "${here}/cudajit_llvm.o" "${here}/cudajit_runtime.o")
target_link_libraries(cudajit_bake PRIVATE cudajit_bake_objects cudajit_pack cudajit_buffer "${cudajit_zstd_archive}" dl pthread m)
set_target_properties(cudajit_bake PROPERTIES LINKER_LANGUAGE C)

set(headers "${PROJECT_SOURCE_DIR}/embedded_headers")
file(GLOB_RECURSE ours RELATIVE "${headers}" CONFIGURE_DEPENDS "${headers}/include/*" "${headers}/libc/*"
  "${headers}/prelude/*" "${headers}/math/*.h" "${headers}/math/*.cu" "${headers}/cpu/*" "${headers}/host/*"
  "${headers}/opencl/*" "${headers}/translate/*" "${headers}/program/*")
list(TRANSFORM ours PREPEND "${headers}/" OUTPUT_VARIABLE our_paths)
add_custom_command(OUTPUT baked.c baked.bin
  COMMAND cudajit_bake "${cudajit_clang_headers}" "${cudajit_libcxx_headers}" "${headers}" ${ours}
  DEPENDS cudajit_bake ${our_paths} "${headers}/standard-headers.h" "${headers}/plain-headers.h" COMMENT "Baking the embedded headers" VERBATIM)

cudajit_objects(cudajit_pack_cccl_objects bake/pack_cccl.c)
add_executable(cudajit_pack_cccl)
target_link_libraries(cudajit_pack_cccl PRIVATE cudajit_pack_cccl_objects cudajit_pack cudajit_buffer "${cudajit_zstd_archive}" pthread)
add_custom_command(OUTPUT cccl.c cccl.bin COMMAND cudajit_pack_cccl "${cudajit_cccl_list}"
  DEPENDS cudajit_pack_cccl "${cudajit_cccl_list}" ${cudajit_cccl_headers} COMMENT "Packing CCCL" VERBATIM)
set(packs "${here}/baked.c" "${here}/cccl.c")
set_source_files_properties(${packs} PROPERTIES COMPILE_DEFINITIONS "CJ_PACKS_FOLDER=\"${here}\"")

file(GLOB compiler_sources CONFIGURE_DEPENDS compile/*.c compile/isolate/*.c)
cudajit_objects(cudajit_compiler ${compiler_sources} ${os}/shed.c ${os}/worker.c
  entry/cached_compile.c entry/compile.c entry/descriptor.c entry/translate.c ${packs})
set(deciders "${here}/cudajit_llvm.o" "${here}/cudajit_runtime.o" $<TARGET_OBJECTS:cudajit_compiler>)
add_custom_command(OUTPUT build_id.c
  COMMAND "${CMAKE_COMMAND}" -DOUT=build_id.c "-DFILES=${deciders}" -P "${PROJECT_SOURCE_DIR}/superbuild/build-id.cmake"
  DEPENDS cudajit_compiler ${deciders} COMMENT "Naming this build, for the cache" VERBATIM)
cudajit_objects(cudajit_build_id "${here}/build_id.c")
cudajit_seal("${here}/cudajit_compiler.o" OURS cudajit_compiler cudajit_build_id cudajit_zstd_hooks
  OTHERS "${cudajit_zstd_archive}")

file(GLOB nvrtc_sources CONFIGURE_DEPENDS nvrtc/*.c)
cudajit_objects(cudajit_nvrtc ${nvrtc_sources})
cudajit_seal("${here}/cudajit_nvrtc.o" OURS cudajit_nvrtc)

file(GLOB tune_sources CONFIGURE_DEPENDS tune/*.c)
cudajit_objects(cudajit_tune ${tune_sources})
cudajit_seal("${here}/cudajit_tune.o" OURS cudajit_tune)

cudajit_objects(cudajit_licenses base/licenses.c)
set(notices "${PROJECT_BINARY_DIR}/NOTICES.txt")
set_source_files_properties(base/licenses.c PROPERTIES
  COMPILE_DEFINITIONS "CJ_NOTICES_FILE=\"${notices}\"" OBJECT_DEPENDS "${notices}")
cudajit_seal("${here}/cudajit_licenses.o" OURS cudajit_licenses)

include(runtime/runtime.cmake)

add_library(cudajit STATIC "${here}/cudajit_translated.o" "${here}/cudajit_tune.o" "${here}/cudajit_nvrtc.o" "${here}/cudajit_compiler.o" "${here}/cudajit_library.o"
  "${here}/cudajit_cache.o" "${here}/cudajit_runtime.o"
  "${here}/cudajit_llvm.o" "${here}/cudajit_licenses.o")
add_library(cudajit::cudajit ALIAS cudajit)
add_dependencies(cudajit cudajit_bake)
set_target_properties(cudajit PROPERTIES LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(cudajit INTERFACE dl pthread m)
# The public include folder holds only the headers, so that a parent project cannot include our other
# files by accident.
configure_file("${PROJECT_SOURCE_DIR}/cudajit.h" "${PROJECT_BINARY_DIR}/include/cudajit.h" COPYONLY)
configure_file("${PROJECT_SOURCE_DIR}/dist/cpp/cudajit.hpp" "${PROJECT_BINARY_DIR}/include/cudajit.hpp" COPYONLY)
target_include_directories(cudajit INTERFACE "${PROJECT_BINARY_DIR}/include")

configure_file(nvrtc/nvrtc.h "${PROJECT_BINARY_DIR}/include/cudajit-nvrtc/nvrtc.h" COPYONLY)
add_library(cudajit_nvrtc_header INTERFACE)
add_library(cudajit::nvrtc ALIAS cudajit_nvrtc_header)
target_include_directories(cudajit_nvrtc_header INTERFACE "${PROJECT_BINARY_DIR}/include/cudajit-nvrtc")
target_link_libraries(cudajit_nvrtc_header INTERFACE cudajit)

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

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER command_sources EXCLUDE REGEX "/arch_alone\\.c$")
add_library(cudajit_command_objects OBJECT ${command_sources})
target_compile_definitions(cudajit_command_objects PRIVATE _GNU_SOURCE)
target_include_directories(cudajit_command_objects PRIVATE "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
add_executable(cudajit_command)
if(CUDAJIT_CC)
  # The command links this member in place of the archive's. It can also compile the host's side of a program.
  cudajit_bridge_objects(cudajit_bridge_host bridge/targets/host/target.cpp)
  target_precompile_headers(cudajit_bridge_host REUSE_FROM cudajit_bridge)
  cudajit_objects(cudajit_host_side cc/host_side.c)
  cudajit_seal_llvm("${here}/cudajit_llvm_with_host.o" "cudajit_bridge_cpu;cudajit_bridge_host;cudajit_host_side" KEEP "OpenMP|OMP")
  file(GLOB cc_sources CONFIGURE_DEPENDS cli/cc/*.c cli/cc/${cudajit_architecture}/*.c)
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/cli/cc/embed-intrinsics.cmake")
  add_custom_command(OUTPUT intrinsics.c DEPENDS "${script}" cudajit_bake VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${cudajit_clang_headers}" -DARCHITECTURE=${cudajit_architecture} -DOUT=intrinsics.c -P "${script}")
  target_sources(cudajit_command_objects PRIVATE ${cc_sources} "${here}/intrinsics.c")
  target_compile_definitions(cudajit_command_objects PRIVATE CJ_WITH_CC)
  target_sources(cudajit_command PRIVATE "${here}/cudajit_llvm_with_host.o")
  add_dependencies(cudajit_command cudajit_cuda_runtime)
endif()
add_executable(cudajit::command ALIAS cudajit_command)
target_link_libraries(cudajit_command PRIVATE cudajit_command_objects cudajit)
set_target_properties(cudajit_command PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME cudajit RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
# cudajit_detect_architectures builds these at configure time, when the command does not exist yet.
set_property(TARGET cudajit_command PROPERTY CUDAJIT_ARCH_SOURCES cli/arch_alone.c cli/arguments.c
  cli/devices.c cli/io.c base/buffer.c base/error.c base/version.c ${os}/library.c ${os}/process.c
  ${os}/thread.c ${processor}/processor.c target/abi.c target/target.c program/format.c program/program.c program/reflect.c
  run/device.c run/cuda/backend.c run/cuda/code.c run/cuda/context.c run/cuda/driver.c run/cuda/image.c
  run/cuda/memory.c)

if(CUDAJIT_SHARED)
  include(shared.cmake)
endif()
