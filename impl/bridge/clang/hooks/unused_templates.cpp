// NVRTC looks at the body of a function template only when it is instantiated, so real headers have
// templates that cannot compile and are never used. Clang checks each body where it is written.
//
// We let Clang parse the body there, which keeps the meaning of all valid code. If it finds errors,
// we hold them back and empty the body. They are reported if the template is ever instantiated.
//
// Only errors in the body itself are held. An error inside an instantiation that the body causes
// may leave other declarations invalid, so it is reported at once.
//
// Such an error also gives a hint, and so does one that arises because something is not yet
// defined. The next reading then parses that body at the end of the source, if it is used: see
// hints.cpp.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>

using namespace clang;

namespace cj {
namespace {

// This annotation marks a template whose body had errors. Unlike the held diagnostics, it survives
// in a precompiled header.
constexpr StringRef brokenNote = "cudajit.broken";
// This one is added if the body may compile at the end of the source.
constexpr StringRef tooEarlyNote = "cudajit.early";

bool hasNote(const FunctionDecl &function, StringRef text) {
  return llvm::any_of(function.specific_attrs<AnnotateAttr>(),
                      [&](auto *note) { return note->getAnnotation() == text; });
}

bool lacksDefinition(const DiagnosticsEngine &engine, unsigned id) {
  return id == diag::err_template_instantiate_undefined ||
         id == diag::err_auto_fn_used_before_defined ||
         engine.getDiagnosticIDs()->getDescription(id).contains("incomplete");
}

bool lacksName(const DiagnosticsEngine &engine, unsigned id) {
  StringRef text = engine.getDiagnosticIDs()->getDescription(id);
  return text.contains("undeclared") || text.starts_with("unknown type") ||
         (text.starts_with("no ") && text.contains(" named "));
}

// Such an error says nothing about a body, and may lie after it: the parser reads one token ahead.
bool isAboutText(unsigned id) {
  return (id >= diag::DIAG_START_LEX && id < diag::DIAG_START_PARSE) ||
         id == diag::err_cannot_open_file;
}

class Postponer;
// Each compile has a thread of its own.
thread_local Postponer *postponer;

class Postponer : public TemplateInstantiationCallback {
public:
  explicit Postponer(Sema &sema) : sema(sema), engine(sema.getDiagnostics()) { postponer = this; }
  ~Postponer() override { postponer = nullptr; }

  // Clang checks the types of the parameters and the result between this and beginBody.
  void beginDefinition(SourceLocation name) { starting = name; }

  void beginBody(Decl *declaration) {
    starting = {};
    FunctionDecl *function = declaration ? declaration->getAsFunction() : nullptr;
    if (function && function->isLateTemplateParsed()) {
      if (function->isTemplated()) hideLaterDeclarations(sema, *function);
      return;
    }
    if (!current && function && function->isTemplated() && !function->isInvalidDecl() &&
        !function->isDeleted() && !function->isDefaulted() && sema.CodeSynthesisContexts.empty())
      current = function;
  }

