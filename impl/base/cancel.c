#include "base/cancel.h"

#include "base/error.h"

#include <stdlib.h>

cudajit_error *cudajit_cancel_create(cudajit_cancel **cancel) {
  CJ_REQUIRE(cancel);
  *cancel = calloc(1, sizeof **cancel);
  return *cancel ? NULL : cj_out_of_memory();
}

void cudajit_cancel_request(cudajit_cancel *cancel) {
  if (cancel) atomic_store(&cancel->requested, true);
}

void cudajit_cancel_free(cudajit_cancel *cancel) { free(cancel); }
