// The Linux implementation of base/os/worker.h.
#include "base/os/worker.h"

#include "base/cancel.h"
#include "base/os/linux/descriptor.h"
#include "base/os/linux/shed.h"
#include "base/os/mapping.h"
#include "base/os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// The address space that a compile reserves and hardly touches: its stack, and its thread's heap.
static const uint64_t reserved = (uint64_t)256 << 20;
static uint64_t idle_size; // a worker's address space before any work, plus `reserved`

// A message of one byte that carries a worker's sockets.
typedef struct {
  struct msghdr message;
  struct iovec data;
  char byte;
  _Alignas(struct cmsghdr) char rights[CMSG_SPACE(sizeof(cj_worker_process))];
} order;

static struct cmsghdr *prepare(order *blank) {
  *blank = (order){{.msg_iov = &blank->data,
                    .msg_iovlen = 1,
                    .msg_control = blank->rights,
                    .msg_controllen = sizeof blank->rights},
                   {&blank->byte, 1},
                   0,
                   {0}};
  return (struct cmsghdr *)blank->rights;
}

// Sets errno if it fails. The caller must close both ends even then.
static bool make_pair(int type, int ends[2]) {
  ends[0] = ends[1] = CJ_NO_FILE;
  if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends)) return false;
  return (ends[0] = cj_past_standard_streams(ends[0])) >= 0 &&
         (ends[1] = cj_past_standard_streams(ends[1])) >= 0;
}

void cj_worker_leave(cj_worker_process worker) {
  cj_file_close(worker.channel);
  cj_file_close(worker.keeper);
}

const char *cj_workers_lack(void) { return access("/proc/self/statm", R_OK) ? "/proc" : NULL; }

void cj_worker_exit(int status) { _exit(status); }

static uint64_t address_space(void) {
  char text[64] = "";
  int file = open("/proc/self/statm", O_RDONLY);
  if (file < 0 || read(file, text, sizeof text - 1) < 0) _exit(1);
  close(file);
  return strtoul(text, NULL, 10) * cj_page_size();
}

uint64_t cj_worker_growth(void) {
  uint64_t size = address_space();
  return size > idle_size ? size - idle_size : 0;
}

static void limit_memory(uint64_t bytes) {
  // If the machine runs out of memory first, this is the process to kill.
  int score = open("/proc/self/oom_score_adj", O_WRONLY);
  if (score >= 0) cj_file_write(score, "1000", 4), close(score);
  idle_size = address_space() + reserved;
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit)) _exit(1);
  if (limit.rlim_cur > idle_size && limit.rlim_cur - idle_size > bytes)
    limit.rlim_cur = idle_size + bytes;
  if (setrlimit(RLIMIT_AS, &limit)) _exit(1);
}

// The keeper process. It forks the worker, kills it when the host hangs up or dies, and reports how
// the worker ended.
_Noreturn static void keep_worker(cj_worker_process sockets, const cj_worker_program *program) {
  int alive[2];
  signal(SIGCHLD, SIG_DFL);
  pid_t worker = pipe(alive) ? -1 : fork();
  if (worker < 0) _exit(1);
  if (!worker) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(sockets.keeper);
    limit_memory(program->memory_bytes);
    _exit(program->serve(sockets.channel, program->memory_bytes));
  }
  close(alive[1]);
  struct pollfd either[] = {{sockets.keeper, POLLIN, 0}, {alive[0], POLLIN, 0}};
  while (poll(either, 2, -1) < 0 && errno == EINTR) {}
  int status = 0;
  kill(worker, SIGKILL);
  waitpid(worker, &status, 0);
  if (sockets.keeper >= 0) send(sockets.keeper, &status, sizeof status, MSG_NOSIGNAL);
  // Closing would not do. A child that the host forked meanwhile may hold a copy of this end.
  if (sockets.channel >= 0) shutdown(sockets.channel, SHUT_RDWR);
  _exit(0);
}

_Noreturn static void take_orders(int control, const cj_worker_program *program) {
  signal(SIGCHLD, SIG_IGN);
  for (order next;;) {
    struct cmsghdr *rights = prepare(&next);
    if (recvmsg(control, &next.message, 0) <= 0) _exit(0);
    cj_worker_process sockets = {-1, -1};
    if (next.message.msg_controllen)
      memcpy(&sockets, CMSG_DATA(rights), rights->cmsg_len - CMSG_LEN(0));
    if (!fork()) {
      close(control);
      keep_worker(sockets, program);
    }
    cj_worker_leave(sockets);
  }
}

// We fork a second time, so that the helper is not a child of the host and the host's wait() never
// sees it.
_Noreturn static void become_helper(int control, const cj_worker_program *program) {
  program->reset();
  cj_shed_host(control);
  pid_t helper = fork();
  if (!helper) take_orders(control, program);
  if (helper < 0) helper = -errno;
  send(control, &helper, sizeof helper, MSG_NOSIGNAL);
  _exit(0);
}

