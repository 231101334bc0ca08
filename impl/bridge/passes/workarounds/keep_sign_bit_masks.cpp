// InstCombine turns an integer mask on the sign bit of a float into a negation or an absolute
// value. On a GPU those are arithmetic: they change a NaN's other bits, and flush denormals under
// --ftz (LLVM's report 219089). The attribute below turns that off. It must be gone when code is
// generated, because it also keeps loads and stores from becoming vectors.
#include "bridge/passes/workarounds/workarounds.h"

using namespace llvm;

namespace cj {

void keepSignBitMasks(Function &function, bool keep) {
  if (keep) function.addFnAttr(Attribute::NoImplicitFloat);
  else function.removeFnAttr(Attribute::NoImplicitFloat);
}

} // namespace cj
