// Runs Clang's code generator to turn a source into IR, and describes the result to the host.
#include "bridge/clang/declarations.h"
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/internal.h"
#include "bridge/clang/opencl/opencl.h"
#include "bridge/clang/source_reporter.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

using namespace clang;

namespace cj {
namespace {

using Finish = llvm::function_ref<void(Unit &)>;

GlobalDecl asGlobal(const ValueDecl *declaration) {
  if (const auto *function = dyn_cast<FunctionDecl>(declaration)) return function;
  return cast<VarDecl>(declaration);
}

// Sees each declaration before Clang's code generator does, and takes the finished module at the
// end.
class IrConsumer : public MultiplexConsumer {
public:
  IrConsumer(const cj_bridge_job &job, cj_bridge_language language, bool isLibrary, Finish finish,
             DiagnosticsEngine &engine, CodeGenerator *owned)
      : MultiplexConsumer(std::unique_ptr<ASTConsumer>(owned)), job(job), language(language),
        isLibrary(isLibrary), finish(finish), generator(*owned),
        reporter(job.host, engine, *owned) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    if (!isLibrary)
      for (Decl *declaration : group) {
        checkAgainstTop(declaration);
        if (language == CJ_SOURCE_CUDA) prepareEmission(declaration, job.lowering, externs);
        const auto *function = dyn_cast<FunctionDecl>(declaration);
        if (function && function->hasBody() && isNameFunction(*function)) takeName(*function);
      }
    return MultiplexConsumer::HandleTopLevelDecl(group);
  }

  // MSVC's layout of a virtual base needs other tables than the ones that a kernel's code reads.
  void HandleTagDeclDefinition(TagDecl *tag) override {
    const auto *type = dyn_cast<CXXRecordDecl>(tag);
    if (type && ActiveSource::get().source.abi == CJ_ABI_WINDOWS_X64 &&
        !type->isDependentContext() && type->getNumVBases())
      reporter.error(placeOf(type->getLocation()),
                     "a virtual base class is not supported with the ABI windows-x64");
    MultiplexConsumer::HandleTagDeclDefinition(tag);
  }

  void HandleTranslationUnit(ASTContext &context) override {
    if (reporter.failed() || cancelled(job)) return;
    for (const ValueDecl *declaration : named)
      generator.GetAddrOfGlobal(asGlobal(declaration), false);
    for (const VarDecl *variable : externs)
      if (isUndefinedExtern(*variable)) generator.GetAddrOfGlobal(variable, false);
    for (auto [ours, own] : ActiveSource::get().replaced)
      if (ours->isReferenced() || ours->isUsed(false)) generator.GetAddrOfGlobal(own, false);
    // Clang keeps alive what host code may use, and mistakes our functions for host code. It would
    // also emit those variables in the order of their addresses in its own memory.
    if (!ActiveSource::get().source.is_program) context.CUDADeviceVarODRUsedByHost.clear();
    context.CUDAExternalDeviceDeclODRUsedByHost.clear();
    MultiplexConsumer::HandleTranslationUnit(context);
    foldAsTheGpuDoes(false);
    llvm::Module *module = generator.GetModule();
    if (!module || reporter.failed()) return;
    reporter.listenTo(module->getContext());
    if (language == CJ_SOURCE_CUDA && !isLibrary && !job.lowering.relocatable)
      defineExternVariables(*module, generator, context.getDiagnostics());
    if (ActiveSource::get().source.is_program)
      module->addModuleFlag(llvm::Module::Max, programFlag, 1);
    callOwnDefinitions(*module);
    placeConstants(*module, generator);
    Unit unit{language, *module, {}, reporter};
    if (!isLibrary) describe(unit);
    finish(unit);
  }

private:
  void takeName(const FunctionDecl &function) {
    if (reporter.failed()) return;
    if (const ValueDecl *declaration = namedBy(function)) named.push_back(declaration);
    else
      reporter.error(placeOf(function.getBodyRBrace()),
                     language == CJ_SOURCE_PLAIN
                         ? "a name expression must name a function or a variable"
                         : "a name expression must name a __global__ function, or a __device__ or "
                           "__constant__ variable");
  }

