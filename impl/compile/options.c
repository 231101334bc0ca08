#include "compile/options.h"

#include "base/error.h"
#include "compile/dialect.h"
#include "compile/option_table.h"
#include "embedded_headers/cpu/abi.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_space(const char *text) {
  while (isspace((unsigned char)*text)) text++;
  return text;
}

// Returns what follows the name in the word, or NULL if the word is another option. A one-letter
// name may be followed directly by its value.
static const char *after_name(const char *word, const char *name, bool takes_value) {
  size_t length = strlen(name);
  if (!length || strncmp(word, name, length) != 0) return NULL;
  const char *rest = word + length;
  bool ends = !*rest || *rest == '=' || isspace((unsigned char)*rest);
  return ends || (length == 2 && takes_value) ? rest : NULL;
}

static cudajit_error *bad_value(const cj_option *entry, const char *value) {
  return cj_error(CUDAJIT_ERROR_OPTION, "'%s' is no value for %s%s%s: %s", value, entry->info.name,
                  *entry->info.value ? " " : "", entry->info.value, entry->info.help);
}

static bool is_macro(const char *text) {
  size_t name = 0;
  while (isalnum((unsigned char)text[name]) || text[name] == '_' || text[name] == '$' ||
         (text[name] & 0x80))
    name++;
  return name && !isdigit((unsigned char)*text) && !strpbrk(text, "\r\n");
}

static bool add_error_kinds(const char *list, cj_strings *flags) {
  static const char *const kinds[][2] = {
      {"all-warnings", "-Werror"},
      {"reorder", "-Werror=reorder"},
      {"deprecated-declarations", "-Werror=deprecated-declarations"}};
  for (size_t length; *list; list += length + (list[length] == ',')) {
    length = strcspn(list, ",");
    size_t i = 0;
    while (i < CJ_COUNT(kinds) && (strncmp(list, kinds[i][0], length) != 0 || kinds[i][0][length]))
      i++;
    if (i == CJ_COUNT(kinds)) return false;
    cj_strings_add(flags, "%s", kinds[i][1]);
  }
  return true;
}

// Every kind includes the memory checks, because they are what keeps the host alive.
static bool add_checks(const char *list, unsigned *checks) {
  static const struct {
    const char *name;
    unsigned bits;
  } kinds[] = {
      {"memory", CJ_CHECK_MEMORY}, {"race", CJ_CHECK_RACE}, {"global-race", CJ_CHECK_GLOBAL_RACE},
      {"init", CJ_CHECK_INIT},     {"sync", CJ_CHECK_SYNC}, {"leak", CJ_CHECK_LEAK},
      {"all", CJ_CHECK_ALL}};
  for (size_t length;; list += length + 1) {
    length = strcspn(list, ",");
    size_t i = 0;
    while (i < CJ_COUNT(kinds) &&
           (strncmp(list, kinds[i].name, length) != 0 || kinds[i].name[length]))
      i++;
    if (i == CJ_COUNT(kinds)) return false;
    *checks |= CJ_CHECK_MEMORY | kinds[i].bits;
    if (!list[length]) return true;
  }
}

static cudajit_error *parse_all(const char *const *words, size_t count, cj_options *options);

// Splits the text at spaces and parses the words. Double quotes protect spaces, and are removed.
static cudajit_error *parse_words(const char *text, cj_options *options) {
  cj_strings words = {0};
  while (*(text = skip_space(text))) {
    cj_buffer word = {0};
    for (bool quoted = false; *text && (quoted || !isspace((unsigned char)*text)); text++)
      if (*text == '"') quoted = !quoted;
      else cj_buffer_append(&word, text += text[0] == '\\' && text[1] == '"', 1);
    cj_strings_add(&words, "%s", cj_buffer_text(&word));
    words.pointers.failed |= word.failed;
    cj_buffer_free(&word);
  }
  cudajit_error *error = cj_strings_failed(&words)
                             ? cj_out_of_memory()
                             : parse_all(cj_strings_items(&words), words.count, options);
  cj_strings_free(&words);
  return error;
}

// Returns the index of the word in a NULL-terminated list, or the index of the NULL if it is
// missing.
static size_t position(const char *word, const char *const *list) {
  size_t i = 0;
  while (list[i] && strcmp(word, list[i]) != 0) i++;
  return i;
}

