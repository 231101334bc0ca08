# The test program for Windows. It leaves out the files that are only about fork and signals, and
# those that need MPFR or OpenSSL.
list(FILTER sources EXCLUDE REGEX "/(forks|driver_threads|out_of_memory|algorithms)\\.c$")
file(GLOB own_sources CONFIGURE_DEPENDS windows/*.c)
add_executable(cudajit-tests ${sources} ${own_sources})
include(support/windows/support.cmake)
use_test_support(cudajit-tests)
target_link_libraries(cudajit-tests PRIVATE cudajit::cudajit)
