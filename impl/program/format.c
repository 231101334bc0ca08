#include "program/format.h"

#include "base/error.h"
#include "base/hash.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

enum { WORD = 8, VERSION_AT = WORD, SIZE_AT = 2 * WORD, RECORDS_AT = 3 * WORD, NEWEST_VERSION = 6 };
static const char magic[WORD] = {'\x89', 'c', 'u', 'd', 'a', 'j', 'i', 't'};

static const struct {
  unsigned char numbers, strings;
} fields[CJ_RECORD_END] = {
    [CJ_RECORD_TARGET] = {0, 1},        [CJ_RECORD_PTX] = {0, 1},
    [CJ_RECORD_CUBIN] = {2, 1},         [CJ_RECORD_LOG] = {0, 1},
    [CJ_RECORD_DIAGNOSTIC] = {3, 2},    [CJ_RECORD_KERNEL] = {0, 2},
    [CJ_RECORD_PARAM] = {3, 2},         [CJ_RECORD_GLOBAL] = {3, 3},
    [CJ_RECORD_NAME] = {0, 2},          [CJ_RECORD_DEPENDENCY] = {0, 1},
    [CJ_RECORD_BITCODE] = {1, 1},       [CJ_RECORD_IR] = {0, 1},
    [CJ_RECORD_BOUND_VALUE] = {0, 1},   [CJ_RECORD_BOUND_BLOCK] = {3, 0},
    [CJ_RECORD_OBJECT] = {0, 1},        [CJ_RECORD_FUNCTION] = {0, 2},
    [CJ_RECORD_OPENCL] = {0, 3},        [CJ_RECORD_HOST_SOURCE] = {0, 1},
    [CJ_RECORD_HIDDEN] = {0, 1},        [CJ_RECORD_FOLLOWS_POINTERS] = {0, 0},
    [CJ_RECORD_INITIAL_VALUE] = {0, 1}, [CJ_RECORD_SUB_GROUPS] = {0, 0},
    [CJ_RECORD_HOST_ABI] = {0, 1},      [CJ_RECORD_OTHER_LAYOUT] = {0, 2},
};

// A string is followed by its NUL, and by zeros up to the next word.
static size_t padding(uint64_t size) { return WORD - size % WORD; }

static void write_word(cj_buffer *bytes, uint64_t word) {
  word = htole64(word);
  cj_buffer_append(bytes, &word, WORD);
}

static uint64_t word_at(const char *bytes) {
  uint64_t word;
  memcpy(&word, bytes, WORD);
  return le64toh(word);
}

void cj_format_begin(cj_buffer *bytes) {
  cj_buffer_append(bytes, magic, WORD);
  write_word(bytes, 0);
  write_word(bytes, 0);
}

void cj_format_write(cj_buffer *bytes, cj_record record) {
  static const char zeros[WORD];
  write_word(bytes, record.tag);
  for (size_t i = 0; i < fields[record.tag].numbers; i++) write_word(bytes, record.numbers[i]);
  for (size_t i = 0; i < fields[record.tag].strings; i++) {
    size_t size = record.sizes[i] ? record.sizes[i] : strlen(record.strings[i]);
    write_word(bytes, size);
    cj_buffer_append(bytes, record.strings[i], size);
    cj_buffer_append(bytes, zeros, padding(size));
  }
}

static void set_word(char *bytes, uint64_t word) {
  word = htole64(word);
  memcpy(bytes, &word, WORD);
}

static uint64_t first_version_with(cj_record record) {
  if (record.tag == CJ_RECORD_PARAM && record.numbers[2] > CUDAJIT_KIND_POINTER) return 4;
  return 1U + (record.tag >= CJ_RECORD_IR) + (record.tag >= CJ_RECORD_OBJECT) +
         (record.tag >= CJ_RECORD_OPENCL) + (record.tag >= CJ_RECORD_SUB_GROUPS) +
         (record.tag >= CJ_RECORD_HOST_ABI);
}

void cj_format_end(cj_buffer *bytes) {
  if (bytes->failed) return;
  // We write the oldest version that has all these records, so that as many releases as possible
  // can open the program.
  uint64_t version = 1;
  cj_reader reader = cj_format_reader(bytes->data, bytes->size + WORD);
  for (cj_record record; cj_format_read(&reader, &record);)
    if (first_version_with(record) > version) version = first_version_with(record);
  set_word(bytes->data + VERSION_AT, version);
  set_word(bytes->data + SIZE_AT, bytes->size + WORD);
  write_word(bytes, cj_hash(bytes->data, bytes->size));
}

cudajit_error *cj_format_verify(const char *bytes, size_t size) {
  if (size < WORD || memcmp(bytes, magic, WORD) != 0)
    return cj_error(CUDAJIT_ERROR_BAD_PROGRAM, "this is not a saved cudajit program");
  if (size < RECORDS_AT + WORD)
    return cj_error(CUDAJIT_ERROR_BAD_PROGRAM, "the saved program is cut short at %zu bytes", size);
  if (!word_at(bytes + VERSION_AT) || word_at(bytes + VERSION_AT) > NEWEST_VERSION)
    return cj_error(CUDAJIT_ERROR_BAD_PROGRAM,
                    "the saved program has format version %" PRIu64 " and cudajit " CUDAJIT_VERSION
                    " reads versions up to %d; use a later release, or compile it again",
                    word_at(bytes + VERSION_AT), NEWEST_VERSION);
  if (word_at(bytes + SIZE_AT) != size)
    return cj_error(CUDAJIT_ERROR_BAD_PROGRAM,
                    "the saved program is damaged: it has %zu bytes and should have %" PRIu64, size,
                    word_at(bytes + SIZE_AT));
  if (word_at(bytes + size - WORD) != cj_hash(bytes, size - WORD))
    return cj_error(CUDAJIT_ERROR_BAD_PROGRAM,
                    "the saved program is damaged: its checksum does not match");
  return NULL;
}

uint64_t cj_format_version(const char *bytes) { return word_at(bytes + VERSION_AT); }

cj_reader cj_format_reader(const char *bytes, size_t size) {
  return (cj_reader){.next = bytes + RECORDS_AT, .end = bytes + size - WORD};
}

static const char *take(cj_reader *reader, uint64_t size) {
  if (size > (uint64_t)(reader->end - reader->next)) reader->malformed = true;
  if (reader->malformed) return NULL;
  reader->next += size;
  return reader->next - size;
}

static uint64_t read_word(cj_reader *reader) {
  const char *word = take(reader, WORD);
  return word ? word_at(word) : 0;
}

bool cj_format_read(cj_reader *reader, cj_record *record) {
  if (reader->next == reader->end) return false;
  uint64_t tag = read_word(reader);
  if (!tag || tag >= CJ_RECORD_END) reader->malformed = true;
  if (reader->malformed) return false;
  *record = (cj_record){.tag = (cj_record_tag)tag};
  for (size_t i = 0; i < fields[tag].numbers; i++) record->numbers[i] = read_word(reader);
  for (size_t i = 0; i < fields[tag].strings; i++) {
    record->sizes[i] = read_word(reader);
    record->strings[i] = take(reader, record->sizes[i]);
    const char *terminator = take(reader, padding(record->sizes[i]));
    if (!terminator || *terminator) reader->malformed = true;
  }
  return !reader->malformed;
}
