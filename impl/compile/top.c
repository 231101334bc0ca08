#include "compile/top.h"

#include "base/hash.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PIECES = 2048 };

int cj_top_scan(cj_top *top, const cj_buffer *source, size_t size) {
  top->text = cj_buffer_text(source);
  top->pieces = malloc(MOST_PIECES * sizeof *top->pieces);
  if (!top->pieces) return ENOMEM;
  top->count = MOST_PIECES;
  int failure = cj_bridge_scan_top(top->text, source->size, top->pieces, &top->count);
  if (failure) top->count = 0;
  while (top->count && top->pieces[top->count - 1].end > size) top->count--;
  return failure;
}

static int compare_hashes(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left;
  uint64_t b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

void cj_words_sort(cj_buffer *hashes) {
  uint64_t *all = (void *)hashes->data;
  size_t count = hashes->size / sizeof *all;
  if (!count) return;
  qsort(all, count, sizeof *all, compare_hashes);
  size_t kept = 1;
  for (size_t i = 1; i < count; i++)
    if (all[i] != all[kept - 1]) all[kept++] = all[i];
  hashes->size = kept * sizeof *all;
}

static bool is_spare(const char *name, size_t size, cj_words words) {
  uint64_t hash = cj_hash(name, size);
  return size &&
         !(words.count && bsearch(&hash, words.hashes, words.count, sizeof hash, compare_hashes));
}

// Returns the size of the name in a -D option, or 0 if this is not a plain macro without
// parameters.
static size_t name_in_flag(const char *flag, const char *value) {
  size_t size = strspn(value, "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
  return strcmp(flag, "-D") == 0 && (!value[size] || value[size] == '=') ? size : 0;
}

// Returns the value of the user's flag at *next, or "" for a warning flag, and advances *next.
static const char *take_flag(const cj_top *top, size_t *next, const char **flag) {
  const char *const *given = cj_strings_items(&top->options->clang);
  *flag = given[(*next)++];
  return (*flag)[1] == 'W' ? "" : given[(*next)++];
}

static bool stays_with_rest(const cj_top *top, const cj_bridge_piece *piece, cj_words words) {
  return piece->kind == CJ_PIECE_ASIDE ||
         is_spare(top->text + piece->macro_start, piece->macro_size, words);
}

// We hash whole lines, because a diagnostic quotes them.
static void add_piece(const cj_top *top, const cj_bridge_piece *piece, bool placed,
                      cj_hasher *hasher) {
  size_t start = piece->start;
  while (start && top->text[start - 1] != '\n' && top->text[start - 1] != '\r') start--;
  size_t end = piece->end + strcspn(top->text + piece->end, "\r\n");
  cj_hasher_add(hasher, top->text + start, end - start);
  if (!placed || !piece->knows_its_place) return;
  cj_hasher_add_text(hasher, top->name);
  cj_hasher_add(hasher, &piece->line, sizeof piece->line);
}

void cj_top_keys(const cj_top *top, const cj_digest *settings, cj_words words, size_t last,
                 cj_digest *keys) {
  cj_hasher hasher;
  cj_hasher_start(&hasher);
  cj_hasher_add(&hasher, settings, sizeof *settings);
  for (size_t next = 0; next < top->options->clang.count;) {
    const char *flag;
    const char *value = take_flag(top, &next, &flag);
    if (is_spare(value, name_in_flag(flag, value), words)) continue;
    cj_hasher_add_text(&hasher, flag);
    cj_hasher_add_text(&hasher, value);
  }
  cj_hasher_add_text(&hasher, "");
  const bool placed = !is_spare(CJ_PLACE_WORD, strlen(CJ_PLACE_WORD), words);
  keys[0] = cj_hasher_finish(&hasher);
  for (size_t i = 0; i < last; i++) {
    const cj_bridge_piece *piece = &top->pieces[i];
    if (!stays_with_rest(top, piece, words)) add_piece(top, piece, placed, &hasher);
    if (piece->may_be_last) keys[i + 1] = cj_hasher_finish(&hasher);
  }
}

cj_digest cj_top_place(const cj_top *top, size_t cut) {
  cj_hasher hasher;
  cj_hasher_start(&hasher);
  cj_hasher_add_text(&hasher, top->name);
  for (size_t i = 0; i < cut; i++)
    cj_hasher_add(&hasher, &top->pieces[i].line, sizeof top->pieces[i].line);
  return cj_hasher_finish(&hasher);
}

void cj_top_anchors(const cj_top *top, size_t cut, cj_words words, cj_buffer *anchors) {
  for (const cj_bridge_piece *piece = top->pieces; piece < top->pieces + cut; piece++)
    if (!stays_with_rest(top, piece, words))
      cj_buffer_append(anchors, &(cj_bridge_anchor){piece->start, piece->line},
                       sizeof(cj_bridge_anchor));
}

// A cut may lie in the first branch of a conditional. The header is then made only if that branch
// is taken.
void cj_top_text(const cj_top *top, size_t cut, cj_buffer *text) {
  const cj_bridge_piece *last = cut ? &top->pieces[cut - 1] : &(cj_bridge_piece){0};
  cj_buffer_append(text, top->text, last->end + (cut ? strcspn(top->text + last->end, "\r\n") : 0));
  cj_buffer_printf(text, "\n");
  for (uint32_t i = 0; i < last->conditionals; i++)
    cj_buffer_printf(text, "#else\n#error\n#endif\n");
}

void cj_top_macros(const cj_top *top, size_t cut, cj_strings *names) {
  for (size_t next = 0; next < top->options->clang.count;) {
    const char *flag;
    const char *value = take_flag(top, &next, &flag);
    size_t size = name_in_flag(flag, value);
    if (size) cj_strings_add(names, "%.*s", (int)size, value);
  }
  for (const cj_bridge_piece *piece = top->pieces; piece < top->pieces + cut; piece++)
    if (piece->macro_size)
      cj_strings_add(names, "%.*s", (int)piece->macro_size, top->text + piece->macro_start);
}

void cj_top_blank(const cj_top *top, size_t cut, cj_words words, char *copy) {
  static const char taken[] = "#if 1";
  uint32_t open = cut ? top->pieces[cut - 1].conditionals : 0;
  for (size_t i = cut; i--;) {
    const cj_bridge_piece *piece = &top->pieces[i];
    if (stays_with_rest(top, piece, words)) continue;
    for (char *at = copy + piece->start; at < copy + piece->end; at++)
      if (*at != '\n' && *at != '\r') *at = ' ';
    if (piece->kind != CJ_PIECE_IF || piece->conditionals != open) continue;
    memcpy(copy + piece->start, taken, sizeof taken - 1);
    open--;
  }
}

void cj_top_add_spare_flags(const cj_top *top, cj_words words, cj_strings *flags) {
  for (size_t next = 0; next < top->options->clang.count;) {
    const char *flag;
    const char *value = take_flag(top, &next, &flag);
    if (is_spare(value, name_in_flag(flag, value), words)) cj_strings_add(flags, "-D%s", value);
  }
}
