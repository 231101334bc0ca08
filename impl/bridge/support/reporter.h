// Reports the errors that are found in IR, after Clang has finished.
#ifndef CJ_REPORTER_H
#define CJ_REPORTER_H

#include "bridge/bridge.h"

#include <llvm/ADT/Twine.h>

namespace llvm {
class DILocation;
class Function;
class GlobalVariable;
class Instruction;
class LLVMContext;
class Module;
} // namespace llvm

namespace cj {

// A place in the source, in Clang's encoding, which the metadata of inline assembly also uses.
enum class Place : uint32_t { unknown };

// This base class cannot find places in the source, which suits a link, where the source is gone.
// The subclass in clang/source_reporter.h can find them.
class Reporter {
public:
  explicit Reporter(const cj_bridge_host &host) : host(host) {}
  virtual ~Reporter() = default;

  virtual void error(Place at, const llvm::Twine &message) const;
  [[nodiscard]] virtual bool failed() const { return hasReported; }
  [[nodiscard]] virtual bool isInOurHeaders(Place) const { return false; }
  [[nodiscard]] virtual Place locateSymbol(llvm::StringRef) const { return {}; }
  [[nodiscard]] virtual Place locateLine(llvm::StringRef, unsigned, unsigned) const { return {}; }

  // The instruction's line, or else the declaration of its function.
  [[nodiscard]] Place locate(const llvm::Instruction &instruction) const;
  // The variable's declaration, or else its first use.
  [[nodiscard]] Place locate(const llvm::GlobalVariable &variable) const;
  // Takes over LLVM's own diagnostics, which would otherwise print and exit.
  void listenTo(llvm::LLVMContext &context) const;

private:
  const cj_bridge_host &host;
  mutable bool hasReported = false;
};

// Reports an error that has no place in the source. It allocates no memory.
void reportBare(const cj_bridge_host &host, const char *message);

// The instruction's line outside our own headers, or null.
const llvm::DILocation *usersLine(const llvm::Instruction &instruction);

} // namespace cj

#endif
