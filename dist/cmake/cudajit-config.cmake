# find_package(cudajit) gives the targets cudajit::cudajit, cudajit::nvrtc, cudajit::runtime and
# cudajit::command, and the functions of cudajit-functions.cmake.
if(NOT TARGET cudajit::cudajit)
  get_filename_component(cudajit_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(cudajit::cudajit STATIC IMPORTED)
  set_target_properties(cudajit::cudajit PROPERTIES
    IMPORTED_LOCATION "${cudajit_prefix}/lib/libcudajit.a"
    INTERFACE_INCLUDE_DIRECTORIES "${cudajit_prefix}/include"
    INTERFACE_LINK_LIBRARIES "dl;pthread;m")
  add_library(cudajit::nvrtc INTERFACE IMPORTED)
  set_target_properties(cudajit::nvrtc PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${cudajit_prefix}/include/cudajit-nvrtc"
    INTERFACE_LINK_LIBRARIES cudajit::cudajit)
  if(EXISTS "${cudajit_prefix}/lib/libcudajit-runtime.a")
    add_library(cudajit::runtime STATIC IMPORTED)
    set_target_properties(cudajit::runtime PROPERTIES
      IMPORTED_LOCATION "${cudajit_prefix}/lib/libcudajit-runtime.a"
      INTERFACE_INCLUDE_DIRECTORIES "${cudajit_prefix}/include/cudajit-cuda"
      INTERFACE_LINK_LIBRARIES cudajit::cudajit)
  endif()
  add_executable(cudajit::command IMPORTED)
  set_target_properties(cudajit::command PROPERTIES IMPORTED_LOCATION "${cudajit_prefix}/bin/cudajit")
  unset(cudajit_prefix)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/cudajit-functions.cmake")
