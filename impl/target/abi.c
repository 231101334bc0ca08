#include "target/abi.h"

#include <string.h>

cj_abi cj_abi_named(const char *name) {
  cj_abi abi = 0;
  while (abi < CJ_ABI_COUNT && strcmp(name, cj_abi_name(abi)) != 0) abi++;
  return abi;
}
