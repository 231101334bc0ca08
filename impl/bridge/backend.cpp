// Optimises a whole program and writes its PTX.
#include "bridge/passes/passes.h"
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/stages.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Pass.h>
#include <llvm/PassInfo.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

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

std::unique_ptr<TargetMachine> makeMachine(const cj_bridge_job &job, const Triple &triple,
                                           unsigned ptx) {
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(triple, error);
  // Only operations that Clang marked may fuse, which keeps the math library's arithmetic exact.
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Standard;
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, job.gpu, "+ptx" + std::to_string(ptx), options, std::nullopt, std::nullopt,
      job.lowering.unoptimized ? CodeGenOptLevel::None : CodeGenOptLevel::Default));
}

// It runs among the back end's passes, because the expansion of atomics makes new arithmetic.
class KeepBfloat16Denormals : public FunctionPass {
public:
  explicit KeepBfloat16Denormals(const cj_bridge_job &job) : FunctionPass(id), job(job) {}
  bool runOnFunction(Function &function) override {
    CJ_RUN(job, keepBfloat16Denormals, function, job.sm);
    return true;
  }

private:
  static inline char id;
  const cj_bridge_job &job;
};

// LLVM has no switch to leave out a pass that a back end asks for, or to add one.
class CodePasses : public legacy::PassManager {
public:
  explicit CodePasses(const cj_bridge_job &job) : job(job) {}
  void add(Pass *pass) override {
    const PassInfo *info = Pass::lookupPassInfo(pass->getPassID());
    StringRef name = info ? info->getPassArgument() : "";
    if (is_contained(needless, name)) delete pass;
    else legacy::PassManager::add(pass);
    if (name == "atomic-expand") legacy::PassManager::add(new KeepBfloat16Denormals(job));
  }

private:
  const cj_bridge_job &job;
  // The first two take long and leave the assembler worse code. The others are for other languages
  // and processors, or for registers that are allocated.
  static constexpr StringLiteral needless[] = {"slsr",
                                               "nary-reassociate",
                                               "tbaa",
                                               "mergeicmps",
                                               "expand-memcmp",
                                               "gc-lowering",
                                               "shadow-stack-gc-lowering",
                                               "consthoist",
                                               "replace-with-veclib",
                                               "partially-inline-libcalls",
                                               "post-inline-ee-instrument",
                                               "lowerinvoke",
                                               "objc-arc-contract",
                                               "safe-stack",
                                               "stack-protector",
                                               "machine-scheduler",
                                               "stack-slot-coloring",
                                               "fixup-statepoint-caller-saved",
                                               "gc-analysis",
                                               "fentry-insert",
                                               "xray-instrumentation",
                                               "machine-sanmd",
                                               "stack-frame-layout"};
};

// After optimising, so that a call in dead code is no error.
void reportUndefined(const Module &module, const Reporter &reporter) {

  for (const GlobalObject &object : module.global_objects()) {
    StringRef name = object.getName();
    object.removeDeadConstantUsers();
    if (!object.isDeclaration() || object.use_empty()) continue;
    const auto *function = dyn_cast<Function>(&object);
    if (function && function->isTargetIntrinsic() && !name.starts_with("llvm.nvvm."))
      reporter.error(reporter.locate(name), name + " is an instruction of another processor");
    bool provided = function
                        ? function->getIntrinsicID() != Intrinsic::not_intrinsic ||
                              is_contained({"vprintf", "malloc", "free", "__assertfail"}, name) ||
                              name.starts_with("__cpu_") || name.starts_with("cj_cpu_")
                        : object.getAddressSpace() == sharedSpace;
    if (!provided)
      reporter.error(reporter.locate(name), Twine(function ? "function '" : "variable '") +
                                                demangle(name) + "' is used but never defined");
  }
}

void reportRunTimeAddresses(const Module &module, const Reporter &reporter) {
  for (const GlobalVariable &variable : module.globals())
    if (variable.hasInitializer() && !variable.getName().starts_with("llvm.") &&
        holdsRunTimeAddress(*variable.getInitializer()))
      reporter.error(reporter.locate(variable),
                     "the static variable '" + demangle(variable.getName()) +
                         "' cannot start with the address of a __shared__ or built-in variable");
}

void prepareForPtx(const cj_bridge_job &job, Module &module) {
  CJ_RUN(job, flattenInitializers, module);
  for (Function &function : module) {
    if (!job.lowering.unoptimized) CJ_RUN(job, useClampingShifts, function);
    CJ_RUN(job, weakenShifts, function);
    CJ_RUN(job, lowerLocalAtomics, function);
    CJ_RUN(job, unmarkAtomicLoads, function);
    CJ_RUN(job, keepLargeCopies, function);
    CJ_RUN(job, hideNullPointers, function);
    CJ_RUN(job, hideWrappingIndices, function);
    CJ_RUN(job, hideParameterAddresses, function);
  }
}

