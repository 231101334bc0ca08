// Compiling in another process. The host forks one helper, which forks a worker for each compile
// that runs at once, each under a keeper that kills it when told. A worker serves compile after
// compile, and asks the host for every file.
#ifndef CJ_ISOLATE_H
#define CJ_ISOLATE_H

#include "compile/attempt.h"

#include <sys/types.h>

// ---- channel.c

typedef enum {
  CJ_COMPILE, // numbers: options, names; parts: source, name, target, the options, the names
  CJ_OPEN,    // parts: path
  CJ_FILE,    // numbers: errno, id, whether from disk; parts: name, text
  CJ_RESULT   // numbers: code, saw the time, worn out; parts: message, saved program or diagnostics
} cj_message_kind;

typedef struct {
  uint64_t kind, numbers[3];
  cj_buffer parts; // each is its size, its bytes and a NUL
} cj_message;

typedef struct {
  int socket;
  double deadline; // by cj_seconds; 0 for none
  const cudajit_cancel *cancel;
  uint64_t largest; // of a message that comes in
} cj_channel;

void cj_message_add(cj_message *message, const void *bytes, size_t size);
// The part at *offset, which moves on; NULL past the last. `size` may be NULL.
const char *cj_message_take(const cj_message *message, size_t *offset, size_t *size);
// These give 0, ETIMEDOUT, ECANCELED, ENOMEM, EMSGSIZE, or why the other side is gone. Sending
// frees the parts.
int cj_channel_send(const cj_channel *channel, cj_message *message);
int cj_channel_receive(const cj_channel *channel, cj_message *message);

// ---- helper.c

// A worker's two sockets: its channel, and one on which its keeper sends its wait status.
typedef struct {
  int channel, keeper;
} cj_sockets;

// These two give 0 or an errno value. The helper ends when `control` is closed.
int cj_helper_start(uint64_t memory_bytes, int *control, pid_t *helper);
int cj_helper_fork_worker(int control, cj_sockets *worker);

// ---- shed.c

// In a forked process: lets go of the host's files, signal handlers, shared memory and large
// blocks.
void cj_shed_host(int keep);

// ---- worker.c

_Noreturn void cj_worker_serve(int socket, uint64_t memory_bytes);

// ---- isolator.c

cudajit_error *cj_compile_isolated(cj_attempt *attempt, cudajit_program **program);

#endif
