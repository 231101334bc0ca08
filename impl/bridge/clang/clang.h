// Runs Clang. A target either takes IR from here, or reads the syntax tree itself.
#ifndef CJ_CLANG_H
#define CJ_CLANG_H

#include "bridge/support/support.h"

#include <llvm/ADT/ArrayRef.h>

namespace clang {
class ASTConsumer;
class CompilerInstance;
class Token;
} // namespace clang

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace cj {

// ---- frontend.cpp

// What to do with a source while Clang parses it.
struct Reading {
  llvm::function_ref<std::unique_ptr<clang::ASTConsumer>(clang::CompilerInstance &)> makeConsumer;
  llvm::function_ref<void(const clang::Token &)> onToken = nullptr; // optional
  bool isHeader = false; // whether more source will follow this one
};
void runClang(const cj_bridge_job &job, const cj_bridge_source &source, const Reading &reading);

// ---- generate_ir.cpp

// This module flag marks the kernels of a whole program.
constexpr llvm::StringLiteral programFlag = "cudajit.program";

// A source as unoptimised IR. Its kernels and globals have been described to the host.
struct Unit {
  cj_bridge_language language;
  llvm::Module &module;
  llvm::StringSet<> exported; // the symbols of those kernels and globals
  const Reporter &reporter;
};
// Calls `finish` unless the source has an error. Clang lives until it returns, so that the reporter
// can find places in the source.
void generateIr(const cj_bridge_job &job, const cj_bridge_source &source,
                llvm::function_ref<void(Unit &)> finish);
// Like generateIr, but for an embedded library: every function is kept and nothing is described.
void generateLibraryIr(const cj_bridge_job &job, const cj_bridge_source &source,
                       llvm::function_ref<void(Unit &)> finish);

// ---- host_side.cpp

// The host's side of a whole program as unoptimised IR.
struct HostSide {
  llvm::Module &module;
  llvm::ArrayRef<llvm::GlobalVariable *> managed; // the stand-ins for __managed__ variables
  unsigned optimization;                          // the level of -O
  const Reporter &reporter;
};
void generateHostIr(const cj_bridge_job &job, const cj_bridge_source &source,
                    llvm::function_ref<void(HostSide &)> finish);

// ---- precompile.cpp

void precompileHeader(const cj_bridge_job &job, const cj_bridge_source &source);
void precompileTop(const cj_bridge_job &job, const cj_bridge_source &source);

// ---- scan.cpp; see bridge.h

size_t scanTop(llvm::StringRef text, llvm::MutableArrayRef<cj_bridge_piece> pieces);
bool hasHostCode(llvm::StringRef text);

} // namespace cj

#endif
