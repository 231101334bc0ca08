# The tests of what needs no compiler, for `ci/cross --quick`. PRODUCT is a build that has made
# the target cudajit_loader.
cmake_minimum_required(VERSION 3.25)
project(cudajit_loader_tests C)
set(CMAKE_C_STANDARD 11)
add_compile_options(-Wall -Wextra -Wconversion -Werror -Wno-missing-field-initializers)
add_compile_definitions(_GNU_SOURCE)
include_directories(../.. ../support)
add_library(mock_driver MODULE ../support/mock_driver.c)

if(WIN32)
  add_executable(dynamic cached_load.c native_compile.c ../cpu/architectures.c ../unit/driver.c ../unit/import.c
    ../windows/loader.c)
  include(../support/windows/support.cmake)
  use_test_support(dynamic)
  target_link_libraries(dynamic PRIVATE "${PRODUCT}/libcudajit_loader.dll.a")
  return()
endif()

add_compile_definitions(MOCK_DRIVER="$ORIGIN/libmock_driver.so")
foreach(kind dynamic glibc musl)
  add_executable(${kind} cached_load.c native_compile.c ../cpu/architectures.c ../guest/driver_threads.c ../unit/driver.c
    ../unit/import.c ../support/main.c ../support/helpers.c ../support/device.c ../support/linux/system.c)
  target_link_libraries(${kind} "${PRODUCT}/libcudajit_loader.a" dl pthread m)
  if(NOT kind STREQUAL dynamic)
    target_compile_definitions(${kind} PRIVATE STATIC_PROGRAM=1)
    target_link_options(${kind} PRIVATE -static)
  endif()
endforeach()
set(musl ${CMAKE_SYSTEM_PROCESSOR}-linux-musl)
target_compile_options(musl PRIVATE -nostdlibinc -isystem "${CMAKE_SYSROOT}/usr/include/${musl}")
target_link_options(musl PRIVATE "-B${CMAKE_SYSROOT}/usr/lib/${musl}" "-L${CMAKE_SYSROOT}/usr/lib/${musl}")
