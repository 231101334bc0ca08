// The standard headers that kernels can include. The build compiles this file, and embeds every
// header of libc++ and Clang that it reads.
#include <prelude.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <compare>
#include <complex>
#include <concepts>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <float.h>
#include <initializer_list>
#include <limits.h>
#include <limits>
#include <new>
#include <numbers>
#include <numeric>
#include <stdbool.h>
#include <stddef.h>
#include <tuple>
#include <type_traits>
#include <utility>
#include <version>
