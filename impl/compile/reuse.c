#include "compile/reuse.h"

#include "base/hash.h"
#include "compile/flags.h"
#include "compile/kinds.h"

#include <stdlib.h>
#include <string.h>

enum {
  // A preamble must save the parsing of this much text in headers, or of this much in the source
  // itself, which has fewer comments and no parts that are skipped.
  LEAST_GAIN = 24 << 10,
  LEAST_GAIN_IN_SOURCE = 12 << 10,
  // A compile that meets this much text in headers starts again, to precompile it for the disk.
  LARGE_HEADERS = 128 << 10,
  // We remember a cut only if it saves this much more text than the one before it. A top without
  // a small header at its end fits more sources.
  CUT_DISTANCE = 2 << 10,
  // A precompiled header is about this many times the size of the text that it saves parsing.
  HEADER_GROWTH = 4,
  MOST_ROUNDS = 32
};

static bool has_pre_include(const cj_options *options) {
  for (size_t i = 0; i < options->clang.count; i++)
    if (strcmp(cj_strings_items(&options->clang)[i], "-include") == 0) return true;
  return false;
}

static bool may_reuse(const cj_attempt *attempt) {
  const cj_options *options = &attempt->options;
  return options->language == CJ_CUDA && !cj_rules_for(attempt->target)->makes_source &&
         !options->no_reuse &&
         (attempt->source.size >= LEAST_GAIN_IN_SOURCE || has_pre_include(options) ||
          strstr(cj_buffer_text(&attempt->source), "include"));
}

// The user's own flags are left to cj_top_keys.
static bool digest_settings(const cj_attempt *attempt, cj_digest *digest) {
  cj_options options = attempt->options;
  options.clang = (cj_strings){0};
  cj_strings flags = {0};
  cj_clang_flags(&options, attempt->target, CJ_FOR_PREAMBLE, &flags);
  bool whole = !cj_strings_failed(&flags);
  cj_hasher hasher;
  cj_hasher_start(&hasher);
  for (size_t i = 0; whole && i < flags.count; i++)
    cj_hasher_add_text(&hasher, cj_strings_items(&flags)[i]);
  const unsigned numbers[] = {options.no_source_include, options.nvrtc, attempt->target.kind};
  cj_hasher_add(&hasher, numbers, sizeof numbers);
  cj_hasher_add_text(&hasher, cj_buffer_text(&options.severities));
  cj_hasher_add_text(&hasher, attempt->disk ? attempt->disk->name : "");
  *digest = cj_hasher_finish(&hasher);
  cj_strings_free(&flags);
  return whole;
}

static bool may_cut(const cj_reuse *reuse, size_t cut) {
  return cut ? reuse->top.pieces[cut - 1].may_be_last : has_pre_include(reuse->top.options);
}

static void make_keys(cj_reuse *reuse) {
  cj_top_keys(&reuse->top, &reuse->settings, cj_note_words(&reuse->note), reuse->top.count,
              reuse->keys);
}

void cj_reuse_begin(cj_reuse *reuse, const cj_attempt *attempt) {
  cj_top *top = &reuse->top;
  *top = (cj_top){.name = attempt->desc->name, .options = &attempt->options};
  if (!may_reuse(attempt) || cj_top_scan(top, &attempt->source, attempt->desc->source_size) ||
      !digest_settings(attempt, &reuse->settings) ||
      !(reuse->keys = malloc((top->count + 1) * sizeof *reuse->keys)))
    return;
  cj_hasher hasher;
  cj_hasher_start(&hasher);
  cj_hasher_add(&hasher, &reuse->settings, sizeof reuse->settings);
  bool first = !has_pre_include(top->options);
  bool included = false;
  for (size_t i = 0; i < top->count; i++) {
    const cj_bridge_piece *piece = &top->pieces[i];
    included |= piece->kind == CJ_PIECE_INCLUDE;
    if (included && first)
      cj_hasher_add(&hasher, top->text + piece->start, piece->end - piece->start);
    first &= !included;
    if (!included || !piece->may_be_last) continue;
    reuse->last_include = i + 1;
    included = piece->conditionals;
  }
  reuse->note = (cj_note){.key = cj_hasher_finish(&hasher), .disk = attempt->disk};
  cj_note_open(&reuse->note);
  make_keys(reuse);
  reuse->at_once = attempt->options.reuse_headers;
}

static void let_go(cj_reuse *reuse) {
  cj_shelf_release(reuse->item);
  reuse->item = NULL;
  reuse->cut = 0;
  cj_buffer_free(&reuse->rest);
  cj_buffer_free(&reuse->anchors);
  cj_buffer_free(&reuse->inclusions);
}

void cj_reuse_end(cj_reuse *reuse) {
  let_go(reuse);
  cj_note_close(&reuse->note);
  free(reuse->keys);
  free(reuse->top.pieces);
}

