// Keeps the results of compiles in the disk cache.
#ifndef CJ_CACHED_COMPILE_H
#define CJ_CACHED_COMPILE_H

#include "compile/attempt.h"

typedef cudajit_error *cj_compiler(cj_attempt *attempt, cudajit_program **program);

// Calls `compile` only if the descriptor's cache has no result for the attempt.
cudajit_error *cj_compile_through_cache(cj_attempt *attempt, cj_compiler *compile,
                                        cudajit_program **program);

#endif
