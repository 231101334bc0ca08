// `cudajit cc`, which stands in for nvcc. Each function ends the command when it fails.
#ifndef CLI_CC_H
#define CLI_CC_H

#include "cli/cli.h"

// A list of words that ends with NULL. Initialise it with zeros.
typedef struct {
  const char **items;
  size_t count;
} words;

// ---- tools.c

__attribute__((format(printf, 2, 3))) void add(words *list, const char *format, ...);
void add_all(words *list, const words *more);
__attribute__((format(printf, 1, 2))) char *text_of(const char *format, ...);
bool starts_with(const char *text, const char *start);
bool is_one_of(const char *word, const char *list); // the list is separated by spaces
// The part of a path from its last dot, or "".
const char *ending_of(const char *path);

// Runs a program, and returns whether it succeeded. With `quiet`, its output is dropped.
bool run_program(const words *command, bool quiet);
// The bytes are empty for a file that cannot be mapped, such as /dev/null.
contents map_file(const char *path);
// Returns the path of a new file in a folder that is removed when the command ends.
char *temporary_path(const char *ending);
// Returns the path of a part of the package, such as "lib/libcudajit.a".
char *package_path(const char *name);

// ---- settings.c

typedef struct {
  enum { LINK, COMPILE, DEVICE_LINK, ARCHIVE, PTX, DEPENDENCIES } goal;
  const char *output;
  bool all_are_cuda, for_shared_library, relocatable, no_cpu, checked, openmp, verbose;
  const char *host_compiler;
  words targets; // the GPUs
  words options; // for cudajit_compile, on both sides
  words cpu_only;
  words host_side;      // for `clang -cc1`, on the host's side of a CUDA source
  words plain;          // for the host's compiler, on any other source
  const char *standard; // NULL, or as in "c++17"
  // The files and the linker's flags, in the user's order. A word that starts with a dash is a
  // flag.
  words inputs;
  bool wants_depfile, users_headers_only;
  const char *depfile, *rule_target;
} settings;

settings read_settings(char **given);

// ---- host_flags.c

// Takes one flag in GCC's spelling.
void take_host_flag(settings *all, const char *flag);

// ---- processor_flags.c, in the architecture's folder

// Adds what the flag means to Clang's words for the host's side. Returns false for an unknown flag.
bool take_processor_flag(words *side, const char *flag);

// ---- embed-intrinsics.cmake

extern const cudajit_header intrinsics_headers[];
extern const size_t intrinsics_header_count;

// ---- sources.c

// Compiles a CUDA source to an object file.
void compile_cuda(const settings *all, const char *path, const char *output);
void compile_to_ptx(const settings *all, const char *path, const char *output);
void list_dependencies(const settings *all, const char *path, const char *target);
// Makes an object file that holds only this device code.
void wrap_bundle(contents bundle, const char *output);

// ---- bundles.c

// The device code for one target, or the reason why there is none.
typedef struct {
  cudajit_program *program;
  const char *reason;
} device_code;

contents make_bundle(const device_code *codes, size_t count, uint64_t flags);
// Links the relocatable device code that is in these files. Returns no bytes if there is none.
contents link_device_code(const words *paths);

#endif
