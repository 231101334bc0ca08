# The test programs for Linux.
add_library(cpu_math MODULE ../embedded_headers/math/library.cu)
set_source_files_properties(../embedded_headers/math/library.cu PROPERTIES LANGUAGE CXX)
target_compile_options(cpu_math PRIVATE -ffp-contract=off -Wdouble-promotion)

file(GLOB math_sources CONFIGURE_DEPENDS math/*.c)
list(APPEND sources ${math_sources})

function(add_test_program name)
  add_executable(${name} ${ARGN} support/main.c support/helpers.c support/device.c support/linux/system.c)
  target_include_directories(${name} PRIVATE support)
  target_compile_definitions(${name} PRIVATE
    MOCK_DRIVER="$ORIGIN/libmock_driver.so" CPU_MATH_LIBRARY="$ORIGIN/libcpu_math.so")
  target_link_libraries(${name} PRIVATE cudajit::cudajit)
endfunction()

# The reference libraries are linked statically, so that the binary can be copied to a machine with
# a GPU.
set(references -l:libmpfr.a -l:libgmp.a -l:libcrypto.a)
add_test_program(cudajit-tests ${sources})
target_link_libraries(cudajit-tests PRIVATE ${references})

# `ci/test --all` builds the same tests into fully static programs. The references are built for glibc,
# so the program with musl leaves out the tests that need them.
add_test_program(cudajit-tests-glibc EXCLUDE_FROM_ALL ${sources})
target_link_libraries(cudajit-tests-glibc PRIVATE ${references})
list(FILTER sources EXCLUDE REGEX "/math/")
set(musl ${CMAKE_SYSTEM_PROCESSOR}-linux-musl)
add_test_program(cudajit-tests-musl EXCLUDE_FROM_ALL ${sources})
target_compile_options(cudajit-tests-musl PRIVATE -nostdlibinc -isystem "${CMAKE_SYSROOT}/usr/include/${musl}")
target_link_options(cudajit-tests-musl PRIVATE "-B${CMAKE_SYSROOT}/usr/lib/${musl}" "-L${CMAKE_SYSROOT}/usr/lib/${musl}")
foreach(libc glibc musl)
  target_compile_definitions(cudajit-tests-${libc} PRIVATE STATIC_PROGRAM=1)
  target_link_options(cudajit-tests-${libc} PRIVATE -static)
  # clang-tidy would read the same files once more.
  set_target_properties(cudajit-tests-${libc} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()
