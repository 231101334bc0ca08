// A forked helper inherits everything from its host. It must not keep the host's pipes and sockets
// open, run the host's signal handlers, write to shared memory, or hold on to gigabytes that the
// host has since freed.
#include "base/os/linux/shed.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

// The size and alignment of glibc's per-thread malloc heaps.
static const uintptr_t window = (uintptr_t)64 << 20;

// In musl this is not malloc itself, and a dynamic program cannot see it.
__attribute__((weak)) void *libc_malloc(size_t size) __asm__("__libc_malloc");

static void close_files(int keep) {
  DIR *listing = opendir("/proc/self/fd");
  for (const struct dirent *each; listing && (each = readdir(listing));) {
    int file = (int)strtol(each->d_name, NULL, 10);
    if (*each->d_name != '.' && file != keep && file != dirfd(listing)) close(file);
  }
  if (listing) closedir(listing);
  else
    for (int file = 0, end = getdtablesize(); file < end; file++)
      if (file != keep) close(file);
  for (int file = 0; file >= 0 && file < STDERR_FILENO;) file = open("/dev/null", O_RDWR);
}

// Releases the pages in the middle of a large anonymous mapping. The kernel merges adjacent
// mappings, so the ends may belong to a stack or to the dynamic loader, and we leave them alone. In
// between, we need only malloc's own heaps, which we recognise because their fourth word is their
// size.
static void drop_large_block(char *start, const char *end) {
  const char *stack = __builtin_frame_address(0);
  for (char *at = start + 2 * window - (uintptr_t)start % window; at + window + window / 8 <= end;
       at += window) {
    bool near_stack = (uintptr_t)stack - ((uintptr_t)at - window) < 3 * window;
    if (((const uintptr_t *)at)[3] != window && !near_stack) madvise(at, window, MADV_DONTNEED);
  }
}

static void drop_memory(void) {
  // We drop private memory only with glibc's malloc, because another allocator's bookkeeping could
  // be anywhere.
  void *(*volatile allocator)(size_t) = malloc;
  bool knows_heaps = allocator == libc_malloc;
  FILE *maps = fopen("/proc/self/maps", "re");
  char *line = NULL;
  // The zeroed variables of a program or library directly follow the writable part of its file. We
  // cannot ask the loader where they are, because a thread of the host may have held its lock.
  const void *variables = NULL;
  for (size_t capacity = 0; maps && getline(&line, &capacity, maps) > 0;) {
    void *start;
    void *end;
    char rights[5];
    char name;
    int fields = sscanf(line, "%p-%p %4s %*s %*s %*s %c", &start, &end, rights, &name);
    if (fields >= 3 && strcmp(rights, "rw-s") == 0)
      munmap(start, (uintptr_t)end - (uintptr_t)start);
    if (fields < 3 || strcmp(rights, "rw-p") != 0) continue;
    if ((fields > 3 && name == '/') || start == variables) variables = end;
    else if (fields == 3 && knows_heaps) drop_large_block(start, end);
  }
  free(line);
  if (maps) fclose(maps);
}

void cj_shed_host(int keep) {
  setsid(); // out of reach of the terminal's signals
  for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  prctl(PR_SET_NAME, "cudajit-helper");
  close_files(keep);
  if (chdir("/")) _exit(1);
  drop_memory();
}
