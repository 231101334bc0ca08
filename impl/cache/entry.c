#include "cache/entry.h"

#include "base/hash.h"

#include <string.h>

typedef struct {
  char magic[8];
  cj_digest key;
  uint64_t note_size;
} heading;

static heading heading_for(const cj_digest *key, size_t note_size) {
  return (heading){{'\x89', 'c', 'j', 'c', 'a', 'c', 'h', 'e'}, *key, note_size};
}

void cj_entry_write(cj_buffer *bytes, const cj_digest *key, cj_entry entry) {
  heading first = heading_for(key, entry.note_size);
  cj_buffer_append(bytes, &first, sizeof first);
  cj_buffer_append(bytes, entry.note, entry.note_size);
  cj_buffer_append(bytes, entry.program, entry.program_size);
  uint64_t checksum = cj_hash(bytes->data, bytes->size);
  cj_buffer_append(bytes, &checksum, sizeof checksum);
}

bool cj_entry_read(const char *bytes, size_t size, const cj_digest *key, cj_entry *entry) {
  heading found;
  uint64_t checksum;
  if (size < sizeof found + sizeof checksum) return false;
  size_t inner = size - sizeof found - sizeof checksum;
  memcpy(&found, bytes, sizeof found);
  memcpy(&checksum, bytes + size - sizeof checksum, sizeof checksum);
  heading expected = heading_for(key, found.note_size);
  if (memcmp(&found, &expected, sizeof found) != 0 || found.note_size > inner ||
      checksum != cj_hash(bytes, size - sizeof checksum))
    return false;
  const char *note = bytes + sizeof found;
  *entry = (cj_entry){note, note + found.note_size, found.note_size, inner - found.note_size};
  return true;
}