// Hints change how Clang reads the top, so each set of them has a preamble of its own.
static cj_digest key_on_shelf(const cj_digest *key, const cj_buffer *hints) {
  uint64_t sum = 0;
  for (size_t i = 0; i < hints->size / sizeof sum; i++) {
    const uint64_t *hint = (const uint64_t *)hints->data + i;
    if (!(*hint & CJ_HINT_IN_SOURCE)) sum += cj_hash(hint, sizeof *hint);
  }
  cj_hasher hasher;
  cj_hasher_start(&hasher);
  cj_hasher_add(&hasher, key, sizeof *key);
  cj_hasher_add(&hasher, &sum, sizeof sum);
  return cj_hasher_finish(&hasher);
}

// Also opens the preamble's files, so that they count as dependencies of the program.
static bool fits(cj_reuse *reuse, size_t cut, cj_files *files) {
  cj_preamble *preamble = &reuse->preamble;
  if (!reuse->item || !cj_preamble_read(&reuse->item->bytes, preamble)) return false;
  cj_digest *keys = malloc((cut + 1) * sizeof *keys);
  if (keys) cj_top_keys(&reuse->top, &reuse->settings, preamble->words, cut, keys);
  bool same = keys && memcmp(&keys[cut], &preamble->key, sizeof *keys) == 0;
  free(keys);
  const cj_digest place = cj_top_place(&reuse->top, cut);
  if (preamble->parts[CJ_PART_LOG].size)
    same &= memcmp(&place, &preamble->place, sizeof place) == 0;
  const cj_buffer *trail = &preamble->parts[CJ_PART_TRAIL];
  cj_files_forget(files);
  return same && cj_files_retrace(files, trail->data, trail->size);
}

static void make(cj_reuse *reuse, const cj_attempt *attempt, size_t cut) {
  cj_buffer block = {0};
  cj_preamble_make(attempt, &reuse->top, cut, &reuse->settings, &block);
  if (!block.failed && cj_preamble_read(&block, &reuse->preamble)) {
    cj_note_add_words(&reuse->note, reuse->preamble.words);
    make_keys(reuse);
    cj_note_add(&reuse->note, &reuse->keys[cut], 0);
  }
  const cj_digest key = key_on_shelf(&reuse->keys[cut], &attempt->hints);
  reuse->item = cj_shelf_put(&key, &block, attempt->disk);
}

// Some hosts write a new header for every compile. So we remake a preamble only the 1st, 4th, 16th
// and so on time in a row that it is out of date.
static bool is_worth_remaking(cj_reuse *reuse, size_t cut) {
  cj_sighting *sighting = cj_note_find(&reuse->note, &reuse->keys[cut]);
  if (!sighting || reuse->at_once) return true;
  reuse->note.changed = true;
  uint64_t times = ++sighting->stale;
  while (times % 4 == 0) times /= 4;
  return times == 1;
}

// Finds or makes the preamble for this cut and the attempt's hints. It may lack a header.
static bool get(cj_reuse *reuse, const cj_attempt *attempt, size_t cut, bool may_make, bool *made,
                cj_files *files) {
  let_go(reuse);
  const cj_digest key = key_on_shelf(&reuse->keys[cut], &attempt->hints);
  reuse->item = cj_shelf_find(&key, attempt->disk);
  if (fits(reuse, cut, files)) return true;
  if (!may_make || (reuse->item && !*made && !is_worth_remaking(reuse, cut))) return false;
  let_go(reuse);
  *made = true;
  make(reuse, attempt, cut);
  return fits(reuse, cut, files);
}

// Returns whether the preamble had any hint that was not known.
static bool take_hints(const cj_preamble *preamble, cj_buffer *hints) {
  size_t known = hints->size;
  const cj_buffer *part = &preamble->parts[CJ_PART_HINTS];
  for (size_t i = 0; i < part->size / sizeof(uint64_t); i++)
    cj_add_hint(hints, ((const uint64_t *)part->data)[i]);
  return hints->size > known;
}

static bool try_cut(cj_reuse *reuse, cj_attempt *attempt, size_t cut, bool *made, cj_files *files) {
  const size_t known = attempt->hints.size;
  const bool may_make = !*made;
  for (int round = 0; round < MOST_ROUNDS && get(reuse, attempt, cut, may_make, made, files);
       round++) {
    if (reuse->preamble.parts[CJ_PART_HEADER].size) return true;
    if (!take_hints(&reuse->preamble, &attempt->hints)) break;
  }
  attempt->hints.size = known;
  let_go(reuse);
  cj_files_forget(files);
  return false;
}

