// The names that base/os/platform.h lists, for Windows.
#ifndef CJ_OS_NAMES_H
#define CJ_OS_NAMES_H

#define CJ_OWN_ABI CJ_ABI_WINDOWS_X64
#define CJ_TAKES_HOST_CODE 0
#define CJ_SEPARATORS "/\\"
#define CJ_DRIVER_LIBRARY "nvcuda.dll"
#define CJ_ASSEMBLER_LIBRARY "nvptxJitCompiler64.dll"
#define CJ_OPENCL_LIBRARY "OpenCL.dll"
#define CJ_NVRTC_BUILTINS "nvrtc-builtins64_%d%d.dll"
#define CJ_HOME_VARIABLE "LOCALAPPDATA"
#define CJ_MAKE_PRIVATE "choose a folder in your own profile"
#define CJ_CONSTANTS_SECTION ".rdata, \"dr\""

#endif
