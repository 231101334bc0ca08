# A DLL hides its symbols by itself, so this seal only redirects calls. Its result is a file of
# arguments for the linker. lld cannot join COFF objects into one, so there is no static archive.

function(cudajit_seal_llvm arguments cpu_objects)
  set(ours cudajit_bridge cudajit_bridge_clang cudajit_bridge_hooks ${cpu_objects})
  list(TRANSFORM ours REPLACE "^(.+)$" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
  set(folder "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  add_custom_command(OUTPUT "${arguments}"
    COMMAND "${CMAKE_COMMAND}" "-DCC=${CMAKE_C_COMPILER}$<SEMICOLON>--target=x86_64-w64-mingw32"
      "-DNM=${CMAKE_NM}" "-DAR=${CMAKE_AR}" "-DOBJCOPY=${CUDAJIT_OBJCOPY}" "-DOUT=${arguments}"
      "-DOURS=${objects}" "-DOTHERS=${cudajit_llvm_archives}" "-DPRUNE=${folder}/llvm-pruned.txt" -DKEEP=X86_64
      -P "${folder}/seal-dll.cmake"
    DEPENDS ${ours} ${objects} ${cudajit_llvm_archives} "${folder}/llvm-pruned.txt" "${folder}/seal-dll.cmake"
      "${folder}/seal-steps.cmake"
    COMMENT "Sealing LLVM" VERBATIM)
  add_custom_target(cudajit_sealed_llvm DEPENDS "${arguments}")
  set(cudajit_sealed_inputs ${objects} ${cudajit_llvm_archives} PARENT_SCOPE)
endfunction()

# Fails the target's build if a hook has no effect, or if code that is linked calls some that is not.
function(cudajit_check_links target)
  set(map "${CMAKE_CURRENT_BINARY_DIR}/${target}.map")
  target_link_options(${target} PRIVATE "LINKER:-Xlink=/map:${map}")
  add_custom_command(TARGET ${target} POST_BUILD VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DMAP=${map}" "-DOUT=${CMAKE_CURRENT_BINARY_DIR}/cudajit_llvm.rsp"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/seal-dll.cmake")
endfunction()
