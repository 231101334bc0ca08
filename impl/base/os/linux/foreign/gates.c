// A gate is a function that takes the place of one on the other side. It passes its arguments to a
// thread of that side, and waits for the result. The gates are fixed code, so no memory has to be
// made executable. Each finds its function in a table, by its own address.
#include "base/os/linux/foreign/internal.h"
#include "base/os/linux/foreign/machine.h"
#include "base/os/thread.h"

#include <errno.h>

// The driver for CUDA 13 has some 740 functions.
#define GATE_COUNT 1536

typedef struct {
  uintptr_t function;
  unsigned generation;
  const cj_gate_rules *rules; // NULL for a function of the host
} gate;

static gate gates[GATE_COUNT];
static size_t gate_count;
static cj_lock lock;

// A gate does not know its function's type, so it passes on all that the calling convention may
// have used: the registers, and more of the stack than any function of the driver takes.
#define FLOAT_REGISTERS(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)
#define STACK_WORDS(F) FLOAT_REGISTERS(F), F(8), F(9), F(10), F(11), F(12), F(13), F(14), F(15)
#define WORD(n) uintptr_t word##n
#define REAL(n) double real##n
#define SLOT(n) uintptr_t slot##n

typedef struct {
  uintptr_t function;
  uintptr_t words[8];
  double reals[8];
  uintptr_t slots[16];
  intptr_t result;
} call;

typedef intptr_t any_function(CJ_WORD_REGISTERS(WORD), FLOAT_REGISTERS(REAL), STACK_WORDS(SLOT));

#define KEPT_WORD(n) c->words[n]
#define KEPT_REAL(n) c->reals[n]
#define KEPT_SLOT(n) c->slots[n]
static void make_call(void *argument) {
  call *c = argument;
  any_function *function = (any_function *)c->function; // NOLINT(performance-no-int-to-ptr)
  c->result =
      function(CJ_WORD_REGISTERS(KEPT_WORD), FLOAT_REGISTERS(KEPT_REAL), STACK_WORDS(KEPT_SLOT));
}

#define TEXT_(number) #number
#define TEXT(number) TEXT_(number)
// clang-format off
__asm__(".pushsection .text.cj_gates, \"ax\"\n"
        ".balign 8\n"
        "first_gate: .rept " TEXT(GATE_COUNT) "\n"
        CJ_GATE
        ".endr\n"
        ".popsection\n");
// clang-format on
__attribute__((visibility("hidden"))) extern const char first_gate[];

#define GIVEN_WORD(n) word##n
#define GIVEN_REAL(n) real##n
#define GIVEN_SLOT(n) slot##n
// NOLINTNEXTLINE(misc-use-internal-linkage): the gates call it by name
intptr_t cj_pass_gate(CJ_WORD_REGISTERS(WORD), FLOAT_REGISTERS(REAL), uintptr_t pushed,
                      uintptr_t return_address, STACK_WORDS(SLOT)) {
  (void)pushed, (void)return_address;
  const gate *self =
      &gates[((uintptr_t)__builtin_return_address(0) - (uintptr_t)first_gate) / CJ_GATE_SIZE];
  call c = {self->function,
            {CJ_WORD_REGISTERS(GIVEN_WORD)},
            {FLOAT_REGISTERS(GIVEN_REAL)},
            {STACK_WORDS(GIVEN_SLOT)},
            0};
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
  return i < GATE_COUNT ? (uintptr_t)first_gate + i * CJ_GATE_SIZE : 0;
}
