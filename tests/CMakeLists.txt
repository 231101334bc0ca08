# The tests use the package as a user would: they find it, and link the archive that ships.
cmake_minimum_required(VERSION 3.25)
project(cudajit_tests C CXX)
find_package(cudajit REQUIRED)
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Wconversion -Werror -Wno-missing-field-initializers)
add_compile_definitions(_GNU_SOURCE)
add_link_options(-fuse-ld=lld)

add_library(mock_driver MODULE support/mock_driver.c)

add_library(cpu_math MODULE ../embedded_headers/math/library.cu)
set_source_files_properties(../embedded_headers/math/library.cu PROPERTIES LANGUAGE CXX)
target_compile_options(cpu_math PRIVATE -ffp-contract=off -Wdouble-promotion)

file(GLOB sources CONFIGURE_DEPENDS unit/*.c device/*.c cpu/*.c guest/*.c math/*.c opencl/*.c)
# Tests start in link order. The longest go first, so that none runs alone at the end.
list(PREPEND sources ${CMAKE_CURRENT_SOURCE_DIR}/guest/threads.c)
list(REMOVE_DUPLICATES sources)
add_executable(cudajit-tests support/main.c support/helpers.c support/device.c ${sources})
target_include_directories(cudajit-tests PRIVATE support)
target_compile_definitions(cudajit-tests PRIVATE
  MOCK_DRIVER="$ORIGIN/libmock_driver.so" CPU_MATH_LIBRARY="$ORIGIN/libcpu_math.so")
set_source_files_properties(device/intrinsics.c PROPERTIES COMPILE_OPTIONS "-frounding-math;-ffp-contract=off")
# The reference libraries are linked statically, so that the binary can be copied to a machine with
# a GPU.
target_link_libraries(cudajit-tests PRIVATE cudajit::cudajit libmpfr.a libgmp.a libcrypto.a)

add_subdirectory(../examples examples)
