#pragma once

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
