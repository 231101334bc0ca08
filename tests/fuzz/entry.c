// A cache entry must read back unchanged. An entry with arbitrary bytes and a correct checksum must
// be refused, or else parse to ranges that lie within those bytes.
#include "cache/entry.h"
#include "base/hash.h"
#include "fuzz.h"

static void try_input(char *bytes, size_t size) {
  const cj_digest key = {{1, 2, 3}};
  size_t split = (unsigned char)bytes[0] % (size + 1);
  cj_buffer written = {0};
  cj_entry entry;
  cj_entry_write(&written, &key, (cj_entry){bytes, bytes + split, split, size - split});
  HOLDS(cj_entry_read(written.data, written.size, &key, &entry) && entry.note_size == split &&
        entry.program_size == size - split);
  HOLDS(memcmp(entry.note, bytes, split) == 0 &&
        memcmp(entry.program, bytes + split, size - split) == 0);
  HOLDS(!cj_entry_read(written.data, written.size, &(cj_digest){{1}}, &entry));
  if (cj_entry_read(bytes, size, &key, &entry)) { // the fuzzer can work out a checksum
    cj_buffer again = {0};
    cj_entry_write(&again, &key, entry);
    HOLDS(again.size == size && memcmp(again.data, bytes, size) == 0);
    cj_buffer_free(&again);
  }

  memcpy(written.data + 8 + sizeof key, bytes, size);
  memcpy(written.data + written.size - 8, &(uint64_t){cj_hash(written.data, written.size - 8)}, 8);
  if (cj_entry_read(written.data, written.size, &key, &entry))
    HOLDS(entry.note_size <= size &&
          entry.program + entry.program_size == written.data + written.size - 8);
  cj_buffer_free(&written);
}
