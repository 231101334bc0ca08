# Gets LLVM, Clang and zstd. Both from-source.cmake and from-system.cmake set these variables:
#   cudajit_llvm_archives, cudajit_llvm_includes, cudajit_clang_headers, cudajit_libcxx_headers
#   cudajit_generated_headers          Clang's headers of intrinsics, if they are not with its others
#   cudajit_zstd_archive, cudajit_zstd_include
#   cudajit_{llvm,zstd}_{version,origin}   for the SBOM
#   cudajit_rtti, cudajit_exceptions   how the bridge has to be compiled
#   cudajit_provider_targets           what must be built before any of these files is read
#   cudajit_targets_for_c              the part of that which the C code needs
include("${CMAKE_CURRENT_LIST_DIR}/pins.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/sources.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/llvm-libraries.cmake")

set(cudajit_back_end X86)
if(cudajit_architecture STREQUAL aarch64)
  set(cudajit_back_end AArch64)
endif()
set(cudajit_llvm_names ${CUDAJIT_LLVM_LIBRARIES})
if(CUDAJIT_CPU)
  list(APPEND cudajit_llvm_names ${CUDAJIT_LLVM_${cudajit_back_end}_LIBRARIES})
endif()

# For AUTO, we follow the parent project. It has a feature unless its flags turn the feature off,
# and the last flag wins.
function(cudajit_language_feature option flag out)
  set(value OFF)
  if(NOT ${option} STREQUAL AUTO)
    if(${option})
      set(value ON)
    endif()
  elseif(NOT PROJECT_IS_TOP_LEVEL)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
    string(REGEX MATCHALL "-f(no-)?${flag}" found
      "-f${flag} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${cudajit_parent_options}")
    list(POP_BACK found last)
    if(last STREQUAL -f${flag})
      set(value ON)
    endif()
  endif()
  set(${out} ${value} PARENT_SCOPE)
endfunction()

if(CUDAJIT_LLVM STREQUAL source)
  cudajit_language_feature(CUDAJIT_RTTI rtti cudajit_rtti)
  cudajit_language_feature(CUDAJIT_EXCEPTIONS exceptions cudajit_exceptions)
  if(cudajit_exceptions AND NOT cudajit_rtti)
    if(NOT CUDAJIT_RTTI STREQUAL AUTO AND NOT CUDAJIT_EXCEPTIONS STREQUAL AUTO)
      message(FATAL_ERROR "LLVM needs RTTI for exceptions: turn CUDAJIT_RTTI on or CUDAJIT_EXCEPTIONS off.")
    elseif(CUDAJIT_RTTI STREQUAL AUTO)
      set(cudajit_rtti ON)
    else()
      set(cudajit_exceptions OFF)
    endif()
    message(STATUS "cudajit: LLVM needs RTTI for exceptions")
  endif()
  message(STATUS "cudajit: LLVM is built with RTTI ${cudajit_rtti} and exceptions ${cudajit_exceptions}")
  include("${CMAKE_CURRENT_LIST_DIR}/from-source.cmake")
elseif(CUDAJIT_LLVM STREQUAL system)
  include("${CMAKE_CURRENT_LIST_DIR}/from-system.cmake")
else()
  message(FATAL_ERROR "CUDAJIT_LLVM is '${CUDAJIT_LLVM}'; it must be source or system.")
endif()
