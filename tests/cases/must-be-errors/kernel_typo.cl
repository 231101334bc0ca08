// Clang crashes on a kernel that is not a function.
kernel void my-kernel(global int *a) { }
