// Supplies a `typename` or `template` that a template leaves out. An instantiation finds out what
// the name is, and the next reading of the source uses that: see hints.cpp.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/Sema/DeclSpec.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/ParsedTemplate.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {
namespace {

// We did not see the parser read a precompiled top, so there we look at the text.
bool isBeforeLess(const Sema &sema, const DeclarationNameInfo &name) {
  const SourceManager &sources = sema.getSourceManager();
  const IdentifierInfo *identifier = name.getName().getAsIdentifierInfo();
  if (!ActiveSource::get().source.top.name || !sources.isLoadedSourceLocation(name.getLoc()))
    return ActiveSource::get().beforeLess.contains(name.getLoc().getRawEncoding());
  if (!identifier || !sema.inTemplateInstantiation()) return false;
  auto [file, offset] = sources.getDecomposedSpellingLoc(name.getLoc());
  return sources.getBufferData(file)
      .substr(offset + identifier->getLength())
      .ltrim()
      .starts_with("<");
}

// The parser took this name for a value. A failure to substitute is not an error, so it gives no
// hint.
void checkWhatItNames(Sema &sema, DeclContext *scope, const DeclarationNameInfo &name) {
  const auto *record = dyn_cast_or_null<CXXRecordDecl>(scope);
  if (!record || !record->hasDefinition() || !sema.inTemplateInstantiation() ||
      sema.isSFINAEContext())
    return;
  LookupResult found(sema, name, Sema::LookupOrdinaryName);
  found.suppressDiagnostics();
  sema.LookupQualifiedName(found, scope);
  for (const NamedDecl *each : found) {
    const NamedDecl *named = each->getUnderlyingDecl();
    bool isTemplate = isa<TemplateDecl>(named) && isBeforeLess(sema, name);
    if (isTemplate) reportHint(sema, Hint::namesTemplate, name.getLoc());
    if (isa<TypeDecl>(named) ||
        (isTemplate && isa<ClassTemplateDecl, TypeAliasTemplateDecl>(named)))
      reportHint(sema, Hint::namesType, name.getLoc());
  }
}

} // namespace

// ---- What an instantiation finds.

WRAP(ExprResult, qualifiedName,
     "_ZN5clang4Sema33BuildQualifiedDeclarationNameExprERNS_12CXXScopeSpecERKNS_"
     "19DeclarationNameInfoEbPPNS_14TypeSourceInfoE",
     Sema *sema, CXXScopeSpec &qualifier, const DeclarationNameInfo &name, bool addressTaken,
     TypeSourceInfo **recovery) {
  ExprResult result = real_qualifiedName(sema, qualifier, name, addressTaken, recovery);
  if (qualifier.isValid() && (!result.isUsable() || isBeforeLess(*sema, name)))
    checkWhatItNames(*sema, sema->computeDeclContext(qualifier), name);
  return result;
}

WRAP(ExprResult, memberName,
     "_ZN5clang4Sema24BuildMemberReferenceExprEPNS_4ExprENS_8QualTypeENS_14SourceLocationEbRNS_"
     "12CXXScopeSpecES4_PNS_9NamedDeclERKNS_19DeclarationNameInfoEPKNS_"
     "24TemplateArgumentListInfoEPKNS_5ScopeEPNS0_26ActOnMemberAccessExtraArgsE",
     Sema *sema, Expr *object, QualType type, SourceLocation dot, bool arrow,
     CXXScopeSpec &qualifier, SourceLocation keyword, NamedDecl *firstQualifier,
     const DeclarationNameInfo &name, const TemplateArgumentListInfo *arguments, const Scope *scope,
     void *extra) {
  ExprResult result = real_memberName(sema, object, type, dot, arrow, qualifier, keyword,
                                      firstQualifier, name, arguments, scope, extra);
  if (arguments || type.isNull() || !isBeforeLess(*sema, name)) return result;
  QualType owner = type->isPointerType() ? type->getPointeeType() : type;
  checkWhatItNames(*sema,
                   qualifier.isValid() ? sema->computeDeclContext(qualifier)
                                       : owner->getAsCXXRecordDecl(),
                   name);
  return result;
}

