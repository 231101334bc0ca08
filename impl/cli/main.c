// The entry point of the cudajit command: prints the help, and dispatches to the subcommands.
#include "cli.h"

#include "base/os/command.h"
#include "base/os/path_text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: cudajit compile FILE [-o OUT] [--emit=FORM] [-MD] [-MF PATH] [-e NAME]... [options]\n"
    "       cudajit inspect FILE [--json] [--device ID] [-e NAME]... [options]\n"
    "       cudajit embed FILE --symbol NAME (--source | --targets=LIST) [-o OUT.c]\n"
    "                     [--header OUT.h] [-MD] [-MF PATH] [-e NAME]... [options]\n"
    "       cudajit run FILE --grid X[,Y[,Z]] --block X[,Y[,Z]] [--shared BYTES] [--kernel NAME]\n"
    "                   [--device ID] [--global NAME=IN.npy]... [--repeat N] [options] -- "
    "ARGUMENT...\n"
    "       cudajit tune FILE --size X[,Y[,Z]] --block EXPRESSIONS [--tile EXPRESSIONS]\n"
    "                    [--shared EXPRESSION] [--try NAME=A,B,...]... [--where EXPRESSION]...\n"
    "                    [--trials N|all] [--expect IN.npy]... [--tolerance T] [--problem TEXT]\n"
    "                    [--chart OUT.svg] [--list] [run's other options] -- ARGUMENT...\n"
    "       cudajit translate FILE [-o OUT] [-MD] [-MF PATH] [-e NAME]... [options]\n"
    "       cudajit cc FILE... [-o OUT] [--no-cpu] [--check[=KINDS]] [nvcc's options]\n"
    "       cudajit link PART.cjp... [-o OUT] [--emit=FORM]\n"
    "       cudajit cache [show | trim | clear] [--cache-mib N] [--shared-cache]\n"
    "       cudajit devices\n"
    "       cudajit arch [--format=number|sm|compute|nvcc|cmake] [--min X.Y]\n"
    "       cudajit options | licenses | --version | --help\n";

static const char manual[] =
    "\n"
    "  compile   CUDA or OpenCL to PTX, on standard output without -o. A FILE of - is standard "
    "input.\n"
    "  translate CUDA kernels to OpenCL C, or a whole program to C++ unless OUT ends in .cl\n"
    "  cc        builds a whole CUDA program, as nvcc does; CUDAJIT_DEVICE=cpu runs it on the CPU\n"
    "  run       launches a kernel of a source file or a saved program, and times it\n"
    "  tune      finds the values of macros that make a kernel fastest, among those that give\n"
    "            the right results; --list shows every trial, and not only the ten fastest\n"
    "  link      joins programs that were compiled with -dc\n"
    "  inspect   the kernels and globals of a source file, saved program, .ptx or .cubin; with\n"
    "            --device also each kernel's registers and memory, and the assembler's log\n"
    "  embed     a C file with the source or with programs for sm_75,sm_90,... and NAME_load()\n"
    "  cache     the folder in which compiles are kept, which CUDAJIT_CACHE_DIR can choose\n"
    "  devices   this machine's GPUs, its CPU and its OpenCL devices; fails where there is no GPU\n"
    "  arch      the first GPU's architecture, or for nvcc and cmake those of all the GPUs\n"
    "  options   the compile options as a Markdown table\n"
    "  licenses  the notices of all that is inside\n"
    "\n"
    "  --emit=FORM  ptx, program (the default for OUT.cjp) or cubin (for OUT.cubin; needs a GPU)\n"
    "  --assemble   put this machine's cubin into the saved program too\n"
    "  -e NAME      or --name-expression: instantiate a template, as in 'reduce<float, 256>'\n"
    "  -MD          write the headers read as a Makefile rule, to OUT.d or the PATH of -MF\n"
    "  --cache-mib N, --shared-cache, --cache-stats\n"
    "               the cache's limit; trust a folder that others can write to; print hits and "
    "misses\n"
    "  --isolate, --max-seconds S, --max-mib N\n"
    "               compile under limits, by default 60 seconds and 4096 MiB\n"
    "  --device ID  cuda, cuda:N, cpu, opencl, opencl:N, or any (the default of run)\n"
    "  ARGUMENT     a number; IN.npy; OUT.npy=float32[480,640], which starts as zeros; or\n"
    "               OUT.npy=IN.npy, which starts as that file. For a __local pointer, its bytes\n"
    "\n"
    "Exit status: 0 done, 1 the input or the device was at fault, 2 wrong usage.\n"
    "\n"
    "options:\n";

