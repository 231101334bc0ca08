// A gate is a function that takes the place of one on the other side. It passes its arguments to a
// thread of that side, and waits for the result. The gates are fixed code, so no memory has to be
// made executable. Each finds its function in a table, by its own address.
#include "base/os/linux/foreign/internal.h"
#include "base/os/thread.h"

#include <errno.h>

// The driver for CUDA 13 has some 740 functions.
#define GATE_COUNT 1536
enum { GATE_SIZE = 8 };

typedef struct {
  uintptr_t function;
  unsigned generation;
  const cj_gate_rules *rules; // NULL for a function of the host
} gate;

static gate gates[GATE_COUNT];
static size_t gate_count;
static cj_lock lock;

// A gate does not know its function's type, so it passes on all that the x86-64 calling convention
// may have used: the registers, and more of the stack than any function of the driver takes.
typedef struct {
  uintptr_t words[16];
} stack_arguments;

typedef struct {
  uintptr_t function;
  uintptr_t words[6];
  double floats[8];
  stack_arguments stack;
  intptr_t result;
} call;

typedef intptr_t any_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                              double, double, double, double, double, double, double, double,
                              stack_arguments);

static void make_call(void *argument) {
  call *c = argument;
  const uintptr_t *w = c->words;
  const double *f = c->floats;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  c->result = ((any_function *)c->function)(w[0], w[1], w[2], w[3], w[4], w[5], f[0], f[1], f[2],
                                            f[3], f[4], f[5], f[6], f[7], c->stack);
}

// Each gate pushes one word, which keeps the stack aligned, and calls cj_pass_gate.
#define TEXT_(number) #number
#define TEXT(number) TEXT_(number)
// clang-format off
__asm__(".pushsection .text.cj_gates, \"ax\"\n"
        ".balign 8\n"
        "first_gate: .rept " TEXT(GATE_COUNT) "\n"
        "push %rax; call cj_pass_gate; pop %rcx; ret\n"
        ".endr\n"
        ".popsection\n");
// clang-format on
__attribute__((visibility("hidden"))) extern const char first_gate[];

// NOLINTNEXTLINE(misc-use-internal-linkage): the gates call it by name
intptr_t cj_pass_gate(uintptr_t w0, uintptr_t w1, uintptr_t w2, uintptr_t w3, uintptr_t w4,
                      uintptr_t w5, double f0, double f1, double f2, double f3, double f4,
                      double f5, double f6, double f7, uintptr_t pushed, uintptr_t return_address,
                      stack_arguments stack) {
  (void)pushed, (void)return_address;
  const gate *self =
      &gates[((uintptr_t)__builtin_return_address(0) - (uintptr_t)first_gate) / GATE_SIZE];
  call c = {self->function, {w0, w1, w2, w3, w4, w5}, {f0, f1, f2, f3, f4, f5, f6, f7}, stack, 0};
  const cj_gate_rules *rules = self->rules;
  if (!rules) {
    cj_callback_run(make_call, &c);
    return c.result;
  }
  int refusal = rules->prepare ? rules->prepare(&c.words[rules->argument]) : 0;
  if (refusal) return refusal;
  if (rules->before) rules->before();
  int failure = cj_partner_run(self->generation, make_call, &c);
  return !failure ? c.result : failure == ESTALE ? rules->after_fork : rules->without_thread;
}

uintptr_t cj_foreign_gate(uintptr_t function, unsigned generation, const cj_gate_rules *rules) {
  cj_lock_take(&lock);
  size_t i = 0;
  while (i < gate_count && (gates[i].function != function || gates[i].generation != generation ||
                            gates[i].rules != rules))
    i++;
  if (i == gate_count && i < GATE_COUNT) gates[gate_count++] = (gate){function, generation, rules};
  cj_lock_give(&lock);
  return i < GATE_COUNT ? (uintptr_t)first_gate + i * GATE_SIZE : 0;
}
