# What the seals of both systems need.
find_program(CUDAJIT_OBJCOPY NAMES llvm-objcopy-${CUDAJIT_LLVM_MAJOR} "${CMAKE_OBJCOPY}" REQUIRED)

# Finds the static C++ runtime that belongs to this compiler, with these flags and this sysroot.
separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS}")
if(CMAKE_SYSROOT)
  list(APPEND flags "--sysroot=${CMAKE_SYSROOT}")
endif()
if(CMAKE_CXX_COMPILER_TARGET)
  list(APPEND flags "--target=${CMAKE_CXX_COMPILER_TARGET}")
endif()
set(runtime libstdc++.a)
if("-stdlib=libc++" IN_LIST flags)
  set(runtime libc++.a libc++abi.a)
endif()
set(cudajit_cxx_runtime)
foreach(name ${runtime} libgcc_eh.a libgcc.a)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${flags} -print-file-name=${name}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT IS_ABSOLUTE "${path}")
    message(FATAL_ERROR "${CMAKE_CXX_COMPILER} has no ${name}; install its static C++ runtime.")
  endif()
  list(APPEND cudajit_cxx_runtime "${path}")
endforeach()
get_filename_component(cudajit_gcc_version "${path}" DIRECTORY)
get_filename_component(cudajit_gcc_version "${cudajit_gcc_version}" NAME)

include("${CMAKE_CURRENT_LIST_DIR}/seal-${cudajit_system}.cmake")
