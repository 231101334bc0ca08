# CUDA's run-time API. Translated programs find it in libcudajit.a, under names that start with
# cudajit_translated_. `cudajit cc` has it in libcudajit-runtime.a, under CUDA's own names.
set(errors "${headers}/prelude/runtime/errors.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${errors}")
file(STRINGS "${errors}" names REGEX "^  cuda")
list(TRANSFORM names REPLACE "^  (cuda[A-Za-z0-9]+).*" "NAME(\\1)")
list(JOIN names "\n" names)
file(CONFIGURE OUTPUT "${here}/error_names.h" CONTENT "${names}\n")

file(GLOB sources CONFIGURE_DEPENDS runtime/*.c)
add_library(cudajit_cuda_calls OBJECT ${sources})
target_compile_definitions(cudajit_cuda_calls PRIVATE _GNU_SOURCE CUDAJIT_NO_RELEASE_CHECK)
target_compile_options(cudajit_cuda_calls PRIVATE -ffunction-sections -fdata-sections -fno-lto)
target_include_directories(cudajit_cuda_calls PRIVATE "${here}" "${PROJECT_SOURCE_DIR}")
target_include_directories(cudajit_cuda_calls SYSTEM PRIVATE "${headers}/program" "${headers}")
cudajit_seal("${here}/cudajit_translated.o" OURS cudajit_cuda_calls
  RENAME "cuda[A-Z][A-Za-z0-9]*|__cudaP[a-z]*CallConfiguration" PREFIX cudajit_translated_)
if(NOT CUDAJIT_CC)
  return()
endif()

add_library(cudajit_cuda_runtime STATIC $<TARGET_OBJECTS:cudajit_cuda_calls>)
add_library(cudajit::runtime ALIAS cudajit_cuda_runtime)
target_include_directories(cudajit_cuda_runtime SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/include/cudajit-cuda")
target_link_libraries(cudajit_cuda_runtime PUBLIC cudajit)
set_target_properties(cudajit_cuda_runtime PROPERTIES OUTPUT_NAME cudajit-runtime LINKER_LANGUAGE C
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# The host's own compiler needs these headers. They lie beside the command in the build folder as they
# do in a package.
function(cudajit_offer_headers folder)
  list(TRANSFORM ARGN PREPEND "${headers}/${folder}/")
  file(GLOB names RELATIVE "${headers}/${folder}" CONFIGURE_DEPENDS ${ARGN})
  foreach(name IN LISTS names)
    configure_file("${headers}/${folder}/${name}" "${PROJECT_BINARY_DIR}/include/cudajit-cuda/${name}" COPYONLY)
  endforeach()
endfunction()
cudajit_offer_headers(program *.h cudajit/c_names.h cudajit/host_qualifiers.h)
cudajit_offer_headers(. prelude/vector_types.h prelude/runtime_types.h prelude/toolkit_guards.h prelude/runtime/*.h)
cudajit_offer_headers(include cuda.h cuComplex.h math_constants.h cudajit/driver_codes.h cudajit/tensor_map.h)