static cudajit_error *apply(const cj_option *entry, const char *value, cj_options *options) {
  void *field = (char *)options + entry->field;
  bool valid = true;
  switch (entry->action) {
  case SWITCH:
    *(bool *)field = true;
    break;
  case CHOICE: {
    bool yes = strcmp(value, "true") == 0 || strcmp(value, "1") == 0;
    valid = yes || strcmp(value, "false") == 0 || strcmp(value, "0") == 0;
    *(cj_choice *)field = yes ? CJ_TRUE : CJ_FALSE;
    break;
  }
  case CHOOSE_TRUE:
  case CHOOSE_FALSE:
    *(cj_choice *)field = entry->action == CHOOSE_TRUE ? CJ_TRUE : CJ_FALSE;
    break;
  case ACCEPTED:
    break;
  case ASSEMBLER:
    valid = !strstr(value, "fmad");
    break;
  case REFUSED:
    if (strcmp(value, "false") == 0) break;
    return cj_error(CUDAJIT_ERROR_OPTION, "%s is %s", entry->info.name, entry->info.help);
  case SEVERITY:
    cj_buffer_printf(&options->severities, "%s=%s\n", entry->info.name, value);
    break;
  case WARN_REORDER:
    cj_strings_add(&options->clang, "-Wreorder");
    break;
  case WARNINGS_AS_ERRORS:
    valid = add_error_kinds(value, &options->clang);
    break;
  case TARGET:
    options->target.size = 0;
    cj_buffer_printf(&options->target, "%s", value);
    break;
  case PTX_VERSION:
    valid = strlen(value) == 3 && value[0] >= '1' && value[0] <= '9' && value[1] == '.' &&
            isdigit((unsigned char)value[2]);
    if (valid) options->ptx = (unsigned)(10 * (value[0] - '0') + value[2] - '0');
    break;
  case NVRTC_VERSION:
    valid = strcmp(value, "12") == 0 || strcmp(value, "13") == 0;
    options->nvrtc = (unsigned)strtoul(value, NULL, 10);
    break;
  case HOST_ABI:
    valid = (options->abi = cj_abi_named(value)) != CJ_ABI_COUNT;
    break;
  case STANDARD: {
    static const char *const standards[] = {"c++03", "c++11", "c++14", "c++17", "c++20"};
    valid = false;
    for (size_t i = 0; i < CJ_COUNT(standards); i++) valid |= strcmp(value, standards[i]) == 0;
    if (valid) options->standard = (unsigned)strtoul(value + 3, NULL, 10);
    static const char *const of_c[] = {"c99", "c11", "c17", "c23"};
    for (size_t i = 0; i < CJ_COUNT(of_c); i++)
      if (strcmp(value, of_c[i]) == 0)
        options->c_standard = (unsigned)strtoul(value + 1, NULL, 10), valid = true;
    break;
  }
  case LANGUAGE: {
    static const char *const names[] = {"cuda", "cl", "clcpp", "c", "c++", NULL};
    valid = names[position(value, names)];
    options->language = (cj_language)(CJ_CUDA + position(value, names));
    break;
  }
  case OPENCL_STANDARD: {
    static const char *const names[] = {"CL1.0", "CL1.1",    "CL1.2",     "CL2.0", "CL3.0",
                                        "CLC++", "CLC++1.0", "CLC++2021", NULL};
    valid = (options->opencl_standard = names[position(value, names)]);
    break;
  }
  case OPENCL:
  case OPENCL_FLUSH:
    if (entry->field) *(bool *)field = true;
    if (entry->action == OPENCL_FLUSH) options->flush_denormals = CJ_TRUE;
    cj_strings_add(&options->opencl, "%s", entry->info.name);
    break;
  case WORDS:
    if (!strstr(value, entry->info.name)) return parse_words(value, options);
    valid = false;
    break;
  case CHECKS:
    valid = add_checks(value, &options->check);
    break;
  case ALLOWED_FOLDER:
    cj_strings_add(&options->allowed_folders, "%s", value);
    break;
  case REGISTERS: {
    enum { MOST_REGISTERS = 255 };
    valid = !value[strspn(value, "0123456789")];
    unsigned long long count = strtoull(value, NULL, 10);
    options->max_registers = count > MOST_REGISTERS ? MOST_REGISTERS : (unsigned)count;
    break;
  }
  case MACRO:
  case PATH:
    // Clang pastes a macro or the name of a pre-included file into source text, so neither may
    // contain characters that would break out of it.
    valid = entry->action == MACRO ? is_macro(value)
                                   : entry->info.short_name[1] == 'I' || !strpbrk(value, "\"\r\n");
    cj_strings_add(&options->clang, "%s", entry->info.short_name);
    cj_strings_add(&options->clang, "%s", value);
    break;
  }
  return valid ? NULL : bad_value(entry, value);
}

