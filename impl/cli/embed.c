// cudajit embed: writes a C file that holds kernels and a function that loads them.
#include "cli.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// We compile embedded source for these targets to find its headers, which may depend on
// __CUDA_ARCH__.
static const char probe_targets[] = "sm_50,sm_75,sm_80,sm_90,sm_120";

static void print_string(FILE *out, const char *text) {
  fputc('"', out);
  for (; *text; text++)
    fprintf(out, isprint((unsigned char)*text) && !strchr("\"\\?", *text) ? "%c" : "\\%03o",
            (unsigned)(unsigned char)*text);
  fputc('"', out);
}

// The bytes are written as numbers, because compilers limit the length of a string literal. A NUL
// follows them.
static void print_array(FILE *out, size_t index, const void *bytes, size_t size) {
  fprintf(out, "static const unsigned char bytes_%zu[] = {", index);
  for (size_t i = 0; i < size; i++)
    fprintf(out, "%s%d,", i % 24 ? "" : "\n", ((const unsigned char *)bytes)[i]);
  fputs("0};\n", out);
}

static void print_strings(FILE *out, const char *name, const char *const *strings, size_t count) {
  fprintf(out, "static const char *const %s[] = {", name);
  for (size_t i = 0; i < count; i++) {
    print_string(out, strings[i]);
    fputs(", ", out);
  }
  fputs("\"\"};\n", out);
}

static void print_signature(FILE *out, const char *symbol) {
  fprintf(out, "cudajit_error *%s_load(cudajit_device *device, cudajit_module **module)", symbol);
}

static void print_declaration(FILE *out, const char *symbol) {
  fputs("/* Made by cudajit embed. */\n#include <cudajit.h>\n\n"
        "#ifdef __cplusplus\nextern \"C\"\n#endif\n",
        out);
  print_signature(out, symbol);
  fputs(";\n\n", out);
}

static void print_programs(FILE *out, const char *symbol, cudajit_program *const *programs,
                           size_t count) {
  for (size_t i = 0; i < count; i++) {
    size_t size;
    const void *bytes = cudajit_program_save(programs[i], &size);
    print_array(out, i, bytes, size);
  }
  print_signature(out, symbol);
  fprintf(out,
          " {\n  cudajit_program *programs[%zu] = {NULL};\n  cudajit_error *error = NULL;\n"
          "  if (module) *module = NULL;\n",
          count);
  for (size_t i = 0; i < count; i++)
    fprintf(out,
            "  if (!error) error = cudajit_program_restore(bytes_%zu, sizeof bytes_%zu - 1, "
            "&programs[%zu]);\n",
            i, i, i);
  fprintf(out, "  if (!error) error = cudajit_module_load_best(device, programs, %zu, module);\n",
          count);
  for (size_t i = 0; i < count; i++) fprintf(out, "  cudajit_program_release(programs[%zu]);\n", i);
  fputs("  return error;\n}\n", out);
}

// The headers keep their paths, and the options keep their include folders, so each #include finds
// the same header at run time as it did here.
static void print_source(FILE *out, const char *symbol, const request *request, contents source,
                         const char *const *headers) {
  print_array(out, 0, source.bytes, source.size);
  size_t count = 0;
  for (; headers[count]; count++) {
    contents header = read_file(headers[count]);
    print_array(out, count + 1, header.bytes, header.size);
    free(header.bytes);
  }
  fputs("static const cudajit_header headers[] = {\n", out);
  for (size_t i = 0; i < count; i++) {
    fputs("  {", out);
    print_string(out, headers[i]);
    fprintf(out, ", (const char *)bytes_%zu, sizeof bytes_%zu - 1},\n", i + 1, i + 1);
  }
  fputs("  {NULL, NULL, 0}};\n", out);
  request->options[request->option_count] = "--no-file-access";
  print_strings(out, "options", request->options, request->option_count + 1);
  print_strings(out, "names", request->names, request->name_count);

  fputs("#include <string.h>\n", out);
  print_signature(out, symbol);
  fputs(" {\n  cudajit_compile_desc desc;\n  cudajit_program *program;\n  cudajit_error *error;\n"
        "  memset(&desc, 0, sizeof desc);\n  desc.struct_size = sizeof desc;\n  desc.name = ",
        out);
  print_string(out, request->path);
  fprintf(out,
          ";\n  desc.source = (const char *)bytes_0;\n  desc.source_size = sizeof bytes_0 - 1;\n"
          "  desc.target = device ? cudajit_device_describe(device)->target : NULL;\n"
          "  desc.options = options;\n  desc.option_count = %zu;\n"
          "  desc.headers = headers;\n  desc.header_count = %zu;\n"
          "  desc.name_expressions = names;\n  desc.name_expression_count = %zu;\n"
          "  if (module) *module = NULL;\n  error = cudajit_compile(&desc, &program);\n"
          "  if (!error) error = cudajit_module_load(device, program, module);\n"
          "  cudajit_program_release(program);\n  return error;\n}\n",
          request->option_count + 1, count, request->name_count);
}

// With `any`, it is enough that one target compiles. Returns the number of programs.
static size_t compile_all(const request *request, contents source, const char *targets, bool any,
                          cudajit_program **programs) {
  char *list = allocate(strlen(targets) + 1, 1);
  memcpy(list, targets, strlen(targets) + 1);
  size_t count = 0;
  cudajit_error *last = NULL;
  for (char *rest = list, *target; (target = strsep(&rest, ","));) {
    cudajit_error_free(last);
    last = compile(request, source, target, &programs[count]);
    if (!any) check(last);
    if (!last) count++;
  }
  if (!count) check(last);
  cudajit_error_free(last);
  free(list);
  fputs(cudajit_program_log(programs[0]), stderr);
  return count;
}

static bool is_identifier(const char *text) {
  for (const char *at = text; *at; at++)
    if (!isalnum((unsigned char)*at) && *at != '_') return false;
  return *text && !isdigit((unsigned char)*text);
}

void run_embed(char **words) {
  request request = new_request(words);
  const char *symbol = "";
  const char *targets = NULL;
  const char *header_path = NULL;
  bool as_source = false;
  while (*words) {
    if (take_flag(&words, "--source")) as_source = true;
    else if (strncmp(*words, "-arch", 5) == 0 || strncmp(*words, "--gpu-architecture", 18) == 0)
      fail(EXIT_USAGE, "embed takes its GPUs as --targets=sm_75,sm_90, not as %s", *words);
    else if (!take_output_option(&words, &request) && !take_value(&words, "--symbol", &symbol) &&
             !take_value(&words, "--targets", &targets) &&
             !take_value(&words, "--header", &header_path))
      take_compile_word(&words, &request);
  }
  if (!is_identifier(symbol)) fail(EXIT_USAGE, "embed needs --symbol with a C identifier");
  if (!as_source && !targets) fail(EXIT_USAGE, "embed needs --source or --targets=sm_75,sm_90");

  contents source = read_source(&request);
  const char *list = targets ? targets : probe_targets;
  cudajit_program **programs = (cudajit_program **)allocate(strlen(list) + 1, sizeof *programs);
  size_t count = compile_all(&request, source, list, !targets, programs);
  const char **headers = dependencies(programs, count);
  write_depfile(&request, headers);

  contents text;
  FILE *out;
  if (header_path) {
    out = start_text(&text);
    print_declaration(out, symbol);
    write_text(out, &text, header_path);
  }
  out = start_text(&text);
  print_declaration(out, symbol);
  if (as_source) print_source(out, symbol, &request, source, headers);
  else print_programs(out, symbol, programs, count);
  write_text(out, &text, request.output);
}
