// Reads nvcc's command line.
#include "cli/cc/cc.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_NESTED_FILES = 8 };

// Takes an option with one of these names, and its value. The value is the next word, or follows an
// equals sign, or directly follows a name of one letter.
static bool take(char ***given, const char *names, const char **value) {
  const char *word = **given;
  for (size_t length; *names; names += length + (names[length] == ' ')) {
    length = strcspn(names, " ");
    if (strncmp(word, names, length) != 0 || (word[length] && word[length] != '=' && length > 2))
      continue;
    ++*given;
    if (word[length]) *value = word + length + (word[length] == '=');
    else if (**given) *value = *(*given)++;
    else fail(EXIT_USAGE, "%s needs a value", word);
    return true;
  }
  return false;
}

static bool take_switch(char ***given, const char *names) {
  bool found = is_one_of(**given, names);
  *given += found;
  return found;
}

// Splits a text at the separators. Quotes protect them, and are removed.
static words split(const char *text, const char *separators) {
  words list = {0};
  char *word = allocate(strlen(text) + 1, 1);
  while (*(text += strspn(text, separators))) {
    size_t length = 0;
    for (char quote = 0; *text && (quote || !strchr(separators, *text)); text++)
      if (*text == quote) quote = 0;
      else if (!quote && (*text == '"' || *text == '\'')) quote = *text;
      else word[length++] = *(text += *text == '\\' && text[1]);
    add(&list, "%.*s", (int)length, word);
  }
  free(word);
  return list;
}

static void add_target(settings *all, const char *name) {
  if (is_one_of(name, "all all-major")) name = "sm_75"; // its PTX runs on all that nvcc knows
  const char *number =
      starts_with(name, "compute_") || starts_with(name, "lto_") ? strchr(name, '_') + 1 : NULL;
  char *target = number ? text_of("sm_%s", number) : text_of("%s", name);
  if (!starts_with(target, "sm_") && strcmp(target, "native") != 0)
    fail(EXIT_USAGE, "'%s' is no GPU architecture; write it like sm_80", name);
  bool is_new = true;
  for (size_t i = 0; i < all->targets.count; i++)
    is_new &= strcmp(all->targets.items[i], target) != 0;
  if (is_new) add(&all->targets, "%s", target);
  free(target);
}

static void add_folder(settings *all, const char *folder) {
  // Makefiles often name the toolkit's headers, which would hide our own.
  char *api = text_of("%s/cuda_runtime_api.h", folder);
  char *cccl = text_of("%s/../cuda_runtime_api.h", folder);
  const char *last = strrchr(folder, '/');
  if (access(api, F_OK) && !(last && strcmp(last, "/cccl") == 0 && !access(cccl, F_OK))) {
    add(&all->options, "-I%s", folder);
    add(&all->plain, "-I%s", folder);
  }
  free(api);
  free(cccl);
}

static bool take_goal(char ***given, settings *all) {
  const char *value;
  if (take_switch(given, "-c --compile -dw --device-w")) all->goal = COMPILE;
  else if (take_switch(given, "-dc --device-c")) all->goal = COMPILE, all->relocatable = true;
  else if (take_switch(given, "-dlink --device-link")) all->goal = DEVICE_LINK;
  else if (take_switch(given, "-lib --lib")) all->goal = ARCHIVE;
  else if (take_switch(given, "-ptx --ptx")) all->goal = PTX;
  else if (take_switch(given, "-M --generate-dependencies")) all->goal = DEPENDENCIES;
  else if (take_switch(given, "-MM --generate-nonsystem-dependencies"))
    all->goal = DEPENDENCIES, all->users_headers_only = true;
  else if (take_switch(given, "-MD --generate-dependencies-with-compile"))
    all->wants_depfile = true;
  else if (take_switch(given, "-MMD --generate-nonsystem-dependencies-with-compile"))
    all->wants_depfile = all->users_headers_only = true;
  else if (take(given, "-MF --dependency-output", &all->depfile) ||
           take(given, "-MT --dependency-target-name", &all->rule_target))
    return true;
  else if (take(given, "-rdc --relocatable-device-code", &value))
    all->relocatable = strcmp(value, "true") == 0;
  else if (take(given, "--x -x", &value)) all->all_are_cuda = strcmp(value, "cu") == 0;
  else return false;
  return true;
}

static bool take_device_option(char ***given, settings *all) {
  const char *word = **given;
  const char *value;
  if (take(given, "-arch --gpu-architecture", &value)) {
    all->targets.count = 0;
    add_target(all, value);
  } else if (take(given, "-gencode --generate-code", &value)) {
    const char *arch = strstr(value, "arch=");
    if (!arch)
      fail(EXIT_USAGE, "-gencode takes arch=compute_80,code=sm_80 or the like, not '%s'", value);
    add_target(all, split(arch + strlen("arch="), ",").items[0]);
  } else if (take_switch(given, "--no-cpu")) {
    all->no_cpu = true;
  } else if (strcmp(word, "--check") == 0 || starts_with(word, "--check=")) {
    all->checked = true;
    add(&all->cpu_only, "%s", *(*given)++);
  } else if (take_switch(given, "-G --device-debug -lineinfo --generate-line-info -use_fast_math "
                                "--use_fast_math -restrict --restrict")) {
    add(&all->options, "%s", word);
  } else if (take(given,
                  "-ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -fmad --fmad "
                  "-maxrregcount --maxrregcount -dopt --dopt -diag-suppress --diag-suppress "
                  "-diag-warn --diag-warn -diag-error --diag-error",
                  &value)) {
    add(&all->options, "%.*s=%s", (int)strcspn(word, "="), word, value);
  } else {
    return false;
  }
  return true;
}

