// Declarations that only the files in this folder share.
#ifndef CJ_CLANG_INTERNAL_H
#define CJ_CLANG_INTERNAL_H

#include "bridge/clang/clang.h"

#include <llvm/ADT/ArrayRef.h>

#include <vector>

namespace clang {
class CodeGenerator;
class Decl;
class DiagnosticConsumer;
class DiagnosticOptions;
class DiagnosticsEngine;
class Preprocessor;
class ValueDecl;
class VarDecl;
} // namespace clang

namespace llvm {
class GlobalObject;
} // namespace llvm

namespace cj {

// files.cpp
// With `spelledFirst`, a name that is looked up and not opened may be that of a supplied header.
void serveFilesFromHost(clang::CompilerInstance &compiler, const cj_bridge_host &host,
                        bool spelledFirst);

// diagnostics.cpp
std::unique_ptr<clang::DiagnosticConsumer>
makeDiagnosticConsumer(const cj_bridge_host &host, clang::DiagnosticOptions &options);

// diagnostic_pragmas.cpp
void chooseWarnings(clang::DiagnosticsEngine &engine, const cj_bridge_job &job,
                    const cj_bridge_source &source);
void offerDiagnosticPragmas(clang::Preprocessor &preprocessor);

// host_abi.cpp
void followHostAbi(clang::CompilerInstance &compiler, cj_abi abi);

// baked_headers.cpp
void offerBakedHeaders(clang::CompilerInstance &compiler, const cj_bridge_host &host,
                       const cj_bridge_source &source);

// top_places.cpp
// Makes the text of a precompiled top appear under the name and at the lines of this source.
void placeTop(clang::CompilerInstance &compiler, const cj_bridge_top &top, bool isBeingMade);

// top_order.cpp
std::unique_ptr<clang::ASTConsumer> inParsedOrder(std::unique_ptr<clang::ASTConsumer> consumer);

// emission.cpp
// Adds to `externs` the extern variables that may need defining.
void prepareEmission(clang::Decl *declaration, const cj_bridge_lowering &lowering,
                     std::vector<const clang::VarDecl *> &externs);

// extern_variables.cpp
bool isUndefinedExtern(const clang::VarDecl &variable);
void defineExternVariables(llvm::Module &module, clang::CodeGenerator &generator,
                           clang::DiagnosticsEngine &engine);

// symbols.cpp
std::string symbolAsExternal(const clang::ValueDecl &declaration, llvm::StringRef symbol,
                             bool asNvrtc);
std::string symbolInAscii(llvm::StringRef symbol);

// place_constants.cpp
void placeConstants(llvm::Module &module, clang::CodeGenerator &generator);

// annotations.cpp
// Acts on the annotations that our headers and hooks put on declarations, and then removes them.
void applyAnnotations(llvm::Module &module, clang::CodeGenerator &generator,
                      const Reporter &reporter);

// exports.cpp
// A function or variable that the host can look up.
struct Export {
  const clang::ValueDecl *declaration;
  llvm::GlobalObject *object;
};
// Each finds the exports of a module and sets their linkage. `named` has the declarations that name
// expressions refer to.
std::vector<Export> exportKernelsAndGlobals(llvm::Module &module, clang::CodeGenerator &generator,
                                            llvm::ArrayRef<const clang::ValueDecl *> named,
                                            const cj_bridge_lowering &lowering);
std::vector<Export> exportPlainCode(llvm::Module &module, clang::CodeGenerator &generator,
                                    llvm::ArrayRef<const clang::ValueDecl *> named);

} // namespace cj

#endif
