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
add_library(mock_nvrtc MODULE support/mock_nvrtc.c)

file(GLOB sources CONFIGURE_DEPENDS unit/*.c device/*.c cpu/*.c guest/*.c opencl/*.c)
# Tests start in link order. The longest go first, so that none runs alone at the end.
list(PREPEND sources ${CMAKE_CURRENT_SOURCE_DIR}/guest/threads.c)
list(REMOVE_DUPLICATES sources)
set_source_files_properties(device/intrinsics.c PROPERTIES COMPILE_OPTIONS "-frounding-math;-ffp-contract=off")

string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
include(support/${system}/programs.cmake)

add_subdirectory(../examples examples)
