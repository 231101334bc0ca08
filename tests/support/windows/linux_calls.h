// Every test for Windows begins with this header, after the product's posix.h. It lets the tests
// that were written for Linux compile. One that reaches something that Windows lacks is skipped,
// with that reason.
#ifndef LINUX_CALLS_H
#define LINUX_CALLS_H

#include <fcntl.h>
#include <signal.h>

// ---- system.c has these

// Starts this program again to run that test. Returns the process's handle.
void *start_self(const char *test, FILE *output);
int shorten_file(const char *path, long size);
unsigned alarm(unsigned seconds);
void srand48(long seed);
long mrand48(void);
enum { GLOB_NOSORT, GLOB_APPEND };
typedef struct {
  size_t gl_pathc;
  char **gl_pathv;
} glob_t;
int glob(const char *pattern, int flags, void *on_error, glob_t *found);

#define globfree(found) free((void *)(found)->gl_pathv)
#define unsetenv(name) _putenv_s(name, "")
#define stpcpy(to, from) ((char *)mempcpy(to, from, strlen(from) + 1) - 1)
#define pwrite(file, bytes, size, at) (lseek(file, at, SEEK_SET), write(file, bytes, size))
#define truncate(path, size) shorten_file(path, size)
wchar_t *cj_widen_path(const char *path); // NOLINT(readability-redundant-declaration)
#define open(path, ...) _wopen(cj_widen_path(path), __VA_ARGS__)
#define unlink(path) remove(path)
#define ffs __builtin_ffs
#define ffsll __builtin_ffsll

// ---- Windows has nothing like these

_Noreturn void skip(const char *reason);
#define LACKS(what) (skip("Windows has no " what), 0)
#define fork() LACKS("fork")
#define wait(...) LACKS("fork")
#define waitpid(...) LACKS("fork")
#define pipe(...) LACKS("fork")
#define WIFEXITED(status) (status)
#define WIFSIGNALED(status) (status)
#define WIFSTOPPED(status) (status)
#define WEXITSTATUS(status) (status)
#define WTERMSIG(status) (status)
#define kill(...) LACKS("signals")
#define setitimer(...) LACKS("signals")
#define sigaction(...) LACKS("signals")
#define sigismember(...) LACKS("signals")
#define ptrace(...) LACKS("ptrace")
#define prctl(...) LACKS("prctl")
#define fcntl(...) LACKS("fcntl")
#define dl_iterate_phdr(...) LACKS("dl_iterate_phdr")
#define mkfifo(...) LACKS("named pipes among its files")
#define symlink(...) LACKS("symbolic links for every user")
#define unshare(...) LACKS("mount namespaces")
#define mount(...) LACKS("mount namespaces")
#define getrlimit(...) LACKS("resource limits")
#define setrlimit(...) LACKS("resource limits")
enum { SIGKILL = 9, SIGSTOP = 19 };
typedef _sigset_t sigset_t;
struct dl_phdr_info;
struct sigaction {
  void (*sa_handler)(int);
};
struct rlimit {
  size_t rlim_cur, rlim_max;
};
struct itimerval {
  struct timeval it_interval, it_value;
};

#endif
