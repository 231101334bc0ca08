// What the files of the bridge share.
#ifndef CJ_STAGES_H
#define CJ_STAGES_H

#include "bridge/bridge.h"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringSet.h>

#include <array>
#include <memory>
#include <vector>

namespace clang {
class ASTConsumer;
class CodeGenerator;
class CompilerInstance;
class Decl;
class DiagnosticConsumer;
class DiagnosticOptions;
class DiagnosticsEngine;
class FunctionDecl;
class QualType;
class TargetInfo;
class Token;
class ValueDecl;
class VarDecl;
} // namespace clang

namespace llvm {
class DILocation;
class Function;
class GlobalVariable;
class Instruction;
class LLVMContext;
class Module;
class TargetMachine;
} // namespace llvm

namespace cj {

inline bool cancelled(const cj_bridge_job &job) { return job.host.cancelled(job.host.context); }

// frontend.cpp
void compile(const cj_bridge_job &job);

// emission.cpp
bool isNameFunction(const clang::FunctionDecl &function);
void prepareEmission(clang::Decl *declaration, bool relocatable);

// late.cpp
void putOffUnusedFunctions(const cj_bridge_host &host);

// baked.cpp
void offerBakedHeaders(clang::CompilerInstance &compiler, const cj_bridge_job &job);

// files.cpp
void serveFilesFromHost(clang::CompilerInstance &compiler, const cj_bridge_host &host);

// diagnostics.cpp
std::unique_ptr<clang::DiagnosticConsumer>
makeDiagnosticConsumer(const cj_bridge_host &host, clang::DiagnosticOptions &options);
// Reports an error that has no place in the source.
void reportBare(const cj_bridge_host &host, const char *message);

// The instruction's line outside our headers, or null.
const llvm::DILocation *usersLine(const llvm::Instruction &instruction);

// Reports what is found after Clang is done, at the places that Clang still knows.
class Reporter {
public:
  explicit Reporter(const cj_bridge_host &host, clang::DiagnosticsEngine *engine = nullptr,
                    clang::CodeGenerator *generator = nullptr)
      : host(host), engine(engine), generator(generator) {}
  void error(clang::SourceLocation at, const llvm::Twine &message) const;
  [[nodiscard]] clang::SourceLocation locate(llvm::StringRef symbol) const;
  [[nodiscard]] clang::SourceLocation locate(const llvm::Instruction &instruction) const;
  [[nodiscard]] clang::SourceLocation locate(llvm::StringRef file, unsigned line,
                                             unsigned column) const;
  // Its declaration, or else its first use.
  [[nodiscard]] clang::SourceLocation locate(const llvm::GlobalVariable &variable) const;
  [[nodiscard]] bool isInOurHeaders(clang::SourceLocation at) const;
  [[nodiscard]] bool failed() const;
  // Takes over LLVM's own diagnostics, which would otherwise print and exit.
  void listenTo(llvm::LLVMContext &context) const;

private:
  const cj_bridge_host &host;
  clang::DiagnosticsEngine *engine;
  clang::CodeGenerator *generator;
  mutable bool failedBare = false;
};

// link.cpp
// The job's parts as one module, in which only its exported symbols are visible; or null.
std::unique_ptr<llvm::Module> readParts(const cj_bridge_job &job, llvm::LLVMContext &context,
                                        const Reporter &reporter);
void link(const cj_bridge_job &job);

// specialize.cpp
// Fuses multiplies with adds now and forbids it later, so that the kernels that are made of this
// module all round alike.
void settleRounding(llvm::Module &module);
// NVIDIA's assembler works out an approximation of a constant more exactly than the GPU would.
void keepApproximationsOnTheGpu(llvm::Module &module);
void specialize(const cj_bridge_job &job);

// reflect.cpp
// The kernel or variable that a CJ_NAME_FUNCTION names, or null.
const clang::ValueDecl *namedBy(const clang::FunctionDecl &function);
cudajit_kind kindOf(clang::QualType type);
bool holdsPointers(clang::QualType type);
// OpenCL's reqd_work_group_size, or zeros.
std::array<uint32_t, 3> requiredBlock(const clang::FunctionDecl &kernel);
void describeKernel(const cj_bridge_job &job, const clang::FunctionDecl &kernel,
                    llvm::StringRef symbol);
void describeGlobal(const cj_bridge_job &job, const clang::VarDecl &variable,
                    llvm::StringRef symbol, bool constant);
void moveVariable(llvm::GlobalVariable &global, unsigned space);
// Clang puts every const variable in constant memory, which holds 64 KiB and serialises a warp that
// reads different elements. This moves all but the __constant__ ones to global memory.
void placeConstants(llvm::Module &module, clang::CodeGenerator &generator);
void reportDynamicInitializers(const llvm::Module &module, const Reporter &reporter);
// Reports the kernels and globals to the host, and returns their symbols.
llvm::StringSet<> reflect(const cj_bridge_job &job, llvm::Module &module,
                          clang::CodeGenerator &generator,
                          llvm::ArrayRef<const clang::ValueDecl *> named);

// The same for the functions and variables of plain C and C++.
void reflectPlainCode(const cj_bridge_job &job, llvm::Module &module,
                      clang::CodeGenerator &generator,
                      llvm::ArrayRef<const clang::ValueDecl *> named);

// guard.cpp
// Whether the compile's thread is so deep in its stack that it should go no deeper.
bool stackIsLow();
// While one lives, a fatal error of LLVM's is reported at the line of the function that it names.
class FatalErrorPlacer {
public:
  FatalErrorPlacer(const llvm::Module &module, const Reporter &reporter);
  ~FatalErrorPlacer();
  void report(llvm::StringRef message) const;

private:
  const llvm::Module &module;
  const Reporter &reporter;
};

// verify.cpp
// If the job asks for it, runs LLVM's verifier and blames `step` for what it finds.
void verify(const cj_bridge_job &job, const llvm::Module &module, llvm::StringRef step);
void verify(const cj_bridge_job &job, const llvm::Function &function, llvm::StringRef step);
// Calls one of our passes on a module or a function, and then verifies that.
#define CJ_RUN(job, pass, unit, ...)                                                               \
  (pass(unit __VA_OPT__(, ) __VA_ARGS__), verify(job, unit, #pass))

// lower.cpp
// Module flags for kernels on the CPU, which last through a link or a specialisation.
constexpr llvm::StringLiteral checkFlag = "cudajit.check", linesFlag = "cudajit.lines";
std::unique_ptr<llvm::Module> openLibrary(const cj_bridge_job &job, const char *path,
                                          llvm::LLVMContext &context, const Reporter &reporter);
// Takes what the module uses.
void linkLibrary(llvm::Module &module, std::unique_ptr<llvm::Module> library);
void keepOnly(llvm::Module &module, const llvm::StringSet<> &exported);
// Gives CUDA's meaning to what C++ leaves open; docs/guarantees.md has the list.
void applyCudaRules(const cj_bridge_job &job, llvm::Module &module);
// Leaves only `exported` visible, links the library and applies job.lowering.
void lower(const cj_bridge_job &job, llvm::Module &module, const llvm::StringSet<> &exported,
           const Reporter &reporter);

// optimize.cpp
// `midway` is called when all is inlined and simplified, but no loop is yet unrolled by a factor.
void optimize(const cj_bridge_job &job, llvm::Module &module, llvm::TargetMachine &machine,
              llvm::function_ref<void()> midway);

// mend.cpp
std::string mendPtx(llvm::StringRef ptx);

// limits.cpp
// The oldest PTX version that the module needs, and no older than the job's.
unsigned neededPtxVersion(const cj_bridge_job &job, llvm::Module &module);
void reportExceededLimits(const cj_bridge_job &job, const llvm::Module &module,
                          const Reporter &reporter);

// symbols.cpp
void avoidNameClashes(llvm::Module &module, const Reporter &reporter);

// backend.cpp
void initializeBackend();
void emitKernels(const cj_bridge_job &job, llvm::Module &module, const Reporter &reporter);
void emitLibrary(const cj_bridge_job &job, llvm::Module &module);

// opencl/
void makePointersGeneric(clang::TargetInfo &target);
void lowerOpenCl(const cj_bridge_job &job, llvm::Module &module, clang::CodeGenerator &generator,
                 const Reporter &reporter);
std::unique_ptr<clang::ASTConsumer> makeDescriber(const cj_bridge_job &job,
                                                  clang::CompilerInstance &compiler);

// translate/
// `tokens` gets every token that the parser reads.
std::unique_ptr<clang::ASTConsumer> makeTranslator(const cj_bridge_job &job,
                                                   clang::CompilerInstance &compiler,
                                                   const std::vector<clang::Token> &tokens);

// cpu/

void translateForCpu(const cj_bridge_job &job, llvm::Module &module, const Reporter &reporter);
void emitCpuKernels(const cj_bridge_job &job, llvm::Module &module, const Reporter &reporter);
void emitPlainCode(const cj_bridge_job &job, llvm::Module &module, const Reporter &reporter);

} // namespace cj

#endif
