// Sends and receives messages. The host must not trust anything in a worker's message.
#include "compile/isolate/channel.h"

#include <errno.h>
#include <string.h>

typedef struct {
  uint64_t kind, numbers[3], size;
} heading;

void cj_message_add(cj_message *message, const void *bytes, size_t size) {
  cj_buffer_append(&message->parts, &size, sizeof size);
  cj_buffer_append(&message->parts, bytes, size);
  cj_buffer_append(&message->parts, "", 1);
}

const char *cj_message_take(const cj_message *message, size_t *offset, size_t *size) {
  size_t length;
  if (message->parts.size - *offset <= sizeof length) return NULL;
  memcpy(&length, message->parts.data + *offset, sizeof length);
  const char *part = message->parts.data + *offset + sizeof length;
  if (length >= message->parts.size - *offset - sizeof length || part[length]) return NULL;
  *offset += sizeof length + length + 1;
  if (size) *size = length;
  return part;
}

static int transfer(const cj_channel *channel, bool sends, void *bytes, size_t size) {
  return cj_worker_transfer(channel->socket, sends, bytes, size, channel->deadline,
                            channel->cancel);
}

int cj_channel_send(const cj_channel *channel, cj_message *message) {
  heading first = {.kind = message->kind, .size = message->parts.size};
  memcpy(first.numbers, message->numbers, sizeof first.numbers);
  int failure = message->parts.failed ? ENOMEM : transfer(channel, true, &first, sizeof first);
  if (!failure) failure = transfer(channel, true, message->parts.data, message->parts.size);
  cj_buffer_free(&message->parts);
  return failure;
}

int cj_channel_receive(const cj_channel *channel, cj_message *message) {
  heading first = {0};
  int failure = transfer(channel, false, &first, sizeof first);
  *message = (cj_message){.kind = first.kind};
  memcpy(message->numbers, first.numbers, sizeof first.numbers);
  if (failure || first.size > channel->largest) return failure ? failure : EMSGSIZE;
  char *room = cj_buffer_grow(&message->parts, first.size);
  return room ? transfer(channel, false, room, first.size) : ENOMEM;
}
