// The bake step, which runs during the build. It uses our own bridge to precompile the prelude for
// each C++ standard and to compile the device libraries, and then packs the results and the headers
// for compile/embedded.c.
//
// usage: bake CLANG_HEADERS LIBCXX_HEADERS OUR_HEADERS NAME...
// Each NAME is one of our headers. Those in math/, cpu/ and opencl/ are compiled and not embedded.
// A header of Clang or libc++ is embedded only if the prelude, standard-headers.h or
// plain-headers.h includes it.
#include "bake/pack.h"
#include "base/error.h"
#include "bridge/bridge.h"
#include "compile/dialect.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char survey[] = CJ_EMBEDDED "standard-headers.h";

static cj_pack_entry entries[2048];
static const char *clang_folder, *libcxx_folder, *our_folder;
static size_t entry_count;

static cj_pack_entry *add_entry(void) {
  if (entry_count == CJ_COUNT(entries)) errx(1, "too many files");
  return &entries[entry_count++];
}

static bool read_entry(const char *name) {
  char path[4096];
  if (strncmp(name, "clang/", 6) == 0) snprintf(path, sizeof path, "%s/%s", clang_folder, name + 6);
  else if (strncmp(name, "libcxx/", 7) == 0)
    snprintf(path, sizeof path, "%s/%s", libcxx_folder, name + 7);
  else snprintf(path, sizeof path, "%s/%s", our_folder, name);
  cj_buffer text = {0};
  if (!cj_pack_read(path, &text)) return false;
  cj_pack_entry *added = add_entry();
  snprintf(added->path, sizeof added->path, CJ_EMBEDDED "%s", name);
  added->text = text;
  return true;
}

static int on_open(void *context, const char *path, cj_bridge_file *file) {
  (void)context;
  size_t i = 0;
  while (i < entry_count && strcmp(entries[i].path, path) != 0) i++;
  size_t root = strlen(CJ_EMBEDDED);
  if (i == entry_count && (strncmp(path, CJ_EMBEDDED, root) != 0 || !read_entry(path + root)))
    return ENOENT;
  *file = (cj_bridge_file){entries[i].path, entries[i].text.data, entries[i].text.size, i};
  return 0;
}

static bool on_cancelled(void *context) { return (void)context, false; }

// The bridge can report an error and still produce its output, as when a pass's name is stale.
static bool had_error;

static void on_diagnostic(void *context, const cudajit_diagnostic *diagnostic, const char *text) {
  (void)context;
  had_error |= diagnostic->severity == CUDAJIT_SEVERITY_ERROR;
  fputs(text, stderr);
}

static void on_output(void *context, const char *bytes, size_t size) {
  cj_buffer_append(context, bytes, size);
}

typedef int bridge_function(const cj_bridge_job *job, const cj_bridge_source *source);

// Frees the flags. If `path` is NULL, the result is discarded.
static void run(bridge_function *product, const char *source, cj_strings flags, const char *path) {
  cj_buffer output = {0};
  const cj_bridge_job job = {
      .host = {&output, on_open, on_cancelled, on_diagnostic, .output = on_output},
      .target = {CJ_TARGET_GPU, .sm = 50, .ptx = 70}}; // the library must serve the oldest GPU
  cj_bridge_source input = {.args = {cj_strings_items(&flags), flags.count}, .path = source};
  // The libraries serve every ABI, and OpenCL too, whose types are those of linux-x86_64.
  input.abi = CJ_ABI_LINUX_X86_64;
  if (product != cj_bridge_compile_library) input.abi = CJ_OWN_ABI;
  if (cj_strings_failed(&flags) || product(&job, &input) || had_error || !output.size ||
      output.failed)
    errx(1, "cannot compile %s", source);
  cj_strings_free(&flags);
  if (!path) {
    cj_buffer_free(&output);
    return;
  }
  cj_pack_entry *added = add_entry();
  snprintf(added->path, sizeof added->path, "%s", path);
  added->text = output;
}

// Loads, and so embeds, the headers that plain C or C++ of that standard can include.
static void survey_plain(const char *standard) {
  cj_strings flags = {0};
  if (strchr(standard, '+')) cj_add_flags(cj_plain_cxx_flags, CJ_COUNT(cj_plain_cxx_flags), &flags);
  else cj_strings_add(&flags, "-xc");
  cj_add_flags(cj_plain_flags, CJ_COUNT(cj_plain_flags), &flags);
  cj_strings_add(&flags, "-std=%s", standard);
  run(cj_bridge_precompile_header, CJ_EMBEDDED "plain-headers.h", flags, NULL);
}

// `more` is NULL, or a NULL-terminated list of extra flags.
static void make(bridge_function *product, const char *source, unsigned standard,
                 const char *const *more, const char *path) {
  cj_strings flags = {0};
  cj_add_baking_flags(standard, product == cj_bridge_compile_library ? "off" : "fast", &flags);
  for (; more && *more; more++) cj_strings_add(&flags, "%s", *more);

  run(product, source, flags, path);
}

