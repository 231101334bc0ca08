cmake_minimum_required(VERSION 3.21)
project(digits C CXX)
find_package(cudajit REQUIRED)

add_executable(app new.c read.cpp)
target_compile_definitions(app PRIVATE DIGIT=4 UNUSED)
cudajit_target_sources(app main.cu part.cu ARCHITECTURES 80 RELOCATABLE)
