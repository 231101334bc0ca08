# A second, small prefix for bindings that load the library at run time, as Python's does. Its command
# and its drop-ins use the one copy of the compiler in libcudajit.so.
set(shared "${PROJECT_BINARY_DIR}/shared")
set(members cudajit_tune.o cudajit_compiler.o cudajit_library.o cudajit_cache.o cudajit_runtime.o
  cudajit_llvm_with_host.o cudajit_licenses.o)
list(TRANSFORM members PREPEND "${here}/")
add_library(cudajit_shared SHARED ${members})
target_link_libraries(cudajit_shared PRIVATE dl pthread m)
target_link_options(cudajit_shared PRIVATE LINKER:-z,defs LINKER:-Bsymbolic -s)
set_target_properties(cudajit_shared PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME cudajit
  LIBRARY_OUTPUT_DIRECTORY "${shared}/lib")
# Those targets build the members, which two targets must not do at once.
add_dependencies(cudajit_shared cudajit cudajit_command)

add_executable(cudajit_shared_command)
target_link_libraries(cudajit_shared_command PRIVATE cudajit_command_objects cudajit_shared dl pthread m)
target_link_options(cudajit_shared_command PRIVATE -s)
set_target_properties(cudajit_shared_command PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME cudajit
  RUNTIME_OUTPUT_DIRECTORY "${shared}/bin" BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../lib")

# A program from `cudajit cc` needs no compiler.
add_library(cudajit_without_compiler STATIC "${here}/cudajit_runtime.o")
add_dependencies(cudajit_without_compiler cudajit)
set_target_properties(cudajit_without_compiler PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME cudajit
  ARCHIVE_OUTPUT_DIRECTORY "${shared}/lib")

foreach(major 12 13)
  set(library cudajit_shared_libnvrtc${major})
  add_library(${library} MODULE $<TARGET_OBJECTS:cudajit_libnvrtc${major}>)
  target_link_libraries(${library} PRIVATE cudajit_shared dl pthread)
  target_link_options(${library} PRIVATE "LINKER:--version-script=${here}/cudajit_libnvrtc${major}.map"
    LINKER:-soname,libnvrtc.so.${major} LINKER:-z,defs -s)
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME nvrtc SUFFIX .so.${major}
    LIBRARY_OUTPUT_DIRECTORY "${shared}/lib/cudajit-nvrtc" BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/..")
endforeach()
