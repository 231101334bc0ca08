#include "compile/sightings.h"

#include <string.h>

enum { MOST_SIGHTINGS = 1024, MOST_WORDS = 100000 };

// A stored note is the size of the sightings, the sightings, and the words.
void cj_note_open(cj_note *note) {
  cj_shelved *item = cj_shelf_find_latest(&note->key, note->disk);
  uint64_t size = 0;
  note->is_new = !item || item->bytes.size < sizeof size;
  if (!note->is_new) {
    const char *after = item->bytes.data + sizeof size;
    size_t left = item->bytes.size - sizeof size;
    memcpy(&size, item->bytes.data, sizeof size);
    if (size > left) size = 0;
    cj_buffer_append(&note->sightings, after, size);
    cj_buffer_append(&note->words, after + size, left - size);
  }
  cj_shelf_release(item);
}

void cj_note_close(cj_note *note) {
  if (note->changed && !note->sightings.failed && !note->words.failed) {
    const uint64_t most = MOST_SIGHTINGS * sizeof(cj_sighting);
    uint64_t size = note->sightings.size < most ? note->sightings.size : most;
    cj_buffer bytes = {0};
    cj_buffer_append(&bytes, &size, sizeof size);
    cj_buffer_append(&bytes, cj_buffer_text(&note->sightings) + note->sightings.size - size, size);
    cj_buffer_append(&bytes, note->words.data, note->words.size);
    cj_shelf_release(cj_shelf_put(&note->key, &bytes, note->disk));
  }
  cj_buffer_free(&note->sightings);
  cj_buffer_free(&note->words);
}

cj_sighting *cj_note_find(const cj_note *note, const cj_digest *key) {
  cj_sighting *all = (void *)note->sightings.data;
  for (size_t i = note->sightings.size / sizeof *all; i--;)
    if (memcmp(&all[i].key, key, sizeof all[i].key) == 0) return &all[i];
  return NULL;
}

void cj_note_add(cj_note *note, const cj_digest *key, uint64_t waits) {
  if (cj_note_find(note, key)) return;
  cj_sighting added = {.waits = waits};
  memcpy(&added.key, key, sizeof added.key);
  cj_buffer_append(&note->sightings, &added, sizeof added);
  note->changed = true;
}

cj_words cj_note_words(const cj_note *note) {
  return (cj_words){(const void *)note->words.data, note->words.size / sizeof(uint64_t)};
}

void cj_note_add_words(cj_note *note, cj_words words) {
  if (cj_note_words(note).count > MOST_WORDS) cj_buffer_free(&note->words);
  cj_buffer_append(&note->words, words.hashes, words.count * sizeof *words.hashes);
  cj_words_sort(&note->words);
  note->changed = true;
}
