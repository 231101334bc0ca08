// The seal redirects Clang's calls of a function to our wrapper, but only the calls that come from
// another of Clang's source files. Check each wrapper against Clang's source when LLVM is upgraded.
#ifndef CJ_WRAP_H
#define CJ_WRAP_H

// Declares `name`, which receives the calls of the member function `symbol`, and `real_name`, which
// is the original function. `this` is the first parameter.
#define WRAP(Result, name, symbol, ...)                                                            \
  Result real_##name(__VA_ARGS__) __asm__("__real_" symbol);                                       \
  Result name(__VA_ARGS__) __asm__("__wrap_" symbol);                                              \
  Result name(__VA_ARGS__)

#endif