  void endBody(Decl *declaration) {
    const FunctionDecl *ended = declaration ? declaration->getAsFunction() : nullptr;
    if (ended) showLaterDeclarations(*ended);
    if (!current || ended != current) return;
    FunctionDecl &function = *std::exchange(current, nullptr);
    parsed.push_back(&function);
    if (!held.contains(&function)) return;
    function.setBody(
        CompoundStmt::Create(sema.Context, {}, {}, function.getLocation(), function.getEndLoc()));
    if (auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
      constructor->setNumCtorInitializers(0);
    function.setInvalidDecl(false);
    declaration->setInvalidDecl(false);
    function.addAttr(AnnotateAttr::CreateImplicit(sema.Context, brokenNote, nullptr, 0));
    if (llvm::any_of(held[&function],
                     [&](auto &each) { return lacksDefinition(engine, each.getID()); }))
      function.addAttr(AnnotateAttr::CreateImplicit(sema.Context, tooEarlyNote, nullptr, 0));
  }

  [[nodiscard]] const Sema &owner() const { return sema; }

  // Returns true if the diagnostic is held back.
  bool hold(const DiagnosticsEngine &from, const DiagnosticBuilder &builder) {
    if (&from != &engine || engine.getSuppressAllDiagnostics()) return false;
    Diagnostic found(&engine, builder);
    if (found.getID() == diag::note_instantiation_required_here)
      hintAtBodyAround(found.getLocation());
    if (ActiveSource::get().leftOutImplied && lacksName(engine, found.getID()))
      reportHint(HeaderHint::includeImplied);
    if (!current && starting.isInvalid()) return false;
    DiagnosticsEngine::Level level = engine.getDiagnosticLevel(found.getID(), found.getLocation());
    if (starting.isValid() && level >= DiagnosticsEngine::Error &&
        (lacksDefinition(engine, found.getID()) || !sema.CodeSynthesisContexts.empty()))
      reportHint(sema, Hint::parseBodyLate, starting);
    if (!current) return false;
    if (level != DiagnosticsEngine::Note)
      holdsNotes = level >= DiagnosticsEngine::Error && !isAboutText(found.getID());
    if (!holdsNotes) return false;
    if (level == DiagnosticsEngine::Note && !held.contains(current)) return false;
    if (level != DiagnosticsEngine::Note && !canWait(found, level)) {
      bool isNeededEarly =
          current->isConstexpr() || current->getDeclaredReturnType()->getContainedAutoType();
      if (lacksDefinition(engine, found.getID()) ||
          (!sema.CodeSynthesisContexts.empty() && !isNeededEarly))
        reportHint(sema, Hint::parseBodyLate, current->getLocation());
      release(*std::exchange(current, nullptr));
      return false;
    }
    held[current].emplace_back(level, found);
    return true;
  }

  void initialize(const Sema &) override {}
  void finalize(const Sema &) override {}
  void atTemplateEnd(const Sema &, const Sema::CodeSynthesisContext &) override {}
  void atTemplateBegin(const Sema &, const Sema::CodeSynthesisContext &step) override {
    const auto *function = step.Kind == Sema::CodeSynthesisContext::TemplateInstantiation
                               ? dyn_cast_or_null<FunctionDecl>(step.Entity)
                               : nullptr;
    const FunctionDecl *pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
    if (pattern && current == pattern) release(*std::exchange(current, nullptr));
    if (!pattern || !hasNote(*pattern, brokenNote)) return;
    if (hasNote(*pattern, tooEarlyNote))
      reportHint(sema, Hint::parseBodyLate, pattern->getLocation());
    if (current) release(*std::exchange(current, nullptr));
    bool known = release(*pattern);
    if (!known && engine.hasErrorOccurred()) return;
    engine.Report(step.PointOfInstantiation,
                  known ? engine.getCustomDiagID(DiagnosticsEngine::Note, "%0 is instantiated here")
                        : engine.getCustomDiagID(DiagnosticsEngine::Error,
                                                 "the body of the template %0 has errors"))
        << function;
  }

private:
  // A missing brace cannot wait, because it affects more than the body.
  [[nodiscard]] bool canWait(const Diagnostic &found, DiagnosticsEngine::Level level) const {
    unsigned id = found.getID();
    bool lacksBrace = id == diag::err_expected &&
                      found.getArgKind(0) == DiagnosticsEngine::ak_tokenkind &&
                      found.getRawArg(0) == tok::r_brace;
    return level == DiagnosticsEngine::Error && sema.CodeSynthesisContexts.empty() && !lacksBrace;
  }

  // A class was specialised after this place had instantiated it.
  void hintAtBodyAround(SourceLocation place) {
    for (const FunctionDecl *function : parsed)
      if (place.isValid() && sema.getSourceManager().isPointWithin(place, function->getLocation(),
                                                                   function->getEndLoc()))
        reportHint(sema, Hint::parseBodyLate, function->getLocation());
  }

  // Returns false if nothing was held.
  bool release(const FunctionDecl &function) {
    std::vector<StoredDiagnostic> all = std::move(held[&function]);
    held.erase(&function);
    for (const StoredDiagnostic &each : all) {
      if (lacksDefinition(engine, each.getID()))
        reportHint(sema, Hint::parseBodyLate, function.getLocation());
      DiagnosticBuilder builder =
          engine.Report(each.getLocation(), engine.getCustomDiagID(each.getLevel(), "%0"));
      builder << each.getMessage();
      for (const CharSourceRange &range : each.getRanges()) builder << range;
    }
    return !all.empty();
  }

  Sema &sema;
  DiagnosticsEngine &engine;
  FunctionDecl *current = nullptr; // the outermost template whose body is being parsed
  SourceLocation starting;         // the name of a template whose definition is beginning
  std::vector<const FunctionDecl *> parsed;
  bool holdsNotes = false;
  llvm::DenseMap<const FunctionDecl *, std::vector<StoredDiagnostic>> held;
};

} // namespace

void postponeTemplateErrors(Sema &sema) {
  sema.TemplateInstCallbacks.push_back(std::make_unique<Postponer>(sema));
}

WRAP(Decl *, startOfDefinition,
     "_ZN5clang4Sema23ActOnStartOfFunctionDefEPNS_5ScopeERNS_"
     "10DeclaratorEN4llvm15MutableArrayRefIPNS_21TemplateParameterListEEEPNS_12SkipBodyInfoENS0_"
     "10FnBodyKindE",
     Sema *sema, Scope *scope, Declarator &declarator, MultiTemplateParamsArg parameters,
     SkipBodyInfo *skip, Sema::FnBodyKind kind) {
  ActiveSource::get().beingDefined = declarator.getIdentifierLoc();
  if (postponer && !parameters.empty()) postponer->beginDefinition(declarator.getIdentifierLoc());
  Decl *function = real_startOfDefinition(sema, scope, declarator, parameters, skip, kind);
  bool hasBody = kind == Sema::FnBodyKind::Other && !(skip && skip->ShouldSkip);
  if (postponer) postponer->beginBody(hasBody ? function : nullptr);
  return function;
}

// Clang calls this overload for member functions that are defined inside their class.
WRAP(Decl *, startOfBody,
     "_ZN5clang4Sema23ActOnStartOfFunctionDefEPNS_5ScopeEPNS_4DeclEPNS_12SkipBodyInfoENS0_"
     "10FnBodyKindE",
     Sema *sema, Scope *scope, Decl *function, SkipBodyInfo *skip, Sema::FnBodyKind kind) {
  if (postponer && function && function->isTemplated())
    postponer->beginDefinition(function->getLocation());
  Decl *result = real_startOfBody(sema, scope, function, skip, kind);
  if (postponer) postponer->beginBody(result);
  return result;
}

WRAP(Decl *, endOfBody, "_ZN5clang4Sema23ActOnFinishFunctionBodyEPNS_4DeclEPNS_4StmtEbb",
     Sema *sema, Decl *function, Stmt *body, bool instantiated, bool keepScope) {
  Decl *result = real_endOfBody(sema, function, body, instantiated, keepScope);
  if (postponer) postponer->endBody(function);
  return result;
}

// We emit a held error in suppressed form, so that Clang still counts it for the current function.
// Clang's error recovery relies on that count.
WRAP(bool, diagnostic, "_ZN5clang17DiagnosticsEngine14EmitDiagnosticERKNS_17DiagnosticBuilderEb",
     DiagnosticsEngine *engine, const DiagnosticBuilder &builder, bool force) {
  if (postponer && isForgiven(postponer->owner(), Diagnostic(engine, builder))) {
    engine->setLastDiagnosticIgnored(true);
    return false;
  }
  if (!postponer || !postponer->hold(*engine, builder))
    return real_diagnostic(engine, builder, force);
  engine->setSuppressAllDiagnostics(true);
  real_diagnostic(engine, builder, false);
  engine->setSuppressAllDiagnostics(false);
  return false;
}

} // namespace cj
