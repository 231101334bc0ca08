#include "program/import.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

cudajit_error *cj_import_target(unsigned sm, char variant, unsigned ptx, cj_buffer *records) {
  unsigned oldest = cj_target_known_sm(0);
  char name[CJ_TARGET_NAME_SIZE];
  snprintf(name, sizeof name, "sm_%u%.1s", sm < oldest ? oldest : sm, &variant);
  cj_target target;
  CJ_TRY(cj_target_parse(name, &target));
  // If we do not know the version, the driver decides whether it can read it.
  cj_target exact = target;
  cudajit_error *unknown = cj_target_set_ptx(&exact, ptx);
  cj_target_name(unknown ? target : exact, name);
  cudajit_error_free(unknown);
  cj_format_write(records, (cj_record){CJ_RECORD_TARGET, .strings = {name}});
  cj_format_write(records, (cj_record){CJ_RECORD_LOG, .strings = {""}});
  return NULL;
}

static bool starts_with(const char *code, size_t size, const char *start) {
  return size >= strlen(start) && memcmp(code, start, strlen(start)) == 0;
}

cudajit_error *cudajit_program_import(const void *code, size_t size, cudajit_program **program) {
  CJ_RESULT(program);
  CJ_REQUIRE(code);
  if (!size) size = strlen(code);
  if (starts_with(code, size, "\x50\xed\x55\xba"))
    return cj_error(CUDAJIT_ERROR_BAD_PROGRAM,
                    "this is a fatbin; import the PTX or the cubin that it was made from");
  cj_buffer records = {0};
  cj_format_begin(&records);
  cudajit_error *error = starts_with(code, size, "\177ELF") ? cj_import_cubin(code, size, &records)
                                                            : cj_import_ptx(code, size, &records);
  if (error) {
    cj_buffer_free(&records);
    return error;
  }
  cj_format_end(&records);
  return cj_program_adopt(&records, program);
}