// ---- What the parser asks.

WRAP(TemplateNameKind, templateName,
     "_ZN5clang4Sema14isTemplateNameEPNS_5ScopeERNS_12CXXScopeSpecEbRKNS_13UnqualifiedIdENS_"
     "9OpaquePtrINS_8QualTypeEEEbRNS8_INS_12TemplateNameEEERbb",
     Sema *sema, Scope *scope, CXXScopeSpec &qualifier, bool hasKeyword, const UnqualifiedId &name,
     ParsedType object, bool entering, Sema::TemplateTy &result, bool &dependent,
     bool disambiguating) {
  TemplateNameKind kind = real_templateName(sema, scope, qualifier, hasKeyword, name, object,
                                            entering, result, dependent, disambiguating);
  if (kind != TNK_Non_template || !dependent) return kind;
  ActiveSource::get().beforeLess.insert(name.getBeginLoc().getRawEncoding());
  if (!hasHint(*sema, Hint::namesTemplate, name.getBeginLoc())) return kind;
  kind = sema->ActOnTemplateName(scope, qualifier, {}, name, object, entering, result);
  return kind && hasHint(*sema, Hint::namesType, name.getBeginLoc()) ? TNK_Type_template : kind;
}

WRAP(ParsedType, typeName,
     "_ZN5clang4Sema11getTypeNameERKNS_14IdentifierInfoENS_14SourceLocationEPNS_5ScopeEPNS_"
     "12CXXScopeSpecEbbNS_9OpaquePtrINS_8QualTypeEEEbbbNS_23ImplicitTypenameContextEPPS1_",
     Sema *sema, const IdentifierInfo &name, SourceLocation at, Scope *scope,
     CXXScopeSpec *qualifier, bool isClass, bool dotFollows, ParsedType object, bool isConstructor,
     bool wantsLocations, bool mayDeduce, ImplicitTypenameContext implicit,
     IdentifierInfo **corrected) {
  if (qualifier && qualifier->isValid() && hasHint(*sema, Hint::namesType, at)) {
    TypeResult type =
        sema->ActOnTypenameType(scope, {}, *qualifier, name, at, ImplicitTypenameContext::Yes);
    return type.isUsable() ? type.get() : nullptr;
  }
  return real_typeName(sema, name, at, scope, qualifier, isClass, dotFollows, object, isConstructor,
                       wantsLocations, mayDeduce, implicit, corrected);
}

WRAP(TypeResult, templateType,
     "_ZN5clang4Sema19ActOnTemplateIdTypeEPNS_5ScopeENS_21ElaboratedTypeKeywordENS_"
     "14SourceLocationERNS_12CXXScopeSpecES4_NS_9OpaquePtrINS_12TemplateNameEEEPKNS_"
     "14IdentifierInfoES4_S4_N4llvm15MutableArrayRefINS_22ParsedTemplateArgumentEEES4_bbNS_"
     "23ImplicitTypenameContextE",
     Sema *sema, Scope *scope, ElaboratedTypeKeyword tag, SourceLocation tagAt,
     CXXScopeSpec &qualifier, SourceLocation keyword, Sema::TemplateTy pattern,
     const IdentifierInfo *name, SourceLocation at, SourceLocation left,
     ASTTemplateArgsPtr arguments, SourceLocation right, bool isConstructor, bool isClass,
     ImplicitTypenameContext implicit) {
  if (qualifier.isValid() && hasHint(*sema, Hint::namesType, at))
    return sema->ActOnTypenameType(nullptr, {}, qualifier, keyword, pattern, name, at, left,
                                   arguments, right);
  return real_templateType(sema, scope, tag, tagAt, qualifier, keyword, pattern, name, at, left,
                           arguments, right, isConstructor, isClass, implicit);
}

} // namespace cj
