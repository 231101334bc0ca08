#include "kernel_arguments.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// Parses from one to `most` numbers, separated by commas.
void parse_counts(const char *option, const char *text, uint32_t *counts, size_t most) {
  const char *next = text;
  for (size_t i = 0; i < most && isdigit((unsigned char)*next); i++) {
    char *end;
    unsigned long long count = strtoull(next, &end, 10);
    counts[i] = (uint32_t)count;
    if (count <= UINT32_MAX && !*end) return;
    if (count > UINT32_MAX || *end != ',') break;
    next = end + 1;
  }
  fail(EXIT_USAGE, "%s takes %s, not '%s'", option,
       most > 1 ? "sizes like 256 or 16,16" : "a number", text);
}

npy_array read_array(const char *path) {
  contents file = read_file(path);
  npy_array array;
  const char *fault = npy_parse(file.bytes, file.size, &array);
  if (fault) fail(EXIT_FAULT, "%s: %s", path, fault);
  return array;
}

npy_array read_value(const char *path, const char *name, size_t size) {
  npy_array array = read_array(path);
  if (array.size != size)
    fail(EXIT_FAULT, "%s holds %zu bytes, and %s has %zu", path, array.size, name, size);
  return array;
}

bool names_array(const char *word) {
  const char *ending = strrchr(word, '.');
  return ending && strcmp(ending, ".npy") == 0;
}

// NumPy's default types are twice as wide as those of most kernels. Without this check, the
// mismatch would go unnoticed.
void check_element(const cudajit_param_info *param, const argument *made) {
  const npy_array *array = &made->array;
  static const struct {
    const char *pointer, *kinds;
    size_t size;
  } known[] = {{"float *", "fc", 4}, {"double *", "fc", 8}, {"short *", "iu", 2},
               {"int *", "iu", 4},   {"long *", "iu", 8},   {"long long *", "iu", 8}};
  const char *type = param->type;
  for (const char *const *prefix = (const char *const[]){"const ", "volatile ", "__global ",
                                                         "__constant ", "unsigned ", NULL};
       *prefix; prefix++)
    if (strncmp(type, *prefix, strlen(*prefix)) == 0) type += strlen(*prefix);
  size_t size = array->type->size / (array->type->kind == 'c' ? 2 : 1);
  for (size_t i = 0; i < sizeof known / sizeof *known; i++)
    if (strncmp(type, known[i].pointer, strlen(known[i].pointer)) == 0 &&
        (size != known[i].size || !strchr(known[i].kinds, array->type->kind)))
      fail(EXIT_FAULT, "%s holds %s, and the parameter %s is %s", made->source, array->type->name,
           param->name, param->type);
}

void prepare_array(cudajit_device *device, char *word, argument *made) {
  char *split = strstr(word, ".npy=");
  const char *source = split ? split + strlen(".npy=") : word;
  if (!split || names_array(source)) made->array = read_array(source);
  else if (!npy_parse_layout(source, &made->array))
    fail(EXIT_USAGE,
         "a result starts as a .npy file or as zeros like float32[480,640], not as '%s'", source);
  made->source = source;
  if (split) split[strlen(".npy")] = '\0', made->output = word;
  check(cudajit_alloc(device, made->array.size, &made->memory));
  check(made->array.data
            ? cudajit_upload(device, made->memory, made->array.data, made->array.size, NULL)
            : cudajit_fill(device, made->memory, 0, made->array.size, NULL));
}

// An integer may be given as signed or unsigned, because a launch does not tell them apart.
bool parse_number(const char *word, cudajit_arg *arg) {
  char *end = NULL;
  errno = 0;
  if (arg->kind == CUDAJIT_KIND_FLOAT) {
    if (arg->size == sizeof(float)) arg->value.f32 = strtof(word, &end);
    if (arg->size == sizeof(double)) arg->value.f64 = strtod(word, &end);
    return end && end != word && !*end;
  }
  if ((arg->kind != CUDAJIT_KIND_INTEGER && arg->kind != CUDAJIT_KIND_LOCAL) ||
      arg->size > sizeof(int64_t))
    return false;
  word = strcmp(word, "true") == 0 ? "1" : strcmp(word, "false") == 0 ? "0" : word;
  bool negative = *word == '-';
  if (!isdigit((unsigned char)word[negative])) return false;
  uint64_t size = strtoull(word + negative, &end, strpbrk(word, "xX") ? 16 : 10);
  uint64_t most = UINT64_MAX >> (64 - 8 * arg->size);
  arg->value.i64 = (int64_t)(negative ? 0 - size : size);
  return !errno && !*end && size <= (negative ? most / 2 + 1 : most);
}

void write_result(cudajit_device *device, argument *result) {
  char *data = allocate(result->array.size + 1, 1);
  check(cudajit_download(device, data, result->memory, result->array.size, NULL));
  result->array.data = data;
  contents text;
  FILE *file = start_text(&text);
  npy_write(file, &result->array);
  write_text(file, &text, result->output);
  free(data);
}
