#include "/__cudajit/include/math_constants.h"
