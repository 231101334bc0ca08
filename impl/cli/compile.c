// Implements `cudajit compile`, `cudajit translate` and `cudajit link`.
#include "cli.h"

#include <stdlib.h>
#include <string.h>

cudajit_compile_desc describe_compile(const request *request, contents source, const char *target) {
  return (cudajit_compile_desc){
      .struct_size = sizeof(cudajit_compile_desc),
      .source = source.bytes,
      .source_size = source.size,
      .name = strcmp(request->path, "-") == 0 ? "<stdin>" : request->path,
      .target = target,
      .options = request->options,
      .option_count = request->option_count,
      .name_expressions = request->names,
      .name_expression_count = request->name_count,
      .cache = command_cache(),
      .isolator = command_isolator(),
  };
}

cudajit_error *compile(const request *request, contents source, const char *target,
                       cudajit_program **program) {
  cudajit_compile_desc desc = describe_compile(request, source, target);
  return cudajit_compile(&desc, program);
}

cudajit_program *restore_or_compile(const request *request, const char *target) {
  contents input = read_source(request);
  cudajit_program *program;
  // A saved program starts with this byte, and no source text does.
  if (input.bytes[0] == '\x89') check(cudajit_program_restore(input.bytes, input.size, &program));
  else check(compile(request, input, target, &program));
  free(input.bytes);
  return program;
}

const char **dependencies(cudajit_program *const *programs, size_t count) {
  size_t most = 1;
  for (size_t i = 0; i < count; i++) most += cudajit_program_dependency_count(programs[i]);
  const char **paths = (const char **)allocate(most, sizeof *paths);
  for (size_t i = 0; i < count; i++) {
    const char *path;
    for (size_t j = 0; (path = cudajit_program_dependency(programs[i], j)); j++) {
      const char **slot = paths;
      while (*slot && strcmp(*slot, path) != 0) slot++;
      *slot = path;
    }
  }
  return paths;
}

static void print_for_make(FILE *rule, const char *path) {
  if (strpbrk(path, "\r\n")) fail(EXIT_FAULT, "a Makefile cannot name a path with a line break");
  for (; *path; path++)
    fprintf(rule, "%s%c", *path == '$' ? "$" : strchr(" \t#:", *path) ? "\\" : "", *path);
}

void write_depfile(const request *request, const char *const *headers) {
  if (!request->wants_depfile) return;
  contents text;
  FILE *rule = start_text(&text);
  print_for_make(rule, request->output);
  fputs(": ", rule);
  if (strcmp(request->path, "-") != 0) print_for_make(rule, request->path);
  for (size_t i = 0; headers[i]; i++) {
    fputs(" \\\n  ", rule);
    print_for_make(rule, headers[i]);
  }
  // Each header gets an empty rule, so that deleting it does not stop make.
  for (size_t i = 0; headers[i]; i++) {
    fputs("\n", rule);
    print_for_make(rule, headers[i]);
    fputs(":", rule);
  }
  fputs("\n", rule);
  char *beside;
  if (asprintf(&beside, "%s.d", request->output) < 0) fail(EXIT_FAULT, "out of memory");
  write_text(rule, &text, request->depfile ? request->depfile : beside);
  free(beside);
}

typedef enum { PTX, PROGRAM, CUBIN } form;

// The value of --emit decides, or else the output's file extension.
static form choose_form(const char *name, const char *path) {
  static const char *const names[][2] = {{"ptx", ".ptx"}, {"program", ".cjp"}, {"cubin", ".cubin"}};
  const char *ending = path ? strrchr(path, '.') : NULL;
  for (form each = PTX; each <= CUBIN; each++)
    if (name ? strcmp(name, names[each][0]) == 0 : ending && strcmp(ending, names[each][1]) == 0)
      return each;
  if (name) fail(EXIT_USAGE, "--emit takes ptx, program or cubin, not '%s'", name);
  return PTX;
}

static void write_program(const cudajit_program *program, form form, bool with_cubin,
                          const char *path) {
  if (strncmp(cudajit_program_target(program), "sm_", 3) != 0) {
    if (form == CUBIN || with_cubin) fail(EXIT_USAGE, "only a program for a GPU has a cubin");
    form = PROGRAM;
  }
  if (form == CUBIN || with_cubin) {
    cudajit_device *device;
    cudajit_program *assembled;
    check(cudajit_device_open(NULL, &device));
    cudajit_error *error = cudajit_program_assemble(program, device, &assembled);
    if (error) fail(EXIT_FAULT, "%s", cudajit_error_message(error));
    program = assembled;
  }
  size_t size;
  const void *bytes = form == PTX     ? cudajit_program_ptx(program, &size)
                      : form == CUBIN ? cudajit_program_cubin(program, &size)
                                      : cudajit_program_save(program, &size);
  write_file(path, bytes, size);
}

void run_compile(char **words) {
  request request = new_request(words);
  const char *emit = NULL;
  bool with_cubin = false;
  while (*words)
    if (take_flag(&words, "--assemble")) with_cubin = true;
    else if (!take_output_option(&words, &request) && !take_value(&words, "--emit", &emit))
      take_compile_word(&words, &request);
  form form = choose_form(emit, request.output);

  cudajit_program *program;
  check(compile(&request, read_source(&request), form == CUBIN ? "native" : NULL, &program));
  fputs(cudajit_program_log(program), stderr);
  write_depfile(&request, dependencies(&program, 1));
  write_program(program, form, with_cubin, request.output);
}

void run_translate(char **words) {
  request request = new_request(words);
  while (*words)
    if (!take_output_option(&words, &request)) take_compile_word(&words, &request);
  cudajit_compile_desc desc = describe_compile(&request, read_source(&request), NULL);
  cudajit_program *program;
  check(cudajit_translate(&desc, &program));
  fputs(cudajit_program_log(program), stderr);
  write_depfile(&request, dependencies(&program, 1));
  const char *ending = request.output ? strrchr(request.output, '.') : NULL;
  size_t size;
  const char *text = cudajit_program_host_source(program, &size);
  if (!size || (ending && strcmp(ending, ".cl") == 0))
    text = cudajit_program_opencl(program, &size);
  write_file(request.output, text, size);
}

void run_link(char **words) {
  size_t count = 0;
  while (words[count]) count++;
  cudajit_program **parts = (cudajit_program **)allocate(count + 1, sizeof *parts);
  const char *emit = NULL;
  const char *output = NULL;
  for (count = 0; *words;) {
    if (take_value(&words, "-o", &output) || take_value(&words, "--emit", &emit)) continue;
    if (**words == '-') unexpected(*words);
    contents saved = read_file(*words);
    cudajit_error *error = cudajit_program_restore(saved.bytes, saved.size, &parts[count++]);
    if (error) fail(EXIT_FAULT, "%s: %s", *words, cudajit_error_message(error));
    free(saved.bytes);
    words++;
  }
  if (!count) fail(EXIT_USAGE, "give the saved programs to link; see cudajit --help");
  form form = choose_form(emit, output);
  cudajit_program *linked;
  cudajit_error *error = cudajit_link(parts, count, &linked);
  if (error && !*cudajit_error_log(error)) fail(EXIT_FAULT, "%s", cudajit_error_message(error));
  check(error);
  free((void *)parts);
  write_program(linked, form, false, output);
}
