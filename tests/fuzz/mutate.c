// usage: mutate FIRST COUNT FOLDER SOURCE...
// Compiles COUNT mutations of the sources, numbered from FIRST, without an isolator. It lists those
// that kill their process, hang, or run out of memory, saves them in FOLDER, and carries on in a
// new process. A source that does not compile as it is, is left out. The same number and sources
// give the same mutation.
#include "cudajit.h"
#include "mutation.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CPU_SECONDS = 10, WALL_SECONDS = 300, MEMORY_GIB = 4, OUT_OF_MEMORY = 3 };

typedef struct {
  const char *path;
  char *text;
} source;
static source *sources;
static size_t source_count;

typedef struct {
  const char *path, *target;
  char *text;
} mutant;

// The process that compiles shares this with its parent.
typedef struct {
  uint64_t next, programs, errors;
} progress;

_Noreturn static void give_up(const char *what) { perror(what), exit(2); }

static cudajit_code compile(mutant input) {
  const cudajit_compile_desc desc = {
      .struct_size = sizeof desc, .source = input.text, .name = input.path, .target = input.target};
  cudajit_program *program;
  cudajit_error *error = cudajit_compile(&desc, &program);
  cudajit_code code = cudajit_error_code(error);
  cudajit_error_free(error);
  cudajit_program_release(program);
  return code;
}

// Block comments are left out, because a change in one would test nothing.
static void add_source(const char *path) {
  char *text = NULL;
  FILE *file = fopen(path, "r");
  if (!file || getdelim(&text, &(size_t){0}, 0, file) < 0) give_up(path);
  fclose(file);
  for (char *start, *end; (start = strstr(text, "/*")) && (end = strstr(start + 2, "*/"));)
    memmove(start, end + 2, strlen(end + 2) + 1);
  if (compile((mutant){path, "sm_90", text})) free(text);
  else sources[source_count++] = (source){path, text};
}

static mutant make_mutant(uint64_t number) {
  const source *original = &sources[random_below(&number, source_count)];
  const source *other = &sources[random_below(&number, source_count)];
  size_t kind = random_below(&number, 16);
  const char *target = kind < 1 ? "cpu+v3" : kind < 3 ? "opencl" : "sm_90";
  return (mutant){original->path, target,
                  mutated(original->text, other->text, random_below(&number, SIZE_MAX))};
}

_Noreturn static void work(progress *done, uint64_t end) {
  setrlimit(RLIMIT_AS, &(struct rlimit){(rlim_t)MEMORY_GIB << 30, (rlim_t)MEMORY_GIB << 30});
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  for (; done->next < end; done->next++) {
    if (done->next % 1000 == 0) printf("at %llu\n", (unsigned long long)done->next);
    mutant input = make_mutant(done->next);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS}, NULL);
    alarm(WALL_SECONDS);
    cudajit_code code = compile(input);
    if (code == CUDAJIT_ERROR_OUT_OF_MEMORY) _exit(OUT_OF_MEMORY);
    ++*(code ? &done->errors : &done->programs);
    free(input.text);
  }
  _exit(0);
}

static void report(const char *folder, uint64_t number, int status) {
  mutant input = make_mutant(number);
  const char *ending = strrchr(input.path, '.');
  char path[4096];
  snprintf(path, sizeof path, "%s/%llu%s", folder, (unsigned long long)number,
           ending ? ending : "");
  FILE *file = fopen(path, "w");
  if (!file || fputs(input.text, file) < 0 || fclose(file)) give_up(path);
  int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  printf("%s: %s for %s, from %s\n", path,
         signal == SIGPROF || signal == SIGALRM ? "Hang"
         : signal                               ? strsignal(signal)
         : WEXITSTATUS(status) == OUT_OF_MEMORY ? "Out of memory"
                                                : "Exit",
         input.target, input.path);
  free(input.text);
}

int main(int argc, char **argv) {
  if (argc < 5) return fputs("usage: mutate FIRST COUNT FOLDER SOURCE...\n", stderr), 2;
  setvbuf(stdout, NULL, _IOLBF, 0);
  progress *done =
      mmap(NULL, sizeof *done, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  sources = calloc((size_t)argc, sizeof *sources);
  if (done == MAP_FAILED || !sources) give_up("mutate");
  for (int i = 4; i < argc; i++) add_source(argv[i]);
  printf("%zu of %d sources compile\n", source_count, argc - 4);
  if (!source_count) return 2;

  size_t found = 0;
  done->next = strtoull(argv[1], NULL, 10);
  for (uint64_t end = done->next + strtoull(argv[2], NULL, 10); done->next < end;) {
    pid_t worker = fork();
    if (!worker) work(done, end);
    int status;
    if (worker < 0 || waitpid(worker, &status, 0) < 0) give_up("mutate");
    if (status) report(argv[3], done->next++, status), found++;
  }
  printf("%llu programs, %llu errors, %zu deaths or hangs\n", (unsigned long long)done->programs,
         (unsigned long long)done->errors, found);
  return found != 0;
}
