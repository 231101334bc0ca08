// Compiles in another process. Each concurrent compile has a worker of its own. A worker serves one
// compile after another, and asks the host for every file.
#ifndef CJ_ISOLATOR_H
#define CJ_ISOLATOR_H

#include "compile/attempt.h"

cudajit_error *cj_compile_isolated(cj_attempt *attempt, cudajit_program **program);

#endif
