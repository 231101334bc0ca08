// What a host can count on while it uses the driver. In a static program these tests cross between
// two C libraries, and in a dynamic one they show that the same holds there.
#include "device.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static bool on_mock;

static void use_mock(void) {
  on_mock = true;
  setenv("CUDAJIT_DRIVER", MOCK_DRIVER, 1);
}

// Defines gpu_host_NAME, and mock_NAME, which checks all but the kernels' results.
#define DRIVER_TEST(name)                                                                          \
  static void on_either_##name(void);                                                              \
  TEST(gpu_host_##name) { on_either_##name(); }                                                    \
  TEST(mock_##name) { use_mock(), on_either_##name(); }                                            \
  static void on_either_##name(void)

static cudajit_module *module;
static cudajit_kernel *counter;
static void *total;
static atomic_int launches;

static void prepare(void) {
  module = load_source("__global__ void count(int *total) { atomicAdd(total, 1); }"
                       "__global__ void say() { printf(\"kernel \"); }"
                       "__global__ void spin(volatile int *total) { while (*total >= 0) {} }",
                       NULL, NULL);
  counter = kernel_of(module, "count");
  total = to_device(&(int){0}, sizeof(int));
}

static void count_once(void) {
  OK(cudajit_launch(counter, LINE(1, 1), ARGS(POINTER(total))));
  launches++;
}

static void check_count(void) {
  if (!on_mock) CHECK_EQUAL(*(int *)from_device(total, sizeof(int)), launches);
}

static void on_threads(int count, void *(*run)(void *)) {
  pthread_t threads[8];
  for (int i = 0; i < count; i++) CHECK(!pthread_create(&threads[i], NULL, run, &threads[i]));
  for (int i = 0; i < count; i++) CHECK(!pthread_join(threads[i], NULL));
}

// ---- Threads

static void *keep_own_context(void *own) {
  if (on_mock) DRIVER("cuCtxPushCurrent_v2", W(own));
  else DRIVER("cuCtxCreate_v2", W(&own), 0, 0);
  for (int i = 0; i < 300; i++) {
    count_once();
    CHECK(current_context() == own);
  }
  return NULL;
}

DRIVER_TEST(each_thread_keeps_its_own_current_context) {
  prepare();
  on_threads(4, keep_own_context);
  CHECK(!current_context());
  count_once();
  cudajit_device *wrapped;
  FAILS(cudajit_device_wrap_cuda(NULL, &wrapped), INVALID_ARGUMENT, "no current CUDA context");
  check_count();
}

static void *count_and_wait(void *unused) {
  count_once();
  OK(cudajit_device_synchronize(device));
  return unused;
}

static long thread_count(void) {
  char line[256];
  long count = 0;
  FILE *status = fopen("/proc/self/status", "r");
  CHECK(status);
  while (fgets(line, sizeof line, status))
    if (strncmp(line, "Threads:", 8) == 0) count = strtol(line + 8, NULL, 10);
  fclose(status);
  return count;
}

DRIVER_TEST(thousands_of_threads_come_and_go) {
  prepare();
  long threads = thread_count();
  for (int i = 0; i < 100; i++) on_threads(8, count_and_wait);
  size_t resident = resident_bytes();
  for (int i = 0; i < 500; i++) on_threads(8, count_and_wait);
  for (int i = 0; i < 1000 && thread_count() > threads; i++) usleep(10000);
  CHECK_EQUAL(thread_count(), threads);
  // A thread that stayed would hold at least two pages, so 4,000 of them would hold 32 MiB.
  if (resident_bytes() > resident + (4 << 20))
    FAIL("resident memory went from %zu to %zu bytes", resident, resident_bytes());
  check_count();
}

static void *sleep_until_cancelled(void *unused) {
  count_once();
  for (;;) sleep(1);
  return unused;
}

// Both of these work through signals that each C library keeps for itself.
DRIVER_TEST(threads_can_be_cancelled_and_the_user_id_set) {
  prepare();
  pthread_t thread;
  CHECK(!pthread_create(&thread, NULL, sleep_until_cancelled, NULL));
  while (!launches) usleep(1000);
  CHECK(!setgid(getgid()) && !setuid(getuid()));
  void *result;
  CHECK(!pthread_cancel(thread) && !pthread_join(thread, &result));
  CHECK(result == PTHREAD_CANCELED); // NOLINT(performance-no-int-to-ptr)
  count_once();
  check_count();
}

#if ON_X86_64 // elsewhere the canary does not lie in a thread's storage
// A build with -fstack-protector would otherwise report a smashed stack at the first launch.
TEST(mock_driver_has_the_hosts_stack_canary) {
  use_mock();
  unsigned long own, theirs = 0;
  __asm__("mov %%fs:0x28, %0" : "=r"(own));
  DRIVER("cuMockCanary", W(&theirs));
  CHECK_EQUAL(theirs, own);
}
#endif

// ---- Signals

static _Thread_local const void *volatile own_mark;
static atomic_int handled, strangers;

static void check_storage(int number) {
  (void)number;
  handled++;
  strangers += own_mark != &own_mark;
}

DRIVER_TEST(signal_handlers_see_their_own_storage) {
  prepare();
  own_mark = (const void *)&own_mark;
  CHECK(!sigaction(SIGALRM,
                   &(struct sigaction){.sa_handler = check_storage, .sa_flags = SA_RESTART}, NULL));
  CHECK(!setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL));
  while (handled < 2000) {
    for (int i = 0; i < 50; i++) count_once();
    OK(cudajit_device_synchronize(device));
  }
  CHECK(!setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL));
  // The real driver's own threads may take a signal in a dynamic program.
  if (STATIC_PROGRAM || on_mock) CHECK_EQUAL(strangers, 0);
  check_count();
}

