// The messages between the host and a worker.
#ifndef CJ_CHANNEL_H
#define CJ_CHANNEL_H

#include "base/buffer.h"
#include "base/os/worker.h"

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
  cj_handle socket;
  double deadline; // a time on the clock of cj_seconds; 0 for none
  const cudajit_cancel *cancel;
  uint64_t largest; // the size limit for an incoming message
} cj_channel;

void cj_message_add(cj_message *message, const void *bytes, size_t size);
// Returns the part at *offset and advances *offset, or returns NULL after the last part. `size` may
// be NULL.
const char *cj_message_take(const cj_message *message, size_t *offset, size_t *size);
// These return 0, ETIMEDOUT, ECANCELED, ENOMEM, EMSGSIZE, or the error that says why the other side
// is gone. Sending frees the parts.
int cj_channel_send(const cj_channel *channel, cj_message *message);
int cj_channel_receive(const cj_channel *channel, cj_message *message);

#endif
