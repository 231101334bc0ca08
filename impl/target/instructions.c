#include "target/instructions.h"

#include <stdbool.h>
#include <string.h>

enum { OLDEST_PTX = 70, MAX_WORDS = 32 };

// A rule applies to a statement that has one of its opcodes and meets all of its conditions.
//
// Spaces separate the conditions, and `|` separates the alternatives of one. An alternative lists
// words that the statement must have in that order, though others may stand between them. A final
// `*` in a word matches any ending, and `!` negates a whole condition. The words of a statement are
// its modifiers, followed by the words that read_operands() gives to facts about its operands.
//
// tests/peer/ptx_versions.py checks this table against ptxas.
static const struct rule {
  unsigned char ptx;
  const char *opcodes, *conditions;
} rules[] = {
    {71, "cvt", ".f32.bf16"},
    {71, "mbarrier", ".parity|#sink"},
    {71, "mma", ".sp"},
    {71, "mma|wmma", ".and"},
    {71, "tex|tld4", "#pair"},
    {72, "min|max", ".xorsign"},
    {73, "alloca|stacksave|stackrestore", ""},
    {74, "applypriority|createpolicy|discard", ""},
    {74, "*", ".L1::*|.L2::*"},
    {75, "cp", "#predicate"},
    {75, "fence|membar", ".proxy"},
    {76, "bmsk|szext", ""},
    {76, "%reserved_smem_offset*", ""},
    {77, "cvta|isspacep", ".param"},
    {78, "*", ".shared::cta"},
    {78, "bar|barrier", ".cta"},
    {78, "movmatrix", ""},
    {80, "%current_graph_exec", ""},
    {80, "add|min|max", ".s16x2|.u16x2"},
    {80, "min|max", ".relu"},
    {80, "barrier", ".acquire|.release|.relaxed"},
    {80, "cp", ".bulk"},
    {80, "elect", ""},
    {80, "fence", ".async|.mbarrier_init"},
    {80, "mbarrier", ".expect_tx|.complete_tx|.acquire|.release|.cta|.cluster|.shared::cluster"},
    {80, "prefetch", ".tensormap"},
    {81, "%aggr_smem_size|%total_smem_size", ""},
    {81, "atom|red", ".v2|.v4|.v8"},
    {81, "cvt", ".satfinite .f16|.f16x2|.bf16|.bf16x2|.tf32 !.e4m3x2|.e5m2x2"},
    {81, "cvt", ".e4m3x2|.e5m2x2 #sm_89"},
    {81, "fma", ".oob"},
    {81, "multimem", ""},
    {81, "red|st", ".async"},
    {81, "sured", ".min|.max .u64|.s64|.b64"},
    {82, "ld|st", ".mmio"},
    {82, "lop3", ".and|.or"},
    {82, "multimem", ".acc::f32"},
    {82, "wgmma", ".sp"},
    {83, "*", ".b128|.param::entry|.param::func"},
    {83, "\"used_bytes_mask*", ""},
    {83, "fence", ".tensormap::generic"},
    {83, "tensormap", ""},
    {84, "atom|ld|st", ".b128 .sys"},
    {84, "mma", ".e4m3|.e5m2"},
    {84, "wgmma", ".s8 .u8"},
    {85, "mma", ".sp::ordered_metadata"},
    {86, "cp", ".bulk .shared::cta.global"},
    {86, "fence", ".acquire|.release !.tensormap::generic|.mbarrier_init"},
    {86, "fence", ".sync_restrict::*"},
    {86, "mbarrier", ".relaxed .arrive|.arrive_drop|.test_wait|.try_wait"},
    {87, "cvt", ".rs"},
    {87, "mma", ".e4m3|.e5m2 .f16|.m16n8k16"},
    {87, "red|st", ".async .mmio|.release|.global|.gpu|.sys"},
    {87, "tcgen05", ".kind::mxf4nvf4|.scale_vec::4X"},
    {88, "ld|st", ".v8.b32|.v8.s32|.v8.u32|.v8.f32|.v4.b64|.v4.s64|.v4.u64|.v4.f64"},
    {88, "min|max", "#four"},
    {88, "tcgen05", ".block16|.block32|.ld.red"},
    {90, "\"enable_smem_spilling*|\"frequency*", ""},
};

typedef struct {
  const char *at, *end;
} span;

typedef struct {
  span opcode, words[MAX_WORDS];
  size_t count;
} statement;

static span span_of(const char *text) { return (span){text, text + strlen(text)}; }

static bool starts_with(span text, const char *prefix) {
  for (; *prefix; prefix++, text.at++)
    if (text.at == text.end || *text.at != *prefix) return false;
  return true;
}

// The rules.

static bool ends_pattern_word(char c) { return !c || c == ' ' || c == '|' || c == '.' || c == '#'; }

// Returns the rest of the pattern if its first word matches, and otherwise NULL.
static const char *match_word(const char *pattern, span word) {
  do {
    if (*pattern == '*') return pattern + 1;
    if (word.at == word.end || *word.at != *pattern) return NULL;
    word.at++;
  } while (!ends_pattern_word(*++pattern));
  return word.at == word.end ? pattern : NULL;
}

