#include "bridge/support/reporter.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cj {
namespace {

class Listener : public DiagnosticHandler {
public:
  explicit Listener(const Reporter &reporter) : reporter(reporter) {}

  // LLVM's warnings are about its own optimisations, such as a loop that it left rolled.
  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (info.getSeverity() != DS_Error) return true;
    if (const auto *assembly = dyn_cast<DiagnosticInfoInlineAsm>(&info)) {
      reporter.error(static_cast<Place>(assembly->getLocCookie()), assembly->getMsgStr());
    } else if (const auto *unsupported = dyn_cast<DiagnosticInfoUnsupported>(&info)) {
      reporter.error(reporter.locateSymbol(unsupported->getFunction().getName()),
                     unsupported->getMessage());
    } else {
      std::string message;
      raw_string_ostream stream(message);
      DiagnosticPrinterRawOStream printer(stream);
      info.print(printer);
      reporter.error({}, message);
    }
    return true;
  }

private:
  const Reporter &reporter;
};

} // namespace

void reportBare(const cj_bridge_host &host, const char *message) {
  cudajit_diagnostic diagnostic{"", message, 0, 0, CUDAJIT_SEVERITY_ERROR};
  char text[1100];
  std::snprintf(text, sizeof text, "error: %s\n", message);
  host.diagnostic(host.context, &diagnostic, text);
}

const DILocation *usersLine(const Instruction &instruction) {
  const DILocation *line = instruction.getDebugLoc();
  while (line && (line->getFilename().starts_with(CJ_EMBEDDED) || !line->getLine()))
    line = line->getInlinedAt();
  return line;
}

void Reporter::error(Place, const Twine &message) const {
  hasReported = true;
  reportBare(host, message.str().c_str());
}

Place Reporter::locate(const Instruction &instruction) const {
  const DILocation *line = usersLine(instruction);
  Place at = line ? locateLine(line->getFilename(), line->getLine(), line->getColumn()) : Place();
  return at != Place::unknown ? at : locateSymbol(instruction.getFunction()->getName());
}

Place Reporter::locate(const GlobalVariable &variable) const {
  Place at = locateSymbol(variable.getName());
  for (SmallVector<const User *> left(variable.users()); at == Place::unknown && !left.empty();) {
    const User *user = left.pop_back_val();
    if (const auto *instruction = dyn_cast<Instruction>(user)) at = locate(*instruction);
    else if (!isa<GlobalValue>(user)) append_range(left, user->users());
  }
  return at;
}

void Reporter::listenTo(LLVMContext &context) const {
  context.setDiagnosticHandler(std::make_unique<Listener>(*this));
}

} // namespace cj
