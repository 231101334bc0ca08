// Runs Clang, and hands what it makes to the later stages.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/stages.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace cj {
namespace {

// One token can start hours of template instantiation. A fatal error stops that.
class CancelInstantiation : public TemplateInstantiationCallback {
public:
  explicit CancelInstantiation(const cj_bridge_job &job) : job(job) {}
  void initialize(const Sema &) override {}
  void finalize(const Sema &) override {}
  void atTemplateEnd(const Sema &, const Sema::CodeSynthesisContext &) override {}
  void atTemplateBegin(const Sema &sema, const Sema::CodeSynthesisContext &) override {
    DiagnosticsEngine &engine = sema.getDiagnostics();
    if (!cancelled(job) || engine.hasFatalErrorOccurred()) return;
    engine.Report(diag::err_cannot_open_file) << "" << "";
  }

private:
  const cj_bridge_job &job;
};

// Sees each declaration before Clang's code generator, and finishes the job after it.
class Pipeline : public MultiplexConsumer {
public:
  Pipeline(const cj_bridge_job &job, DiagnosticsEngine &engine, CodeGenerator *owned)
      : MultiplexConsumer(std::unique_ptr<ASTConsumer>(owned)), job(job), generator(*owned),
        reporter(job.host, &engine, owned) {}

  void InitializeSema(Sema &sema) override {
    MultiplexConsumer::InitializeSema(sema);
    sema.TemplateInstCallbacks.push_back(std::make_unique<CancelInstantiation>(job));
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    if (job.product != CJ_MAKE_LIBRARY)
      for (Decl *declaration : group) {
        if (job.product == CJ_MAKE_PTX && declaration->getLangOpts().CUDA)
          prepareEmission(declaration, job.lowering.relocatable);
        const auto *function = dyn_cast<FunctionDecl>(declaration);
        if (function && function->hasBody() && isNameFunction(*function)) takeName(*function);
      }
    return MultiplexConsumer::HandleTopLevelDecl(group);
  }

  void HandleTranslationUnit(ASTContext &context) override {
    if (reporter.failed() || cancelled(job)) return;
    for (const ValueDecl *declaration : named)
      generator.GetAddrOfGlobal(global(declaration), false);
    MultiplexConsumer::HandleTranslationUnit(context);
    foldAsTheGpuDoes(false);
    llvm::Module *module = generator.GetModule();
    if (!module || reporter.failed()) return;
    reporter.listenTo(module->getContext());
    placeConstants(*module, generator);
    if (job.product == CJ_MAKE_LIBRARY) {
      emitLibrary(job, *module);
      return;
    }
    for (size_t i = 0; i < named.size(); i++)
      job.host.name(job.host.context, i, generator.GetMangledName(global(named[i])).str().c_str());
    if (job.product == CJ_MAKE_PLAIN_CODE) {
      reflectPlainCode(job, *module, generator, named);
      emitPlainCode(job, *module, reporter);
      return;
    }
    if (context.getLangOpts().OpenCL) lowerOpenCl(job, *module, generator, reporter);
    reportDynamicInitializers(*module, reporter);
    llvm::StringSet<> exported = reflect(job, *module, generator, named);
    if (context.getLangOpts().CUDA) applyCudaRules(job, *module);
    lower(job, *module, exported, reporter);
    if (!reporter.failed()) emitKernels(job, *module, reporter);
  }

private:
  static GlobalDecl global(const ValueDecl *declaration) {
    if (const auto *function = dyn_cast<FunctionDecl>(declaration)) return function;
    return cast<VarDecl>(declaration);
  }

  void takeName(const FunctionDecl &function) {
    if (reporter.failed()) return;
    if (const ValueDecl *declaration = namedBy(function)) {
      named.push_back(declaration);

    } else {
      reporter.error(function.getBodyRBrace(),
                     job.product == CJ_MAKE_PLAIN_CODE
                         ? "a name expression must name a function or a variable"
                         : "a name expression must name a __global__ function, or a __device__ or "
                           "__constant__ variable");
    }
  }

  const cj_bridge_job &job;
  CodeGenerator &generator;
  Reporter reporter;
  std::vector<const ValueDecl *> named;
};

class HeaderWriter : public PCHGenerator {
public:
  HeaderWriter(const cj_bridge_job &job, CompilerInstance &compiler,
               std::shared_ptr<PCHBuffer> buffer)
      : PCHGenerator(compiler.getPreprocessor(), compiler.getModuleCache(), "prelude", "",
                     std::move(buffer), compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false),
        job(job), compiler(compiler) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    if (job.product == CJ_MAKE_PREAMBLE)
      for (Decl *declaration : group) prepareEmission(declaration, job.lowering.relocatable);
    return true;
  }

  void InitializeSema(Sema &sema) override {
    PCHGenerator::InitializeSema(sema);
    sema.TemplateInstCallbacks.push_back(std::make_unique<CancelInstantiation>(job));
  }

