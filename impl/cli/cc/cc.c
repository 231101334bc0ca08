// Compiles each input of `cudajit cc`, and has the host's compiler link the objects.
#include "cli/cc/cc.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void run_or_exit(const settings *all, const words *command) {
  for (size_t i = 0; all->verbose && i < command->count; i++)
    fprintf(stderr, "%s%c", command->items[i], i + 1 < command->count ? ' ' : '\n');
  if (!run_program(command, false)) exit(EXIT_FAULT);
}

static bool is_cuda(const settings *all, const char *path) {
  const char *ending = ending_of(path);
  return strcmp(ending, ".cu") == 0 || (all->all_are_cuda && !is_one_of(ending, ".o .a .so"));
}

static bool is_source(const settings *all, const char *word) {
  return *word != '-' &&
         (is_cuda(all, word) || is_one_of(ending_of(word), ".c .cc .cpp .cxx .C .c++"));
}

// The name of a source without its folder, and with another ending.
static char *name_after(const char *path, const char *ending) {
  const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  return text_of("%.*s%s", (int)(strlen(name) - strlen(ending_of(name))), name, ending);
}

static void compile_plain(const settings *all, const char *path, const char *output) {
  bool is_c = strcmp(ending_of(path), ".c") == 0;
  words command = {0};
  add(&command, "%s", all->host_compiler);
  add(&command, is_c ? "-xc" : "-xc++");
  if (all->standard && is_c == !strchr(all->standard, '+')) add(&command, "-std=%s", all->standard);
  add(&command, "-D__NVCC__");
  add_all(&command, &all->plain);
  add(&command, "-isystem%s", package_path("include/cudajit-cuda"));
  if (all->goal == DEPENDENCIES) add(&command, all->users_headers_only ? "-MM" : "-M");
  else if (all->wants_depfile && all->goal == COMPILE)
    add(&command, all->users_headers_only ? "-MMD" : "-MD");
  if (all->goal == DEPENDENCIES || (all->wants_depfile && all->goal == COMPILE)) {
    if (all->depfile) add(&command, "-MF%s", all->depfile);
    if (all->rule_target) add(&command, "-MT%s", all->rule_target);
  }
  add(&command, "-c");
  add(&command, "%s", path);
  if (output) add(&command, "-o%s", output);
  run_or_exit(all, &command);
}

static void refuse_to_overwrite(const char *path, const char *output) {
  struct stat in;
  struct stat out;
  if (output && !stat(path, &in) && !stat(output, &out) && S_ISREG(in.st_mode) &&
      in.st_dev == out.st_dev && in.st_ino == out.st_ino)
    fail(EXIT_USAGE, "%s is an input; choose another output", output);
}

// Returns the object.
static const char *compile_source(const settings *all, const char *path) {
  bool is_final = all->goal == COMPILE || all->goal == PTX;
  const char *output = !is_final     ? temporary_path(".o")
                       : all->output ? all->output
                                     : name_after(path, all->goal == PTX ? ".ptx" : ".o");
  if (all->goal == PTX && !is_cuda(all, path))
    fail(EXIT_USAGE, "-ptx needs a CUDA source, not %s", path);
  if (!is_cuda(all, path))
    compile_plain(all, path, all->goal == DEPENDENCIES ? all->output : output);
  else if (all->goal == PTX) compile_to_ptx(all, path, output);
  else if (all->goal == DEPENDENCIES) list_dependencies(all, path, name_after(path, ".o"));
  else compile_cuda(all, path, output);
  return output;
}

// Clang's OpenMP code needs LLVM's library, which also serves objects that GCC compiled.
static const char *find_openmp(const settings *all) {
  static const char *const names[] = {"-lomp", "-l:libomp.so.5", "-liomp5"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    words command = {0};
    add(&command, "%s", all->host_compiler);
    add(&command, "-shared");
    add(&command, "-o%s", temporary_path(".so"));
    for (size_t k = 0; k < all->inputs.count; k++)
      if (starts_with(all->inputs.items[k], "-L")) add(&command, "%s", all->inputs.items[k]);
    add(&command, "%s", names[i]);
    if (run_program(&command, true)) return names[i];
  }
  return NULL;
}

