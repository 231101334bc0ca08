// Parses the arguments that the commands have in common.
#include "cli.h"

#include "base/os/command.h"

#include <string.h>

bool take_flag(char ***words, const char *name) {
  if (strcmp(**words, name) != 0) return false;
  ++*words;
  return true;
}

bool take_value(char ***words, const char *name, const char **value) {
  size_t length = strlen(name);
  if (strncmp(**words, name, length) == 0 && (**words)[length] == '=') {
    *value = *(*words)++ + length + 1;
    return true;
  }
  if (!take_flag(words, name)) return false;
  if (!**words) fail(EXIT_USAGE, "%s needs a value", name);
  *value = *(*words)++;
  return true;
}

void unexpected(const char *word) { fail(EXIT_USAGE, "unexpected '%s'; see cudajit --help", word); }

request new_request(char **words) {
  size_t count = 1;
  while (*words++) count++;
  return (request){.options = (const char **)allocate(count, sizeof(char *)),
                   .names = (const char **)allocate(count, sizeof(char *))};
}

bool take_output_option(char ***words, request *request) {
  if (take_value(words, "-o", &request->output)) return true;
  bool taken = take_flag(words, "-MD") || take_value(words, "-MF", &request->depfile);
  request->wants_depfile |= taken;
  return taken;
}

static bool value_follows(const char *word) {
  const cudajit_option_info *option;
  for (size_t i = 0; (option = cudajit_option_at(i)); i++)
    if (strcmp(word, option->name) == 0 || strcmp(word, option->short_name) == 0)
      return *option->value;
  return false;
}

void take_compile_word(char ***words, request *request) {
  if (take_guest_option(words)) return;
  const char *name;
  if (take_value(words, "--name-expression", &name) || take_value(words, "-e", &name)) {
    request->names[request->name_count++] = name;
    return;
  }
  const char *word = *(*words)++;
  if (word[0] != '-' || !word[1]) {
    if (request->path) fail(EXIT_USAGE, "give one file, not '%s' and '%s'", request->path, word);
    request->path = word;
    return;
  }
  request->options[request->option_count++] = word;
  // -Werror may have no value. None of its values has a dot, so a word with one is the file.
  bool alone = strcmp(word, "-Werror") == 0 && **words && (***words == '-' || strchr(**words, '.'));
  if (value_follows(word) && **words && !alone)
    request->options[request->option_count++] = *(*words)++;
}

contents read_source(const request *request) {
  if (!request->path) fail(EXIT_USAGE, "give a file, or - for standard input; see cudajit --help");
  if (request->wants_depfile && !request->output) fail(EXIT_USAGE, "-MD and -MF need -o");
  const char *outputs[] = {request->output, request->depfile};
  for (size_t i = 0; i < 2; i++)
    if (outputs[i] && cj_command_is_same_file(request->path, outputs[i]))
      fail(EXIT_USAGE, "%s is the source file; choose another output", outputs[i]);
  return read_file(request->path);
}
