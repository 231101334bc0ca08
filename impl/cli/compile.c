// cudajit compile
#include "cli.h"

#include <stdlib.h>
#include <string.h>

cudajit_error *compile(const request *request, contents source, const char *target,
                       cudajit_program **program) {
  cudajit_compile_desc desc = {
      .struct_size = sizeof desc,
      .source = source.bytes,
      .source_size = source.size,
      .name = strcmp(request->path, "-") == 0 ? "<stdin>" : request->path,
      .target = target,
      .options = request->options,
      .option_count = request->option_count,
      .name_expressions = request->names,
      .name_expression_count = request->name_count,
  };
  return cudajit_compile(&desc, program);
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
  // With a rule of its own, a header that is deleted does not stop make.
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

static const char *form_by_ending(const char *path) {
  const char *ending = path ? strrchr(path, '.') : NULL;
  if (ending && strcmp(ending, ".cjp") == 0) return "program";
  return ending && strcmp(ending, ".cubin") == 0 ? "cubin" : "ptx";
}

static cudajit_program *assemble(cudajit_program *program) {
  cudajit_device *device;
  cudajit_program *assembled;
  check(cudajit_device_open(NULL, &device));
  cudajit_error *error = cudajit_program_assemble(program, device, &assembled);
  if (error) fail(EXIT_FAULT, "%s", cudajit_error_message(error));
  cudajit_device_release(device);
  cudajit_program_release(program);
  return assembled;
}

void run_compile(char **words) {
  request request = new_request(words);
  const char *form = NULL;
  bool with_cubin = false;
  while (*words)
    if (take_flag(&words, "--assemble")) with_cubin = true;
    else if (!take_output_option(&words, &request) && !take_value(&words, "--emit", &form))
      take_compile_word(&words, &request);
  if (!form) form = form_by_ending(request.output);
  bool ptx = strcmp(form, "ptx") == 0;
  bool cubin = strcmp(form, "cubin") == 0;
  if (!ptx && !cubin && strcmp(form, "program") != 0)
    fail(EXIT_USAGE, "--emit takes ptx, program or cubin, not '%s'", form);

  cudajit_program *program;
  check(compile(&request, read_source(&request), cubin ? "native" : NULL, &program));
  fputs(cudajit_program_log(program), stderr);
  if (cubin || with_cubin) program = assemble(program);
  size_t size;
  const void *bytes = ptx     ? cudajit_program_ptx(program, &size)
                      : cubin ? cudajit_program_cubin(program, &size)
                              : cudajit_program_save(program, &size);
  write_depfile(&request, dependencies(&program, 1));
  write_file(request.output, bytes, size);
}
