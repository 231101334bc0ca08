# find_package(cudajit) gives the targets cudajit::cudajit, cudajit::nvrtc, cudajit::runtime and
# cudajit::command, and the functions of cudajit-functions.cmake.
if(NOT TARGET cudajit::cudajit)
  get_filename_component(cudajit_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_executable(cudajit::command IMPORTED)
  if(WIN32)
    add_library(cudajit::cudajit SHARED IMPORTED)
    set_target_properties(cudajit::cudajit PROPERTIES
      IMPORTED_LOCATION "${cudajit_prefix}/bin/cudajit.dll" IMPORTED_IMPLIB "${cudajit_prefix}/lib/cudajit.lib")
    add_library(cudajit::nvrtc SHARED IMPORTED)
    set_target_properties(cudajit::nvrtc PROPERTIES
      IMPORTED_LOCATION "${cudajit_prefix}/lib/cudajit-nvrtc/nvrtc64_130_0.dll"
      IMPORTED_IMPLIB "${cudajit_prefix}/lib/cudajit-nvrtc/nvrtc.lib")
    set_target_properties(cudajit::command PROPERTIES IMPORTED_LOCATION "${cudajit_prefix}/bin/cudajit.exe")
  else()
    add_library(cudajit::cudajit STATIC IMPORTED)
    set_target_properties(cudajit::cudajit PROPERTIES
      IMPORTED_LOCATION "${cudajit_prefix}/lib/libcudajit.a" INTERFACE_LINK_LIBRARIES "dl;pthread;m")
    add_library(cudajit::nvrtc INTERFACE IMPORTED)
    set_target_properties(cudajit::nvrtc PROPERTIES INTERFACE_LINK_LIBRARIES cudajit::cudajit)
    set_target_properties(cudajit::command PROPERTIES IMPORTED_LOCATION "${cudajit_prefix}/bin/cudajit")
  endif()
  set_target_properties(cudajit::cudajit PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${cudajit_prefix}/include")
  set_target_properties(cudajit::nvrtc PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${cudajit_prefix}/include/cudajit-nvrtc")
  if(EXISTS "${cudajit_prefix}/lib/libcudajit-runtime.a")
    add_library(cudajit::runtime STATIC IMPORTED)
    set_target_properties(cudajit::runtime PROPERTIES
      IMPORTED_LOCATION "${cudajit_prefix}/lib/libcudajit-runtime.a"
      INTERFACE_INCLUDE_DIRECTORIES "${cudajit_prefix}/include/cudajit-cuda"
      INTERFACE_LINK_LIBRARIES cudajit::cudajit)
  endif()
  unset(cudajit_prefix)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/cudajit-functions.cmake")
