// The special registers of inline PTX, and its instructions that involve other threads. Most of
// them pass their operands to the operation for the NVVM intrinsic of the same meaning.
#pragma once

#define WORD(name) (static_cast<unsigned __int128>(1) << word_##name)
#define PASSED(name) (WITH(name) ? WORD(name) : 0)

// All blocks are said to run on one multiprocessor, so %smid is 0.
INSTRUCTION(thread, register) {
  const unsigned own = 1U << lane();
  const auto index = PASSED(tid) | PASSED(ntid) | PASSED(ctaid) | PASSED(nctaid) | PASSED(laneid);
  u64 workspace[2];
  if (index) __cpu_op_read(index | PASSED(y) | PASSED(z), 0, in, out);
  else if (WITH(clock) || WITH(clock_hi) || WITH(clock64))
    *out = cj_cpu_clock() >> 32 * WITH(clock_hi);
  else if (WITH(globaltimer) || WITH(globaltimer_lo) || WITH(globaltimer_hi))
    *out = cj_cpu_nanoseconds() >> 32 * WITH(globaltimer_hi);
  else if (WITH(envreg1) || WITH(envreg2))
    __cpu_op_mov(0, 0, in, workspace), *out = WITH(envreg1) ? workspace[0] : workspace[1];
  else
    *out = WITH(warpid)        ? __cpu_thread() / CJ_CPU_WARP
           : WITH(nwarpid)     ? CJ_CPU_MAX_THREADS / CJ_CPU_WARP
           : WITH(lanemask_eq) ? own
           : WITH(lanemask_lt) ? own - 1
           : WITH(lanemask_le) ? own | (own - 1)
           : WITH(lanemask_gt) ? ~(own | (own - 1))
           : WITH(lanemask_ge) ? ~(own - 1)
                               : WITH(nsmid);
}

INSTRUCTION(thread, activemask) { __cpu_op_activemask(0, 0, in, out); }

INSTRUCTION(thread, shfl) {
  const u64 operands[] = {in[3], in[0], in[1], in[2]};
  __cpu_op_shfl(WORD(sync) | PASSED(up) | PASSED(down) | PASSED(bfly), 0, operands, out);
}

INSTRUCTION(thread, vote) {
  const u64 operands[] = {in[1], in[0]};
  __cpu_op_vote(WORD(sync) | PASSED(all) | PASSED(any) | PASSED(uni) | PASSED(ballot), 0, operands,
                out);
}

INSTRUCTION(thread, match) {
  const u64 operands[] = {in[1], in[0]};
  __cpu_op_match(WORD(sync) | PASSED(all) | PASSED(any) | (bitsOf(type) == 64 ? WORD(i64) : 0), 0,
                 operands, out);
}

INSTRUCTION(thread, redux) {
  auto order = isSigned(type) ? PASSED(min) | PASSED(max)
                              : (WITH(min) ? WORD(umin) : 0) | (WITH(max) ? WORD(umax) : 0);
  __cpu_op_redux(WORD(sync) | order | PASSED(add) | PASSED(and) | PASSED(or) | PASSED(xor), 0, in,
                 out);
}

// Every thread of the block takes part, so the barrier's number does not matter.
INSTRUCTION(thread, bar) {
  if (WITH(warp)) __cpu_op_bar(WORD(warp) | WORD(sync), 0, in, out);
  else __cpu_op_barrier(PASSED(red) | PASSED(popc) | PASSED(and) | PASSED(or), 0, in, out);
}
INSTRUCTION(thread, barrier) { __cpu_ptx_thread_bar(modifiers, type, second, third, in, out); }

INSTRUCTION(thread, membar) { __cpu_op_membar(PASSED(cta), 0, in, out); }
INSTRUCTION(thread, fence) { __cpu_op_membar(PASSED(cta), 0, in, out); }
INSTRUCTION(thread, trap) { __builtin_trap(); }

INSTRUCTION(thread, isspacep) {
  __cpu_op_isspacep(WITH(shared) ? WORD(shared) : WORD(global), 0, in, out);
}

// ---- Barriers in shared memory

// From the low end, a barrier's word holds the arrivals that are pending, those that each phase
// expects, and the number of the phase.
constexpr unsigned count_bits = 20;
constexpr u64 count_mask = (1 << count_bits) - 1;

// Returns the state before the arrival.
INLINE u64 arrive_at(u64 *barrier, u64 count, bool drops) {
  u64 before = __atomic_load_n(barrier, __ATOMIC_RELAXED);
  for (;;) {
    u64 after = before - count - (drops ? count << count_bits : 0);
    if (!(after & count_mask))
      after += (u64(1) << 2 * count_bits) + (after >> count_bits & count_mask);
    if (__atomic_compare_exchange_n(barrier, &before, after, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_RELAXED))
      return before;
  }
}

INSTRUCTION(thread, mbarrier) {
  auto *barrier = reinterpret_cast<u64 *>(in[0]);
  if (WITH(pending_count)) *out = in[0] & count_mask;
  else if (WITH(init)) __atomic_store_n(barrier, in[1] << count_bits | in[1], __ATOMIC_RELAXED);
  else if (WITH(test_wait))
    *out = (__atomic_load_n(barrier, __ATOMIC_ACQUIRE) >> 2 * count_bits ^
            (WITH(parity) ? in[1] : in[1] >> 2 * count_bits)) &
           1;
  else if (!WITH(inval)) *out = arrive_at(barrier, in[1] ? in[1] : 1, WITH(arrive_drop));
}
