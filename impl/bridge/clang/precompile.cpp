// Writes a precompiled header: one of ours in the bake step, or the top of a user's source.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/internal.h"

#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTWriter.h>

using namespace clang;

namespace cj {
namespace {

class HeaderWriter : public PCHGenerator {
public:
  HeaderWriter(const cj_bridge_job &job, CompilerInstance &compiler,
               std::shared_ptr<PCHBuffer> buffer)
      : PCHGenerator(compiler.getPreprocessor(), compiler.getModuleCache(), "prelude", "",
                     std::move(buffer), compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false),
        job(job), compiler(compiler) {}

  void HandleTranslationUnit(ASTContext &context) override {
    // Otherwise every compile would load all the functions on these lists, only to find that none
    // needs a diagnostic.
    Sema &sema = compiler.getSema();
    sema.DeclsToCheckForDeferredDiags.remove_if([&](const Decl *declaration) {
      return !job.lowering.relocatable && !declaration->hasAttr<CUDAGlobalAttr>();
    });
    auto &unused = sema.UnusedFileScopedDecls;
    unused.erase(unused.begin(nullptr, true), unused.end());
    sema.UndefinedButUsed.clear();
    PCHGenerator::HandleTranslationUnit(context);
  }

protected:
  const cj_bridge_job &job;
  CompilerInstance &compiler;
};

// What the top has learnt about the source that it stands in.
struct Learnt {
  bool sourceName = false;
  bool place = false; // a line's number or file, perhaps as part of the name of a lambda

  void note(const Token &token) {
    place |=
        token.isOneOf(tok::kw___builtin_LINE, tok::kw___builtin_FILE, tok::kw___builtin_FILE_NAME,
                      tok::kw___builtin_source_location, tok::kw___builtin_FUNCTION,
                      tok::kw___PRETTY_FUNCTION__, tok::kw___FUNCTION__);
  }
};

class MacroWatcher : public PPCallbacks {
public:
  explicit MacroWatcher(Learnt &learnt) : learnt(learnt) {}
  void MacroExpands(const Token &token, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    StringRef name = token.getIdentifierInfo()->getName();
    learnt.sourceName |= name == "__BASE_FILE__";
    learnt.place |= name == "__LINE__" || name == "__FILE__" || name == "__FILE_NAME__";
  }

private:
  Learnt &learnt;
};

class TopWriter : public HeaderWriter {
public:
  TopWriter(const cj_bridge_job &job, CompilerInstance &compiler, std::shared_ptr<PCHBuffer> buffer,
            cj_bridge_strings macros, Learnt *learnt)
      : HeaderWriter(job, compiler, std::move(buffer)), macros(macros.items, macros.count),
        learnt(*learnt) {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<MacroWatcher>(*learnt));
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) prepareEmission(declaration, job.lowering, externs);
    return true;
  }

  void HandleTranslationUnit(ASTContext &context) override {
    reportWords();
    if (!cancelled(job) && !compiler.getDiagnostics().hasErrorOccurred() && canBeStored())
      HeaderWriter::HandleTranslationUnit(context);
  }

private:
  // Also undefines the spare macros, which each source that uses the header defines for itself.
  void reportWords() {
    Preprocessor &preprocessor = compiler.getPreprocessor();
    llvm::SmallPtrSet<const IdentifierInfo *, 32> spare;
    for (const char *each : macros) {
      IdentifierInfo *name = preprocessor.getIdentifierInfo(each);
      const auto *only =
          dyn_cast_or_null<DefMacroDirective>(preprocessor.getLocalMacroDirectiveHistory(name));
      if (!only || only->getPrevious() || only->getInfo()->isUsed() ||
          name->getTokenID() != tok::identifier)
        continue;
      spare.insert(name);
      preprocessor.appendMacroDirective(
          name, preprocessor.AllocateUndefMacroDirective(only->getLocation()));
    }
    for (const auto &entry : preprocessor.getIdentifierTable())
      if (!spare.contains(entry.second))
        job.host.word(job.host.context, entry.getKeyData(), entry.getKeyLength());
    if (learnt.place) job.host.word(job.host.context, CJ_PLACE_WORD, strlen(CJ_PLACE_WORD));
  }

  // A precompiled header would lose the stacks of these pragmas. The compile of the rest would not
  // learn of an extern variable that it does not use.
  [[nodiscard]] bool canBeStored() const {
    const Preprocessor &preprocessor = compiler.getPreprocessor();
    return !learnt.sourceName && !preprocessor.SawDateOrTime() &&
           preprocessor.PragmaPushMacroInfo.empty() &&
           compiler.getSema().AlignPackStack.Stack.empty() &&
           llvm::none_of(externs, [](const VarDecl *each) { return isUndefinedExtern(*each); });
  }

  ArrayRef<const char *> macros;
  const Learnt &learnt;
  std::vector<const VarDecl *> externs;
};

template <class Writer, class... More>
void precompile(const cj_bridge_job &job, const cj_bridge_source &source,
                llvm::function_ref<void(const Token &)> onToken, More... more) {
  auto header = std::make_shared<PCHBuffer>();
  auto makeWriter = [&](CompilerInstance &compiler) {
    return std::make_unique<Writer>(job, compiler, header, more...);
  };
  runClang(job, source, {makeWriter, onToken, true});
  if (header->IsComplete)
    job.host.output(job.host.context, header->Data.data(), header->Data.size());
}

} // namespace

void precompileHeader(const cj_bridge_job &job, const cj_bridge_source &source) {
  precompile<HeaderWriter>(job, source, {});
}

void precompileTop(const cj_bridge_job &job, const cj_bridge_source &source) {
  Learnt learnt;
  precompile<TopWriter>(
      job, source, [&](const Token &token) { learnt.note(token); }, source.top.macros, &learnt);
}

} // namespace cj
