// For CUDA, Clang declares each global new and delete twice, for the host and for the device. A
// declaration in the source would then clash with one of the two, so we make Clang declare each
// only once.
#include "bridge/clang/hooks/wrap.h"

#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {

WRAP(void, allocationFunctions, "_ZN5clang4Sema22DeclareGlobalNewDeleteEv", Sema *sema) {
  auto &language = const_cast<LangOptions &>(sema->getLangOpts());
  bool cuda = language.CUDA;
  language.CUDA = false;
  real_allocationFunctions(sema);
  language.CUDA = cuda;
}

} // namespace cj
