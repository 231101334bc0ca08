#include "compile/preamble.h"

#include "base/cancel.h"
#include "compile/flags.h"
#include "compile/reading.h"

#include <stdlib.h>
#include <string.h>

// Each part follows at a multiple of this, and has a NUL after it.
enum { ALIGNMENT = 8 };

typedef struct {
  cj_digest key, place;
  uint64_t sizes[CJ_PARTS];
} heading;

static size_t padded(size_t size) { return (size / ALIGNMENT + 1) * ALIGNMENT; }

static cj_words words_in(const cj_buffer *part) {
  return (cj_words){(const void *)part->data, part->size / sizeof(uint64_t)};
}

// Fills in the parts that come from Clang, and returns false if they must not be kept.
static bool precompile(const cj_attempt *attempt, const cj_top *top, size_t cut, cj_buffer *parts) {
  cj_buffer text = {0};
  cj_top_text(top, cut, &text);
  cj_end_source(&attempt->options, &text);
  cj_strings macros = {0};
  cj_top_macros(top, cut, &macros);
  cj_strings flags = {0};
  cj_clang_flags(&attempt->options, attempt->target, CJ_FOR_PREAMBLE, &flags);

  cj_findings findings = cj_reading_findings(attempt);
  findings.files.source = NULL;
  findings.files.top = &text;
  findings.files.trail = &parts[CJ_PART_TRAIL];
  findings.hints = &parts[CJ_PART_HINTS];
  findings.words = &parts[CJ_PART_WORDS];
  const cj_bridge_job job = cj_reading_job(attempt, &findings);
  cj_bridge_source source = cj_reading_source(attempt, &flags);
  source.path = attempt->options.no_source_include ? CJ_TOP_WITHOUT_FOLDER : CJ_TOP;
  source.top = (cj_bridge_top){.name = top->name, .macros = cj_strings_view(&macros)};
  bool ran = !text.failed && !cj_strings_failed(&macros) && !cj_strings_failed(&flags) &&
             !cj_bridge_precompile_preamble(&job, &source);
  bool made = cj_findings_end_header(&findings);
  parts[CJ_PART_DIAGNOSTICS] = findings.diagnostics;
  parts[CJ_PART_LOG] = findings.log;
  parts[CJ_PART_HEADER] = findings.records;
  for (cj_part part = CJ_PART_DIAGNOSTICS; !made && part < CJ_PARTS; part++) parts[part].size = 0;
  cj_strings_free(&flags);
  cj_strings_free(&macros);
  cj_buffer_free(&text);
  return ran && !findings.files.out_of_memory && !cj_is_cancelled(attempt->desc->cancel);
}

void cj_preamble_make(const cj_attempt *attempt, const cj_top *top, size_t cut,
                      const cj_digest *settings, cj_buffer *block) {
  cj_buffer parts[CJ_PARTS] = {0};
  block->failed = !precompile(attempt, top, cut, parts);
  cj_words_sort(&parts[CJ_PART_WORDS]);
  const cj_words words = words_in(&parts[CJ_PART_WORDS]);
  cj_top_anchors(top, cut, words, &parts[CJ_PART_ANCHORS]);

  heading first = {.place = cj_top_place(top, cut)};
  cj_digest *keys = malloc((cut + 1) * sizeof *keys);
  block->failed |= !keys;
  if (keys) {
    cj_top_keys(top, settings, words, cut, keys);
    first.key = keys[cut];
  }
  free(keys);
  size_t size = sizeof first;
  for (cj_part part = 0; part < CJ_PARTS; part++) {
    block->failed |= parts[part].failed;
    size += padded(first.sizes[part] = parts[part].size);
  }
  char *at = cj_buffer_grow(block, size);
  if (at) memcpy(at, &first, sizeof first);
  size = sizeof first;
  for (cj_part part = 0; part < CJ_PARTS; part++) {
    if (at) {
      memset(at + size + padded(parts[part].size) - ALIGNMENT, 0, ALIGNMENT);
      memcpy(at + size, cj_buffer_text(&parts[part]), parts[part].size);
    }
    size += padded(parts[part].size);
    cj_buffer_free(&parts[part]);
  }
}

bool cj_preamble_read(const cj_buffer *block, cj_preamble *preamble) {
  heading first;
  if (block->size < sizeof first) return false;
  memcpy(&first, block->data, sizeof first);
  *preamble = (cj_preamble){.key = first.key, .place = first.place};
  size_t at = sizeof first;
  for (cj_part part = 0; part < CJ_PARTS; part++) {
    if (first.sizes[part] >= block->size - at || padded(first.sizes[part]) > block->size - at)
      return false;
    preamble->parts[part] = (cj_buffer){.data = block->data + at, .size = first.sizes[part]};
    at += padded(first.sizes[part]);
  }
  preamble->words = words_in(&preamble->parts[CJ_PART_WORDS]);
  return true;
}
