// Passes Clang's errors and warnings to the host, as data and as text.
#include "bridge/clang/internal.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>

using namespace clang;

namespace cj {
namespace {

// Clang takes a precompiled top for a file that the source includes, and would say so.
bool liesInTop(SourceLocation place, const SourceManager &sources) {
  for (place = sources.getFileLoc(place); place.isValid();
       place = sources.getIncludeLoc(sources.getFileID(place)))
    if (sources.getFileID(place) == sources.getPreambleFileID()) return true;
  return false;
}

class HostConsumer : public DiagnosticConsumer {
public:
  HostConsumer(const cj_bridge_host &host, DiagnosticOptions &options)
      : host(host), stream(text), printer(stream, options) {}

  void BeginSourceFile(const LangOptions &language, const Preprocessor *preprocessor) override {
    printer.BeginSourceFile(language, preprocessor);
  }
  void EndSourceFile() override { printer.EndSourceFile(); }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &info) override {
    // Cancelling cuts the source short, and the errors that this causes are noise.
    if (host.cancelled(host.context)) return;
    DiagnosticConsumer::HandleDiagnostic(level, info);
    text.clear();
    printer.HandleDiagnostic(level, info);
    if (info.hasSourceManager() && liesInTop(info.getLocation(), info.getSourceManager()) &&
        StringRef(text).starts_with("In file included from"))
      text.erase(0, text.find('\n') + 1);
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

} // namespace

std::unique_ptr<DiagnosticConsumer> makeDiagnosticConsumer(const cj_bridge_host &host,
                                                           DiagnosticOptions &options) {
  return std::make_unique<HostConsumer>(host, options);
}

} // namespace cj
