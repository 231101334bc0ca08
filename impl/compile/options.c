#include "compile/options.h"

#include "base/error.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
  SWITCH, // sets the bool at `field`
  CHOICE, // sets the cj_choice at `field`
  ACCEPTED,
  TARGET,
  PTX_VERSION,
  STANDARD,
  REGISTERS,
  MACRO, // these two pass the value on after Clang's flag of the short name
  PATH
} action;

typedef struct {
  cudajit_option_info info;
  action action;
  size_t field;
} option;

#define FIELD(name) offsetof(cj_options, name)

static const option table[] = {
    {{"--gpu-architecture", "-arch", "TARGET", "the GPU: sm_90, sm_90a, compute_75, native"},
     TARGET,
     0},
    {{"--ptx-version", "", "X.Y",
      "the PTX version; by default the oldest from 7.0 that has the GPU"},
     PTX_VERSION,
     0},
    {{"--std", "-std", "c++NN", "c++03, c++11, c++14, c++17 (the default) or c++20"}, STANDARD, 0},
    {{"--define-macro", "-D", "NAME[=TEXT]", "define a macro"}, MACRO, 0},
    {{"--undefine-macro", "-U", "NAME", "undefine a macro"}, MACRO, 0},
    {{"--include-path", "-I", "FOLDER", "search a folder for headers"}, PATH, 0},
    {{"--pre-include", "-include", "HEADER", "include a header before the source"}, PATH, 0},
    {{"--no-file-access", "", "", "take headers from memory and the callback, never from disk"},
     SWITCH,
     FIELD(no_file_access)},
    {{"--ftz", "-ftz", "true|false", "flush denormal floats to zero; false by default"},
     CHOICE,
     FIELD(flush_denormals)},
    {{"--prec-div", "-prec-div", "true|false", "round float division exactly; true by default"},
     CHOICE,
     FIELD(precise_division)},
    {{"--prec-sqrt", "-prec-sqrt", "true|false", "round sqrtf exactly; true by default"},
     CHOICE,
     FIELD(precise_sqrt)},
    {{"--fmad", "-fmad", "true|false", "fuse multiplies with adds; true by default"},
     CHOICE,
     FIELD(fuse)},
    {{"--use_fast_math", "-use_fast_math", "",
      "flush denormals, and approximate division, sqrtf, sinf, expf, logf and their kin"},
     SWITCH,
     FIELD(fast_math)},
    {{"--maxrregcount", "-maxrregcount", "N",
      "the most registers for a kernel without launch bounds"},
     REGISTERS,
     0},
    {{"--restrict", "-restrict", "", "take all pointer parameters of kernels as __restrict__"},
     SWITCH,
     FIELD(restrict_pointers)},
    {{"--device-as-default-execution-space", "-default-device", "",
      "take unmarked global variables as __device__; unmarked functions always are"},
     SWITCH,
     FIELD(default_device)},
    {{"--builtin-move-forward", "-builtin-move-forward", "true|false",
      "declare std::move and std::forward; true by default"},
     CHOICE,
     FIELD(move_forward)},
    {{"--builtin-initializer-list", "-builtin-initializer-list", "true|false",
      "declare std::initializer_list; true by default"},
     CHOICE,
     FIELD(initializer_list)},
    {{"--device-int128", "-device-int128", "", "accepted; __int128 is always there"}, ACCEPTED, 0},
    {{"--generate-line-info", "-lineinfo", "", "record source lines for profilers"},
     SWITCH,
     FIELD(line_info)},
    {{"--disable-warnings", "-w", "", "report no warnings"}, SWITCH, FIELD(no_warnings)},
    {{"--strip", "", "", "keep source text, paths and parameter names out of the program"},
     SWITCH,
     FIELD(strip)},
};

const cudajit_option_info *cudajit_option_at(size_t index) {
  return index < CJ_COUNT(table) ? &table[index].info : NULL;
}

