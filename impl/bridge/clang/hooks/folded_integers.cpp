// NVRTC has no offsetof, so static assertions spell it as the address of a member of a null
// pointer. That is not a constant expression in C++, so we let Clang fold it.
#include "bridge/clang/hooks/wrap.h"

#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {

WRAP(
    ExprResult, integerConstant,
    "_ZN5clang4Sema31VerifyIntegerConstantExpressionEPNS_4ExprEPN4llvm6APSIntEjNS_13AllowFoldKindE",
    Sema *sema, Expr *expression, llvm::APSInt *value, unsigned diagnostic,
    AllowFoldKind /*fold*/) {
  return real_integerConstant(sema, expression, value, diagnostic, AllowFoldKind::Allow);
}

} // namespace cj
