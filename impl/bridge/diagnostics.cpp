// Errors and warnings, from Clang and from LLVM, on their way to the host.
#include "bridge/stages.h"

#include <clang/AST/Decl.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace cj {
namespace {

class HostConsumer : public DiagnosticConsumer {
public:
  HostConsumer(const cj_bridge_host &host, DiagnosticOptions &options)
      : host(host), stream(text), printer(stream, options) {}

  void BeginSourceFile(const LangOptions &language, const Preprocessor *preprocessor) override {
    printer.BeginSourceFile(language, preprocessor);
  }
  void EndSourceFile() override { printer.EndSourceFile(); }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &info) override {
    // Cancelling cuts the source short, and what Clang says of that is noise.
    if (host.cancelled(host.context)) return;
    DiagnosticConsumer::HandleDiagnostic(level, info);
    text.clear();
    printer.HandleDiagnostic(level, info);
    SmallString<256> message;
    info.FormatDiagnostic(message);

    cudajit_diagnostic diagnostic{"", message.c_str(), 0, 0, CUDAJIT_SEVERITY_NOTE};
    if (level == DiagnosticsEngine::Warning) diagnostic.severity = CUDAJIT_SEVERITY_WARNING;
    if (level >= DiagnosticsEngine::Error) diagnostic.severity = CUDAJIT_SEVERITY_ERROR;
    if (info.getLocation().isValid() && info.hasSourceManager()) {
      const SourceManager &sources = info.getSourceManager();
      PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(info.getLocation()));
      if (place.isValid()) {
        diagnostic.file = place.getFilename();
        diagnostic.line = place.getLine();
        diagnostic.column = place.getColumn();
      }
    }
    host.diagnostic(host.context, &diagnostic, text.c_str());
  }

private:
  const cj_bridge_host &host;
  std::string text;
  llvm::raw_string_ostream stream;
  TextDiagnosticPrinter printer;
};

class BackendHandler : public llvm::DiagnosticHandler {
public:
  explicit BackendHandler(const Reporter &reporter) : reporter(reporter) {}

  // LLVM's warnings are about its own optimisations, such as a loop that it left rolled.
  bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
    if (info.getSeverity() != llvm::DS_Error) return true;
    if (const auto *assembly = dyn_cast<llvm::DiagnosticInfoInlineAsm>(&info)) {
      auto cookie = static_cast<SourceLocation::UIntTy>(assembly->getLocCookie());
      reporter.error(SourceLocation::getFromRawEncoding(cookie), assembly->getMsgStr());
    } else if (const auto *unsupported = dyn_cast<llvm::DiagnosticInfoUnsupported>(&info)) {
      reporter.error(reporter.locate(unsupported->getFunction().getName()),
                     unsupported->getMessage());
    } else {
      std::string message;
      llvm::raw_string_ostream stream(message);
      llvm::DiagnosticPrinterRawOStream printer(stream);
      info.print(printer);
      reporter.error({}, message);
    }
    return true;
  }

private:
  const Reporter &reporter;
};

} // namespace

std::unique_ptr<DiagnosticConsumer> makeDiagnosticConsumer(const cj_bridge_host &host,
                                                           DiagnosticOptions &options) {
  return std::make_unique<HostConsumer>(host, options);
}

void reportBare(const cj_bridge_host &host, const char *message) {
  cudajit_diagnostic diagnostic{"", message, 0, 0, CUDAJIT_SEVERITY_ERROR};
  // No allocation: this also reports that memory has run out.
  char text[1100];
  std::snprintf(text, sizeof text, "error: %s\n", message);
  host.diagnostic(host.context, &diagnostic, text);
}

void Reporter::error(SourceLocation at, const llvm::Twine &message) const {
  if (engine) {
    engine->Report(at, engine->getCustomDiagID(DiagnosticsEngine::Error, "%0")) << message.str();
  } else {
    failedBare = true;
    reportBare(host, message.str().c_str());
  }
}

SourceLocation Reporter::locate(llvm::StringRef symbol) const {
  const Decl *declaration = generator ? generator->GetDeclForMangledName(symbol) : nullptr;
  // Clang may keep a name from an asm label with this mark.
  if (generator && !declaration)
    declaration = generator->GetDeclForMangledName(("\01" + symbol).str());
  return declaration ? declaration->getLocation() : SourceLocation();
}

const llvm::DILocation *usersLine(const llvm::Instruction &instruction) {
  const llvm::DILocation *line = instruction.getDebugLoc();
  while (line && (line->getFilename().starts_with(CJ_EMBEDDED) || !line->getLine()))
    line = line->getInlinedAt();
  return line;
}

SourceLocation Reporter::locate(llvm::StringRef file, unsigned line, unsigned column) const {
  if (!engine) return {};
  SourceManager &sources = engine->getSourceManager();
  auto entry = sources.getFileManager().getOptionalFileRef(file);
  return entry ? sources.translateFileLineCol(*entry, line, std::max(column, 1U))
               : SourceLocation();
}

SourceLocation Reporter::locate(const llvm::Instruction &instruction) const {
  const llvm::DILocation *line = usersLine(instruction);
  SourceLocation at =
      line ? locate(line->getFilename(), line->getLine(), line->getColumn()) : SourceLocation();
  return at.isValid() ? at : locate(instruction.getFunction()->getName());
}

SourceLocation Reporter::locate(const llvm::GlobalVariable &variable) const {
  SourceLocation at = locate(variable.getName());
  for (SmallVector<const llvm::User *> left(variable.users()); at.isInvalid() && !left.empty();) {
    const llvm::User *user = left.pop_back_val();
    if (const auto *instruction = dyn_cast<llvm::Instruction>(user)) at = locate(*instruction);
    else if (!isa<llvm::GlobalValue>(user)) llvm::append_range(left, user->users());
  }
  return at;
}

bool Reporter::isInOurHeaders(SourceLocation at) const {
  if (!engine || at.isInvalid()) return false;
  const SourceManager &sources = engine->getSourceManager();
  return sources.getFilename(sources.getExpansionLoc(at)).starts_with(CJ_EMBEDDED);
}

bool Reporter::failed() const { return engine ? engine->hasErrorOccurred() : failedBare; }

void Reporter::listenTo(llvm::LLVMContext &context) const {
  context.setDiagnosticHandler(std::make_unique<BackendHandler>(*this));
}

} // namespace cj
