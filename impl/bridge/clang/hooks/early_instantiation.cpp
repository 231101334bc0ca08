// Clang instantiates function templates at the end of the source. We instantiate those that a
// precompiled top uses when the top is made, so that no later compile has to.
//
// Such an instantiation cannot see the rest of the source. That matters if the rest declares an
// overload that argument-dependent lookup would have found, specialises or completes a class of
// the top, or defines one of its templates. We then give a hint and fail, and the next reading gets
// a top that instantiates nothing.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {
namespace {

// A typedef of this name carries the notes as annotations. A note is a name that was looked up, or
// one of the two texts below.
constexpr StringRef notesName = "__cudajit_notes";
constexpr StringRef instantiatedNote = "(instantiated)";
constexpr StringRef impliedNote = "(implied)";

bool isOwnClass(QualType type) {
  type = type.getNonReferenceType();
  const TagDecl *tag = type->getPointeeOrArrayElementType()->getAsTagDecl();
  if (const auto *instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(tag))
    return !instance->getSpecializedTemplate()->getCanonicalDecl()->isFromASTFile() ||
           llvm::any_of(instance->getTemplateArgs().asArray(), [](const TemplateArgument &each) {
             return each.getKind() == TemplateArgument::Type && isOwnClass(each.getAsType());
           });
  return tag && !tag->getCanonicalDecl()->isFromASTFile();
}

bool couldChangeTop(const Decl &declaration) {
  if (declaration.isFromASTFile()) return false;
  if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
    return llvm::any_of(cast<DeclContext>(declaration).noload_decls(),
                        [](const Decl *inner) { return couldChangeTop(*inner); });
  if (const auto *partial = dyn_cast<ClassTemplatePartialSpecializationDecl>(&declaration))
    return !isOwnClass(declaration.getASTContext().getCanonicalTagType(partial));
  if (const auto *partial = dyn_cast<VarTemplatePartialSpecializationDecl>(&declaration))
    return partial->getSpecializedTemplate()->getCanonicalDecl()->isFromASTFile();
  if (const auto *pattern = dyn_cast<TemplateDecl>(&declaration))
    return pattern->getTemplatedDecl() && couldChangeTop(*pattern->getTemplatedDecl());
  // The top could not instantiate what it had only declared.
  if (declaration.isTemplated() && declaration.getCanonicalDecl()->isFromASTFile()) return true;
  if (const auto *tag = dyn_cast<TagDecl>(&declaration))
    return tag->isThisDeclarationADefinition() && !isa<ClassTemplateSpecializationDecl>(tag) &&
           tag->getCanonicalDecl()->isFromASTFile();
  const FunctionDecl *function = declaration.getAsFunction();
  // No argument in the top has the type of a class that only the rest declares.
  if (function
          ? isa<CXXMethodDecl>(function) || function->isTemplateInstantiation() ||
                function->getCanonicalDecl()->isFromASTFile() ||
                llvm::any_of(function->parameters(),
                             [](const ParmVarDecl *each) { return isOwnClass(each->getType()); })
          : !isa<UsingDecl>(declaration))
    return false;
  return ActiveSource::get().lookedUp.contains(cast<NamedDecl>(declaration).getNameAsString());
}

void giveUp(DiagnosticsEngine &engine) {
  reportHint(HeaderHint::instantiateLate);
  engine.Report(
      engine.getCustomDiagID(DiagnosticsEngine::Fatal, "templates were instantiated too early"));
}

} // namespace

void finishTop(Sema &sema) {
  const ActiveSource &active = ActiveSource::get();
  if (sema.getDiagnostics().hasErrorOccurred()) return;
  if (!hasHint(HeaderHint::instantiateLate) && !sema.PendingInstantiations.empty()) {
    DiagnosticsEngine &engine = sema.getDiagnostics();
    // A warning from here would come before those of the rest in the log, instead of after them.
    unsigned warnings = engine.getNumWarnings();
    active.instantiatesEarly = true;
    sema.PerformPendingInstantiations();
    active.lookedUp.insert(instantiatedNote);
    if (engine.hasErrorOccurred() || engine.getNumWarnings() != warnings) giveUp(engine);
  }
  if (active.leftOutImplied) active.lookedUp.insert(impliedNote);
  ASTContext &context = sema.Context;
  TypedefDecl *notes = context.buildImplicitTypedef(context.VoidTy, notesName);
  for (StringRef each : active.lookedUp.keys())
    notes->addAttr(AnnotateAttr::CreateImplicit(context, each, nullptr, 0));
  context.getTranslationUnitDecl()->addDecl(notes);
}

void readNotesOfTop(Sema &sema) {
  const ActiveSource &active = ActiveSource::get();
  for (const Decl *notes :
       sema.Context.getTranslationUnitDecl()->lookup(&sema.Context.Idents.get(notesName)))
    for (const auto *note : notes->specific_attrs<AnnotateAttr>())
      active.lookedUp.insert(note->getAnnotation());
  active.leftOutImplied = active.lookedUp.contains(impliedNote);
}

void checkAgainstTop(Decl *declaration) {
  if (ActiveSource::get().lookedUp.contains(instantiatedNote) && couldChangeTop(*declaration))
    giveUp(declaration->getASTContext().getDiagnostics());
}

WRAP(void, argumentLookup,
     "_ZN5clang4Sema23ArgumentDependentLookupENS_15DeclarationNameENS_"
     "14SourceLocationEN4llvm8ArrayRefIPNS_4ExprEEERNS_9ADLResultE",
     Sema *sema, DeclarationName name, SourceLocation at, ArrayRef<Expr *> arguments,
     ADLResult &result) {
  const ActiveSource &active = ActiveSource::get();
  if (active.instantiatesEarly) active.lookedUp.insert(name.getAsString());
  real_argumentLookup(sema, name, at, arguments, result);
}

} // namespace cj
