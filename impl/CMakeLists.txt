# The object files that are the same on every system. linux.cmake and windows.cmake link them.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(here "${CMAKE_CURRENT_BINARY_DIR}")

# On Linux the API has protected visibility, so that two plugins that each hold a copy of the archive
# never call into each other's copy.
set(exported "__attribute__((visibility(\"protected\")))")
if(WIN32)
  set(exported "__declspec(dllexport)")
endif()

function(cudajit_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  target_include_directories(${name} SYSTEM PRIVATE "${cudajit_zstd_include}" ${cudajit_llvm_includes})
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE CUDAJIT_NO_RELEASE_CHECK CJ_WITH_FOREIGN CJ_WITH_OPENCL)
  target_compile_options(${name} PRIVATE -fvisibility=hidden -ffunction-sections -fdata-sections -fno-lto "-DCUDAJIT_API=${exported}")
  if(CUDAJIT_CPU)
    target_compile_definitions(${name} PRIVATE CJ_WITH_CPU)
  endif()
  if(cudajit_targets_for_c)
    add_dependencies(${name} ${cudajit_targets_for_c})
  endif()
endfunction()

set(os base/os/${cudajit_system})
set(processor base/os/${cudajit_architecture})
cudajit_objects(cudajit_zstd_hooks base/zstd_hooks.c)
cudajit_objects(cudajit_instructions target/instructions.c)

function(cudajit_bridge_objects name)
  cudajit_objects(${name} ${ARGN})
  # LLVM's headers must be read as LLVM was built: without assertions.
  target_compile_options(${name} PRIVATE -DNDEBUG -U_FORTIFY_SOURCE -fvisibility-inlines-hidden
    -fno-sanitize=all $<IF:$<BOOL:${cudajit_rtti}>,-frtti,-fno-rtti>
    $<IF:$<BOOL:${cudajit_exceptions}>,-fexceptions,-fno-exceptions>)
  # A compile spends little of its time in the bridge, and -O3 makes LLVM's templates large.
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-Os>)
  if(cudajit_provider_targets)
    add_dependencies(${name} ${cudajit_provider_targets})
  endif()
endfunction()