SmallString<0> bitcodeOf(const Module &module) {
  SmallString<0> bitcode;
  raw_svector_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  return bitcode;
}

void stripPrivateNames(Module &module) {
  for (GlobalObject &object : module.global_objects()) {
    const auto *variable = dyn_cast<GlobalVariable>(&object);
    bool hostKnowsIt = variable && variable->isExternallyInitialized();
    if ((object.hasLocalLinkage() && !hostKnowsIt) ||
        (object.isDeclaration() && object.getAddressSpace() == sharedSpace))
      object.setName("__s");
  }
}

// The module itself needs its names until what is undefined has been reported.
std::unique_ptr<Module> strippedCopy(const Module &module) {
  std::unique_ptr<Module> copy = CloneModule(module);
  stripPrivateNames(*copy);
  return copy;
}

} // namespace

void initializeBackend() {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  // These are the same for every compile, and belong to our private copy of LLVM.
  const char *const settings[] = {"cudajit", "-unroll-threshold-aggressive=1500",
                                  "-pragma-unroll-threshold=65536", "-unroll-max-upperbound=32",
                                  // PTX has no library to call for wider integers.
                                  "-expand-fp-convert-bits=64"};
  cl::ParseCommandLineOptions(std::size(settings), settings);
}

void emitKernels(const cj_bridge_job &job, Module &module, const Reporter &reporter) {
  FatalErrorPlacer placer(module, reporter);
  std::unique_ptr<TargetMachine> machine = makeMachine(job, module.getTargetTriple(), job.ptx);

  optimize(job, module, *machine, [&] {
    if (!job.lowering.keep_ir) return;
    // A part only passes the wish on to its link.
    SmallString<0> bitcode;
    if (!job.lowering.relocatable) {
      CJ_RUN(job, settleRounding, module);
      bitcode = bitcodeOf(job.lowering.strip ? *strippedCopy(module) : module);
    }
    job.host.ir(job.host.context, bitcode.c_str(), bitcode.size());
  });
  if (cancelled(job)) return;
  if (job.product == CJ_SPECIALIZE_PTX || (job.lowering.keep_ir && !job.lowering.relocatable))
    CJ_RUN(job, keepApproximationsOnTheGpu, module);
  if (!job.lowering.relocatable) reportUndefined(module, reporter);
  reportRunTimeAddresses(module, reporter);
  if (!job.cpu) reportExceededLimits(job, module, reporter);
  if (reporter.failed()) return;
  if (job.lowering.strip) stripPrivateNames(module);
  if (job.lowering.relocatable) {
    SmallString<0> bitcode = bitcodeOf(module);
    job.host.bitcode(job.host.context, bitcode.data(), bitcode.size());
  }

  if (job.cpu) {
    if (job.lowering.relocatable) job.host.output(job.host.context, "", 0);
    else emitCpuKernels(job, module, reporter);
    return;
  }
  if (unsigned needed = neededPtxVersion(job, module); needed > job.ptx) {
    machine = makeMachine(job, module.getTargetTriple(), needed);
    job.host.ptx_version(job.host.context, needed);
  }
  CJ_RUN(job, avoidNameClashes, module, reporter);
  prepareForPtx(job, module);
  SmallString<0> ptx;
  {
    CancelGate gate(job, module.getContext());
    raw_svector_ostream stream(ptx);
    CodePasses passes(job);
    passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
    machine->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile);
    passes.run(module);
  }
  if (reporter.failed() || cancelled(job)) return;
  std::string mended = mendPtx(ptx);
  job.host.output(job.host.context, mended.data(), mended.size());
}

void emitLibrary(const cj_bridge_job &job, Module &module) {
  // Once here, so that each program that links a function starts from a tidy one.
  optimize(job, module, *makeMachine(job, module.getTargetTriple(), job.ptx), [] {});
  // It serves every GPU and takes the module flags of the program that links it.
  for (Function &function : module) {
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
    for (Instruction &instruction : instructions(function))
      instruction.setMetadata("srcloc", nullptr);
  }
  for (NamedMDNode &metadata : make_early_inc_range(module.named_metadata()))
    metadata.eraseFromParent();
  SmallString<0> bitcode = bitcodeOf(module);
  job.host.output(job.host.context, bitcode.data(), bitcode.size());
}

} // namespace cj