static void prepare_reading(cj_reuse *reuse, const cj_attempt *attempt, cj_findings *findings) {
  const cj_preamble *preamble = &reuse->preamble;
  cj_buffer_append(&reuse->rest, attempt->source.data, attempt->source.size);
  if (reuse->rest.data) cj_top_blank(&reuse->top, reuse->cut, preamble->words, reuse->rest.data);
  // An anchor gets its offset from the source that the header was made from, and its line from
  // ours.
  cj_top_anchors(&reuse->top, reuse->cut, preamble->words, &reuse->anchors);
  const cj_buffer *stored = &preamble->parts[CJ_PART_ANCHORS];
  for (size_t at = 0; at < reuse->anchors.size && at < stored->size; at += sizeof(cj_bridge_anchor))
    memcpy(reuse->anchors.data + at, stored->data + at, offsetof(cj_bridge_anchor, line));

  findings->files.out_of_memory |= reuse->rest.failed || reuse->anchors.failed;
  findings->files.source = &reuse->rest;
  findings->files.preamble = &preamble->parts[CJ_PART_HEADER];
  const cj_buffer *diagnostics = &preamble->parts[CJ_PART_DIAGNOSTICS];
  cj_buffer_append(&findings->diagnostics, diagnostics->data, diagnostics->size);
  cj_buffer_append(&findings->log, preamble->parts[CJ_PART_LOG].data,
                   preamble->parts[CJ_PART_LOG].size);
  take_hints(preamble, findings->hints);
}

static bool is_due(const cj_reuse *reuse, size_t cut) {
  const cj_sighting *sighting = cj_note_find(&reuse->note, &reuse->keys[cut]);
  return (reuse->at_once && cut == reuse->last_include) || (sighting && !sighting->waits);
}

void cj_reuse_choose(cj_reuse *reuse, cj_attempt *attempt, cj_findings *findings) {
  let_go(reuse);
  if (!reuse->keys || attempt->options.no_reuse) return;
  findings->inclusions = &reuse->inclusions;
  bool made = false;
  for (size_t cut = reuse->top.count + 1; cut--;) {
    if (!may_cut(reuse, cut) || !is_due(reuse, cut) ||
        !try_cut(reuse, attempt, cut, &made, &findings->files))
      continue;
    cj_sighting *sighting = cj_note_find(&reuse->note, &reuse->keys[cut]);
    if (sighting && sighting->stale && !made) {
      sighting->stale = 0;
      reuse->note.changed = true;
    }
    reuse->cut = cut;
    prepare_reading(reuse, attempt, findings);
    return;
  }
  if (attempt->disk && reuse->note.is_new && !reuse->at_once && may_cut(reuse, reuse->last_include))
    findings->most_header_bytes = LARGE_HEADERS;
}

void cj_reuse_describe(const cj_reuse *reuse, cj_strings *flags, cj_bridge_top *top) {
  cj_top_add_spare_flags(&reuse->top, reuse->preamble.words, flags);
  *top = (cj_bridge_top){.name = reuse->top.name,
                         .anchors = (const void *)reuse->anchors.data,
                         .anchor_count = reuse->anchors.size / sizeof *top->anchors};
}

// Making a longer preamble parses the one in use again. So we wait until the text between the two
// has cost as much.
static uint64_t waits_for(const cj_reuse *reuse, size_t gain) {
  return reuse->item ? reuse->preamble.parts[CJ_PART_HEADER].size / HEADER_GROWTH / gain : 0;
}

void cj_reuse_remember(cj_reuse *reuse) {
  if (!reuse->keys) return;
  const cj_top *top = &reuse->top;
  const cj_inclusion *inclusions = (const void *)reuse->inclusions.data;
  const size_t count = reuse->inclusions.size / sizeof *inclusions;
  const size_t start = reuse->cut ? top->pieces[reuse->cut - 1].end : 0;
  size_t seen = 0;
  size_t headers = 0;
  size_t last_headers = 0;
  size_t last_end = start;
  for (size_t cut = reuse->item ? reuse->cut + 1 : 0; cut <= top->count; cut++) {
    const size_t end = cut ? top->pieces[cut - 1].end : 0;
    while (seen < count && inclusions[seen].offset <= end) headers += inclusions[seen++].size;
    cj_sighting *sighting = cj_note_find(&reuse->note, &reuse->keys[cut]);
    if (sighting && sighting->waits) {
      sighting->waits--;
      reuse->note.changed = true;
    }
    const bool saves_headers = headers >= LEAST_GAIN && headers - last_headers >= CUT_DISTANCE;
    const bool saves_code = end - start >= LEAST_GAIN_IN_SOURCE && end - last_end >= CUT_DISTANCE;
    if (!may_cut(reuse, cut) || !(saves_headers || saves_code)) continue;
    cj_note_add(&reuse->note, &reuse->keys[cut], waits_for(reuse, headers + end - start));
    last_headers = headers;
    last_end = end;
  }
}