static cudajit_error *apply_trimmed(const cj_option *entry, const char *value,
                                    cj_options *options) {
  size_t length = strlen(value);
  while (length && isspace((unsigned char)value[length - 1])) length--;
  // Programs that build one string for a shell and for NVRTC quote their paths.
  if (entry->action == PATH && length > 2 && value[0] == '"' && value[length - 1] == '"') {
    value++;
    length -= 2;
  }
  if (*entry->info.value && !length)
    return cj_error(CUDAJIT_ERROR_OPTION, "%s needs a value: %s", entry->info.name,
                    entry->info.value);
  if (!*entry->info.value && length && entry->action != CHECKS)
    return cj_error(CUDAJIT_ERROR_OPTION, "%s takes no value, and got '%s'", entry->info.name,
                    value);
  cj_buffer trimmed = {0};
  cj_buffer_append(&trimmed, value, length);
  cudajit_error *error = trimmed.failed ? cj_out_of_memory() : apply(entry, trimmed.data, options);
  cj_buffer_free(&trimmed);
  return error;
}

// Takes the option at words[*next], and its value if that is the word after it.
static cudajit_error *parse_one(const char *const *words, size_t count, size_t *next,
                                cj_options *options) {
  const char *word = skip_space(words[(*next)++]);
  if (!*word) return NULL;
  for (const cj_option *entry = cj_option_table; entry < cj_option_table + cj_option_count;
       entry++) {
    bool takes_value = *entry->info.value;
    const char *rest = after_name(word, entry->info.name, takes_value);
    if (!rest) rest = after_name(word, entry->info.short_name, takes_value);
    if (!rest) continue;
    bool bare = !*skip_space(rest) && (*next == count || *skip_space(words[*next]) == '-');
    if (bare && entry->action == WARNINGS_AS_ERRORS) rest = "all-warnings";
    else if (!*skip_space(rest) && entry->action == CHECKS) rest = "memory,race";
    else if (takes_value && !*skip_space(rest) && *next < count) rest = words[(*next)++];
    else if (*rest == '=') rest++;
    return apply_trimmed(entry, skip_space(rest), options);
  }
  return cj_error(CUDAJIT_ERROR_OPTION, "unknown option '%s'; 'cudajit --help' lists the options",
                  word);
}

static cudajit_error *parse_all(const char *const *words, size_t count, cj_options *options) {
  for (size_t next = 0; next < count;) CJ_TRY(parse_one(words, count, &next, options));
  return NULL;
}

cudajit_error *cj_options_parse(const char *const *words, size_t count, cj_options *options) {
  *options = (cj_options){.standard = CJ_DEFAULT_STANDARD, .abi = CJ_OWN_ABI};
  for (size_t i = 0; i < count; i++)
    if (!words[i]) return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "options[%zu] is NULL", i);
  CJ_TRY(parse_all(words, count, options));
  if (options->target.failed || options->severities.failed || cj_strings_failed(&options->opencl) ||
      cj_strings_failed(&options->clang) || cj_strings_failed(&options->allowed_folders))
    return cj_out_of_memory();
  if (options->keep_ir && options->debug && !options->optimize_debug)
    return cj_error(CUDAJIT_ERROR_OPTION,
                    "-G forbids the optimising that --keep-ir is for; drop one, or use -lineinfo");
  if (options->strip && (options->line_info || options->debug))
    return cj_error(CUDAJIT_ERROR_OPTION,
                    "-lineinfo and -G record the paths that --strip removes; drop one");
  return NULL;
}

void cj_options_free(cj_options *options) {
  cj_buffer_free(&options->target);
  cj_buffer_free(&options->severities);
  cj_strings_free(&options->clang);
  cj_strings_free(&options->opencl);
  cj_strings_free(&options->allowed_folders);
}
