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

class SourceNameWatcher : public PPCallbacks {
public:
  explicit SourceNameWatcher(bool &used) : used(used) {}
  void MacroExpands(const Token &name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    used |= name.getIdentifierInfo()->isStr("__BASE_FILE__");
  }

private:
  bool &used;
};

class TopWriter : public HeaderWriter {
public:
  TopWriter(const cj_bridge_job &job, CompilerInstance &compiler, std::shared_ptr<PCHBuffer> buffer,
            cj_bridge_strings macros)
      : HeaderWriter(job, compiler, std::move(buffer)), macros(macros.items, macros.count) {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<SourceNameWatcher>(usesSourceName));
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
  }

  // A precompiled header would lose the stacks of these pragmas. The compile of the rest would not
  // learn of an extern variable that it does not use.
  [[nodiscard]] bool canBeStored() const {
    const Preprocessor &preprocessor = compiler.getPreprocessor();
    return !usesSourceName && !preprocessor.SawDateOrTime() &&
           preprocessor.PragmaPushMacroInfo.empty() &&
           compiler.getSema().AlignPackStack.Stack.empty() &&
           llvm::none_of(externs, [](const VarDecl *each) { return isUndefinedExtern(*each); });
  }

  ArrayRef<const char *> macros;
  std::vector<const VarDecl *> externs;
  bool usesSourceName = false;
};

template <class Writer, class... More>
void precompile(const cj_bridge_job &job, const cj_bridge_source &source, More... more) {
  auto header = std::make_shared<PCHBuffer>();
  auto makeWriter = [&](CompilerInstance &compiler) {
    return std::make_unique<Writer>(job, compiler, header, more...);
  };
  runClang(job, source, {makeWriter, {}, true});
  if (header->IsComplete)
    job.host.output(job.host.context, header->Data.data(), header->Data.size());
}

} // namespace

void precompileHeader(const cj_bridge_job &job, const cj_bridge_source &source) {
  precompile<HeaderWriter>(job, source);
}

void precompileTop(const cj_bridge_job &job, const cj_bridge_source &source) {
  precompile<TopWriter>(job, source, source.top.macros);
}

} // namespace cj
