// NVRTC lets a goto or a case label jump past the initialisation of a variable. Clang generates
// correct code for that, because Microsoft's dialect needs it. Neither compiler can do so if the
// variable has a destructor, so such a jump stays an error.
//
// Clang checks only variables with automatic storage, so we make the harmless ones static for the
// duration of the check.
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {

WRAP(void, jumpCheck, "_ZN5clang4Sema20DiagnoseInvalidJumpsEPNS_4StmtE", Sema *sema, Stmt *body) {
  SmallVector<std::pair<VarDecl *, StorageClass>> harmless;
  for (SmallVector<Stmt *> left{body}; sema->getLangOpts().CUDA && !left.empty();) {
    Stmt *statement = left.pop_back_val();
    if (!statement) continue;
    llvm::append_range(left, statement->children());
    // A reference that extends the life of a temporary also runs its destructor, so it is not
    // harmless.
    if (auto *temporary = dyn_cast<MaterializeTemporaryExpr>(statement);
        temporary && temporary->getType().isDestructedType())
      for (auto [variable, storage] : harmless)
        if (variable == temporary->getExtendingDecl()) variable->setStorageClass(storage);
    auto *group = dyn_cast<DeclStmt>(statement);
    if (!group) continue;
    for (Decl *declaration : group->decls()) {
      auto *variable = dyn_cast<VarDecl>(declaration);
      if (!variable || !variable->hasLocalStorage() || variable->getType().isDestructedType())
        continue;
      harmless.emplace_back(variable, variable->getStorageClass());
      variable->setStorageClass(SC_Static);
    }
  }
  real_jumpCheck(sema, body);
  for (auto [variable, storage] : harmless) variable->setStorageClass(storage);
}

} // namespace cj
