// Messages between the host and a worker. The host trusts nothing in them.
#include "isolate/isolate.h"

#include "base/process.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

enum { CANCEL_SEEN_WITHIN_MS = 10 };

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

static int transfer(const cj_channel *channel, short direction, char *bytes, size_t size) {
  while (size) {
    if (cj_is_cancelled(channel->cancel)) return ECANCELED;
    if (channel->deadline > 0 && cj_seconds() > channel->deadline) return ETIMEDOUT;
    ssize_t count = direction == POLLOUT
                        ? send(channel->socket, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL)
                        : recv(channel->socket, bytes, size, MSG_DONTWAIT);
    if (!count) return EPIPE;
    if (count > 0) bytes += count, size -= (size_t)count;
    else if (errno != EAGAIN && errno != EINTR) return errno;
    else
      poll(&(struct pollfd){channel->socket, direction, 0}, 1,
           channel->deadline > 0 ? CANCEL_SEEN_WITHIN_MS : -1);
  }
  return 0;
}

int cj_channel_send(const cj_channel *channel, cj_message *message) {
  heading first = {.kind = message->kind, .size = message->parts.size};
  memcpy(first.numbers, message->numbers, sizeof first.numbers);
  int failure =
      message->parts.failed ? ENOMEM : transfer(channel, POLLOUT, (char *)&first, sizeof first);
  if (!failure) failure = transfer(channel, POLLOUT, message->parts.data, message->parts.size);
  cj_buffer_free(&message->parts);
  return failure;
}

int cj_channel_receive(const cj_channel *channel, cj_message *message) {
  heading first = {0};
  int failure = transfer(channel, POLLIN, (char *)&first, sizeof first);
  *message = (cj_message){.kind = first.kind};
  memcpy(message->numbers, first.numbers, sizeof first.numbers);
  if (failure || first.size > channel->largest) return failure ? failure : EMSGSIZE;
  char *room = cj_buffer_grow(&message->parts, first.size);
  return room ? transfer(channel, POLLIN, room, first.size) : ENOMEM;
}
