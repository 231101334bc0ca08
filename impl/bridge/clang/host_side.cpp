// Runs Clang's code generator on the host's side of a whole program. Clang turns each kernel into a
// function that launches it, and adds a constructor that registers the kernels and variables.
#include "bridge/clang/clang.h"
#include "bridge/clang/declarations.h"
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/source_reporter.h"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace cj {
namespace {

using Finish = llvm::function_ref<void(HostSide &)>;

class HostConsumer : public MultiplexConsumer {
public:
  HostConsumer(const cj_bridge_job &job, CompilerInstance &compiler, Finish finish,
               CodeGenerator *owned)
      : MultiplexConsumer(std::unique_ptr<ASTConsumer>(owned)), compiler(compiler), finish(finish),
        generator(*owned), reporter(job.host, compiler.getDiagnostics(), *owned) {}

  void HandleTranslationUnit(ASTContext &context) override {
    if (reporter.failed()) return;
    MultiplexConsumer::HandleTranslationUnit(context);
    foldAsTheGpuDoes(false);
    llvm::Module *module = generator.GetModule();
    if (!module || reporter.failed()) return;
    reporter.listenTo(module->getContext());
    if (llvm::GlobalVariable *annotations = module->getNamedGlobal("llvm.global.annotations"))
      annotations->eraseFromParent();
    SmallVector<llvm::GlobalVariable *> managed;
    for (llvm::GlobalVariable &global : module->globals())
      if (const auto *variable =
              dyn_cast_or_null<VarDecl>(generator.GetDeclForMangledName(global.getName()));
          variable && isManaged(*variable->getMostRecentDecl()))
        managed.push_back(&global);
    HostSide side{*module, managed, compiler.getCodeGenOpts().OptimizationLevel, reporter};
    finish(side);
  }

private:
  CompilerInstance &compiler;
  Finish finish;
  CodeGenerator &generator;
  SourceReporter reporter;
};

} // namespace

void generateHostIr(const cj_bridge_job &job, const cj_bridge_source &source, Finish finish) {
  llvm::LLVMContext context;
  runClang(job, source, {[&](CompilerInstance &compiler) {
             return std::make_unique<HostConsumer>(
                 job, compiler, finish,
                 CreateLLVMCodeGen(compiler, source.path, context).release());
           }});
}

} // namespace cj