// Returns how the child ended. It gets SIGTERM a moment after it has called `stuck`.
static int terminate_when_stuck(void (*stuck)(void), void (*handler)(int)) {
  // Only a child may open the GPU. If the first child finds none, we skip the test.
  if (!on_mock) {
    pid_t probe = fork();
    int status = 0;
    if (!probe) need_device(), exit(0);
    if (waitpid(probe, &status, 0) == probe && status) need_device();
  }
  int ready[2];
  CHECK(!pipe(ready));
  pid_t child = fork();
  if (!child) {
    alarm(100);
    prepare();
    signal(SIGTERM, handler);
    OK(cudajit_launch(kernel_of(module, "spin"), LINE(1, 1), ARGS(POINTER(total))));
    CHECK(write(ready[1], "", 1) == 1);
    stuck();
    exit(1);
  }
  close(ready[1]);
  CHECK(read(ready[0], &(char){0}, 1) == 1);
  usleep(300000);
  kill(child, SIGTERM);
  int status = 0;
  for (int i = 0; i < 3000 && !waitpid(child, &status, WNOHANG); i++) usleep(10000);
  kill(child, SIGKILL);
  return status;
}

static void wait_for_ever(void) {
  setenv("MOCK_HANG", "cuCtxSynchronize", 1);
  OK(cudajit_device_synchronize(device));
}

static void fill_the_queue(void) {
  setenv("MOCK_HANG", "cuLaunchKernel", 1);
  for (;;) count_once();
}

// A host's handler may call exit, and so come back into the driver.
static void ask_and_leave(int number) {
  (void)number;
  if (on_mock) current_context();
  _exit(42);
}

DRIVER_TEST(a_handler_runs_during_an_endless_wait_by_itself) {
  int status = terminate_when_stuck(wait_for_ever, ask_and_leave);
  CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 42);
}

DRIVER_TEST(a_signal_ends_a_launch_that_waits_for_the_queue_by_itself) {
  int status = terminate_when_stuck(fill_the_queue, SIG_DFL);
  CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
}

TEST(mock_driver_takes_no_signal_from_a_static_host) {
  if (!STATIC_PROGRAM) skip("in a dynamic program the driver's handlers are safe");
  use_mock();
  setenv("MOCK_CATCH", format("%d", SIGUSR1), 1);
  sigset_t waited_for;
  sigemptyset(&waited_for), sigaddset(&waited_for, SIGUSR1), sigaddset(&waited_for, SIGCHLD);
  CHECK(!sigprocmask(SIG_BLOCK, &waited_for, NULL) && !kill(getpid(), SIGUSR1));
  prepare();
  for (int i = 0; i < 5000; i++) count_once(), usleep(100);
  struct sigaction action;
  CHECK(!sigaction(SIGUSR1, NULL, &action) && action.sa_handler == SIG_DFL);
  const struct timespec now = {0};
  CHECK_EQUAL(sigtimedwait(&waited_for, NULL, &now), SIGUSR1);
  CHECK_EQUAL(sigtimedwait(&waited_for, NULL, &now), -1);
  CHECK(wait(NULL) < 0 && errno == ECHILD);
}

// ---- fork and exit

static void in_child(void (*run)(void)) {
  pid_t child = fork();
  if (!child) run(), exit(0);
  int status;
  CHECK(waitpid(child, &status, 0) == child);
  CHECK_EQUAL(status, 0);
}

static void be_refused(void) {
  FAILS(cudajit_launch(counter, LINE(1, 1), ARGS(POINTER(total))), DRIVER, "child of a fork");
  FAILS(cudajit_device_synchronize(device), DRIVER, "child of a fork");
  cudajit_module_release(module);
  cudajit_device_release(device);
}

DRIVER_TEST(the_child_of_a_fork_gets_an_error) {
  if (on_mock && !STATIC_PROGRAM) skip("in a dynamic program the real driver notices the fork");
  prepare();
  count_once();
  in_child(be_refused);
  count_once();
  check_count();
}

static void use_the_driver(void) {
  use_mock();
  prepare();
  on_threads(2, count_and_wait);
}

