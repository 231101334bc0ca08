// Optimises a whole program and writes its PTX.
#include "bridge/stages.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

using namespace llvm;

namespace cj {
namespace {

constexpr unsigned sharedSpace = 3;

// After a cancel, code generation skips every pass that it can do without.
class CancelGate : public OptPassGate {
public:
  CancelGate(const cj_bridge_job &job, LLVMContext &context)
      : job(job), context(context), previous(context.getOptPassGate()) {
    context.setOptPassGate(*this);
  }
  ~CancelGate() override { context.setOptPassGate(previous); }
  [[nodiscard]] bool isEnabled() const override { return cancelled(job); }
  [[nodiscard]] bool shouldRunPass(StringRef, StringRef) const override { return false; }

private:
  const cj_bridge_job &job;
  LLVMContext &context;
  OptPassGate &previous;
};

std::unique_ptr<TargetMachine> makeMachine(const cj_bridge_job &job, const Triple &triple) {
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(triple, error);
  // Only operations that Clang marked may fuse, which keeps the math library's arithmetic exact.
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Standard;
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, job.gpu, "+ptx" + std::to_string(job.ptx), options, std::nullopt, std::nullopt,
      job.lowering.unoptimized ? CodeGenOptLevel::None : CodeGenOptLevel::Aggressive));
}

void optimize(const cj_bridge_job &job, Module &module, TargetMachine &machine) {
  PassInstrumentationCallbacks callbacks;
  callbacks.registerShouldRunOptionalPassCallback(
      [&job](StringRef, const Any &) { return !cancelled(job); });
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  ModuleAnalysisManager modules;
  PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  PassBuilder builder(&machine, tuning, std::nullopt, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  ModulePassManager passes = builder.buildPerModuleDefaultPipeline(
      job.lowering.unoptimized ? OptimizationLevel::O0 : OptimizationLevel::O3);
  if (job.lowering.unoptimized) passes.addPass(GlobalDCEPass());
  passes.run(module, modules);
}

// After optimising, so that a call in dead code is no error.
void reportUndefined(const Module &module, const Reporter &reporter) {

  for (const GlobalObject &object : module.global_objects()) {
    StringRef name = object.getName();
    object.removeDeadConstantUsers();
    if (!object.isDeclaration() || object.use_empty()) continue;
    const auto *function = dyn_cast<Function>(&object);
    bool provided = function ? function->getIntrinsicID() != Intrinsic::not_intrinsic ||
                                   is_contained({"vprintf", "malloc", "free", "__assertfail"}, name)
                             : object.getAddressSpace() == sharedSpace;
    if (!provided)
      reporter.error(reporter.locate(name), Twine(function ? "function '" : "variable '") +
                                                demangle(name) + "' is used but never defined");
  }
}

SmallString<0> bitcodeOf(const Module &module) {
  SmallString<0> bitcode;
  raw_svector_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  return bitcode;
}

void stripPrivateNames(Module &module) {
  for (GlobalObject &object : module.global_objects())
    if (object.hasLocalLinkage() ||
        (object.isDeclaration() && object.getAddressSpace() == sharedSpace))
      object.setName("__s");
}

} // namespace

void initializeBackend() {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
}

void emitPtx(const cj_bridge_job &job, Module &module, const Reporter &reporter) {
  std::unique_ptr<TargetMachine> machine = makeMachine(job, module.getTargetTriple());
  optimize(job, module, *machine);
  if (cancelled(job)) return;
  if (!job.lowering.relocatable) reportUndefined(module, reporter);
  if (reporter.failed()) return;
  if (job.lowering.strip) stripPrivateNames(module);
  if (job.lowering.relocatable) {
    SmallString<0> bitcode = bitcodeOf(module);
    job.host.bitcode(job.host.context, bitcode.data(), bitcode.size());
  }

  SmallString<0> ptx;
  {
    CancelGate gate(job, module.getContext());
    raw_svector_ostream stream(ptx);
    legacy::PassManager passes;
    passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
    machine->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile);
    passes.run(module);
  }
  if (reporter.failed() || cancelled(job)) return;
  std::string mended = truncateBeforeStores(ptx);
  job.host.output(job.host.context, mended.data(), mended.size());
}

void emitLibrary(const cj_bridge_job &job, Module &module) {
  // Once here, so that each program that links a function starts from a tidy one.
  optimize(job, module, *makeMachine(job, module.getTargetTriple()));
  // It serves every GPU and takes the module flags of the program that links it.
  for (Function &function : module) {
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
  }
  for (NamedMDNode &metadata : make_early_inc_range(module.named_metadata()))
    metadata.eraseFromParent();
  SmallString<0> bitcode = bitcodeOf(module);
  job.host.output(job.host.context, bitcode.data(), bitcode.size());
}

} // namespace cj