  // See hooks/own_definitions.cpp.
  void callOwnDefinitions(llvm::Module &module) {
    for (auto [ours, own] : ActiveSource::get().replaced) {
      llvm::Function *from = module.getFunction(generator.GetMangledName(ours));
      llvm::Function *to = module.getFunction(generator.GetMangledName(own));
      if (from && to)
        from->replaceUsesWithIf(to, [&](llvm::Use &use) {
          const auto *user = dyn_cast<llvm::Instruction>(use.getUser());
          return !user ||
                 !reporter.isInOurHeaders(reporter.locateSymbol(user->getFunction()->getName()));
        });
    }
  }

  std::vector<Export> findExports(llvm::Module &module) {
    if (language == CJ_SOURCE_PLAIN) return exportPlainCode(module, generator, named);
    if (language == CJ_SOURCE_OPENCL) lowerOpenCl(job, module, generator, reporter);
    applyAnnotations(module, generator, reporter);
    return exportKernelsAndGlobals(module, generator, named, job.lowering);
  }

  void rename(llvm::GlobalObject &object, const std::string &symbol) {
    if (object.getParent()->getNamedValue(symbol)) return;
    reporter.noteRename(object.getName(), symbol);
    object.setName(symbol);
  }

  // The host can still find an export by Clang's symbol.
  void chooseSymbols(llvm::Module &module, ArrayRef<Export> exports) {
    bool keepsSuffixes = job.lowering.relocatable && !job.lowering.as_nvrtc;
    for (auto [declaration, object] : exports) {
      std::string before = object->getName().str();
      rename(*object,
             symbolInAscii(language != CJ_SOURCE_CUDA || keepsSuffixes
                               ? before
                               : symbolAsExternal(*declaration, before, job.lowering.as_nvrtc)));
      if (object->getName() != before)
        record(job, {CJ_RECORD_NAME, {}, {before.c_str(), object->getName().str().c_str()}, {}});
    }
    for (llvm::GlobalObject &object : module.global_objects())
      if (!llvm::isASCII(object.getName())) rename(object, symbolInAscii(object.getName()));
  }

  void describe(Unit &unit) {
    std::vector<Export> exports = findExports(unit.module);
    if (language != CJ_SOURCE_PLAIN) chooseSymbols(unit.module, exports);
    for (auto [index, wanted] : llvm::enumerate(named)) {
      auto found = llvm::find_if(exports, [wanted = wanted](const Export &each) {
        return declaresSameEntity(each.declaration, wanted);
      });
      StringRef symbol = found != exports.end() ? found->object->getName()
                                                : generator.GetMangledName(asGlobal(wanted));
      job.host.name(job.host.context, index, symbol.str().c_str());
    }
    for (auto [declaration, object] : exports) {
      StringRef symbol = object->getName();
      if (const auto *variable = dyn_cast<VarDecl>(declaration))
        describeGlobal(job, *variable, symbol,
                       object->getAddressSpace() == llvm::NVPTXAS::ADDRESS_SPACE_CONST);
      else if (language == CJ_SOURCE_PLAIN)
        describeFunction(job, *cast<FunctionDecl>(declaration), symbol);
      else describeKernel(job, *cast<FunctionDecl>(declaration), symbol);
      unit.exported.insert(symbol);
    }
  }

  const cj_bridge_job &job;
  cj_bridge_language language;
  bool isLibrary;
  Finish finish;
  CodeGenerator &generator;
  SourceReporter reporter;
  std::vector<const ValueDecl *> named;
  std::vector<const VarDecl *> externs;
};

void generate(const cj_bridge_job &job, const cj_bridge_source &source, bool isLibrary,
              Finish finish) {
  llvm::LLVMContext context;
  runClang(job, source, {[&](CompilerInstance &compiler) {
             return std::make_unique<IrConsumer>(
                 job, source.language, isLibrary, finish, compiler.getDiagnostics(),
                 CreateLLVMCodeGen(compiler, "cudajit", context).release());
           }});
}

} // namespace

void generateIr(const cj_bridge_job &job, const cj_bridge_source &source, Finish finish) {
  generate(job, source, false, finish);
}

void generateLibraryIr(const cj_bridge_job &job, const cj_bridge_source &source, Finish finish) {
  generate(job, source, true, finish);
}

} // namespace cj