static void make_headers(unsigned standard) {
  char base[sizeof entries->path];
  char path[sizeof entries->path];
  char text[sizeof entries->path];
  snprintf(base, sizeof base, CJ_PRELUDE_PATH_FORMAT, standard);
  make(cj_bridge_precompile_header, CJ_PRELUDE_SOURCE, standard, NULL, base);

  for (size_t i = 0; i < CJ_COUNT(cj_gpu_tiers); i++) {
    snprintf(path, sizeof path, CJ_TIER_PATH_FORMAT, standard, cj_gpu_tiers[i]);
    snprintf(text, sizeof text, "-D__CUDA_ARCH__=(%u * 10)", cj_gpu_tiers[i]);
    const char *const flags[] = {"-fno-validate-pch",
                                 "-include-pch",
                                 base,
                                 text,
                                 "-D__CUDAJIT_BAKING__",
                                 "-include",
                                 "per_gpu.h",
                                 standard >= 11 ? "-D__NV_BUILTIN_MOVE_FORWARD" : NULL,
                                 "-D__NV_BUILTIN_INITIALIZER_LIST",
                                 NULL};
    make(cj_bridge_precompile_header, CJ_EMBEDDED "prelude/nothing.h", standard, flags, path);
  }

  for (size_t i = 0; i < CJ_COUNT(cj_baked_headers); i++) {
    snprintf(path, sizeof path, CJ_BAKED_FOLDER_FORMAT "%s.pch", standard, cj_baked_headers[i]);
    snprintf(text, sizeof text, CJ_EMBEDDED "include/cudajit/%s.h", cj_baked_headers[i]);
    const char *const flags[] = {"-fno-validate-pch", "-include-pch", base, "-include", text, NULL};
    make(cj_bridge_precompile_header, CJ_EMBEDDED "prelude/nothing.h", standard, flags, path);
    memcpy(base, path, sizeof base);
  }
}

// The prelude that most compiles read is stored uncompressed, so that a process's first compile
// unpacks nothing large and touches only the pages that it needs.
static bool stays_unpacked(const char *path) {
  char prelude[sizeof entries->path];
  snprintf(prelude, sizeof prelude, CJ_PRELUDE_PATH_FORMAT, CJ_DEFAULT_STANDARD);
  return strcmp(path, prelude) == 0;
}

// A header that was precompiled for another standard is much like the one for the default standard.
static void choose_base(cj_pack_entry *file) {
  const char *folder = strstr(file->path, "/baked/c++");
  if (!folder) return;
  snprintf(file->base, sizeof file->base, CJ_BAKED_FOLDER_FORMAT "%s", CJ_DEFAULT_STANDARD,
           strrchr(folder, '/') + 1);
  if (strcmp(file->base, file->path) == 0) *file->base = '\0';
}

// The blocks are small, so that a compile unpacks little more than it reads.
static void write_results(void) {
  enum { BLOCK_SIZE = 128 << 10 };
  size_t count = 0;
  for (cj_pack_entry *file = entries; file < entries + entry_count; file++) {
    if (strstr(file->path, CJ_EMBEDDED "math/") || strstr(file->path, CJ_EMBEDDED "cpu/") ||
        strstr(file->path, CJ_EMBEDDED "opencl/") || strstr(file->path, "-headers.h"))
      continue;
    file->is_alone = strstr(file->path, CJ_EMBEDDED "baked/");
    choose_base(file);
    file->stays_unpacked = stays_unpacked(file->path);
    entries[count++] = *file;
  }
  cj_pack_write("baked", entries, count, BLOCK_SIZE);
}

int main(int argc, char **argv) {
  if (argc < 4) errx(2, "usage: bake CLANG_HEADERS LIBCXX_HEADERS OUR_HEADERS NAME...");
  clang_folder = argv[1];
  libcxx_folder = argv[2];
  our_folder = argv[3];
  for (int i = 4; i < argc; i++)
    if (!read_entry(argv[i])) err(1, "%s", argv[i]);
  static const unsigned standards[] = {3, 11, 14, 17, 20};
  for (size_t i = 0; i < CJ_COUNT(standards); i++) make_headers(standards[i]);
  // The newest standard includes the most headers, and the oldest includes a few others.
  make(cj_bridge_precompile_header, survey, 20, NULL, NULL);
  make(cj_bridge_precompile_header, survey, 3, NULL, NULL);
  make(cj_bridge_compile_library, CJ_EMBEDDED "math/library.cu", 17, NULL, CJ_LIBRARY_PATH);
  make(cj_bridge_compile_library, CJ_EMBEDDED "cpu/library.cu", 20, NULL, CJ_CPU_LIBRARY_PATH);
  const char *const on_cuda[] = {"-include", "prelude.h", NULL};
  make(cj_bridge_compile_library, CJ_EMBEDDED "opencl/library.cu", 20, on_cuda,
       CJ_OPENCL_LIBRARY_PATH);
  if (!read_entry("clang/opencl-c-base.h")) err(1, "opencl-c-base.h");
  // Only whole programs include these, through the system's headers or on their own.
  static const char *const for_programs[] = {"clang/inttypes.h", "clang/cpuid.h", "clang/unwind.h",
                                             "clang/mm_malloc.h"};
  for (size_t i = 0; i < CJ_COUNT(for_programs); i++)
    if (!read_entry(for_programs[i])) err(1, "%s", for_programs[i]);
  static const char *const plain_standards[] = {"gnu17", "gnu23", "gnu++03", "gnu++20"};
  for (size_t i = 0; i < CJ_COUNT(plain_standards); i++) survey_plain(plain_standards[i]);
  write_results();
  _Exit(0); // see base/os/windows/libc/err.h
}
