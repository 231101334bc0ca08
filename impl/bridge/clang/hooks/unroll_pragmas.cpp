// NVRTC ignores an unroll pragma that is not followed by a loop, and uses the last one if a loop
// has several. Clang refuses both cases, so we remove the extra pragmas.
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/StmtCXX.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {

WRAP(StmtResult, attributedStatement,
     "_ZN5clang4Sema19ActOnAttributedStmtERKNS_16ParsedAttributesEPNS_4StmtE", Sema *sema,
     ParsedAttributes &attributes, Stmt *statement) {
  SmallVector<ParsedAttr *> hints;
  for (ParsedAttr &attribute : attributes)
    if (attribute.getKind() == ParsedAttr::AT_LoopHint &&
        attribute.getArgAsIdent(0)->getIdentifierInfo()->getName().ends_with("unroll"))
      hints.push_back(&attribute);
  if (!hints.empty() && isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement))
    hints.pop_back();
  for (ParsedAttr *hint : hints) attributes.remove(hint);
  return real_attributedStatement(sema, attributes, statement);
}

} // namespace cj
