// Runs one generated kernel on the host, with each of its threads as a fiber.
// usage: PROGRAM KERNEL VARIANT OUT_BYTES WORK_BYTES IN_BYTES <input >results
// The two variants run the threads in opposite orders and start with different junk in shared
// memory and on the stacks, so a kernel that races or reads what it never wrote gives two results.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <link.h>
#include <ucontext.h>

#include "host.h"

Index threadIdx, blockIdx;
Buffers buffers;
alignas(16) __thread char dynamic_shared[8192];

namespace {
constexpr unsigned block_size = 64, most_blocks = 3;
constexpr size_t stack_size = 256 << 10, junk_size = 4 << 10;

// Those who wait at one meeting: some lanes of a warp, a block, or the cluster.
struct Group {
  unsigned first, count, mask;
  bool operator==(const Group &) const = default;
  bool has(unsigned lane) const { return mask >> lane % 32 & 1; }
};

struct Fiber {
  ucontext_t context;
  bool is_waiting, is_done;
  Group group;
  Bits brought, met[block_size];
};

Fiber fibers[most_blocks * block_size];
char stacks[most_blocks * block_size][stack_size];
ucontext_t scheduler;
unsigned running;
bool is_reversed;
size_t out_bytes, work_bytes;

// The running block's shared memory is the program's thread-local segment. The others' is parked.
char *shared, *parked[most_blocks];
size_t shared_size;

int junk() { return is_reversed ? 0x5a : 0xc3; }

[[noreturn]] void fail(const char *reason) {
  fprintf(stderr, "error: %s\n", reason);
  exit(1);
}

int find_shared(dl_phdr_info *program, size_t, void *) {
  shared = static_cast<char *>(program->dlpi_tls_data);
  for (int i = 0; i < program->dlpi_phnum; i++)
    if (program->dlpi_phdr[i].p_type == PT_TLS) shared_size = program->dlpi_phdr[i].p_memsz;
  return 1;
}

const Bits *meet(Group group, Bits value) {
  Fiber &self = fibers[running], *members = fibers + group.first;
  self.is_waiting = true, self.group = group, self.brought = value;
  bool is_last = true;
  for (unsigned i = 0; i < group.count && is_last; i++)
    is_last = !group.has(i) || (members[i].is_waiting && members[i].group == group);
  for (unsigned i = 0; i < group.count && is_last; i++) {
    if (!group.has(i)) continue;
    for (unsigned j = 0; j < std::min(group.count, block_size); j++)
      members[i].met[j] = members[j].brought;
    members[i].is_waiting = false;
  }
  swapcontext(&self.context, &scheduler);
  return self.met;
}

void enter_block(unsigned block) {
  if (block == blockIdx.x) return;
  memcpy(parked[blockIdx.x], shared, shared_size);
  memcpy(shared, parked[block], shared_size);
  blockIdx.x = block;
}

template <class Combine> unsigned over_lanes(unsigned mask, Bits value, Combine combine) {
  const Bits *values = meet_warp(mask, value);
  unsigned result = 0;
  for (unsigned lane = 0; lane < 32; lane++)
    if (mask >> lane & 1) result = combine(result, static_cast<unsigned>(values[lane]), lane);
  return result;
}

void (*entry)();

void run_thread() {
  entry();
  fibers[running].is_done = true;
}
} // namespace

void launch(unsigned blocks, void (*kernel)()) {
  entry = kernel;
  dl_iterate_phdr(find_shared, nullptr);
  memset(shared, junk(), shared_size);
  for (char *&memory : parked) {
    memory = static_cast<char *>(aligned_alloc(64, shared_size + 64 - shared_size % 64));
    memset(memory, junk(), shared_size);
  }
  unsigned count = blocks * block_size, left = count;
  for (unsigned i = 0; i < count; i++) {
    memset(stacks[i] + stack_size - junk_size, junk(), junk_size);
    getcontext(&fibers[i].context);
    fibers[i].context.uc_stack = {stacks[i], 0, stack_size};
    fibers[i].context.uc_link = &scheduler;
    makecontext(&fibers[i].context, run_thread, 0);
  }
  while (left) {
    bool has_moved = false;
    for (unsigned i = 0; i < count; i++) {
      running = is_reversed ? count - 1 - i : i;
      if (fibers[running].is_waiting || fibers[running].is_done) continue;
      enter_block(running / block_size);
      threadIdx.x = running % block_size;
      swapcontext(&scheduler, &fibers[running].context);
      left -= fibers[running].is_done, has_moved = true;
    }
    if (!has_moved) fail("some threads wait for others that never come");
  }
}

int __syncthreads_count(int vote) {
  const Bits *votes = meet({running - running % block_size, block_size, ~0u}, vote != 0);
  return static_cast<int>(std::count(votes, votes + block_size, 1));
}

