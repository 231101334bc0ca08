// Lists of words, temporary files and other programs.
#include "cli/cc/cc.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((format(printf, 1, 0))) static char *formatted(const char *format, va_list args) {
  char *text;
  if (vasprintf(&text, format, args) < 0) fail(EXIT_FAULT, "out of memory");
  return text;
}

char *text_of(const char *format, ...) {
  va_list args;
  va_start(args, format);
  char *text = formatted(format, args);
  va_end(args);
  return text;
}

void add(words *list, const char *format, ...) {
  const char **items =
      (const char **)realloc((void *)list->items, (list->count + 2) * sizeof *items);
  if (!items) fail(EXIT_FAULT, "out of memory");
  list->items = items;
  va_list args;
  va_start(args, format);
  items[list->count++] = formatted(format, args);
  va_end(args);
  items[list->count] = NULL;
}

void add_all(words *list, const words *more) {
  for (size_t i = 0; i < more->count; i++) add(list, "%s", more->items[i]);
}

bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

bool is_one_of(const char *word, const char *list) {
  for (size_t length; *list; list += length + (list[length] == ' ')) {
    length = strcspn(list, " ");
    if (strncmp(word, list, length) == 0 && !word[length]) return true;
  }
  return false;
}

const char *ending_of(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot && !strchr(dot, '/') ? dot : "";
}

bool run_program(const words *command, bool quiet) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = STDOUT_FILENO; quiet && stream <= STDERR_FILENO; stream++)
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0);
  // The command ignores these signals, and the program would inherit that.
  posix_spawnattr_t attributes;
  sigset_t ignored;
  sigemptyset(&ignored);
  sigaddset(&ignored, SIGPIPE);
  sigaddset(&ignored, SIGXFSZ);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  pid_t child;
  int status = 1;
  int failure = posix_spawnp(&child, command->items[0], &actions, &attributes,
                             (char *const *)command->items, environ);
  if (!failure && waitpid(child, &status, 0) < 0) failure = errno;
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (failure)
    fail(EXIT_FAULT, "cannot run %s: %s. Install g++, or name a compiler with -ccbin",
         command->items[0], strerror(failure));
  return !status;
}

contents map_file(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  if (file < 0 || fstat(file, &status))
    fail(EXIT_FAULT, "cannot read %s: %s", path, strerror(errno));
  char *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  return bytes == MAP_FAILED ? (contents){"", 0} : (contents){bytes, (size_t)status.st_size};
}

static char *folder;
static words temporaries;

static void remove_temporaries(void) {
  for (size_t i = 0; i < temporaries.count; i++) remove(temporaries.items[i]);
  remove(folder);
}

char *temporary_path(const char *ending) {
  if (!folder) {
    const char *parent = getenv("TMPDIR");
    folder = text_of("%s/cudajit-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(folder))
      fail(EXIT_FAULT, "cannot make the folder %s: %s", folder, strerror(errno));
    atexit(remove_temporaries);
  }
  add(&temporaries, "%s/%zu%s", folder, temporaries.count, ending);
  return (char *)temporaries.items[temporaries.count - 1];
}

// A build folder has its archives at the top, and not in lib/.
char *package_path(const char *name) {
  char *root = realpath("/proc/self/exe", NULL);
  if (!root) fail(EXIT_FAULT, "cannot find the command's own path: %s", strerror(errno));
  for (int up = 0; up < 2 && strrchr(root, '/'); up++) *strrchr(root, '/') = '\0';
  char *path = text_of("%s/%s", root, name);
  char *in_build = text_of("%s/%s", root, strchr(name, '/') + 1);
  free(root);
  bool is_installed = access(path, R_OK) == 0;
  if (!is_installed && access(in_build, R_OK))
    fail(EXIT_FAULT, "%s is missing; cudajit cc needs the whole package, not only the command",
         path);
  free(is_installed ? in_build : path);
  return is_installed ? path : in_build;
}
