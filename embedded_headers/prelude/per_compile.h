// The part of the prelude that depends on the GPU or on an option. Every compile parses it, after
// the user's -D options, so it is short and uses reserved names only.
#pragma clang system_header

#if __CUDA_ARCH__ >= 600
using __cudajit_sm60::atomicAdd;
#endif

#if __CUDA_ARCH__ >= 700
using __cudajit_sm70::__match_all_sync;
using __cudajit_sm70::__match_any_sync;
using __cudajit_sm70::__nanosleep;
using __cudajit_sm70::atomicCAS;
#endif

#if __CUDA_ARCH__ >= 800
using __cudajit_sm80::__reduce_add_sync;
using __cudajit_sm80::__reduce_and_sync;
using __cudajit_sm80::__reduce_max_sync;
using __cudajit_sm80::__reduce_min_sync;
using __cudajit_sm80::__reduce_or_sync;
using __cudajit_sm80::__reduce_xor_sync;
#endif

#if __CUDA_ARCH__ >= 900
using __cudajit_sm90::atomicAdd;
using __cudajit_sm90::atomicAdd_block;
using __cudajit_sm90::atomicAdd_system;
#endif

#ifdef __CUDAJIT_STRIP__
#define __FILE__ ""
#define __FILE_NAME__ ""
#define __BASE_FILE__ ""
#define __builtin_FILE() ""
#define __builtin_FILE_NAME() ""
#endif

#if defined(NDEBUG)
#define assert(...) ((void)0)
#elif defined(__CUDAJIT_STRIP__)
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assertfail("", "", __LINE__, "", 1))
#else
#define assert(...)                                                                                \
  ((__VA_ARGS__) ? (void)0 : __assertfail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__, 1))
#endif

#ifdef __NV_BUILTIN_MOVE_FORWARD
namespace std {
template <class _Type> constexpr __remove_reference_t(_Type) &&move(_Type &&__value) noexcept {
  return static_cast<__remove_reference_t(_Type) &&>(__value);
}
template <class _Type> constexpr _Type &&forward(__remove_reference_t(_Type) &__value) noexcept {
  return static_cast<_Type &&>(__value);
}
template <class _Type> constexpr _Type &&forward(__remove_reference_t(_Type) &&__value) noexcept {
  return static_cast<_Type &&>(__value);
}
} // namespace std
#endif

#ifdef __NV_BUILTIN_INITIALIZER_LIST
namespace std {
template <class _Type> class initializer_list {
  const _Type *__first = nullptr;
  __SIZE_TYPE__ __count = 0;

public:
  using value_type = _Type;
  using reference = const _Type &;
  using const_reference = const _Type &;
  using size_type = __SIZE_TYPE__;
  using iterator = const _Type *;
  using const_iterator = const _Type *;
  constexpr size_type size() const noexcept { return __count; }
  constexpr iterator begin() const noexcept { return __first; }
  constexpr iterator end() const noexcept { return __first + __count; }
};
} // namespace std
#endif

// The compile ends the source with the matching pop.
#ifdef __CUDAJIT_DEFAULT_DEVICE__
#pragma clang attribute __cudajit.push(__attribute__((device)), apply_to = variable(is_global))
#endif