void __cluster_barrier_wait() { meet({0, 2 * block_size, ~0u}, 0); }

const Bits *meet_warp(unsigned mask, Bits value) {
  return meet({running - running % 32, 32, mask}, value);
}

unsigned __match_any_sync(unsigned mask, int value) {
  unsigned own = value;
  return over_lanes(mask, own, [own](unsigned all, unsigned other, unsigned lane) {
    return all | static_cast<unsigned>(other == own) << lane;
  });
}

unsigned __ballot_sync(unsigned mask, int vote) {
  return over_lanes(mask, vote != 0,
                    [](unsigned all, unsigned x, unsigned lane) { return all | x << lane; });
}

unsigned __reduce_add_sync(unsigned mask, unsigned value) {
  return over_lanes(mask, value, [](unsigned a, unsigned b, unsigned) { return a + b; });
}

unsigned __reduce_max_sync(unsigned mask, unsigned value) {
  return over_lanes(mask, value, [](unsigned a, unsigned b, unsigned) { return max(a, b); });
}

unsigned __reduce_xor_sync(unsigned mask, unsigned value) {
  return over_lanes(mask, value, [](unsigned a, unsigned b, unsigned) { return a ^ b; });
}

size_t __cvta_generic_to_shared(const void *pointer) {
  return reinterpret_cast<size_t>(pointer) - reinterpret_cast<size_t>(shared);
}

void *__cvta_shared_to_generic(size_t address) { return shared + address; }

unsigned __isShared(const void *pointer) { return __cvta_generic_to_shared(pointer) < shared_size; }

void *__cluster_map_shared_rank(const void *pointer, unsigned rank) {
  return (rank == blockIdx.x ? shared : parked[rank]) + __cvta_generic_to_shared(pointer);
}

Bits saturate_to(double x, int bits, bool is_signed, bool from_float) {
  Bits top = 1ull << (bits - 1);
  if (x != x) return from_float && bits == 32 ? 0 : top;
  if (x >= std::ldexp(1, bits - is_signed)) return is_signed ? top - 1 : top - 1 + top;
  if (!is_signed) return x > 0 ? static_cast<Bits>(x) : 0;
  return x > -std::ldexp(1, bits - 1) ? static_cast<long long>(x) : -top;
}

double widen(unsigned short bits, int fraction_bits) {
  int top = (1 << (15 - fraction_bits)) - 1, one = 1 << fraction_bits;
  int exponent = bits >> fraction_bits & top, fraction = bits % one;
  double size = std::ldexp(exponent ? one + fraction : fraction,
                           std::max(exponent, 1) - top / 2 - fraction_bits);
  if (exponent == top) size = fraction ? NAN : INFINITY;
  return bits >> 15 ? -size : size;
}

unsigned short narrow(double x, int fraction_bits) {
  if (x != x) return 0x7fff;
  int top = (1 << (15 - fraction_bits)) - 1, bias = top / 2, bits = top << fraction_bits;
  double size = std::fabs(x);
  if (size < std::ldexp(1, bias + 1)) {
    // A fraction that rounds up to the next power of two carries into the exponent.
    int exponent = size ? std::max(std::ilogb(size), 1 - bias) : 1 - bias;
    int steps = static_cast<int>(std::rint(std::ldexp(size, fraction_bits - exponent)));
    bits = ((exponent + bias - 1) << fraction_bits) + steps;
  }
  return std::signbit(x) << 15 | bits;
}

double fused(double a, double b, double c) {
  // The product is exact, and `lost` is exactly what the sum rounds away.
  double product = a * b, sum = product + c, part = sum - product;
  double lost = (product - (sum - part)) + (c - part);
  if (!std::isfinite(sum) || lost == 0 || same_bits<Bits>(sum) % 2) return sum;
  return std::nextafter(sum, lost * INFINITY);
}

void take(void *to, size_t size) {
  if (fread(to, 1, size, stdin) != size) fail("the input is too short");
}

void give(const void *from, size_t size) { fwrite(from, 1, size, stdout); }

void give_buffers() {
  give(buffers.out, out_bytes);
  give(buffers.work, work_bytes);
}

int main(int count, char **arguments) {
  if (count != 6) fail("wrong usage");
  auto number = [&](int i) { return strtoul(arguments[i], nullptr, 10); };
  is_reversed = number(2), out_bytes = number(3), work_bytes = number(4);
  buffers.out = static_cast<Bits *>(calloc(out_bytes, 1));
  buffers.work = static_cast<char *>(malloc(work_bytes));
  buffers.in = static_cast<unsigned *>(malloc(number(5)));
  take(buffers.work, work_bytes);
  take(buffers.in, number(5));
  launchers[number(1)]();
}