  // Every compile would load all the functions on these lists, to find nothing to say of them.
  void HandleTranslationUnit(ASTContext &context) override {
    if (cancelled(job) || compiler.getPreprocessor().SawDateOrTime()) return;
    Sema &sema = compiler.getSema();
    sema.DeclsToCheckForDeferredDiags.clear();
    auto &unused = sema.UnusedFileScopedDecls;
    unused.erase(unused.begin(nullptr, true), unused.end());
    sema.UndefinedButUsed.clear();
    PCHGenerator::HandleTranslationUnit(context);
  }

private:
  const cj_bridge_job &job;
  CompilerInstance &compiler;
};

class Action : public ASTFrontendAction {
public:
  Action(const cj_bridge_job &job, llvm::LLVMContext &context) : job(job), context(context) {}

  TranslationUnitKind getTranslationUnitKind() override {
    return makesHeader() ? TU_Prefix : TU_Complete;
  }

protected:
  bool BeginInvocation(CompilerInstance &compiler) override {
    if (compiler.getLangOpts().OpenCL) makePointersGeneric(compiler.getTarget());
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    if (job.take_shortcuts) {
      offerBakedHeaders(compiler, job);
      putOffUnusedFunctions(job.host);
    }

    // The watcher is handed the parser's own token. Ending the file there lets Clang unwind and
    // free everything.
    compiler.getPreprocessor().setTokenWatcher([this, &engine = compiler.getDiagnostics()](
                                                   const Token &token) {
      if (job.product == CJ_TRANSLATE && !token.isAnnotation()) tokens.push_back(token);
      if (!tooDeep && stackIsLow()) {
        tooDeep = true;
        engine.Report(token.getLocation(), engine.getCustomDiagID(DiagnosticsEngine::Fatal,
                                                                  "the source nests too deeply"));
      }
      if (token.isAnnotation() || !(tooDeep || cancelled(job))) return;
      auto &last = const_cast<Token &>(token);
      last.setKind(tok::eof);
      last.setEofData(nullptr);
    });
    if (job.product == CJ_TRANSLATE) return makeTranslator(job, compiler, tokens);
    if (job.product == CJ_DESCRIBE_OPENCL) return makeDescriber(job, compiler);
    if (makesHeader()) return std::make_unique<HeaderWriter>(job, compiler, header);
    return std::make_unique<Pipeline>(job, compiler.getDiagnostics(),
                                      CreateLLVMCodeGen(compiler, "cudajit", context).release());
  }

  void ExecuteAction() override {
    CompilerInstance &compiler = getCompilerInstance();
    compiler.createSema(getTranslationUnitKind(), nullptr);
    if (compiler.getLangOpts().CUDAIsDevice) postponeTemplateErrors(compiler.getSema());
    ASTFrontendAction::ExecuteAction();
  }

  void EndSourceFileAction() override {
    if (job.host.time && getCompilerInstance().getPreprocessor().SawDateOrTime())
      job.host.time(job.host.context);
    if (header->IsComplete)
      job.host.output(job.host.context, header->Data.data(), header->Data.size());
  }

private:
  [[nodiscard]] bool makesHeader() const {
    return job.product == CJ_MAKE_PRECOMPILED_HEADER || job.product == CJ_MAKE_PREAMBLE;
  }

  const cj_bridge_job &job;
  llvm::LLVMContext &context;
  bool tooDeep = false;
  std::vector<Token> tokens;
  std::shared_ptr<PCHBuffer> header = std::make_shared<PCHBuffer>();
};

// Clang lets the input differ from the one that a header was made of only if both are buffers.
void splitAtPreamble(CompilerInstance &compiler, const cj_bridge_job &job) {
  PreprocessorOptions &options = compiler.getPreprocessorOpts();
  options.PrecompiledPreambleBytes = {job.preamble_size, true};
  cj_bridge_file file{};
  job.host.open(job.host.context, job.path, &file);
  options.addRemappedFile(
      job.path, llvm::MemoryBuffer::getMemBuffer({file.text, file.size}, file.name).release());
}

} // namespace

void compile(const cj_bridge_job &job) {
  llvm::LLVMContext context;

  CompilerInstance compiler;
  compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());

  DiagnosticOptions argumentOptions;
  DiagnosticsEngine argumentEngine(DiagnosticIDs::create(), argumentOptions,
                                   makeDiagnosticConsumer(job.host, argumentOptions).release());
  if (!CompilerInvocation::CreateFromArgs(compiler.getInvocation(), {job.args, job.arg_count},
                                          argumentEngine))
    return;
  // Not among the arguments, where a name that starts with a dash would be a flag.
  auto &inputs = compiler.getFrontendOpts().Inputs;
  inputs.front() = FrontendInputFile(job.path, inputs.front().getKind());

  if (job.preamble_size || job.product == CJ_MAKE_PREAMBLE) splitAtPreamble(compiler, job);

  serveFilesFromHost(compiler, job.host);
  compiler.createDiagnostics(
      makeDiagnosticConsumer(job.host, compiler.getDiagnosticOpts()).release());
  foldAsTheGpuDoes(compiler.getLangOpts().CUDA);
  Action action(job, context);
  compiler.ExecuteAction(action);
}

} // namespace cj
