// In C and OpenCL C, Clang loops for ever on a "::" where a type could start. It asks for the token
// to be annotated, which does nothing in these languages, and then looks at the token again.
#include "bridge/clang/hooks/wrap.h"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Parse/Parser.h>

using namespace clang;

namespace cj {

WRAP(bool, annotatedScope,
     "_ZN5clang6Parser27TryAnnotateTypeOrScopeTokenENS_23ImplicitTypenameContextE", Parser *parser,
     ImplicitTypenameContext context) {
  if (parser->getLangOpts().CPlusPlus || parser->getCurToken().isNot(tok::coloncolon))
    return real_annotatedScope(parser, context);
  parser->Diag(parser->getCurToken(), diag::err_expected_expression);
  return true;
}

} // namespace cj
