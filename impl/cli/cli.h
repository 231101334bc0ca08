// The cudajit command. It uses the library through cudajit.h only.
#ifndef CLI_H
#define CLI_H

#include "cudajit.h"

#include <stdbool.h>
#include <stdio.h>

enum { EXIT_FAULT = 1, EXIT_USAGE = 2 };

// main.c runs one of these with the words after the command's name.
void run_compile(char **words);
void run_translate(char **words);
void run_cc(char **given);
void run_link(char **words);
void run_embed(char **words);
void run_inspect(char **words);
void run_kernel(char **words);
void run_tune(char **words);
void run_cache(char **words);
void run_devices(char **words);
void run_arch(char **words);

// ---- io.c: each of these ends the command when it fails

__attribute__((format(printf, 2, 3))) _Noreturn void fail(int status, const char *format, ...);
void check(cudajit_error *error);
void *allocate(size_t count, size_t size);

typedef struct {
  char *bytes; // a NUL follows
  size_t size;
} contents;

// "-" is standard input.
contents read_file(const char *path);
// NULL and "-" are standard output. A file is replaced whole or not at all.
void write_file(const char *path, const void *bytes, size_t size);
FILE *start_text(contents *text);
void write_text(FILE *stream, contents *text, const char *path);

void print_json_string(const char *text);

// ---- arguments.c

// If **words is the option, takes it and its value ("NAME VALUE" or "NAME=VALUE").
bool take_value(char ***words, const char *name, const char **value);
bool take_flag(char ***words, const char *name);
_Noreturn void unexpected(const char *word);

// What the commands that compile have in common.
typedef struct {
  const char *path;
  const char **options, **names;
  size_t option_count, name_count;
  const char *output, *depfile;
  bool wants_depfile;
} request;

request new_request(char **words);
// Takes -o, -MD or -MF.
bool take_output_option(char ***words, request *request);
// Takes the source file, a name expression or a compile option for the library.
void take_compile_word(char ***words, request *request);
contents read_source(const request *request);

// ---- cache.c

// Takes an option for the cache or the isolator.
bool take_guest_option(char ***words);
// Each returns NULL if there is none to use.
cudajit_cache *command_cache(void);
cudajit_isolator *command_isolator(void);

// ---- compile.c

// The target may be NULL.
cudajit_compile_desc describe_compile(const request *request, contents source, const char *target);
cudajit_error *compile(const request *request, contents source, const char *target,
                       cudajit_program **program);
// Opens a saved program, or else compiles the source.
cudajit_program *restore_or_compile(const request *request, const char *target);
// Returns a NULL-terminated list of the headers that the programs read, without duplicates.
const char **dependencies(cudajit_program *const *programs, size_t count);
void write_depfile(const request *request, const char *const *headers);

// ---- tune_report.c

// Prints the fastest trials and a summary of the others.
void print_trials(const cudajit_tuning *tuning, bool all);
// Draws each trial's time in the order of the search, as SVG.
void write_chart(const cudajit_tuning *tuning, const char *device, const char *path);

#endif
