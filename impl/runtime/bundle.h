// The device code of one source file, as `cudajit cc` puts it into an object file.
#ifndef CJ_BUNDLE_H
#define CJ_BUNDLE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// An object file may be linked by a later release, so this layout must not change.
#define CJ_BUNDLE_MAGIC "cudajit bundle 1"

enum {
  CJ_BUNDLE_PART = 1,   // relocatable code, which runs only as part of a linked bundle
  CJ_BUNDLE_LINKED = 2, // the result of linking the parts
  CJ_BUNDLE_CHECKED = 4 // compiled with --check
};

enum { CJ_BUNDLE_MOST_ENTRIES = 64 };

// The entries follow. Each is a 64-bit size and that many bytes, with no padding. An entry is
// either a saved program, or a text with its NUL that says why there is none for the CPU.
typedef struct {
  char magic[sizeof CJ_BUNDLE_MAGIC - 1];
  uint64_t size; // including this header
  uint64_t flags;
} cj_bundle;

typedef struct {
  const char *bytes;
  uint64_t size;
} cj_bundle_entry;

// Moves on to the next entry, or to the first if `entry` is zeroed. Returns 0 after the last one.
static inline int cj_bundle_next(const char *bundle, cj_bundle_entry *entry) {
  cj_bundle header;
  memcpy(&header, bundle, sizeof header);
  const char *at = entry->bytes ? entry->bytes + entry->size : bundle + sizeof header;
  uint64_t left = header.size - (uint64_t)(at - bundle);
  if (left <= sizeof entry->size) return 0;
  memcpy(&entry->size, at, sizeof entry->size);
  entry->bytes = at + sizeof entry->size;
  return entry->size <= left - sizeof entry->size;
}

static inline int cj_bundle_is_program(cj_bundle_entry entry) { return *entry.bytes == '\x89'; }

#endif
