// NVRTC allows a comma after the last template argument, which generated code often has. We drop it
// once the argument before it has been parsed.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/Parse/Parser.h>

using namespace clang;

namespace cj {
namespace {

void dropTrailingComma(Parser &parser) {
  if (compilesCuda(parser.getLangOpts()) && parser.getCurToken().is(tok::comma) &&
      parser.NextToken().isOneOf(tok::greater, tok::greatergreater, tok::greatergreatergreater))
    parser.ConsumeToken();
}

} // namespace

WRAP(TypeResult, typeArgument,
     "_ZN5clang6Parser13ParseTypeNameEPNS_11SourceRangeENS_17DeclaratorContextENS_"
     "15AccessSpecifierEPPNS_4DeclEPNS_16ParsedAttributesE",
     Parser *parser, SourceRange *range, DeclaratorContext context, AccessSpecifier access,
     Decl **owned, ParsedAttributes *attributes) {
  TypeResult type = real_typeArgument(parser, range, context, access, owned, attributes);
  if (context == DeclaratorContext::TemplateArg) dropTrailingComma(*parser);
  return type;
}

WRAP(ExprResult, valueArgument,
     "_ZN5clang6Parser40ParseConstantExpressionInExprEvalContextENS_26TypoCorrectionTypeBehaviorE",
     Parser *parser, TypoCorrectionTypeBehavior typos) {
  ExprResult value = real_valueArgument(parser, typos);
  dropTrailingComma(*parser);
  return value;
}

} // namespace cj
