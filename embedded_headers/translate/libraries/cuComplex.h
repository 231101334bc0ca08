#include "/__cudajit/include/cuComplex.h"