TEST(mock_child_of_a_fork_loads_a_driver_that_its_parent_did_not) {
  setenv("CUDAJIT_DRIVER", scratch("none"), 1);
  FAILS(cudajit_device_open("cuda", &device), NO_DRIVER, "No such file");
  in_child(use_the_driver);
  use_the_driver();
}

TEST(mock_child_of_a_fork_uses_a_driver_whose_version_its_parent_asked_for) {
  use_mock();
  setenv("MOCK_FAIL", "cuInit 100", 1);
  int (*get_version)(int *);
  OK(cudajit_driver_function("cuDriverGetVersion", (cudajit_function *)&get_version));
  int version = 0;
  CHECK_EQUAL(get_version(&version), 0);
  CHECK_EQUAL(version, 13000);
  unsetenv("MOCK_FAIL");
  in_child(use_the_driver);
  use_the_driver();
}

TEST(mock_process_without_a_driver_ends_with_its_last_thread) {
  setenv("CUDAJIT_DRIVER", scratch("none"), 1);
  FAILS(cudajit_device_open("cuda", &device), NO_DRIVER, "No such file");
  alarm(10);
  pthread_exit(NULL);
}

static void *launch_for_ever(void *unused) {
  for (;; launches++) {
    cudajit_error_free(cudajit_launch(counter, LINE(1, 1), ARGS(POINTER(total))));
    cudajit_error_free(cudajit_device_synchronize(device));
  }
  return unused;
}

TEST(mock_process_exits_while_threads_are_in_the_driver) {
  use_mock();
  prepare();
  pthread_t thread;
  for (int i = 0; i < 4; i++) CHECK(!pthread_create(&thread, NULL, launch_for_ever, NULL));
  while (launches < 1000) usleep(1000);
}

// ---- Calls from the driver into the host

DRIVER_TEST(kernel_output_keeps_its_place_in_the_hosts) {
  prepare();
  start_capture(stdout);
  printf("before ");
  setenv("MOCK_PRINT", "kernel ", 1);
  OK(cudajit_launch(kernel_of(module, "say"), LINE(1, 1), NULL, 0));
  OK(cudajit_device_synchronize(device));
  printf("after");
  CHECK_TEXT(end_capture(stdout), "before kernel after");
}

static _Thread_local volatile int initialised = 12;

static void use_the_c_library(void *text) {
  errno = ERANGE;
  *(char **)text = format("%d %d", initialised, errno == ERANGE);
}

DRIVER_TEST(callbacks_run_on_the_hosts_c_library) {
  prepare();
  void *context;
  OK(cudajit_device_native(device, &context));
  DRIVER("cuCtxPushCurrent_v2", W(context));
  // More calls than a static program has gates, which one function must therefore share.
  for (int i = 0; i < 2000; i++) {
    char *text = NULL;
    DRIVER("cuLaunchHostFunc", 0, W(use_the_c_library), W(&text));
    OK(cudajit_device_synchronize(device));
    CHECK_TEXT(text ? text : "", "12 1");
  }
}

// ---- cudajit_driver_function

TEST(mock_driver_functions_get_all_their_arguments) {
  use_mock();
  typedef long n;
  int (*weigh)(double *, float, n, n, n, n, n, double, n, n, n, n, n, n, n, n, n, n);
  OK(cudajit_driver_function("cuMockWeigh", (cudajit_function *)&weigh));
  double sum = 0;
  CHECK_EQUAL(weigh(&sum, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17), 7);
  CHECK_NEAR(sum, 17.0 * 18 * 35 / 6, 0); // the sum of the squares
}

TEST(mock_driver_functions_that_cannot_be_had) {
  cudajit_function function;
  setenv("CUDAJIT_DRIVER", scratch("none"), 1);
  FAILS(cudajit_driver_function("cuInit", &function), NO_DRIVER, "no NVIDIA driver");
  use_mock();
  FAILS(cudajit_driver_function(NULL, &function), INVALID_ARGUMENT, "name is NULL");
  FAILS(cudajit_driver_function("cuNothing", &function), NOT_FOUND, "no function 'cuNothing'");
  FAILS(cudajit_driver_function("malloc", &function), NOT_FOUND, "no function 'malloc'");
  CHECK(!function);
  cudajit_error *error = cudajit_driver_function("cuGetProcAddress_v2", &function);
  if (STATIC_PROGRAM) FAILS(error, UNSUPPORTED, "cudajit_driver_function");
  else OK(error);

  enum { KERNEL_NODE = 0, HOST_NODE = 3 };
  int (*set_node)(void *, const int *);
  OK(cudajit_driver_function("cuGraphNodeSetParams", (cudajit_function *)&set_node));
  CHECK_EQUAL(set_node(NULL, &(int){KERNEL_NODE}), 0);
  CHECK_EQUAL(set_node(NULL, &(int){HOST_NODE}), STATIC_PROGRAM ? 801 : 0);
}
