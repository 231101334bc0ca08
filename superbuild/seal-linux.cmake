# The tools and the rule that seal the archive.

# The seal must dissolve section groups in `ld -r`. lld can do that from release 19 on, and GNU ld
# can too, but slowly.
function(cudajit_can_seal result linker)
  execute_process(COMMAND "${linker}" --help OUTPUT_VARIABLE help ERROR_QUIET)
  if(NOT help MATCHES "force-group-allocation")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(CUDAJIT_LINKER NAMES ld.lld-${CUDAJIT_LLVM_MAJOR} ld.lld "${CMAKE_LINKER}" ld.bfd
  VALIDATOR cudajit_can_seal REQUIRED DOC "The linker that seals the archive")

# cudajit_seal(<member.o> OURS <object libraries> OTHERS <archives> [FLAGS ...]
#              [PRUNE <file> [KEEP <regular expression>]] [RENAME <regular expression> PREFIX <text>] [DEPENDS ...])
function(cudajit_seal member)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PRUNE;KEEP;RENAME;PREFIX" "OURS;OTHERS;FLAGS;DEPENDS")
  list(APPEND arg_OURS cudajit_any_libc)
  # GCC calls libgcc, the last of these archives, from plain C too, as for counting bits.
  list(GET cudajit_cxx_runtime -1 libgcc)
  list(APPEND arg_OTHERS "${libgcc}")
  list(REMOVE_DUPLICATES arg_OTHERS)
  list(TRANSFORM arg_OURS REPLACE "^(.+)$" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/seal-member.cmake")
  get_filename_component(name "${member}" NAME)
  # Distributions build LLVM with -fno-semantic-interposition, so its calls within a file use no symbol.
  set(ar "")
  if(CUDAJIT_LLVM STREQUAL source)
    set(ar "${CMAKE_AR}")
  endif()
  add_custom_command(OUTPUT "${member}"
    COMMAND "${CMAKE_COMMAND}" "-DLINKER=${CUDAJIT_LINKER}" "-DNM=${CMAKE_NM}" "-DOBJCOPY=${CUDAJIT_OBJCOPY}"
      "-DOUT=${member}" "-DOURS=${objects}" "-DOTHERS=${arg_OTHERS}" "-DFLAGS=${arg_FLAGS}"
      "-DAR=${ar}" "-DPRUNE=${arg_PRUNE}" "-DKEEP=${arg_KEEP}" "-DRENAME=${arg_RENAME}" "-DPREFIX=${arg_PREFIX}"
      -P "${script}"
    DEPENDS ${arg_OURS} ${objects} ${arg_OTHERS} ${arg_DEPENDS} ${arg_PRUNE} "${script}"
      "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/seal-steps.cmake"
    COMMENT "Sealing ${name}" VERBATIM)
endfunction()

# Seals the member that holds the bridge, LLVM and the C++ runtime. KEEP matches more lines of
# llvm-pruned.txt that do not apply to it.
function(cudajit_seal_llvm member cpu_objects)
  set(layout "${CMAKE_CURRENT_BINARY_DIR}/llvm.ld")
  set(hot "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/llvm-hot.txt")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${hot}")
  file(STRINGS "${hot}" made_for REGEX "^# .*LLVM ${CUDAJIT_LLVM_VERSION}[^0-9]")
  if(NOT made_for)
    message(FATAL_ERROR "${hot} was not made for LLVM ${CUDAJIT_LLVM_VERSION}. See docs/upgrading-llvm.md.")
  endif()
  file(STRINGS "${hot}" starts REGEX "^[^#]")
  string(REGEX REPLACE "([^ ;]+)[ ;]?" ".text.\\1*\n" hot_sections "${starts}")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/llvm.ld.in" "${layout}" @ONLY)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" KEEP "")
  set(keep X86_64 ${arg_KEEP})
  if(cudajit_architecture STREQUAL aarch64)
    set(keep ARM ${arg_KEEP})
  endif()
  list(JOIN keep "|" keep)
  set(flags -T "${layout}")
  if(CUDAJIT_PROFILE STREQUAL generate)
    list(APPEND flags --undefined=__llvm_profile_raw_version)
  endif()
  cudajit_seal("${member}" OURS cudajit_bridge cudajit_bridge_clang cudajit_bridge_hooks ${cpu_objects}
    cudajit_instructions cudajit_zstd_hooks PRUNE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/llvm-pruned.txt" KEEP "${keep}"
    OTHERS ${cudajit_llvm_archives} ${cudajit_cxx_runtime} DEPENDS "${layout}"
    FLAGS ${flags})
endfunction()
