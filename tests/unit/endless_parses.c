// Broken sources on which Clang's parser would loop or crash.
#include "test.h"

#include <sys/time.h>

// Without its hook such a test never ends, so we limit its use of the processor.
static void is_refused(const char *source, const char *const *options, const char *message) {
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = 3}, NULL);
  FAILS(refusal(source, options), COMPILE, message);
}

TEST(hook_annotated_scope) {
  const char *const *opencl = LIST("--language=cl");
  is_refused("kernel void k(global int *p) { *p = (::, 1); }", opencl, "expected expression");
  is_refused("kernel void k(global int *p) { *p = 1 + ::p; }", opencl, "expected expression");
}
