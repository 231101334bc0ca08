#include "test.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <unistd.h>

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  CHECK(memory);
  return memory;
}

size_t count_in(const char *text, const char *part) {
  size_t count = 0;
  while ((text = strstr(text, part))) count++, text++;
  return count;
}

char *format(const char *format, ...) {
  char *text;
  va_list args;
  va_start(args, format);
  int length = vasprintf(&text, format, args);
  va_end(args);
  CHECK(length >= 0);
  return text;
}

char *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END)) FAIL("cannot read %s", path);
  long end = ftell(file);
  CHECK(end >= 0);
  size_t length = (size_t)end;
  char *bytes = allocate(length + 1, 1);
  CHECK(fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, length, file) == length);
  fclose(file);
  if (size) *size = length;
  return bytes;
}

char *scratch(const char *name) { return format("%s/%s", getenv("SCRATCH"), name); }

static void write_text(const char *path, const char *text) {
  FILE *file = fopen(path, "wb");
  CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

char *write_scratch(const char *name, const char *text) {
  char *path = scratch(name);
  write_text(path, text);
  return path;
}

size_t list_length(const char *const *list) {
  size_t length = 0;
  while (list && list[length]) length++;
  return length;
}

// The seed is fixed, so that a failure repeats; CUDAJIT_TEST_SEED changes it.
uint64_t random_bits(void) {
  static bool seeded;
  const char *seed = seeded ? NULL : getenv("CUDAJIT_TEST_SEED");
  if (!seeded) srand48(seed ? strtol(seed, NULL, 10) : 1);
  seeded = true;
  return (uint64_t)mrand48() << 32 | (uint32_t)mrand48();
}

double random_between(double low, double high) {
  return low + (high - low) * ((double)(random_bits() >> 11) * 0x1p-53);
}

float *random_floats(size_t count, double low, double high) {
  float *values = allocate(count, sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = (float)random_between(low, high);
  return values;
}

static bool names_an_abi(const char *const *options) {
  for (; options && *options; options++)
    if (strstr(*options, "--host-abi")) return true;
  return false;
}

cudajit_error *try_compile(cudajit_compile_desc desc, const char *const *options,
                           cudajit_program **program) {
  static atomic_int written;
  desc.struct_size = sizeof desc;
  desc.options = options;
  desc.option_count = list_length(options);
  cudajit_error *error = cudajit_compile(&desc, program);
  // On Windows the translator to OpenCL must be asked to follow Linux's ABI.
  if (strstr(cudajit_error_message(error), "the translator to OpenCL cannot follow") &&
      !names_an_abi(options)) {
    const char **more = (const char **)allocate(desc.option_count + 1, sizeof *more);
    if (options) memcpy((void *)more, (const void *)options, desc.option_count * sizeof *more);
    more[desc.option_count++] = "--host-abi=" OWN_LINUX_ABI;
    desc.options = more;
    error = cudajit_compile(&desc, program);
  }
  const char *folder = getenv("CUDAJIT_TEST_PTX");
  if (!error && folder && *cudajit_program_ptx(*program, NULL)) {
    char *path = format("%s/%d-%d.ptx", folder, (int)getpid(), written++);
    write_text(path, cudajit_program_ptx(*program, NULL));
    free(path);
  }
  return error;
}

cudajit_program *compile(const char *source, const char *const *options) {
  cudajit_program *program;
  OK(try_compile((cudajit_compile_desc){.source = source}, options, &program));
  return program;
}

const char *ptx_of(const char *source, const char *const *options) {
  return cudajit_program_ptx(compile(source, options), NULL);
}

cudajit_program *restored(const char *path) {
  size_t size;
  const char *bytes = read_file(path, &size);
  cudajit_program *program;
  OK(cudajit_program_restore(bytes, size, &program));
  return program;
}

bool same_programs(const cudajit_program *a, const cudajit_program *b) {
  size_t sizes[2];
  const void *bytes[] = {cudajit_program_save(a, &sizes[0]), cudajit_program_save(b, &sizes[1])};
  return sizes[0] == sizes[1] && memcmp(bytes[0], bytes[1], sizes[0]) == 0;
}

cudajit_error *refusal(const char *source, const char *const *options) {
  cudajit_program *program;
  cudajit_error *error = try_compile((cudajit_compile_desc){.source = source}, options, &program);
  if (!error || program) FAIL("this compiled: %s", source);
  return error;
}

static int saved_streams[3];

void start_capture(FILE *stream) {
  fflush(stream);
  int file =
      open(scratch(format("capture-%d", fileno(stream))), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  saved_streams[fileno(stream)] = dup(fileno(stream));
  CHECK(file >= 0 && dup2(file, fileno(stream)) >= 0);
  close(file);
}

char *end_capture(FILE *stream) {
  fflush(stream);
  CHECK(dup2(saved_streams[fileno(stream)], fileno(stream)) >= 0);
  return read_file(scratch(format("capture-%d", fileno(stream))), NULL);
}