// These change nothing here: the feature is always on, or the option is for one of nvcc's own
// tools.
static bool take_ignored(char ***given) {
  const char *value;
  if (take(given, "-default-stream --default-stream", &value)) {
    if (strcmp(value, "per-thread") == 0)
      fputs("cudajit: warning: the default stream stays the legacy one, which all threads share\n",
            stderr);
    return true;
  }
  return take_switch(
             given,
             "-m64 -link --link -MP -expt-relaxed-constexpr --expt-relaxed-constexpr "
             "-expt-extended-lambda --expt-extended-lambda -extended-lambda --extended-lambda "
             "-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler "
             "-forward-unknown-to-host-linker -forward-unknown-opts -allow-unsupported-compiler "
             "--allow-unsupported-compiler "
             "-Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets "
             "-Wno-deprecated-declarations -extra-device-vectorization "
             "--extra-device-vectorization -dlto --dlink-time-opt "
             "-src-in-ptx --source-in-ptx -keep --keep -res-usage --resource-usage -err-no "
             "--display-error-number -Wext-lambda-captures-this "
             "-lcudart -lcudart_static -lcudadevrt") ||
         take(given,
              "-code --gpu-code -Xptxas --ptxas-options -Xcudafe -Xnvlink --nvlink-options "
              "-Xfatbin -cudart --cudart -cudadevrt --cudadevrt --threads -t --machine "
              "-split-compile --split-compile --keep-dir -Werror --Werror "
              "-static-global-template-stub --static-global-template-stub",
              &value);
}

static void take_all(char **given, settings *all, int depth);

static void take_list(char ***given, settings *all, int depth) {
  const char *value;
  words list;
  if (take(given, "-Xcompiler --compiler-options", &value)) {
    list = split(value, starts_with(value, "-Wl,") ? " " : ", ");
    for (size_t i = 0; i < list.count; i++) take_host_flag(all, list.items[i]);
  } else if (take(given, "-Xlinker --linker-options", &value)) {
    list = split(value, ", ");
    for (size_t i = 0; i < list.count; i++) add(&all->inputs, "-Wl,%s", list.items[i]);
  } else if (take(given, "-optf --options-file", &value)) {
    if (depth == MOST_NESTED_FILES) fail(EXIT_USAGE, "%s: files of options nest too deeply", value);
    list = split(read_file(value).bytes, " \t\r\n");
    if (list.count) take_all((char **)list.items, all, depth + 1);
  } else if (take(given, "-isystem --system-include --include-path -I", &value)) {
    list = split(value, ",");
    for (size_t i = 0; i < list.count; i++) add_folder(all, list.items[i]);
  } else if (take(given, "-include --pre-include", &value)) {
    add(&all->options, "-include=%s", value);
    add(&all->plain, "-include%s", value);
  } else if (take(given, "--define-macro -D", &value)) {
    take_host_flag(all, text_of("-D%s", value));
  } else if (take(given, "--undefine-macro -U", &value)) {
    take_host_flag(all, text_of("-U%s", value));
  } else if (take(given, "--library-path -L", &value)) {
    add(&all->inputs, "-L%s", value);
  } else if (take(given, "--library -l", &value)) {
    add(&all->inputs, "-l%s", value);
  } else if (take(given, "--optimize", &value)) {
    take_host_flag(all, text_of("-O%s", value));
  } else if (take(given, "--output-file -o", &value)) {
    all->output = value;
  } else if (***given == '-') {
    const char *word = *(*given)++;
    if (starts_with(word, "--") && !is_one_of(word, "--debug --shared --disable-warnings"))
      unexpected(word);
    take_host_flag(all, word[1] != '-'   ? word
                        : word[2] == 's' ? "-shared"
                        : word[3] == 'e' ? "-g"
                                         : "-w");
  } else {
    add(&all->inputs, "%s", *(*given)++);
  }
}

static void take_all(char **given, settings *all, int depth) {
  while (*given)
    if (take_switch(&given, "-v --verbose")) all->verbose = true;
    else if (!take_goal(&given, all) && !take_device_option(&given, all) && !take_ignored(&given) &&
             !take(&given, "-std --std", &all->standard) &&
             !take(&given, "-ccbin --compiler-bindir", &all->host_compiler))
      take_list(&given, all, depth);
}

settings read_settings(char **given) {
  settings all = {.host_compiler = "c++"};
  take_all(given, &all, 0);
  // -ccbin may also name the compiler's folder.
  char *inside = text_of("%s/c++", all.host_compiler);
  if (!access(inside, X_OK)) all.host_compiler = inside;
  else free(inside);
  if (all.checked && all.no_cpu)
    fail(EXIT_USAGE, "--check runs kernels on the CPU, so it cannot go with --no-cpu");
  if (!all.targets.count) add_target(&all, "sm_75");
  return all;
}
