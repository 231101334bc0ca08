// The __nv_atomic functions: a relaxed operation between the fences that its order asks for.
#pragma once

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

__CUDAJIT_INLINE void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  if (order == __NV_ATOMIC_RELAXED) return;
  if (scope == __NV_THREAD_SCOPE_SYSTEM) __threadfence_system();
  else if (scope > __NV_THREAD_SCOPE_BLOCK) __threadfence();
  else __threadfence_block();
}

class __cudajit_fenced {
  int order, scope;

public:
  __cudajit_fenced(int order, int scope) : order(order), scope(scope) {
    if (order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
  }
  ~__cudajit_fenced() {
    if (order != __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
  }
};

#define __CUDAJIT_ORDERED(Result, name, ...)                                                       \
  template <class T>                                                                               \
  __CUDAJIT_INLINE Result __nv_atomic_##name(__VA_ARGS__, int scope = __NV_THREAD_SCOPE_SYSTEM)
#define __CUDAJIT_VALUE typename __cudajit_same<T>::type

__CUDAJIT_ORDERED(void, load, T *from, T *result, int order) {
  __cudajit_fenced fences(order, scope);
  __atomic_load(from, result, __ATOMIC_RELAXED);
}
__CUDAJIT_ORDERED(void, store, T *to, T *value, int order) {
  __cudajit_fenced fences(order, scope);
  __atomic_store(to, value, __ATOMIC_RELAXED);
}
__CUDAJIT_ORDERED(bool, compare_exchange, T *to, T *expected, T *value, bool, int order, int) {
  __cudajit_fenced fences(order, scope);
  return __atomic_compare_exchange(to, expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}
__CUDAJIT_ORDERED(T, load_n, T *from, int order) {
  T result;
  __nv_atomic_load(from, &result, order, scope);
  return result;
}
__CUDAJIT_ORDERED(void, store_n, T *to, __CUDAJIT_VALUE value, int order) {
  __nv_atomic_store(to, &value, order, scope);
}
__CUDAJIT_ORDERED(bool, compare_exchange_n, T *to, T *expected, __CUDAJIT_VALUE value, bool weak,
                  int order, int failure) {
  return __nv_atomic_compare_exchange(to, expected, &value, weak, order, failure, scope);
}

// LLVM emits the system scope only for compare-and-swap, so that scope uses a compare-and-swap
// loop.
#define __CUDAJIT_UPDATE(name, ...)                                                                \
  __CUDAJIT_ORDERED(T, name, T *to, __CUDAJIT_VALUE value, int order) {                            \
    __cudajit_fenced fences(order, scope);                                                         \
    if (scope != __NV_THREAD_SCOPE_SYSTEM) return __atomic_##name(to, value, __ATOMIC_RELAXED);    \
    T old = __nv_atomic_load_n(to, __NV_ATOMIC_RELAXED);                                           \
    while (!__nv_atomic_compare_exchange_n(to, &old, __VA_ARGS__, true, __NV_ATOMIC_RELAXED, 0)) { \
    }                                                                                              \
    return old;                                                                                    \
  }
#define __CUDAJIT_OPERATION(name, ...)                                                             \
  __CUDAJIT_UPDATE(fetch_##name, __VA_ARGS__)                                                      \
  __CUDAJIT_ORDERED(void, name, T *to, __CUDAJIT_VALUE value, int order) {                         \
    __nv_atomic_fetch_##name(to, value, order, scope);                                             \
  }
__CUDAJIT_OPERATION(add, old + value)
__CUDAJIT_OPERATION(sub, old - value)
__CUDAJIT_OPERATION(and, old &value)
__CUDAJIT_OPERATION(or, old | value)
__CUDAJIT_OPERATION(xor, old ^ value)
__CUDAJIT_OPERATION(min, min(old, value))
__CUDAJIT_OPERATION(max, max(old, value))
__CUDAJIT_UPDATE(exchange_n, value)
__CUDAJIT_ORDERED(void, exchange, T *to, T *value, T *result, int order) {
  typedef typename __cudajit_word<sizeof(T)>::type Word;
  *(Word *)result = __nv_atomic_exchange_n((Word *)to, *(Word *)value, order, scope);
}

#undef __CUDAJIT_ORDERED
#undef __CUDAJIT_VALUE
#undef __CUDAJIT_UPDATE
#undef __CUDAJIT_OPERATION
