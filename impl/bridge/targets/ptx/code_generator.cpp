// Runs LLVM's code generator for PTX, without the passes that cost time and gain nothing.
#include "bridge/passes/passes.h"
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/targets/ptx/ptx.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/Pass.h>
#include <llvm/PassInfo.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace cj {
namespace {

// step_pointers.cpp does this pass's work. Only this pass needs "canon-freeze" to prepare loops.
constexpr StringLiteral reducesStrength = "loop-reduce";
// The first three passes are slow and give NVIDIA's assembler worse code. The third makes a
// comparison only once, before all its uses. If a loop then needs more results than the GPU has
// predicate registers, the assembler stops overlapping its loads. The others serve other languages
// and processors, or targets that allocate registers.
constexpr StringLiteral needless[] = {"slsr",
                                      "nary-reassociate",
                                      "machine-cse",
                                      reducesStrength,
                                      "canon-freeze",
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
constexpr StringLiteral expandsAtomics = "atomic-expand";
constexpr StringLiteral makesVectors = "load-store-vectorizer";
// This runs three times. The first two clean up after passes that we leave out.
constexpr StringLiteral mergesValues = "early-cse";
constexpr StringLiteral hooked[] = {mergesValues, expandsAtomics, makesVectors};

// After a cancel, code generation skips every pass that it can do without.
class Gate : public OptPassGate {
public:
  Gate(const cj_bridge_job &job, LLVMContext &context)
      : job(job), context(context), previous(context.getOptPassGate()) {
    context.setOptPassGate(*this);
  }
  ~Gate() override { context.setOptPassGate(previous); }
  [[nodiscard]] bool isEnabled() const override { return cancelled(job); }
  [[nodiscard]] bool shouldRunPass(StringRef, StringRef) const override { return false; }

private:
  const cj_bridge_job &job;
  LLVMContext &context;
  OptPassGate &previous;
};

// Runs one of our passes among the code generator's.
class OwnPass : public FunctionPass {
public:
  explicit OwnPass(std::function<void(Function &)> work)
      : FunctionPass(id), work(std::move(work)) {}
  bool runOnFunction(Function &function) override {
    work(function);
    return true;
  }

private:
  static inline char id;
  std::function<void(Function &)> work;
};

// LLVM has no switch to leave out a pass that the code generator asks for, or to add one.
class CodePasses : public legacy::PassManager {
public:
  CodePasses(const cj_bridge_job &job, TargetMachine &machine, raw_pwrite_stream &out) : job(job) {
    legacy::PassManager::add(new TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
    machine.addPassesToEmitFile(*this, out, nullptr, CodeGenFileType::AssemblyFile);
  }

  void add(Pass *pass) override {
    const PassInfo *info = Pass::lookupPassInfo(pass->getPassID());
    StringRef name = requested.emplace_back(info ? info->getPassArgument() : "");
    if (name == makesVectors)
      addOwn([this](Function &function) { CJ_RUN(job, separateViews, function); });
    bool comesTooEarly = name == mergesValues && !is_contained(requested, reducesStrength);
    if (comesTooEarly || is_contained(needless, name)) delete pass;
    else legacy::PassManager::add(pass);
    // The expansion of atomics makes new arithmetic.
    if (name == expandsAtomics)
      addOwn([this](Function &function) {
        CJ_RUN(job, keepBfloat16Denormals, function, job.target.sm);
      });
  }

  std::vector<StringRef> requested;

private:
  void addOwn(std::function<void(Function &)> work) {
    legacy::PassManager::add(new OwnPass(std::move(work)));
  }

  const cj_bridge_job &job;
};

} // namespace

SmallString<0> generatePtx(const cj_bridge_job &job, Module &module, TargetMachine &machine) {
  SmallString<0> ptx;
  raw_svector_ostream stream(ptx);
  Gate gate(job, module.getContext());
  CodePasses(job, machine, stream).run(module);
  return ptx;
}

void checkPassNames(const cj_bridge_job &job) {
  raw_null_ostream nowhere;
  std::unique_ptr<TargetMachine> machine = makeNvptxMachine(job.target, false);
  CodePasses passes(job, *machine, nowhere);
  for (StringRef name : concat<const StringLiteral>(needless, hooked))
    if (!is_contained(passes.requested, name))
      Reporter(job.host).error({}, "LLVM no longer runs the pass '" + name +
                                       "'; update impl/bridge/targets/ptx/code_generator.cpp");
}

} // namespace cj
