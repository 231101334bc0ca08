// Compiles one of our libraries to bitcode. Only the bake step does this.
#include "bridge/targets/targets.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace cj {
namespace {

// A library serves every GPU, and takes the module flags of the program that links it.
void makePortable(Module &module) {
  for (Function &function : module) {
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
    for (Instruction &instruction : instructions(function))
      instruction.setMetadata("srcloc", nullptr);
  }
  for (NamedMDNode &metadata : make_early_inc_range(module.named_metadata()))
    metadata.eraseFromParent();
}

} // namespace

void compileLibrary(const cj_bridge_job &job, const cj_bridge_source &source) {
  generateLibraryIr(job, source, [&](Unit &unit) {
    // Optimising here saves that work in each program that links a function.
    optimize(job, Goal::library, unit.module, *makeNvptxMachine(job.target, false), [] {});
    makePortable(unit.module);
    SmallString<0> bitcode = bitcodeOf(unit.module);
    job.host.output(job.host.context, bitcode.data(), bitcode.size());
  });
}

} // namespace cj
