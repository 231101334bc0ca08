// The processes between the host and its workers.
#include "isolate/isolate.h"

#include "base/process.h"
#include "compile/preamble.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// A message of one byte that carries a worker's sockets.
typedef struct {
  struct msghdr message;
  struct iovec data;
  char byte;
  _Alignas(struct cmsghdr) char rights[CMSG_SPACE(sizeof(cj_sockets))];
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

static void close_both(cj_sockets sockets) {
  if (sockets.channel >= 0) close(sockets.channel);
  if (sockets.keeper >= 0) close(sockets.keeper);
}

// It kills the worker when the host hangs up or dies, and reports how the worker ended.
_Noreturn static void keep_worker(cj_sockets sockets, uint64_t memory_bytes) {
  int alive[2];
  signal(SIGCHLD, SIG_DFL);
  pid_t worker = pipe(alive) ? -1 : fork();
  if (worker < 0) _exit(1);
  if (!worker) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(sockets.keeper);
    cj_worker_serve(sockets.channel, memory_bytes);
  }
  close(alive[1]);
  close(sockets.channel);
  struct pollfd either[] = {{sockets.keeper, POLLIN, 0}, {alive[0], POLLIN, 0}};
  while (poll(either, 2, -1) < 0 && errno == EINTR) {}
  int status = 0;
  kill(worker, SIGKILL);
  waitpid(worker, &status, 0);
  if (sockets.keeper >= 0) send(sockets.keeper, &status, sizeof status, MSG_NOSIGNAL);
  _exit(0);
}

_Noreturn static void take_orders(int control, uint64_t memory_bytes) {
  signal(SIGCHLD, SIG_IGN);
  for (order next;;) {
    struct cmsghdr *rights = prepare(&next);
    if (recvmsg(control, &next.message, 0) <= 0) _exit(0);
    cj_sockets sockets = {-1, -1};
    if (next.message.msg_controllen)
      memcpy(&sockets, CMSG_DATA(rights), rights->cmsg_len - CMSG_LEN(0));
    if (!fork()) {
      close(control);
      keep_worker(sockets, memory_bytes);
    }
    close_both(sockets);
  }
}

// It forks again, so that the helper is no child for the host's wait() to trip over.
_Noreturn static void become_helper(int control, uint64_t memory_bytes) {
  cj_bridge_forget();
  cj_preamble_forget_all();
  cj_shed_host(control);
  pid_t helper = fork();
  if (!helper) take_orders(control, memory_bytes);
  if (helper < 0) helper = -errno;
  send(control, &helper, sizeof helper, MSG_NOSIGNAL);
  _exit(0);
}

int cj_helper_start(uint64_t memory_bytes, int *control, pid_t *helper) {
  int pair[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair)) return errno;
  // No handler of the host's may run in the child.
  sigset_t all;
  sigset_t saved;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &saved);
  pid_t child = fork();
  if (!child) become_helper(pair[1], memory_bytes);
  *helper = child < 0 ? -errno : -ECHILD;
  close(pair[1]);
  if (child > 0) {
    waitpid(child, NULL, 0);
    recv(pair[0], helper, sizeof *helper, MSG_DONTWAIT);
  }
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  if (*helper < 0) close(pair[0]);
  else *control = pair[0];
  return *helper < 0 ? -*helper : 0;
}

int cj_helper_fork_worker(int control, cj_sockets *worker) {
  enum { TYPE = SOCK_STREAM | SOCK_CLOEXEC };
  int channel[2] = {-1, -1};
  int keeper[2] = {-1, -1};
  int failure =
      socketpair(AF_UNIX, TYPE, 0, channel) || socketpair(AF_UNIX, TYPE, 0, keeper) ? errno : 0;
  const cj_sockets theirs = {channel[1], keeper[1]};
  order made;
  struct cmsghdr *rights = prepare(&made);
  *rights = (struct cmsghdr){
      .cmsg_len = CMSG_LEN(sizeof theirs), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  memcpy(CMSG_DATA(rights), &theirs, sizeof theirs);
  if (!failure && TEMP_FAILURE_RETRY(sendmsg(control, &made.message, MSG_NOSIGNAL)) < 0)
    failure = errno;
  close_both(theirs);
  *worker = (cj_sockets){channel[0], keeper[0]};
  if (failure) close_both(*worker);
  return failure;
}
