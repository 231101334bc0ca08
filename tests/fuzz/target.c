// If a target parses, its name must parse to the same target.
#include "target/target.h"
#include "fuzz.h"

static void try_input(char *bytes, size_t size) {
  (void)size;
  cj_target first, second;
  cudajit_error *error = cj_target_parse(bytes, &first);
  if (!error) {
    char name[CJ_TARGET_NAME_SIZE];
    cj_target_name(first, name);
    HOLDS(!cj_target_parse(name, &second) && cj_target_first_driver(first));
    HOLDS(first.sm == second.sm && first.variant == second.variant && first.ptx == second.ptx &&
          first.kind == second.kind && first.level == second.level);
  }
  cudajit_error_free(error);
}
