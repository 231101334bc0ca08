// An atomic load from memory that the kernel only reads.
extern "C" __global__ void peek(int *__restrict__ flag, int *o) {
  *o = __nv_atomic_load_n(flag, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
}
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  __atomic_fetch_add(out + t, t, __ATOMIC_ACQ_REL);
  out[t] += __atomic_load_n(out + 999, __ATOMIC_ACQUIRE) + zero;
}
