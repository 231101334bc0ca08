// Work-item indices, barriers, and the votes of a sub-group. A sub-group is a warp.
#pragma once

#define ALONG(name, special, beyond)                                                               \
  INLINE unsigned name(unsigned axis) {                                                            \
    return axis == 0   ? __nvvm_read_ptx_sreg_##special##_x()                                      \
           : axis == 1 ? __nvvm_read_ptx_sreg_##special##_y()                                      \
           : axis == 2 ? __nvvm_read_ptx_sreg_##special##_z()                                      \
                       : beyond;                                                                   \
  }                                                                                                \
  EACH(size_t, get_##name, unsigned axis) { return name(axis); }
ALONG(local_id, tid, 0)
ALONG(local_size, ntid, 1)
ALONG(group_id, ctaid, 0)
ALONG(num_groups, nctaid, 1)

INLINE size_t global_id(unsigned axis) {
  return size_t(group_id(axis)) * local_size(axis) + local_id(axis);
}
INLINE size_t global_size(unsigned axis) { return size_t(num_groups(axis)) * local_size(axis); }
INLINE unsigned local_count() { return local_size(0) * local_size(1) * local_size(2); }
INLINE unsigned local_index() {
  return (local_id(2) * local_size(1) + local_id(1)) * local_size(0) + local_id(0);
}

EACH(size_t, get_global_id, unsigned axis) { return global_id(axis); }
EACH(size_t, get_global_size, unsigned axis) { return global_size(axis); }
EACH(size_t, get_global_offset) { return 0; }
EACH(size_t, get_enqueued_local_size, unsigned axis) { return local_size(axis); }
EACH(size_t, get_local_linear_id) { return local_index(); }
EACH(size_t, get_global_linear_id) {
  return (global_id(2) * global_size(1) + global_id(1)) * global_size(0) + global_id(0);
}
EACH(unsigned, get_work_dim) { return global_size(2) > 1 ? 3 : global_size(1) > 1 ? 2 : 1; }

INLINE void fence(unsigned flags) {
  constexpr unsigned only_local = 1;
  if (flags == only_local) __threadfence_block();
  else __threadfence();
}
EACH(void, barrier) { __syncthreads(); }
EACH(void, work_group_barrier) { __syncthreads(); }
EACH(void, wait_group_events) { __syncthreads(); }
EACH(void, mem_fence, unsigned flags) { fence(flags); }
EACH(void, read_mem_fence, unsigned flags) { fence(flags); }
EACH(void, write_mem_fence, unsigned flags) { fence(flags); }
EACH(void, atomic_work_item_fence, unsigned flags) { fence(flags); }
EACH(void, prefetch) {}
EACH(unsigned, get_fence, void *pointer) { return __isShared(pointer) ? 1 : 2; }

// The code that Clang generates calls these by name.
EXPORT void *__to_global(void *pointer) { return __isGlobal(pointer) ? pointer : nullptr; }
EXPORT void *__to_local(void *pointer) { return __isShared(pointer) ? pointer : nullptr; }
EXPORT void *__to_private(void *pointer) { return __isLocal(pointer) ? pointer : nullptr; }

EXPORT unsigned __cudajit_permute(unsigned mask, unsigned value, unsigned lane) {
  return __shfl_sync(mask, value, int(lane));
}
EXPORT unsigned __cudajit_ballot(unsigned mask, int vote) { return __ballot_sync(mask, vote); }
EXPORT void __cudajit_meet(unsigned mask) { __syncwarp(mask); }

INLINE unsigned lane() { return local_index() % 32; }
INLINE unsigned warp_threads() { return min(local_count() - (local_index() - lane()), 32U); }
INLINE unsigned whole_warp() { return ~0U >> (32 - warp_threads()); }
INLINE unsigned lanes_below() { return (1U << lane()) - 1; }
INLINE unsigned lanes_up_to() { return 2 * lanes_below() + 1; }

EACH(unsigned, get_sub_group_size) { return warp_threads(); }
EACH(unsigned, get_max_sub_group_size) { return min(local_count(), 32U); }
EACH(unsigned, get_num_sub_groups) { return (local_count() + 31) / 32; }
EACH(unsigned, get_enqueued_num_sub_groups) { return (local_count() + 31) / 32; }
EACH(unsigned, get_sub_group_id) { return local_index() / 32; }
EACH(unsigned, get_sub_group_local_id) { return lane(); }
EACH(void, sub_group_barrier) { __syncwarp(whole_warp()); }
EACH(bool, sub_group_all, int vote) { return __all_sync(whole_warp(), vote); }
EACH(bool, sub_group_any, int vote) { return __any_sync(whole_warp(), vote); }

#define LANES(name, value, ...)                                                                    \
  WHOLE(unsigned, name __VA_OPT__(, ) __VA_ARGS__) { out[0] = value, out[1] = out[2] = out[3] = 0; }
LANES(sub_group_ballot, __ballot_sync(__activemask(), vote), int vote)
LANES(get_sub_group_eq_mask, 1U << lane())
LANES(get_sub_group_lt_mask, lanes_below())
LANES(get_sub_group_le_mask, lanes_up_to())
LANES(get_sub_group_ge_mask, whole_warp() & ~lanes_below())
LANES(get_sub_group_gt_mask, whole_warp() & ~lanes_up_to())

#define OF_BALLOT(name, value)                                                                     \
  WHOLE(unsigned, sub_group_##name, const unsigned *words, [[maybe_unused]] unsigned index) {      \
    unsigned bits = *words & whole_warp();                                                         \
    *out = value;                                                                                  \
  }
OF_BALLOT(inverse_ballot, bits >> lane() & 1)
OF_BALLOT(ballot_bit_extract, bits >> index % 32 & 1)
OF_BALLOT(ballot_bit_count, __popc(bits))
OF_BALLOT(ballot_inclusive_scan, __popc(lanes_up_to() & bits))
OF_BALLOT(ballot_exclusive_scan, __popc(lanes_below() & bits))
OF_BALLOT(ballot_find_lsb, __ffs(int(bits)) - 1)
OF_BALLOT(ballot_find_msb, 31 - __clz(int(bits)))
