// The seal sends Clang's own calls of a function to a wrapper of ours, if they come from another of
// its files. Check each wrapper against Clang's source when LLVM is upgraded.
#ifndef CJ_WRAP_H
#define CJ_WRAP_H

// Declares `name`, which gets the calls of the member function `symbol`, and `real_name`, which is
// that function. The object is the first parameter.
#define WRAP(Result, name, symbol, ...)                                                            \
  Result real_##name(__VA_ARGS__) __asm__("__real_" symbol);                                       \
  Result name(__VA_ARGS__) __asm__("__wrap_" symbol);                                              \
  Result name(__VA_ARGS__)

#endif
