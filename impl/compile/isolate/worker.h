// What runs in a worker process.
#ifndef CJ_ISOLATE_WORKER_H
#define CJ_ISOLATE_WORKER_H

#include "base/os/worker.h"

cj_worker_program cj_compile_worker(uint64_t memory_bytes);

#endif
