// The functions of the C library and libgcc that generated code calls on every architecture.
#include "base/os/machine_code.h"

#include <string.h>

#define FROM_LIBGCC(F)                                                                             \
  F(__divti3), F(__udivti3), F(__modti3), F(__umodti3), F(__fixsfti), F(__fixdfti),                \
      F(__fixunssfti), F(__fixunsdfti), F(__floattisf), F(__floattidf), F(__floatuntisf),          \
      F(__floatuntidf), F(__powisf2), F(__powidf2), F(__mulsc3), F(__muldc3), F(__divsc3),         \
      F(__divdc3)
void FROM_LIBGCC(CJ_DECLARE_FROM_LIBGCC);

const cj_import cj_system_helpers[] = {CJ_IMPORT(memcpy) CJ_IMPORT(memmove) CJ_IMPORT(memset)
                                           FROM_LIBGCC(CJ_FROM_LIBGCC)};
const size_t cj_system_helper_count = sizeof cj_system_helpers / sizeof *cj_system_helpers;
