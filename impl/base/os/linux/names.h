// The names that base/os/platform.h lists, for Linux.
#ifndef CJ_OS_NAMES_H
#define CJ_OS_NAMES_H

#define CJ_OWN_ABI CJ_LINUX_ABI
#define CJ_TAKES_HOST_CODE 1
#define CJ_SEPARATORS "/"
#define CJ_DRIVER_LIBRARY "libcuda.so.1"
#define CJ_ASSEMBLER_LIBRARY "libnvidia-ptxjitcompiler.so.1"
#define CJ_OPENCL_LIBRARY "libOpenCL.so.1"
#define CJ_NVRTC_BUILTINS "libnvrtc-builtins.so.%d.%d"
#define CJ_HOME_VARIABLE "HOME"
#define CJ_MAKE_PRIVATE "make it yours with chmod 700"
#define CJ_CONSTANTS_SECTION ".rodata.cj_included, \"a\""

#endif
