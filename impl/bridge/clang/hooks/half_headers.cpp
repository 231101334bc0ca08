// NVRTC has the functions of NVIDIA's cuda_fp16.hpp and cuda_bf16.hpp built in, and skips those
// files. When they are on the include path we must read them, but we parse only the bodies that are
// used. For that we reuse Clang's delayed template parsing, which exists for Microsoft's dialect.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/Parse/Parser.h>
#include <clang/Parse/RAIIObjectsForParser.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {
namespace {

bool isInNarrowHeader(const Declarator &declarator, const SourceManager &sources) {
  StringRef file = sources.getFilename(sources.getExpansionLoc(declarator.getIdentifierLoc()));
  return file.ends_with("/cuda_fp16.hpp") || file.ends_with("/cuda_bf16.hpp");
}

bool parseUsedBodies(Sema &sema) {
  bool any = false;
  for (auto &[function, late] : sema.LateParsedTemplateMap)
    if (function->isLateTemplateParsed() && function->isReferenced()) {
      sema.LateTemplateParser(sema.OpaqueParser, *late);
      const_cast<FunctionDecl *>(function)->setLateTemplateParsed(false);
      any = true;
    }
  return any;
}

} // namespace

WRAP(Decl *, functionDefinition,
     "_ZN5clang6Parser23ParseFunctionDefinitionERNS_17ParsingDeclaratorERKNS0_"
     "18ParsedTemplateInfoEPNS0_18LateParsedAttrListE",
     Parser *parser, ParsingDeclarator &declarator, const Parser::ParsedTemplateInfo &templateInfo,
     void *attributes) {
  Sema &sema = parser->getActions();
  if (templateInfo.Kind != ParsedTemplateKind::NonTemplate ||
      !isInNarrowHeader(declarator, sema.getSourceManager()))
    return real_functionDefinition(parser, declarator, templateInfo, attributes);
  Parser::TemplateParameterLists none;
  auto &language = const_cast<LangOptions &>(sema.getLangOpts());
  bool before = language.DelayedTemplateParsing;
  bool late = shortcutsAllowed() && attributes;
  if (late) reportShortcut();
  language.DelayedTemplateParsing = late;
  Decl *function = real_functionDefinition(
      parser, declarator, late ? Parser::ParsedTemplateInfo(&none, false) : templateInfo,
      attributes);
  language.DelayedTemplateParsing = before;
  // Without this, each relocatable object would define these functions, and a link would fail.
  if (auto *defined = dyn_cast_or_null<FunctionDecl>(function)) defined->setImplicitlyInline();
  return function;
}

WRAP(void, endOfSource, "_ZN5clang4Sema25ActOnEndOfTranslationUnitEv", Sema *sema) {
  for (bool more = shortcutsAllowed() && !sema->LateParsedTemplateMap.empty(); more;) {
    more = sema->DefineUsedVTables();
    sema->PerformPendingInstantiations();
    more |= parseUsedBodies(*sema);
  }
  real_endOfSource(sema);
}

} // namespace cj
