// Sets Clang up, runs it over one source, and stops it when the host cancels.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/stack_limits.h"
#include "bridge/clang/internal.h"
#include "bridge/clang/opencl/opencl.h"
#include "bridge/support/stack.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>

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

class ReportInclusions : public PPCallbacks {
public:
  ReportInclusions(const cj_bridge_host &host, const SourceManager &sources)
      : host(host), sources(sources) {}
  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind,
                        FileID includer, SourceLocation) override {
    SourceLocation directive = sources.getIncludeLoc(file);
    if (reason != LexedFileChangeReason::EnterFile || directive.isInvalid()) return;
    if (includer == sources.getMainFileID()) offset = sources.getFileOffset(directive);
    host.inclusion(host.context, offset, sources.getFileIDSize(file));
  }

private:
  const cj_bridge_host &host;
  const SourceManager &sources;
  uint32_t offset = 0;
};

class Action : public ASTFrontendAction {
public:
  Action(const cj_bridge_job &job, const cj_bridge_source &source, const Reading &reading)
      : job(job), source(source), reading(reading) {}

  TranslationUnitKind getTranslationUnitKind() override {
    return reading.isHeader ? TU_Prefix : TU_Complete;
  }

protected:
  bool BeginInvocation(CompilerInstance &compiler) override {
    if (compiler.getLangOpts().OpenCL) makePointersGeneric(compiler.getTarget());
    else followHostAbi(compiler, source.abi);
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    if (source.take_shortcuts) offerBakedHeaders(compiler, job.host, source);
    if (compiler.getLangOpts().CUDA) offerDiagnosticPragmas(compiler.getPreprocessor());
    if (job.host.inclusion)
      compiler.getPreprocessor().addPPCallbacks(
          std::make_unique<ReportInclusions>(job.host, compiler.getSourceManager()));
    compiler.getPreprocessor().setTokenWatcher(
        [this, &engine = compiler.getDiagnostics()](const Token &token) { watch(token, engine); });
    std::unique_ptr<ASTConsumer> consumer = reading.makeConsumer(compiler);
    return source.top.name && !reading.isHeader ? inParsedOrder(std::move(consumer))
                                                : std::move(consumer);
  }

  void ExecuteAction() override {
    CompilerInstance &compiler = getCompilerInstance();
    compiler.createSema(getTranslationUnitKind(), nullptr);
    Sema &sema = compiler.getSema();
    if (compilesCuda(compiler.getLangOpts())) postponeTemplateErrors(sema);
    if (source.top.name) placeTop(compiler, source.top, reading.isHeader);
    if (source.top.name && !reading.isHeader) readNotesOfTop(sema);
    sema.TemplateInstCallbacks.push_back(std::make_unique<CancelInstantiation>(job));
    ASTFrontendAction::ExecuteAction();
  }

  void EndSourceFileAction() override {
    if (job.host.time && getCompilerInstance().getPreprocessor().SawDateOrTime())
      job.host.time(job.host.context);
  }

private:
  void watch(const Token &token, DiagnosticsEngine &engine) {
    if (reading.onToken && !token.isAnnotation()) reading.onToken(token);
    if (!tooDeep && stackIsLow()) {
      tooDeep = true;
      engine.Report(token.getLocation(),
                    engine.getCustomDiagID(DiagnosticsEngine::Fatal, tooDeepMessage));
    }
    if (token.isAnnotation() || !(tooDeep || cancelled(job))) return;
    // `token` is the parser's own copy. We turn it into the end of the file, so that Clang unwinds
    // and frees everything.
    auto &last = const_cast<Token &>(token);
    last.setKind(tok::eof);
    last.setEofData(nullptr);
  }

  const cj_bridge_job &job;
  const cj_bridge_source &source;
  const Reading &reading;
  bool tooDeep = false;
};

// A precompiled header holds the text of an input that was given as a memory buffer.
void giveAsBuffer(CompilerInstance &compiler, const cj_bridge_host &host, const char *path) {
  cj_bridge_file file{};
  host.open(host.context, path, &file);
  compiler.getPreprocessorOpts().addRemappedFile(
      path, llvm::MemoryBuffer::getMemBuffer({file.text, file.size}, path).release());
}

} // namespace

void runClang(const cj_bridge_job &job, const cj_bridge_source &source, const Reading &reading) {
  ActiveSource active(job, source);
  limitStack(guardedStack().top, guardedStack().size, leaveGuard);
  CompilerInstance compiler;
  compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());

  DiagnosticOptions argumentOptions;
  DiagnosticsEngine argumentEngine(DiagnosticIDs::create(), argumentOptions,
                                   makeDiagnosticConsumer(job.host, argumentOptions).release());
  // A Clang with assertions would also write the arguments out again, with code that the seal
  // removes.
  std::vector<const char *> arguments{"-no-round-trip-args"};
  arguments.insert(arguments.end(), source.args.items, source.args.items + source.args.count);
  if (!CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, argumentEngine))
    return;
  // The input is not among the arguments, where a name that starts with a dash would be a flag.
  auto &inputs = compiler.getFrontendOpts().Inputs;
  inputs.front() = FrontendInputFile(source.path, inputs.front().getKind());
  if (source.top.name && reading.isHeader) giveAsBuffer(compiler, job.host, source.path);

  serveFilesFromHost(compiler, job.host,
                     job.lowering.as_nvrtc && source.top.name && !reading.isHeader);
  compiler.createDiagnostics(
      makeDiagnosticConsumer(job.host, compiler.getDiagnosticOpts()).release());
  foldAsTheGpuDoes(compiler.getLangOpts().CUDA);
  if (compiler.getLangOpts().CUDA) chooseWarnings(compiler.getDiagnostics(), job, source);
  Action action(job, source, reading);
  compiler.ExecuteAction(action);
}

} // namespace cj
