// Thread indices, barriers and warp instructions, as the PTX manual defines them.
#pragma once

INLINE unsigned lane() { return __cpu_thread() % CJ_CPU_WARP; }

OPERATION(read) {
  unsigned axis = HAS(z) ? 2 : HAS(y);
  if (HAS(tid)) *out = __cpu_index(axis);
  else if (HAS(ctaid)) *out = __cpu_size(CJ_CPU_BLOCK_INDEX + axis);
  else if (HAS(ntid)) *out = __cpu_size(CJ_CPU_BLOCK_SIZE + axis);
  else if (HAS(nctaid)) *out = __cpu_size(CJ_CPU_GRID_SIZE + axis);
  else if (HAS(laneid)) *out = lane();
  else if (HAS(warpsize)) *out = CJ_CPU_WARP;
  else if (HAS(clock) || HAS(clock64)) *out = cj_cpu_clock();
  else __cpu_unsupported();
}

// Only cooperative groups use mov, to read the two halves of the address of the grid's workspace.
OPERATION(mov) {
  u64 address = u64(__cpu_block()->grid_words);
  out[0] = address >> 32;
  out[1] = address;
}

OPERATION(barrier) {
  if (!HAS(red)) return __cpu_barrier();
  unsigned *count = &__cpu_block()->count;
  if (bool(in[1]) != HAS(and)) __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
  __cpu_barrier();
  *out = HAS(popc) ? *count : bool(*count) != HAS(and);
  __cpu_barrier();
  *count = 0;
  __cpu_barrier();
}

OPERATION(bar) { __cpu_meet(unsigned(in[0])); }
OPERATION(nanosleep) {}
OPERATION(activemask) { *out = __cpu_active(); }

OPERATION(vote) {
  unsigned members = HAS(sync) ? unsigned(*in++) : __cpu_active();
  unsigned yes = HAS(all) ? 0 : __cpu_ballot(members, *in);
  unsigned no = HAS(all) || HAS(uni) ? __cpu_ballot(members, !*in) : 0;
  *out = HAS(ballot) ? yes : HAS(all) ? !no : HAS(any) ? !!yes : !yes || !no;
}

OPERATION(shfl) {
  unsigned members = HAS(sync) ? unsigned(*in++) : __cpu_active();
  int self = int(lane());
  int offset = int(in[1] & 31);
  int segment = int(in[2] >> 8 & 31);
  int limit = (self & segment) | (int(in[2] & 31) & ~segment);
  int source = HAS(up)     ? self - offset
               : HAS(down) ? self + offset
               : HAS(bfly) ? self ^ offset
                           : (self & segment) | (offset & ~segment);
  bool inside = HAS(up) ? source >= limit : source <= limit;
  out[0] = __cpu_permute(members, unsigned(in[0]), unsigned(inside ? source : self));
  out[1] = inside;
}

OPERATION(match) {
  unsigned members = __cpu_ballot(unsigned(in[0]), true);
  unsigned same = 0;
#pragma nounroll
  for (unsigned other = 0; other < CJ_CPU_WARP; other++) {
    u64 theirs = __cpu_permute(members, unsigned(in[1]), other);
    if (HAS(i64) || HAS(i64p))
      theirs |= u64(__cpu_permute(members, unsigned(in[1] >> 32), other)) << 32;
    same |= unsigned(theirs == in[1]) << other;
  }
  same &= members;
  out[0] = HAS(any) ? same : same == members ? in[0] : 0;
  out[1] = same == members;
}

OPERATION(redux) {
  unsigned members = __cpu_ballot(unsigned(in[1]), true);
  unsigned all = 0;
#pragma nounroll
  for (unsigned other = 0; other < CJ_CPU_WARP; other++) {
    unsigned theirs = __cpu_permute(members, unsigned(in[0]), other);
    bool less = HAS(min) || HAS(max) ? int(theirs) < int(all) : theirs < all;
    unsigned both = HAS(add)                          ? all + theirs
                    : HAS(and)                        ? all & theirs
                    : HAS(or)                         ? all | theirs
                    : HAS(xor)                        ? all ^ theirs
                    : less == (HAS(min) || HAS(umin)) ? theirs
                                                      : all;
    all = !(members >> other & 1) ? all : members & ((1U << other) - 1) ? both : theirs;
  }
  *out = all;
}
