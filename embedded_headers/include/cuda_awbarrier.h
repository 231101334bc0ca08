// A class around the barriers of cuda_awbarrier_primitives.h.
#pragma once

#include <cuda_awbarrier_primitives.h>

#if __CUDAJIT_ARCH >= 700 && __cplusplus >= 201103L
namespace nvcuda {
namespace experimental {

class awbarrier {
public:
  class arrival_token {
  public:
    arrival_token() = default;
    unsigned pending_count() const { return __mbarrier_token_pending_count(__token); }

  private:
    friend awbarrier;
    arrival_token(__mbarrier_token_t __given) : __token(__given) {}
    __mbarrier_token_t __token;
  };

  awbarrier() = default;
  awbarrier(const awbarrier &) = delete;
  awbarrier &operator=(const awbarrier &) = delete;
  static constexpr unsigned max() { return (1U << 14) - 1; }

  arrival_token arrive() { return __mbarrier_arrive(&__barrier); }
  arrival_token arrive_and_drop() { return __mbarrier_arrive_and_drop(&__barrier); }
  void arrive_and_wait() { wait(arrive()); }
  void wait(arrival_token __arrival) {
    while (!try_wait(__arrival, 1000000)) {}
  }

  bool try_wait(arrival_token __arrival, unsigned __nanoseconds) {
    return __mbarrier_try_wait(&__barrier, __arrival.__token, __nanoseconds);
  }
  bool try_wait_parity(bool __parity, unsigned __nanoseconds) {
    return __mbarrier_try_wait_parity(&__barrier, __parity, __nanoseconds);
  }
  bool timed_wait(arrival_token __arrival, unsigned __cycles) {
    return __poll(__cycles, [&] { return __mbarrier_test_wait(&__barrier, __arrival.__token); });
  }
  bool timed_wait_parity(bool __parity, unsigned __cycles) {
    return __poll(__cycles, [&] { return __mbarrier_test_wait_parity(&__barrier, __parity); });
  }

private:
  template <class _Test> static bool __poll(unsigned __cycles, _Test __is_over) {
    for (long long __start = clock64(); !__is_over(); __nanosleep(32))
      if (clock64() - __start >= __cycles) return false;
    return true;
  }

  __mbarrier_t __barrier;
};

__CUDAJIT_INLINE void init(awbarrier *__barrier, unsigned __count) {
  __mbarrier_init((__mbarrier_t *)__barrier, __count);
}
__CUDAJIT_INLINE void inval(awbarrier *__barrier) { __mbarrier_inval((__mbarrier_t *)__barrier); }

} // namespace experimental
} // namespace nvcuda
#endif
