cmake_minimum_required(VERSION 3.21)
project(cudajit_examples C)
find_package(cudajit REQUIRED)

foreach(example hello demo specialize)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE cudajit::cudajit)
endforeach()

# The kernel is compiled at build time for three GPUs, so this program contains no compiler.
add_executable(embedded embedded.c)
cudajit_embed(embedded scale.cu ARCHITECTURES 50 75 90 NAME_EXPRESSIONS "scale<float>" OPTIONS --strip)
