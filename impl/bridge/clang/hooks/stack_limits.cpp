// Turns a source that would overflow the stack into an error. The front end stops the parser when
// it nests too deeply, and these hooks watch the recursion that the front end cannot see.
#include "bridge/clang/hooks/stack_limits.h"

#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {
namespace {

constexpr size_t kib = 1024;

struct Limits {
  uintptr_t floorForTokens, floor; // the lowest addresses that the stack may reach
  size_t bytesForExpression;
  void (*leave)();
};
thread_local Limits limits;

uintptr_t here() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }

// The error goes straight to the host, because Clang may be holding its diagnostics back.
[[gnu::cold, gnu::noinline]] void giveUp(PresumedLoc place) {
  cudajit_diagnostic diagnostic{"", tooDeepMessage, 0, 0, CUDAJIT_SEVERITY_ERROR};
  std::string text;
  if (place.isValid()) {
    diagnostic.file = place.getFilename();
    diagnostic.line = place.getLine();
    diagnostic.column = place.getColumn();
    llvm::raw_string_ostream(text)
        << diagnostic.file << ':' << diagnostic.line << ':' << diagnostic.column << ": ";
  }
  text = text + "fatal error: " + tooDeepMessage + "\n";
  const cj_bridge_host &host = ActiveSource::get().job.host;
  host.diagnostic(host.context, &diagnostic, text.c_str());
  limits.leave();
}

// About the most stack that a later walk over the tree uses for this node.
size_t bytesFor(const Stmt *node) { return isa<CallExpr, CXXConstructExpr>(node) ? 8 * kib : kib; }

// Asking a deep node for its place would recurse, so we ask a leaf.
SourceLocation someLocationIn(const Stmt *node) {
  while (node->child_begin() != node->child_end() && *node->child_begin())
    node = *node->child_begin();
  return node->getBeginLoc();
}

// The parser reads a chain such as a + b + c or a.f().g() in a loop, but its tree is as deep as the
// chain is long.
void checkDepth(const Sema &sema, const Expr *whole) {
  if (!whole) return;
  SmallVector<std::pair<const Stmt *, size_t>, 32> pending{{whole, 0}};
  while (!pending.empty()) {
    auto [node, bytes] = pending.pop_back_val();
    bytes += bytesFor(node);
    if (bytes > limits.bytesForExpression)
      giveUp(sema.getSourceManager().getPresumedLoc(someLocationIn(node)));
    for (const Stmt *child : node->children())
      if (child) pending.emplace_back(child, bytes);
  }
}

} // namespace

// The parser gets a small share, so that what it builds can be walked with larger frames.
void limitStack(uintptr_t top, size_t size, void (*leave)()) {
  limits = {top - size / 4, top - size / 8 * 7, size / 16 * 13, leave};
}

// Clang asks this in many of its recursions, and would go on in a new thread after 8 MiB. The guard
// and the other hooks do not work on such a thread.
WRAP(bool, stackNearlyExhausted, "_ZN5clang22isStackNearlyExhaustedEv", void) {
  if (!limits.leave) return real_stackNearlyExhausted();
  if (here() < limits.floor) giveUp({});
  return false;
}

// The front end does not see the tokens of a directive, of a macro's argument, or of a body that is
// parsed late.
WRAP(void, nextToken, "_ZN5clang12Preprocessor3LexERNS_5TokenE", Preprocessor *preprocessor,
     Token &token) {
  real_nextToken(preprocessor, token);
  if (here() >= limits.floorForTokens) return;
  const SourceManager &sources = preprocessor->getSourceManager();
  giveUp(sources.getPresumedLoc(sources.getExpansionLoc(token.getLocation())));
}

WRAP(ExprResult, fullExpression,
     "_ZN5clang4Sema19ActOnFinishFullExprEPNS_4ExprENS_14SourceLocationEbbb", Sema *sema,
     Expr *whole, SourceLocation place, bool isDiscarded, bool isConstexpr,
     bool isTemplateArgument) {
  checkDepth(*sema, whole);
  return real_fullExpression(sema, whole, place, isDiscarded, isConstexpr, isTemplateArgument);
}

WRAP(ExprResult, wholeConstant,
     "_ZN5clang4Sema23ActOnConstantExpressionENS_12ActionResultIPNS_4ExprELb1EEE", Sema *sema,
     ExprResult whole) {
  if (whole.isUsable()) checkDepth(*sema, whole.get());
  return real_wholeConstant(sema, whole);
}

WRAP(ExprResult, decltypeOperand, "_ZN5clang4Sema23ActOnDecltypeExpressionEPNS_4ExprE", Sema *sema,
     Expr *whole) {
  checkDepth(*sema, whole);
  return real_decltypeOperand(sema, whole);
}

} // namespace cj
