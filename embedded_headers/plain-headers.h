/* The standard headers that plain C and C++ can include. The build compiles this file in both
 * languages, and embeds every header of libc++ and Clang that it reads. */
#include <assert.h>
#include <float.h>
#include <iso646.h>
#include <limits.h>
#include <math.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <compare>
#include <concepts>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <new>
#include <numbers>
#include <numeric>
#include <tuple>
#include <type_traits>
#include <utility>
#else
#include <stdatomic.h>
#include <stdnoreturn.h>
#endif
