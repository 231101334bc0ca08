# Links cudajit.dll, the drop-ins and the command. Each DLL holds all that it needs, and exports only
# its interface.

# Our C code is written against POSIX, and libc/ has what Windows lacks of that.
file(GLOB posix_sources CONFIGURE_DEPENDS ${os}/libc/*.c)
cudajit_objects(cudajit_posix ${posix_sources} ${os}/crash.c ${os}/system.c)
target_link_libraries(cudajit_posix INTERFACE ntdll)
function(cudajit_use_posix)
  foreach(target IN LISTS ARGN)
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/${os}/libc")
    target_compile_options(${target} PRIVATE -includeposix.h)
    target_compile_definitions(${target} PRIVATE _WIN32_WINNT=0x0A00 __USE_MINGW_ANSI_STDIO=1 _FILE_OFFSET_BITS=64)
  endforeach()
endfunction()

cudajit_objects(cudajit_library run/cpu/library_absent.c)
target_compile_options(cudajit_runtime PRIVATE "-DCJ_CPU_CALL=__attribute__((sysv_abi))")
# gdb's hook is for Linux.
file(CONFIGURE OUTPUT "${here}/empty" CONTENT "")
set_source_files_properties(run/cpu/debugger.c PROPERTIES COMPILE_DEFINITIONS "CJ_DEBUGGER_HOOK_FILE=\"${here}/empty\"")
# The guard's longjmp must not unwind, because LLVM has no tables for that.
set_source_files_properties(bridge/support/guard.cpp PROPERTIES
  COMPILE_DEFINITIONS __USE_MINGW_SETJMP_NON_SEH SKIP_PRECOMPILE_HEADERS ON)

set(sealed "${here}/cudajit_llvm.rsp")
cudajit_seal_llvm("${sealed}" ${bridge_for_cpu})
function(cudajit_link_llvm target)
  target_link_options(${target} PRIVATE "-Wl,@${sealed}" LINKER:--gc-sections)
  target_link_libraries(${target} PRIVATE cudajit_instructions "${cudajit_zstd_archive}" stdc++ ntdll uuid ws2_32)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C LINK_DEPENDS "${sealed}")
  add_dependencies(${target} cudajit_sealed_llvm)
endfunction()

cudajit_link_llvm(cudajit_bake)
target_link_libraries(cudajit_bake PRIVATE cudajit_runtime cudajit_posix)
target_link_libraries(cudajit_pack_cccl PRIVATE cudajit_posix)
cudajit_name_build(${cudajit_sealed_inputs} $<TARGET_OBJECTS:cudajit_runtime>)

set(parts cudajit_runtime cudajit_buffer cudajit_cache cudajit_library cudajit_posix cudajit_tune cudajit_licenses
  cudajit_compiler cudajit_build_id)
add_library(cudajit SHARED)
target_link_libraries(cudajit PRIVATE ${parts})
cudajit_link_llvm(cudajit)
target_link_options(cudajit PRIVATE -s)
cudajit_check_links(cudajit)
set_target_properties(cudajit PROPERTIES PREFIX "" RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

target_sources(cudajit_command_objects PRIVATE ${os}/file.c)
target_link_libraries(cudajit_command PRIVATE cudajit_posix cudajit_buffer "${cudajit_zstd_archive}" pthread)
cudajit_use_posix(${parts} cudajit_pack cudajit_bake_objects cudajit_pack_cccl_objects cudajit_command_objects)

# These have the names of NVRTC's DLLs. They export cudajit's functions too.
if(CUDAJIT_NVRTC)
  foreach(major 12 13)
    set(library cudajit_libnvrtc${major})
    add_library(${library} SHARED ${nvrtc_sources})
    target_include_directories(${library} PRIVATE "${PROJECT_SOURCE_DIR}")
    target_compile_definitions(${library} PRIVATE _GNU_SOURCE CUDAJIT_NVRTC_SHARED=${major})
    target_compile_options(${library} PRIVATE "-DCUDAJIT_API=${exported}")
    cudajit_use_posix(${library})
    target_link_libraries(${library} PRIVATE ${parts} pthread)
    cudajit_link_llvm(${library})
    target_link_options(${library} PRIVATE -s)
    set_target_properties(${library} PROPERTIES PREFIX "" OUTPUT_NAME nvrtc64_${major}0_0)
  endforeach()
  set_target_properties(cudajit_libnvrtc12 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  set(nvrtc_provider cudajit_libnvrtc13)
endif()

# `ci/cross --quick` tests these parts. It does not build LLVM, so we compile LLVM's BLAKE3 here.
add_library(cudajit_loader SHARED EXCLUDE_FROM_ALL)
foreach(name blake3.c blake3_dispatch.c blake3_portable.c)
  file(CONFIGURE OUTPUT "${here}/${name}" CONTENT "#include \"${llvm_source}/llvm/lib/Support/BLAKE3/${name}\"\n")
  target_sources(cudajit_loader PRIVATE "${here}/${name}")
endforeach()
target_include_directories(cudajit_loader SYSTEM PRIVATE ${cudajit_llvm_includes})
target_compile_options(cudajit_loader PRIVATE -w -DBLAKE3_NO_SSE2 -DBLAKE3_NO_SSE41 -DBLAKE3_NO_AVX2 -DBLAKE3_NO_AVX512)
target_link_libraries(cudajit_loader PRIVATE cudajit_runtime cudajit_buffer cudajit_cache cudajit_library cudajit_posix
  "${cudajit_zstd_archive}")
set_target_properties(cudajit_loader PROPERTIES EXPORT_COMPILE_COMMANDS OFF
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