int cj_helper_start(const cj_worker_program *program, cj_helper *helper) {
  int pair[2];
  if (!make_pair(SOCK_SEQPACKET, pair)) {
    int failure = errno;
    cj_file_close(pair[0]);
    cj_file_close(pair[1]);
    return failure;
  }
  // We block all signals, so that none of the host's handlers can run in the child.
  sigset_t all;
  sigset_t saved;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &saved);
  pid_t child = fork();
  if (!child) become_helper(pair[1], program);
  pid_t result = child < 0 ? -errno : -ECHILD; // the helper's id, or a negated errno value
  close(pair[1]);
  if (child > 0) {
    waitpid(child, NULL, 0);
    recv(pair[0], &result, sizeof result, MSG_DONTWAIT);
  }
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  if (result < 0) close(pair[0]);
  else *helper = (cj_helper){pair[0], result, program->memory_bytes};
  return result < 0 ? -result : 0;
}

// The helper is our child only if we are the process that adopts orphans.
void cj_helper_end(cj_helper *helper) {
  if (helper->process) shutdown(helper->control, SHUT_RDWR);
  cj_file_close(helper->control);
  if (helper->process) waitpid(helper->process, NULL, 0);
  *helper = (cj_helper){CJ_NO_FILE, 0, 0};
}

int cj_worker_start(const cj_helper *helper, cj_worker_process *worker) {
  if (helper->control < 0) return EPIPE;
  int channel[2];
  int keeper[2] = {CJ_NO_FILE, CJ_NO_FILE};
  int failure = make_pair(SOCK_STREAM, channel) && make_pair(SOCK_STREAM, keeper) ? 0 : errno;
  const cj_worker_process theirs = {channel[1], keeper[1]};
  order made;
  struct cmsghdr *rights = prepare(&made);
  *rights = (struct cmsghdr){
      .cmsg_len = CMSG_LEN(sizeof theirs), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  memcpy(CMSG_DATA(rights), &theirs, sizeof theirs);
  if (!failure && TEMP_FAILURE_RETRY(sendmsg(helper->control, &made.message, MSG_NOSIGNAL)) < 0)
    failure = errno;
  cj_worker_leave(theirs);
  *worker = (cj_worker_process){channel[0], keeper[0]};
  if (failure) cj_worker_leave(*worker);
  return failure == ECONNRESET ? EPIPE : failure;
}

bool cj_worker_is_alive(cj_worker_process worker) {
  return !poll(&(struct pollfd){worker.channel, POLLIN, 0}, 1, 0);
}

static cj_worker_end end_of(int status) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS, SIGABRT};
  if (WIFEXITED(status) && WEXITSTATUS(status) == ENOMEM)
    return (cj_worker_end){CJ_WORKER_OUT_OF_MEMORY, NULL};
  if (!WIFSIGNALED(status) || WTERMSIG(status) == SIGKILL)
    return (cj_worker_end){CJ_WORKER_KILLED, NULL};
  cj_worker_end end = {CJ_WORKER_ENDED, strsignal(WTERMSIG(status))};
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    if (WTERMSIG(status) == faults[i]) end.how = CJ_WORKER_CRASHED;
  return end;
}

cj_worker_end cj_worker_stop(cj_worker_process worker) {
  enum { PATIENCE_MS = 5000 };
  int status = -1;
  shutdown(worker.keeper, SHUT_WR);
  TEMP_FAILURE_RETRY(poll(&(struct pollfd){worker.keeper, POLLIN, 0}, 1, PATIENCE_MS));
  recv(worker.keeper, &status, sizeof status, MSG_DONTWAIT);
  cj_worker_leave(worker);
  return end_of(status);
}

int cj_worker_transfer(cj_handle channel, bool sends, void *bytes, size_t size, double deadline,
                       const cudajit_cancel *cancel) {
  enum { CANCEL_SEEN_WITHIN_MS = 10 };
  for (char *at = bytes; size;) {
    if (cj_is_cancelled(cancel)) return ECANCELED;
    if (deadline > 0 && cj_seconds() > deadline) return ETIMEDOUT;
    ssize_t count = sends ? send(channel, at, size, MSG_DONTWAIT | MSG_NOSIGNAL)
                          : recv(channel, at, size, MSG_DONTWAIT);
    if (!count) return EPIPE;
    if (count > 0) at += count, size -= (size_t)count;
    else if (errno != EAGAIN && errno != EINTR) return errno;
    else
      poll(&(struct pollfd){channel, sends ? POLLOUT : POLLIN, 0}, 1,
           deadline > 0 ? CANCEL_SEEN_WITHIN_MS : -1);
  }
  return 0;
}