# The bridge is built in groups, each with a precompiled header of only what that group reads. The
# compiler and clang-tidy spend most of their time on those headers.
file(GLOB_RECURSE bridge_sources CONFIGURE_DEPENDS bridge/*.cpp)
list(FILTER bridge_sources EXCLUDE REGEX "/bridge/(targets/cpu|targets/host|clang/hooks|support/[a-z]+)/")
file(GLOB system_sources CONFIGURE_DEPENDS bridge/support/${cudajit_system}/*.cpp)
list(APPEND bridge_sources ${system_sources})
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
set(bridge_for_cpu cudajit_bridge_without_cpu)
if(CUDAJIT_CPU)
  file(GLOB cpu_bridge_sources CONFIGURE_DEPENDS bridge/targets/cpu/*.cpp)
  list(FILTER cpu_bridge_sources EXCLUDE REGEX "/absent\\.cpp$")
  cudajit_bridge_objects(cudajit_bridge_cpu ${cpu_bridge_sources})
  target_precompile_headers(cudajit_bridge_cpu REUSE_FROM cudajit_bridge)
  set(bridge_for_cpu cudajit_bridge_cpu)
  file(GLOB cpu_sources CONFIGURE_DEPENDS run/cpu/*.c run/cpu/check/*.c)
  list(FILTER cpu_sources EXCLUDE REGEX "/run/cpu/(debugger|debugger_hook|helpers|library|library_absent|object)\\.c$")
  list(APPEND cpu_sources ${os}/c_locale.c ${os}/stack.c)
endif()

cudajit_objects(cudajit_buffer base/buffer.c)
file(GLOB runtime_sources CONFIGURE_DEPENDS program/*.c run/*.c run/cuda/*.c run/opencl/*.c)
cudajit_objects(cudajit_runtime ${runtime_sources} base/cancel.c base/error.c base/version.c base/os/environment.c
  base/os/lock.c ${os}/file.c ${os}/helpers.c ${os}/library.c ${os}/mapping.c ${os}/process.c ${os}/thread.c
  ${processor}/machine_code.c ${processor}/processor.c target/abi.c target/target.c
  run/cpu/debugger.c run/cpu/helpers.c run/cpu/object.c ${cpu_sources})

file(GLOB cache_sources CONFIGURE_DEPENDS cache/*.c)
cudajit_objects(cudajit_cache ${cache_sources} base/digest.c ${os}/folder.c ${os}/path.c entry/cached_load.c)

# The bake step compiles the prelude and the math library with the bridge that was just sealed.
cudajit_objects(cudajit_pack bake/pack.c)
cudajit_objects(cudajit_bake_objects bake/bake.c)
add_executable(cudajit_bake)
target_link_libraries(cudajit_bake PRIVATE cudajit_bake_objects cudajit_pack cudajit_buffer "${cudajit_zstd_archive}" pthread)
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
cudajit_objects(cudajit_compiler ${compiler_sources} ${os}/worker.c
  entry/cached_compile.c entry/compile.c entry/descriptor.c entry/translate.c ${packs})

# The build's name is a hash of the compiler's objects and of these files.
function(cudajit_name_build)
  set(deciders ${ARGN} $<TARGET_OBJECTS:cudajit_compiler>)
  add_custom_command(OUTPUT build_id.c
    COMMAND "${CMAKE_COMMAND}" -DOUT=build_id.c "-DFILES=${deciders}" -P "${PROJECT_SOURCE_DIR}/superbuild/build-id.cmake"
    DEPENDS cudajit_compiler ${deciders} COMMENT "Naming this build, for the cache" VERBATIM)
  cudajit_objects(cudajit_build_id "${here}/build_id.c")
endfunction()

file(GLOB nvrtc_sources CONFIGURE_DEPENDS nvrtc/*.c)
file(GLOB tune_sources CONFIGURE_DEPENDS tune/*.c)
cudajit_objects(cudajit_tune ${tune_sources})

cudajit_objects(cudajit_licenses base/licenses.c)
set(notices "${PROJECT_BINARY_DIR}/NOTICES.txt")
set_source_files_properties(base/licenses.c PROPERTIES
  COMPILE_DEFINITIONS "CJ_NOTICES_FILE=\"${notices}\"" OBJECT_DEPENDS "${notices}")

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER command_sources EXCLUDE REGEX "/arch_alone\\.c$")
add_library(cudajit_command_objects OBJECT ${command_sources} ${os}/command.c)
target_compile_definitions(cudajit_command_objects PRIVATE _GNU_SOURCE)
target_include_directories(cudajit_command_objects PRIVATE "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
add_executable(cudajit_command)
add_executable(cudajit::command ALIAS cudajit_command)
target_link_libraries(cudajit_command PRIVATE cudajit_command_objects cudajit)
set_target_properties(cudajit_command PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME cudajit RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(${cudajit_system}.cmake)

add_library(cudajit::cudajit ALIAS cudajit)
# The public include folder holds only the headers, so that a parent project cannot include our other
# files by accident.
configure_file("${PROJECT_SOURCE_DIR}/cudajit.h" "${PROJECT_BINARY_DIR}/include/cudajit.h" COPYONLY)
configure_file("${PROJECT_SOURCE_DIR}/dist/cpp/cudajit.hpp" "${PROJECT_BINARY_DIR}/include/cudajit.hpp" COPYONLY)
target_include_directories(cudajit INTERFACE "${PROJECT_BINARY_DIR}/include")

configure_file(nvrtc/nvrtc.h "${PROJECT_BINARY_DIR}/include/cudajit-nvrtc/nvrtc.h" COPYONLY)
add_library(cudajit_nvrtc_header INTERFACE)
add_library(cudajit::nvrtc ALIAS cudajit_nvrtc_header)
target_include_directories(cudajit_nvrtc_header INTERFACE "${PROJECT_BINARY_DIR}/include/cudajit-nvrtc")
target_link_libraries(cudajit_nvrtc_header INTERFACE ${nvrtc_provider})
