// Clang numbers the static variables and classes of a function, so that two with the same name get
// different symbols, only if the function is inline. We make most functions inline after they have
// been parsed (see emission.cpp), so all need the numbers.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ASTContext.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {

using Numbering = std::tuple<MangleNumberingContext *, Decl *>;

WRAP(Numbering, localNumbering, "_ZN5clang4Sema29getCurrentMangleNumberContextEPKNS_11DeclContextE",
     Sema *sema, const DeclContext *context) {
  Numbering found = real_localNumbering(sema, context);
  if (std::get<0>(found) || !compilesCuda(sema->getLangOpts()) || !isa<FunctionDecl>(context))
    return found;
  return {&sema->Context.getManglingNumberContext(context), nullptr};
}

} // namespace cj