static const char *skip_space(const char *text) {
  while (isspace((unsigned char)*text)) text++;
  return text;
}

// What follows the name in the word, or NULL if the word is another option. A one-letter name may
// run straight into its value.
static const char *after_name(const char *word, const char *name, bool takes_value) {
  size_t length = strlen(name);
  if (!length || strncmp(word, name, length) != 0) return NULL;
  const char *rest = word + length;
  bool ends = !*rest || *rest == '=' || isspace((unsigned char)*rest);
  return ends || (length == 2 && takes_value) ? rest : NULL;
}

static cudajit_error *bad_value(const option *entry, const char *value) {
  return cj_error(CUDAJIT_ERROR_OPTION, "'%s' is no value for %s %s: %s", value, entry->info.name,
                  entry->info.value, entry->info.help);
}

static bool is_macro(const char *text) {
  size_t name = 0;
  while (isalnum((unsigned char)text[name]) || text[name] == '_' || text[name] == '$' ||
         (text[name] & 0x80))
    name++;
  return name && !isdigit((unsigned char)*text) && !strpbrk(text, "\r\n");
}

static cudajit_error *apply(const option *entry, const char *value, cj_options *options) {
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
  case ACCEPTED:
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
  case STANDARD: {
    static const char *const standards[] = {"c++03", "c++11", "c++14", "c++17", "c++20"};
    valid = false;
    for (size_t i = 0; i < CJ_COUNT(standards); i++) valid |= strcmp(value, standards[i]) == 0;
    if (valid) options->standard = (unsigned)strtoul(value + 3, NULL, 10);
    break;
  }
  case REGISTERS: {
    enum { MOST_REGISTERS = 255 };
    valid = !value[strspn(value, "0123456789")];
    unsigned long count = strtoul(value, NULL, 10);
    options->max_registers = count > MOST_REGISTERS ? MOST_REGISTERS : (unsigned)count;
    break;
  }
  case MACRO:
  case PATH:
    // Clang writes a macro and a pre-included name into source text.
    valid = entry->action == MACRO ? is_macro(value)
                                   : entry->info.short_name[1] == 'I' || !strpbrk(value, "\"\r\n");
    cj_strings_add(&options->preprocessor, "%s", entry->info.short_name);
    cj_strings_add(&options->preprocessor, "%s", value);
    break;
  }
  return valid ? NULL : bad_value(entry, value);
}

static cudajit_error *apply_trimmed(const option *entry, const char *value, cj_options *options) {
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
  if (!*entry->info.value && length)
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
  for (const option *entry = table; entry < table + CJ_COUNT(table); entry++) {
    bool takes_value = *entry->info.value;
    const char *rest = after_name(word, entry->info.name, takes_value);
    if (!rest) rest = after_name(word, entry->info.short_name, takes_value);
    if (!rest) continue;
    if (takes_value && !*skip_space(rest) && *next < count) rest = words[(*next)++];
    else if (*rest == '=') rest++;
    return apply_trimmed(entry, skip_space(rest), options);
  }
  return cj_error(CUDAJIT_ERROR_OPTION, "unknown option '%s'; 'cudajit --help' lists the options",
                  word);
}

cudajit_error *cj_options_parse(const char *const *words, size_t count, cj_options *options) {
  *options = (cj_options){.standard = 17};
  for (size_t i = 0; i < count; i++)
    if (!words[i]) return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "options[%zu] is NULL", i);
  for (size_t next = 0; next < count;) CJ_TRY(parse_one(words, count, &next, options));
  if (options->target.failed || cj_strings_failed(&options->preprocessor))
    return cj_out_of_memory();
  if (options->strip && options->line_info)
    return cj_error(CUDAJIT_ERROR_OPTION,
                    "--generate-line-info records the paths that --strip removes; drop one");
  return NULL;
}

void cj_options_free(cj_options *options) {
  cj_buffer_free(&options->target);
  cj_strings_free(&options->preprocessor);
}