static void print_help(void) {
  printf("%s%s", usage, manual);
  const cudajit_option_info *option;
  for (size_t i = 0; (option = cudajit_option_at(i)); i++)
    printf("  %s%s%s%s%s\n      %s\n", option->name, *option->short_name ? ", " : "",
           option->short_name, *option->value ? " " : "", option->value, option->help);
}

static void print_cell(const char *text) {
  for (; *text; text++) printf("%s%c", *text == '|' || *text == '_' ? "\\" : "", *text);
}

// This is the table in docs/options.md.
static void print_option_table(void) {
  puts("| option | value | effect |\n|---|---|---|");
  const cudajit_option_info *option;
  for (size_t i = 0; (option = cudajit_option_at(i)); i++) {
    printf(*option->short_name ? "| `%s`, `%s` | " : "| `%s`%s | ", option->name,
           option->short_name);
    print_cell(option->value);
    fputs(" | ", stdout);
    print_cell(option->help);
    puts(" |");
  }
}

static bool launches;

static void explain_ending(bool crashed, const char *how) {
  if (!crashed) fail(EXIT_FAULT, "the compiler's process was ended from outside (%s)", how);
  fail(EXIT_FAULT, "the compiler crashed (%s); this is a bug in cudajit or in Clang%s", how,
       launches ? ". Or a kernel on the CPU used a bad pointer, which --check finds" : "");
}

static void run(const char *name, char **words) {
  static const struct {
    const char *name;
    void (*run)(char **words);
    bool compiles;
  } commands[] = {{"compile", run_compile, true},
                  {"link", run_link, true},
                  {"translate", run_translate, true},
                  {"inspect", run_inspect, true},
                  {"embed", run_embed, true},
                  {"run", run_kernel, true},
                  {"tune", run_tune, true},
                  {"devices", run_devices, false},
                  {"arch", run_arch, false},
                  {"cache", run_cache, false},
#ifdef CJ_WITH_CC
                  {"cc", run_cc, true}
#endif
  };
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
    if (strcmp(commands[i].name, name) != 0) continue;
    launches = commands[i].run == run_kernel || commands[i].run == run_tune;
    int failure = commands[i].compiles ? cj_command_watch(explain_ending) : 0;
    if (failure) fail(EXIT_FAULT, "cannot start the compiler: %s", strerror(failure));
    commands[i].run(words);
    return;
  }
  if (strcmp(name, "cc") == 0)
    fail(EXIT_FAULT, "this cudajit was built without cc, which exists only for Linux");
  fail(EXIT_USAGE, "unknown command '%s'; see cudajit --help", name);
}

int main(int argc, char **argv) {
  if (!(argv = cj_command_start(argv))) fail(EXIT_FAULT, "out of memory");
  // A link named nvcc serves the build scripts that cannot take a command of two words.
  if (argc && strcmp(argv[0] + cj_folder_length(argv[0]), "nvcc") == 0) {
    run("cc", argv + 1);
    return 0;
  }
  if (argc < 2) {
    fputs(usage, stderr);
    return EXIT_USAGE;
  }
  bool help = strcmp(argv[1], "help") == 0;
  for (int i = 1; i < argc; i++)
    help |= strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0;

  if (help) print_help();
  else if (strcmp(argv[1], "--version") == 0) printf("cudajit %s\n", cudajit_version());
  else if (strcmp(argv[1], "options") == 0) print_option_table();
  else if (strcmp(argv[1], "licenses") == 0) fputs(cudajit_licenses(), stdout);
  else run(argv[1], argv + 2);

  if (fflush(stdout) || ferror(stdout))
    fail(EXIT_FAULT, "cannot write to standard output: %s", strerror(errno));
  return 0;
}
