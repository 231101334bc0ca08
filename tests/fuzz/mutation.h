// Makes small random changes to the source of a kernel.
#ifndef MUTATION_H
#define MUTATION_H

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *start;
  size_t length;
} span;

// This is the generator SplitMix64.
static inline size_t random_below(uint64_t *state, size_t limit) {
  uint64_t bits = *state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return (bits ^ bits >> 31) % limit;
}

static inline bool is_in_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

// Returns a word or a single character, and avoids white space and comments to the end of a line.
static inline span some_token(const char *text, uint64_t *state) {
  const char *at = text;
  for (int tries = 0; *text && tries < 50; tries++) {
    at = text + random_below(state, strlen(text));
    const char *before = at;
    while (before > text && *before != '\n' && strncmp(before, "//", 2) != 0) before--;
    if (!isspace((unsigned char)*at) && strncmp(before, "//", 2) != 0) break;
  }
  while (is_in_word(*at) && at > text && is_in_word(at[-1])) at--;
  size_t length = 0;
  while (is_in_word(at[length])) length++;
  return (span){at, length ? length : *at != 0};
}

// The choices are separated by tabs.
static inline span one_of(const char *choices, uint64_t *state) {
  size_t count = 1;
  for (const char *at = choices; *at; at++) count += *at == '\t';
  for (size_t skip = random_below(state, count); skip; skip--)
    choices += strcspn(choices, "\t") + 1;
  return (span){choices, strcspn(choices, "\t")};
}

static inline bool is_among(span token, const char *choices) {
  for (;; choices++) {
    size_t length = strcspn(choices, "\t");
    if (length == token.length && strncmp(choices, token.start, length) == 0) return true;
    if (!*(choices += length)) return false;
  }
}

// Frees `text`, and returns a copy in which `with` stands in the place of `old`.
static inline char *spliced(char *text, span old, span with, const char *padding) {
  char *result;
  if (asprintf(&result, "%.*s%s%.*s%s%s", (int)(old.start - text), text, padding, (int)with.length,
               with.start, padding, old.start + old.length) < 0)
    abort();
  free(text);
  return result;
}

// Replaces a number, a type or an operator with another. The result mostly still compiles, and so
// reaches the optimiser and the code generator.
static inline char *with_like_token(char *text, uint64_t *state) {
  static const char numbers[] =
      "0\t1\t-1\t3\t33\t64\t1000\t65536\t2147483647\t4294967296\t0.5\t1e999";
  static const char types[] =
      "float\tint\tdouble\tunsigned\tbool\tchar\tshort\tlong\t__int128\t_Float16\tlong double\t"
      "_BitInt(7)\tvolatile int\tfloat4\tint3\tuchar2\tuint\thalf\tauto";
  static const char *const kinds[] = {
      types, "+\t-\t*\t/\t%\t&\t|\t^\t<<\t>>\t&&\t==", "if\twhile\tswitch",
      "__device__\t__shared__\t__constant__\t__managed__\t__host__\tstatic\textern\tconst",
      "global\tlocal\tconstant\tprivate\t__global\t__local\t__constant\t__private"};
  for (int tries = 0; tries < 100; tries++) {
    span token = some_token(text, state);
    if (isdigit((unsigned char)*token.start))
      return spliced(text, token, one_of(numbers, state), "");
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
      if (is_among(token, kinds[i])) return spliced(text, token, one_of(kinds[i], state), "");
  }
  return text;
}

// Drops a token, or puts a troublesome word, another token, or a piece of another source there.
static inline char *with_damage(char *text, const char *other, uint64_t *state) {
  static const char words[] =
      "0\t-1\t4000000000\t1e999\tauto\tvoid\t__int128\tlong double\t_Float16\tvolatile\tstatic\t"
      "extern\t__shared__\t__constant__\t__global__\t__device__\ttemplate <class "
      "T>\ttypename\t&\t*\t"
      "[]\t[0]\t...\t::\tnew int\tasm(\"%0\")\tthrow\tgoto\tthis\tsizeof\t_Complex\tthread_local\t"
      "constexpr\tvirtual\toperator\tstruct\tunion\t[&] {}\t\n#pragma unroll\n\t__kernel\t__local";
  span token = some_token(text, state);
  switch (random_below(state, 6)) {
  case 0:
    return spliced(text, (span){token.start, 0}, one_of(words, state), " ");
  case 1:
    return spliced(text, token, one_of(words, state), " ");
  case 2:
    return spliced(text, token, (span){some_token(other, state).start, random_below(state, 40)},
                   " ");
  case 3:
    return spliced(text, token, (span){"", 0}, " ");
  default:
    return spliced(text, token, some_token(text, state), " ");
  }
}

// The same arguments give the same result, which the caller frees.
static inline char *mutated(const char *original, const char *other, uint64_t seed) {
  char *text = strdup(original);
  if (!text) abort();
  bool gently = random_below(&seed, 2);
  for (size_t changes = 1 + random_below(&seed, 2); changes; changes--)
    text = gently ? with_like_token(text, &seed) : with_damage(text, other, &seed);
  return text;
}

#endif
