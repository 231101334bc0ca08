// NVRTC lets inline assembly name a register with one percent sign, as in "%laneid" or "%r1". Only
// a digit after the sign makes an operand. Clang wants two signs, so we double them.
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ASTContext.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {
namespace {

std::string escapeRegisters(StringRef text) {
  std::string escaped;
  for (size_t i = 0; i < text.size(); i++) {
    escaped += text[i];
    if (text[i] != '%' || i + 1 == text.size()) continue;
    if (text[i + 1] == '%') escaped += text[++i];
    else if (isAsciiIdentifierStart(static_cast<unsigned char>(text[i + 1]), /*AllowDollar=*/true))
      escaped += '%';
  }
  return escaped;
}

} // namespace

WRAP(StmtResult, assembly,
     "_ZN5clang4Sema15ActOnGCCAsmStmtENS_14SourceLocationEbbjjPPNS_"
     "14IdentifierInfoEN4llvm15MutableArrayRefIPNS_4ExprEEES9_S8_S9_jS1_",
     Sema *sema, SourceLocation start, bool simple, bool isVolatile, unsigned outputs,
     unsigned inputs, IdentifierInfo **names, MultiExprArg constraints, MultiExprArg operands,
     Expr *text, MultiExprArg clobbers, unsigned labels, SourceLocation end) {
  const auto *literal = dyn_cast<StringLiteral>(text);
  if (sema->getLangOpts().CUDA && !simple && literal && literal->isOrdinary()) {
    std::string escaped = escapeRegisters(literal->getString());
    ASTContext &context = sema->getASTContext();
    if (escaped != literal->getString())
      text = StringLiteral::Create(
          context, escaped, StringLiteralKind::Ordinary, false,
          context.getStringLiteralArrayType(context.CharTy, static_cast<unsigned>(escaped.size())),
          literal->getBeginLoc());
  }
  return real_assembly(sema, start, simple, isVolatile, outputs, inputs, names, constraints,
                       operands, text, clobbers, labels, end);
}

} // namespace cj