static bool has_alternative(const char *pattern, const span *words, size_t count) {
  for (;; pattern++) {
    for (size_t i = 0; i < count; i++) {
      const char *rest = match_word(pattern, words[i]);
      if (!rest) continue;
      if (*rest != '.' && *rest != '#') return true;
      pattern = rest;
    }
    while (*pattern && *pattern != ' ' && *pattern != '|') pattern++;
    if (*pattern != '|') return false;
  }
}

static bool meets(const statement *statement, const char *conditions) {
  while (*conditions) {
    bool negated = *conditions == '!';
    if (has_alternative(conditions + negated, statement->words, statement->count) == negated)
      return false;
    conditions += strcspn(conditions, " ");
    conditions += *conditions == ' ';
  }
  return true;
}

static void apply_rules(const statement *statement, unsigned *ptx) {
  for (const struct rule *rule = rules; rule < rules + sizeof rules / sizeof *rules; rule++)
    if (rule->ptx > *ptx && has_alternative(rule->opcodes, &statement->opcode, 1) &&
        meets(statement, rule->conditions))
      *ptx = rule->ptx;
}

// The tokens.

static bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '$' || c == '%';
}

static void skip_past(span *text, const char *closer) {
  while (text->at < text->end && !starts_with(*text, closer)) text->at++;
  if (text->at < text->end) text->at += strlen(closer);
}

static void skip_blanks(span *text) {
  while (text->at < text->end) {
    if ((unsigned char)*text->at <= ' ') text->at++;
    else if (starts_with(*text, "//")) skip_past(text, "\n");
    else if (starts_with(*text, "/*")) text->at += 2, skip_past(text, "*/");
    else break;
  }
}

static bool at_escaped_sign(span text) {
  return starts_with(text, "$(") || starts_with(text, "$)") || starts_with(text, "$|");
}

// Takes a name, a modifier with its dot, a string or one sign. At the end the token is empty.
static span take_token(span *text) {
  skip_blanks(text);
  if (text->at == text->end) return *text;
  if (at_escaped_sign(*text)) {
    char sign = text->at[1];
    text->at += 2;
    return span_of(sign == '(' ? "{" : sign == ')' ? "}" : "|");
  }
  const char *start = text->at;
  bool modifier = *start == '.';
  if (*start == '"') {
    text->at++;
    skip_past(text, "\"");
  } else if (modifier || is_name_character(*start)) {
    for (text->at += modifier; text->at < text->end && !at_escaped_sign(*text);) {
      if (starts_with(*text, "${")) skip_past(text, "}");
      else if (starts_with(*text, "$$") || (modifier && starts_with(*text, "::"))) text->at += 2;
      else if (is_name_character(*text->at)) text->at++;
      else break;
    }
  } else text->at++;
  return (span){start, text->at};
}

static char first_of(span token) { return token.at < token.end ? *token.at : ';'; }

static char peek(span text) { return first_of(take_token(&text)); }

// The statements.

static void add_word(statement *statement, span word) {
  if (statement->count < MAX_WORDS) statement->words[statement->count++] = word;
}

// Reads to the end of the statement, and adds a word for each of these facts:
//   #sink       the first operand is `_`
//   #pair       there is a second result, after `|`
//   #four       there are four operands or more
//   #predicate  the fourth operand is a name
// Special registers and the strings of pragmas are looked up as if they were opcodes.
static void read_operands(span *text, statement *instruction, unsigned *ptx) {
  unsigned commas = 0, depth = 0;
  for (span token; first_of(token = take_token(text)) != ';';) {
    char c = *token.at;
    if (c == '{' || c == '[' || c == '(') depth++;
    else if (c == '}' || c == ']' || c == ')') depth -= depth > 0;
    else if (c == '|' && !commas) add_word(instruction, span_of("#pair"));
    else if (c == ',' && !depth && ++commas == 3) add_word(instruction, span_of("#four"));
    else if (!commas && match_word("_", token)) add_word(instruction, span_of("#sink"));
    else if (commas == 3 && c >= 'A') add_word(instruction, span_of("#predicate"));
    else if (c == '%' || c == '"') apply_rules(&(statement){.opcode = token}, ptx);
  }
}

unsigned cj_ptx_version_for(const char *text, size_t size, unsigned sm, char variant) {
  (void)variant;
  unsigned ptx = OLDEST_PTX;
  if (!size) return ptx;
  for (span rest = {text, text + size}; rest.at < rest.end;) {
    span token = take_token(&rest);
    char first = first_of(token);
    if (first == '@') {
      if (first_of(take_token(&rest)) == '!') take_token(&rest);
    } else if (match_word(".loc", token) || match_word(".file", token)) {
      skip_past(&rest, "\n"); // These two end with their line.
    } else if (first == '.' || (is_name_character(first) && peek(rest) != ':')) {
      statement statement = {.opcode = token};
      while (peek(rest) == '.') add_word(&statement, take_token(&rest));
      if (sm == 89) add_word(&statement, span_of("#sm_89"));
      read_operands(&rest, &statement, &ptx);
      apply_rules(&statement, &ptx);
    }
  }
  return ptx;
}
