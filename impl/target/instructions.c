#include "target/instructions.h"

#include <stdbool.h>
#include <string.h>

enum { OLDEST_PTX = 70, MAX_WORDS = 32 };

// A rule applies to a statement that has one of its opcodes and meets all of its conditions.
//
// Spaces separate the conditions, and `|` separates the alternatives of one. An alternative lists
// words that the statement must have in that order, though others may stand between them. A final
// `*` in a word matches any ending, and `!` negates a whole condition. The words of a statement are
// its modifiers, and words that begin with `#` for facts about its operands and the GPU. Special
// registers, the strings of pragmas and the words of directives count as opcodes of their own.
//
// The versions are those that ptxas asks for, which in places are older than the documented ones.
// Where its releases disagree, we take the highest. tests/peer/ptx_versions.py checks the table.
static const struct rule {
  unsigned char ptx;
  const char *opcodes, *conditions;
} rules[] = {
    {71, "cvt", ".f32.bf16"},
    {71, "mbarrier", ".parity|.arrive#sink"},
    {71, "mma", ".sp"},
    {71, "mma|wmma", ".and"},
    {71, "tex|tld4", "#pair"},
    {71, "*", "#mask_of_name"},
    {72, "*", "#mask_of_number"},
    {72, "min|max", ".xorsign"},
    {73, "alloca|stacksave|stackrestore", ""},
    {74, "applypriority|createpolicy|discard", ""},
    {74, "*", ".L1::*|.L2::*"},
    {75, "cp", "#predicate"},
    {75, "fence|membar", ".proxy"},
    {76, "bmsk|szext", ""},
    {76, "%reserved_smem_offset*", ""},
    {77, "cvta|isspacep", ".param"},
    {78, "*", ".shared::cta !.async.ca|.async.cg"}, // The plain cp.async takes it in any version.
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
    {81, "%aggr_smem_size", ""},
    {81, "atom|red", ".v2|.v4|.v8"},
    {81, "cvt", ".satfinite .f16|.f16x2|.bf16|.bf16x2|.tf32 !.e4m3x2|.e5m2x2"},
    {81, "cvt", ".e4m3x2|.e5m2x2 #before_sm_90"},
    {81, "fma", ".oob"},
    {81, "multimem", ""},
    {81, "red|st", ".async"},
    {81, "sured", ".min|.max .u64|.s64|.b64"},
    {82, "ld|st", ".mmio"},
    {82, "lop3", ".and|.or"},
    {82, "multimem", ".ld_reduce .acc::f32"},
    {82, "wgmma", ".sp"},
    {83, "*", ".b128|.param::entry|.param::func"},
    {83, ".b128|\"used_bytes_mask*", ""},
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
    {87, "\"enable_smem_spilling*", ""},
    {87, "cvt", ".rs"},
    {87, "mma", ".e4m3|.e5m2 .f16|.m16n8k16"},
    {87, "red|st", ".async .mmio|.release|.global"},
    {87, "mma|tcgen05", ".kind::mxf4nvf4|.scale_vec::4X"},
    // Only the types 13 to 15 need it, but an operand such as $1 may be any of them.
    {87, "tensormap", ".elemtype #from_sm_100"},
    {88, "ld|st", ".v8 .b32|.s32|.u32|.f32"},
    {88, "ld|st", ".v4 .b64|.s64|.u64|.f64"},
    {88, "min|max", "#four"},
    {88, "tcgen05", ".ld.red"},
    {88, "tcgen05", ".block_scale !.scale_vec::*"}, // .block16, or .block32 by default
    {90, ".abi_preserve*|\"frequency*", ""},
    {90, "st", ".bulk #narrow"},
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

// ---- Matching the rules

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

// ---- Reading tokens

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' ||
         c == '%';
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

// Takes a name, a modifier with its dot, a string or one punctuation mark. At the end of the text
// the token is empty.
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

// ---- Reading statements

typedef struct {
  span all, rest;
  unsigned sm, ptx;
} reader;

// Returns the type with which the text declares a register, as in `.reg .pred a, b<4>;`, or "".
static span declared_type(span text, span name) {
  span type = span_of("");
  bool declaring = false;
  for (span token = take_token(&text); token.at < token.end; token = take_token(&text)) {
    size_t length = (size_t)(token.end - token.at);
    if (*token.at == ';') declaring = false;
    else if (match_word(".reg", token)) declaring = true;
    else if (*token.at == '.') type = token;
    else if (declaring && length <= (size_t)(name.end - name.at) &&
             memcmp(token.at, name.at, length) == 0 &&
             (name.at + length == name.end || (is_digit(name.at[length]) && peek(text) == '<')))
      return type;
  }
  // LLVM's own 32-bit registers are %r1, %r2 and so on.
  bool narrow = starts_with(name, "%r") && name.end - name.at > 2 && is_digit(name.at[2]);
  return span_of(narrow ? ".b32" : "");
}

static void add_word(statement *statement, span word) {
  if (statement->count < MAX_WORDS) statement->words[statement->count++] = word;
}

static void add_fact(statement *statement, const char *fact) { add_word(statement, span_of(fact)); }

// cp.async and st.bulk each take a register of either of two types, and one of the types needs a
// later PTX version.
static void note_register(statement *statement, span all, span name, unsigned position) {
  if (position == 3 && meets(statement, ".async .ca|.cg")) {
    // No asm constraint makes a predicate. So a name that this text does not declare, which an
    // earlier asm statement must have declared, is probably one.
    span type = declared_type(all, name);
    if (type.at == type.end || match_word(".pred", type)) add_fact(statement, "#predicate");
  } else if (position == 1 && match_word("st", statement->opcode) && meets(statement, ".bulk")) {
    span type = declared_type(all, name);
    if (has_alternative(".b32|.s32|.u32", &type, 1)) add_fact(statement, "#narrow");
  }
}

static bool is_operand_reference(span token) {
  return starts_with(token, "$") && !starts_with(token, "$$");
}

// Reads to the end of the statement, and notes these facts:
//   #four        there are at least four operands
//   #sink        the first operand is `_`
//   #pair        there is a second result, after `|`
//   #mask_of_*   an initialiser picks a byte, as in `0xff(x)`
static void read_operands(reader *reader, statement *current) {
  bool directive = *current->opcode.at == '.', initialiser = false;
  unsigned position = 0, depth = 0;
  for (span token; first_of(token = take_token(&reader->rest)) != ';';) {
    char c = *token.at;
    if (c == '%' || c == '"' || (c == '.' && directive))
      apply_rules(&(statement){.opcode = token}, &reader->ptx);
    if (c == '{' || c == '[' || c == '(') depth++;
    else if (c == '}' || c == ']' || c == ')') depth -= depth > 0;
    else if (c == '=') initialiser = true;
    else if (c == '|' && !position) add_fact(current, "#pair");
    else if (c == ',' && !depth) {
      if (++position == 3) add_fact(current, "#four");
    } else if (is_digit(c)) {
      span after = reader->rest;
      if (initialiser && first_of(take_token(&after)) == '(')
        add_fact(current, is_digit(peek(after)) ? "#mask_of_number" : "#mask_of_name");
    } else if (match_word("_", token)) {
      if (!position) add_fact(current, "#sink");
    } else if (is_name_character(c) && !depth && !is_operand_reference(token))
      note_register(current, reader->all, token, position);
  }
}

static void read_statement(reader *reader, span opcode) {
  statement current = {.opcode = opcode};
  while (*opcode.at != '.' && peek(reader->rest) == '.')
    add_word(&current, take_token(&reader->rest));
  if (reader->sm < 90) add_fact(&current, "#before_sm_90");
  if (reader->sm >= 100) add_fact(&current, "#from_sm_100");
  read_operands(reader, &current);
  apply_rules(&current, &reader->ptx);
}

unsigned cj_ptx_version_for(const char *text, size_t size, unsigned sm, char variant) {
  // So far the variant decides which instructions a GPU has, but never their version.
  (void)variant;
  if (!size) return OLDEST_PTX;
  reader reader = {{text, text + size}, {text, text + size}, sm, OLDEST_PTX};
  while (reader.rest.at < reader.rest.end) {
    span token = take_token(&reader.rest);
    char first = first_of(token);
    if (first == '@') {
      if (first_of(take_token(&reader.rest)) == '!') take_token(&reader.rest);
    } else if (has_alternative(".loc|.file", &token, 1)) {
      skip_past(&reader.rest, "\n"); // These end with their line, and not with a semicolon.
    } else if (first == '.' || (is_name_character(first) && peek(reader.rest) != ':')) {
      read_statement(&reader, token);
    }
  }
  return reader.ptx;
}
