// Puts off work on functions that may never be used. Either shortcut can make an error of its own,
// so the host is told, and compiles again without them if there is one.
#include "bridge/clang/hooks/wrap.h"
#include "bridge/stages.h"

#include <clang/Parse/Parser.h>
#include <clang/Parse/RAIIObjectsForParser.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {
namespace {

// Each compile has a thread of its own.
thread_local const cj_bridge_host *enabledFor;

void reportShortcut() { enabledFor->shortcut(enabledFor->context); }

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

void putOffUnusedFunctions(const cj_bridge_host &host) { enabledFor = &host; }

// NOLINTBEGIN(misc-use-internal-linkage)

// NVRTC has the functions of NVIDIA's cuda_fp16.hpp and cuda_bf16.hpp built in, and skips those
// files. When they are on the include path we need them, and parse only the bodies that are used,
// by the means that Clang has for Microsoft's templates.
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
  bool late = enabledFor && attributes;
  if (late) reportShortcut();
  language.DelayedTemplateParsing = late;
  Decl *function = real_functionDefinition(
      parser, declarator, late ? Parser::ParsedTemplateInfo(&none, false) : templateInfo,
      attributes);
  language.DelayedTemplateParsing = before;
  // Written for one definition in the compiler, they would clash between the parts of a link.
  if (auto *defined = dyn_cast_or_null<FunctionDecl>(function)) defined->setImplicitlyInline();
  return function;
}

WRAP(void, endOfSource, "_ZN5clang4Sema25ActOnEndOfTranslationUnitEv", Sema *sema) {
  for (bool more = enabledFor && !sema->LateParsedTemplateMap.empty(); more;) {
    more = sema->DefineUsedVTables();
    sema->PerformPendingInstantiations();
    more |= parseUsedBodies(*sema);
  }
  real_endOfSource(sema);
}

// NVRTC lets a template call std::f where there is no such function, until it is instantiated.
WRAP(ExprResult, nameExpression,
     "_ZN5clang4Sema17ActOnIdExpressionEPNS_5ScopeERNS_12CXXScopeSpecENS_14SourceLocationERNS_"
     "13UnqualifiedIdEbbPNS_27CorrectionCandidateCallbackEbPNS_5TokenE",
     Sema *sema, Scope *scope, CXXScopeSpec &qualifier, SourceLocation templateKeyword,
     UnqualifiedId &id, bool called, bool addressTaken, CorrectionCandidateCallback *typos,
     bool inAssembly, Token *keyword) {
  bool candidate = enabledFor && called && qualifier.isValid() && sema->getCurFunctionDecl() &&
                   sema->CurContext->isDependentContext() &&
                   id.getKind() == UnqualifiedIdKind::IK_Identifier;
  DeclContext *space = candidate ? sema->computeDeclContext(qualifier) : nullptr;
  if (space && space->isNamespace()) {
    LookupResult found(*sema, id.Identifier, id.StartLocation, Sema::LookupOrdinaryName);
    found.suppressDiagnostics();
    if (!sema->LookupQualifiedName(found, space)) {
      reportShortcut();
      return UnresolvedLookupExpr::Create(
          sema->Context, nullptr, qualifier.getWithLocInContext(sema->Context),
          found.getLookupNameInfo(), /*RequiresADL=*/false, found.begin(), found.end(),
          /*KnownDependent=*/true, /*KnownInstantiationDependent=*/true);
    }
  }
  return real_nameExpression(sema, scope, qualifier, templateKeyword, id, called, addressTaken,
                             typos, inAssembly, keyword);
}

// NOLINTEND(misc-use-internal-linkage)

} // namespace cj