// Tells whether an object calls LLVM's OpenMP library.
static bool needs_openmp(const words *objects) {
  bool found = false;
  for (size_t i = 0; !found && i < objects->count; i++) {
    if (*objects->items[i] == '-' || !is_one_of(ending_of(objects->items[i]), ".o .a")) continue;
    contents file = map_file(objects->items[i]);
    found = file.size && memmem(file.bytes, file.size, "__kmpc_", strlen("__kmpc_"));
  }
  return found;
}

static void link_program(const settings *all, const words *objects) {
  const char *output = all->output ? all->output : "a.out";
  words command = {0};
  add(&command, "%s", all->host_compiler);
  add(&command, "-o%s", output);
  if (needs_openmp(objects)) {
    const char *library = find_openmp(all);
    if (!library)
      fail(EXIT_FAULT, "OpenMP in a CUDA source needs LLVM's libomp, which is missing; install "
                       "libomp-dev or libomp-devel");
    add(&command, "-Wl,--push-state,--no-as-needed,%s,--pop-state", library);
  }
  add_all(&command, objects);
  if (all->openmp) add(&command, "-fopenmp");
  size_t before_runtime = command.count;
  for (int round = 0; round < 2; round++) {
    add(&command, "%s", package_path("lib/libcudajit-runtime.a"));
    add(&command, "%s", package_path("lib/libcudajit.a"));
    add(&command, "-ldl");
    add(&command, "-lpthread");
    add(&command, "-lm");
    run_or_exit(all, &command);
    // Only now do we know which members of the archives are part of the program.
    words linked = {0};
    add(&linked, "%s", output);
    contents bundle = round ? (contents){0} : link_device_code(&linked);
    if (!bundle.bytes) break;
    command.count = before_runtime;
    add(&command, "%s", temporary_path(".o"));
    wrap_bundle(bundle, command.items[before_runtime]);
  }
}

static words files_among(const words *objects) {
  words files = {0};
  for (size_t i = 0; i < objects->count; i++)
    if (*objects->items[i] != '-') add(&files, "%s", objects->items[i]);
  return files;
}

static void link_devices_only(const settings *all, const words *objects) {
  words files = files_among(objects);
  contents bundle = link_device_code(&files);
  wrap_bundle(bundle.bytes ? bundle : make_bundle(NULL, 0, 0),
              all->output ? all->output : "a_dlink.o");
}

static void make_archive(const settings *all, const words *objects) {
  const char *output = all->output ? all->output : "a.a";
  words command = {0};
  words files = files_among(objects);
  add(&command, "ar");
  add(&command, "qcs");
  add(&command, "%s", output);
  add_all(&command, &files);
  remove(output);
  run_or_exit(all, &command);
}

void run_cc(char **given) {
  if (*given && is_one_of(*given, "--version -V")) {
    // Build scripts look for "release" and the version of CUDA.
    printf("cudajit cc %s, standing in for Cuda compilation tools, release 13.0, V13.0.88\n",
           cudajit_version());
    return;
  }
  const settings all = read_settings(given);
  size_t sources = 0;
  size_t files = 0;
  for (size_t i = 0; i < all.inputs.count; i++) {
    if (*all.inputs.items[i] == '-') continue;
    refuse_to_overwrite(all.inputs.items[i], all.output);
    sources += is_source(&all, all.inputs.items[i]);
    files++;
  }
  bool links = all.goal == LINK || all.goal == DEVICE_LINK || all.goal == ARCHIVE;
  if (!(links ? files : sources))
    fail(EXIT_USAGE, "give the files to %s; see cudajit --help", links ? "build" : "compile");
  if (!links && all.output && sources > 1)
    fail(EXIT_USAGE, "-o names one output, and there are %zu sources", sources);

  words objects = {0};
  for (size_t i = 0; i < all.inputs.count; i++) {
    const char *word = all.inputs.items[i];
    add(&objects, "%s", is_source(&all, word) ? compile_source(&all, word) : word);
  }
  if (all.goal == LINK) link_program(&all, &objects);
  else if (all.goal == DEVICE_LINK) link_devices_only(&all, &objects);
  else if (all.goal == ARCHIVE) make_archive(&all, &objects);
}
