// What a kernel needs on the CPU: the math, and the GPU's instructions as plain C++. The build
// compiles this file to bitcode, which is inlined into a kernel before the kernel is vectorised.
#define CJ_PORTABLE_MATH
#include "/__cudajit/math/library.cu"

#include "/__cudajit/math/heap.h"

#include "operation.h"

#include "bfloat16.h"
#include "floats.h"
#include "images.h"
#include "integers.h"
#include "memory.h"
#include "schedule.h"
#include "threads.h"

#include "ptx_instruction.h"
#include "ptx_integers.h"
#include "ptx_reals.h"
#include "ptx_threads.h"
