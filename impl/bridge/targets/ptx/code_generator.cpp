// Runs LLVM's code generator for PTX, without the passes that cost time and gain nothing.
#include "bridge/passes/loops.h"
#include "bridge/passes/passes.h"
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/targets/ptx/ptx.h"

#include <llvm/Analysis/LoopPass.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/Pass.h>
#include <llvm/PassInfo.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace cj {
namespace {

// The first two passes are slow and give NVIDIA's assembler worse code. The others serve other
// languages and processors, or targets that allocate registers.
constexpr StringLiteral needless[] = {"slsr",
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
constexpr StringLiteral expandsAtomics = "atomic-expand";
constexpr StringLiteral makesVectors = "load-store-vectorizer";
constexpr StringLiteral reducesStrength = "loop-reduce";
// This runs three times. The first two clean up after passes that we leave out.
constexpr StringLiteral mergesValues = "early-cse";
constexpr StringLiteral hooked[] = {mergesValues, expandsAtomics, reducesStrength, makesVectors};

bool isBarrier(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == Intrinsic::nvvm_barrier_cta_sync_aligned_all;
}

bool loadsFromGlobal(const Instruction &instruction) {
  const auto *load = dyn_cast<LoadInst>(&instruction);
  return load && load->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_GLOBAL;
}

// Strength reduction gives each address in a loop a register of its own. A loop that copies tiles
// between barriers has many, saves little by it, and is usually short of registers.
bool copiesTiles(Function &function) {
  constexpr size_t manyLoads = 6;
  if (none_of(instructions(function), isBarrier)) return false;
  LoopInfo loops{DominatorTree(function)};
  return any_of(loops.getLoopsInPreorder(), [](const Loop *loop) {
    return loop->isInnermost() && countInstructions(*loop, loadsFromGlobal) >= manyLoads &&
           anyInstruction(*loop, isBarrier);
  });
}

// Lets us leave a pass out for one function or loop. After a cancel, code generation skips every
// pass that it can do without.
class Gate : public OptPassGate {
public:
  Gate(const cj_bridge_job &job, LLVMContext &context)
      : job(job), context(context), previous(context.getOptPassGate()) {
    context.setOptPassGate(*this);
  }
  ~Gate() override { context.setOptPassGate(previous); }
  [[nodiscard]] bool isEnabled() const override { return closed || cancelled(job); }
  [[nodiscard]] bool shouldRunPass(StringRef, StringRef) const override { return false; }

  bool closed = false;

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

// Runs just before another pass on each loop. It asks for the same analyses, because otherwise LLVM
// would run it on all loops first.
class BeforeEachLoop : public LoopPass {
public:
  BeforeEachLoop(const Pass &other, std::function<void(Loop &, ScalarEvolution &)> work)
      : LoopPass(id), other(other), work(std::move(work)) {}
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    other.getAnalysisUsage(usage);
    usage.setPreservesAll();
  }
  bool runOnLoop(Loop *loop, LPPassManager &) override {
    work(*loop, getAnalysis<ScalarEvolutionWrapperPass>().getSE());
    return false;
  }

private:
  static inline char id;
  const Pass &other;
  std::function<void(Loop &, ScalarEvolution &)> work;
};

// LLVM has no switch to leave out a pass that the code generator asks for, or to add one.
class CodePasses : public legacy::PassManager {
public:
  CodePasses(const cj_bridge_job &job, TargetMachine &machine, raw_pwrite_stream &out,
             bool &gateClosed)
      : job(job), gateClosed(gateClosed) {
    legacy::PassManager::add(new TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
    machine.addPassesToEmitFile(*this, out, nullptr, CodeGenFileType::AssemblyFile);
  }

  void add(Pass *pass) override {
    const PassInfo *info = Pass::lookupPassInfo(pass->getPassID());
    StringRef name = requested.emplace_back(info ? info->getPassArgument() : "");
    if (name == reducesStrength) {
      addOwn([this](Function &function) { inTiledKernel = copiesTiles(function); });
      legacy::PassManager::add(
          new BeforeEachLoop(*pass, [this](Loop &loop, ScalarEvolution &evolution) {
            gateClosed = inTiledKernel || !hasConstantStride(loop, evolution);
          }));
    }
    if (name == makesVectors)
      addOwn([this](Function &function) { CJ_RUN(job, separateViews, function); });
    bool comesTooEarly = name == mergesValues && !is_contained(requested, reducesStrength);
    if (comesTooEarly || is_contained(needless, name)) delete pass;
    else legacy::PassManager::add(pass);
    if (name == reducesStrength) addOwn([this](Function &) { gateClosed = false; });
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
  bool &gateClosed;
  bool inTiledKernel = false;
};

} // namespace

SmallString<0> generatePtx(const cj_bridge_job &job, Module &module, TargetMachine &machine) {
  SmallString<0> ptx;
  raw_svector_ostream stream(ptx);
  Gate gate(job, module.getContext());
  CodePasses(job, machine, stream, gate.closed).run(module);
  return ptx;
}

void checkPassNames(const cj_bridge_job &job) {
  raw_null_ostream nowhere;
  std::unique_ptr<TargetMachine> machine = makeNvptxMachine(job.target, false);
  bool closed = false;
  CodePasses passes(job, *machine, nowhere, closed);
  for (StringRef name : concat<const StringLiteral>(needless, hooked))
    if (!is_contained(passes.requested, name))
      Reporter(job.host).error({}, "LLVM no longer runs the pass '" + name +
                                       "'; update impl/bridge/targets/ptx/code_generator.cpp");
}

} // namespace cj
