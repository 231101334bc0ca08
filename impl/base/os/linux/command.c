// The Linux implementation of base/os/command.h.
#include "base/os/command.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

char **cj_command_start(char **words) {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  return words;
}

// The command goes on in a child process, which its parent watches.
int cj_command_watch(cj_ending *ending) {
  signal(SIGCHLD, SIG_DFL);
  pid_t child = fork();
  if (!child) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return 0;
  }
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0) return errno;
  if (WIFEXITED(status)) exit(WEXITSTATUS(status));
  int number = WTERMSIG(status);
  ending(number != SIGKILL && number != SIGTERM && number != SIGINT && number != SIGHUP,
         strsignal(number));
  return EINTR;
}

bool cj_command_is_same_file(const char *first, const char *second) {
  struct stat a;
  struct stat b;
  return !stat(first, &a) && !stat(second, &b) && S_ISREG(a.st_mode) && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

bool cj_command_is_special_file(const char *path) {
  struct stat status;
  return !lstat(path, &status) && !S_ISREG(status.st_mode);
}
