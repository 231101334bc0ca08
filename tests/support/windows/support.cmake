# Gives a test program for Windows the runner, and the product's own functions of POSIX.
function(use_test_support target)
  set(support "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/..")
  set(impl "${support}/../../impl")
  file(GLOB posix "${impl}/base/os/windows/libc/*.c")
  target_sources(${target} PRIVATE "${support}/main.c" "${support}/helpers.c" "${support}/device.c"
    "${support}/windows/system.c" ${posix} "${impl}/base/os/windows/crash.c"
    "${impl}/base/os/windows/system.c" "${impl}/base/buffer.c")
  # linux_calls.h stands in for these.
  foreach(header glob link sys/mount sys/prctl sys/ptrace sys/resource sys/wait)
    file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/empty/${header}.h" CONTENT "")
  endforeach()
  target_include_directories(${target} PRIVATE "${support}" "${support}/windows" "${impl}" "${impl}/base/os/windows/libc"
    "${CMAKE_BINARY_DIR}/empty")
  # Its macros drop their arguments.
  target_compile_options(${target} PRIVATE -includeposix.h -includelinux_calls.h -Wno-unused -Wno-uninitialized -Wno-format)
  target_compile_definitions(${target} PRIVATE _WIN32_WINNT=0x0A00 __USE_MINGW_ANSI_STDIO=1
    MOCK_DRIVER="$<TARGET_FILE:mock_driver>")
  target_link_libraries(${target} PRIVATE pthread ntdll)
  # The tests have large local arrays.
  target_link_options(${target} PRIVATE LINKER:--stack,0x800000)
  target_link_libraries(mock_driver PRIVATE pthread)
endfunction()
