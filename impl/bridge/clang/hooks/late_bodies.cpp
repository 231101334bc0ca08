// Puts off the parsing of some function bodies to the end of the source. For that we reuse Clang's
// delayed template parsing, which exists for Microsoft's dialect. The bodies are of two kinds:
//
// - Those of templates that use a class which is completed further down: see hints.cpp.
// - Those of NVIDIA's cuda_fp16.hpp and cuda_bf16.hpp. NVRTC has these functions built in, and
//   skips the files. When they are on the include path we must read them, but we parse only the
//   bodies that are used.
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
  // A header in memory has no folder, and Jitify puts a prefix that ends in @ before its name.
  StringRef name = file.substr(file.find_last_of("/@") + 1);
  return name == "cuda_fp16.hpp" || name == "cuda_bf16.hpp";
}

bool parseUsedBodies(Sema &sema) {
  bool any = false;
  for (auto &[function, late] : sema.LateParsedTemplateMap)
    if (function->isLateTemplateParsed() && !function->isTemplated() && function->isReferenced()) {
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
  auto &language = const_cast<LangOptions &>(sema.getLangOpts());
  bool before = language.DelayedTemplateParsing;
  if (attributes && hasHint(sema, Hint::parseBodyLate, declarator.getIdentifierLoc())) {
    language.DelayedTemplateParsing = true;
    Decl *function = real_functionDefinition(parser, declarator, templateInfo, attributes);
    language.DelayedTemplateParsing = before;
    return function;
  }
  if (templateInfo.Kind != ParsedTemplateKind::NonTemplate ||
      !isInNarrowHeader(declarator, sema.getSourceManager()))
    return real_functionDefinition(parser, declarator, templateInfo, attributes);
  Parser::TemplateParameterLists none;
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

// Clang never delays a constexpr function, or one whose return type is deduced. We do, and a use
// that needs the body before the end is then an error.
WRAP(bool, mayDelay, "_ZN5clang4Sema20canDelayFunctionBodyERKNS_10DeclaratorE", Sema *sema,
     const Declarator &declarator) {
  return hasHint(*sema, Hint::parseBodyLate, declarator.getIdentifierLoc()) ||
         real_mayDelay(sema, declarator);
}

// The parser has stored the body's tokens until the end of the class. We take them over.
WRAP(NamedDecl *, methodDefinition,
     "_ZN5clang6Parser23ParseCXXInlineMethodDefENS_15AccessSpecifierERKNS_"
     "20ParsedAttributesViewERNS_17ParsingDeclaratorERKNS0_18ParsedTemplateInfoERKNS_"
     "14VirtSpecifiersENS_14SourceLocationE",
     Parser *parser, AccessSpecifier access, const ParsedAttributesView &attributes,
     ParsingDeclarator &declarator, const Parser::ParsedTemplateInfo &templateInfo,
     const VirtSpecifiers &specifiers, SourceLocation pure) {
  NamedDecl *method =
      real_methodDefinition(parser, access, attributes, declarator, templateInfo, specifiers, pure);
  FunctionDecl *function = method ? method->getAsFunction() : nullptr;
  Sema &sema = parser->getActions();
  if (!function || !function->willHaveBody() || !function->isTemplated() ||
      !hasHint(sema, Hint::parseBodyLate, function->getLocation()))
    return method;
  std::unique_ptr<Parser::LexedMethod> stored(static_cast<Parser::LexedMethod *>(
      parser->getCurrentClass().LateParsedDeclarations.pop_back_val()));
  function->setWillHaveBody(false);
  sema.MarkAsLateParsedTemplate(function, method, stored->Toks);
  return method;
}

WRAP(void, endOfSource, "_ZN5clang4Sema25ActOnEndOfTranslationUnitEv", Sema *sema) {
  llvm::append_range(sema->PendingInstantiations, sema->LateParsedInstantiations);
  sema->LateParsedInstantiations.clear();
  for (bool more = shortcutsAllowed() && !sema->LateParsedTemplateMap.empty(); more;) {
    more = sema->DefineUsedVTables();
    sema->PerformPendingInstantiations();
    more |= parseUsedBodies(*sema);
  }
  if (ActiveSource::get().source.top.name && sema->TUKind == TU_Prefix) finishTop(*sema);
  real_endOfSource(sema);
}

} // namespace cj
