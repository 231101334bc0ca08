// The device math library: the __nv_ functions that take more than an instruction or two. The
// build compiles it to bitcode, and a program links the functions that it calls. It is also plain
// C++, so that its accuracy can be tested without a GPU.
#include "basics.h"

#include "coefficients.h"

#include "hardware.h"

#include "exact.h"
#include "exponential.h"
#include "logarithm.h"
#include "reduction.h"
#include "remainder.h"
#include "roots.h"

#include "hyperbolic.h"
#include "inverse_trigonometric.h"
#include "power.h"
#include "trigonometric.h"

#include "bessel.h"
#include "error_function.h"
#include "gamma.h"
#include "lanes.h"

#if defined(__NVPTX__) && !defined(CJ_PORTABLE_MATH)
#include "fast.h"
#include "heap.h"
#endif
