// The optimiser. LLVM's -O3 runs some hundred passes on every helper function, many of them for
// CPUs, and NVIDIA's assembler optimises again. This inlines first, and then runs on each kernel
// what the assembler cannot make up for. tests/bench/ shows what a change here does.
#include "bridge/passes.h"
#include "bridge/stages.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/AggressiveInstCombine/AggressiveInstCombine.h>
#include <llvm/Transforms/IPO/FunctionAttrs.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/IPO/GlobalOpt.h>
#include <llvm/Transforms/IPO/SCCP.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/AlignmentFromAssumptions.h>
#include <llvm/Transforms/Scalar/CorrelatedValuePropagation.h>
#include <llvm/Transforms/Scalar/DeadStoreElimination.h>
#include <llvm/Transforms/Scalar/DivRemPairs.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Scalar/InferAlignment.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopDeletion.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/LowerConstantIntrinsics.h>
#include <llvm/Transforms/Scalar/LowerExpectIntrinsic.h>
#include <llvm/Transforms/Scalar/MemCpyOptimizer.h>
#include <llvm/Transforms/Scalar/Reassociate.h>
#include <llvm/Transforms/Scalar/SCCP.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimpleLoopUnswitch.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Scalar/TailRecursionElimination.h>

using namespace llvm;

namespace cj {
namespace {

// A function of this many instructions is simplified in full before it is copied into its callers.
constexpr unsigned worthSimplifyingOnce = 100;
// Unrolling a loop can give those inside or after it a constant trip count.
constexpr int mostUnrollRounds = 4;

// Clang takes all assembly as able to talk to other threads and to run for ever, which pins it in
// place. As for NVRTC, what is not volatile is a plain computation, unless it works on a warp.
void freeAssembly(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallInst>(&instruction);
    const auto *assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
    if (!assembly || assembly->hasSideEffects() || !call->doesNotAccessMemory()) continue;
    call->addFnAttr(Attribute::WillReturn);
    auto mentions = [&](StringRef word) { return assembly->getAsmString().contains(word); };
    if (none_of(ArrayRef<StringRef>{"sync", "shfl", "vote", "activemask", "bar", "mma"}, mentions))
      call->setNotConvergent();
  }
}

// LLVM looks only one instruction past a phi for known bits, so it misses that a position which a
// loop advanced by whole blocks is at the start of a block.
struct FoldMaskedPhis : PassInfoMixin<FoldMaskedPhis> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    using namespace PatternMatch;
    bool changed = false;
    for (Instruction &instruction : instructions(function)) {
      Value *operand = nullptr;
      const APInt *mask = nullptr;
      if (!match(&instruction, m_And(m_Value(operand), m_APInt(mask))) || !isa<PHINode>(operand) ||
          !all_of(cast<PHINode>(operand)->incoming_values(), [&](const Value *value) {
            return MaskedValueIsZero(value, *mask, function.getDataLayout());
          }))
        continue;
      instruction.replaceAllUsesWith(Constant::getNullValue(instruction.getType()));
      changed = true;
    }
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

class Optimizer {
public:
  Optimizer(const cj_bridge_job &job, TargetMachine &machine) : job(job) {
    PassBuilder builder(&machine);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(callGraph);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, callGraph, modules);
    builder.invokePipelineStartEPCallbacks(targetPasses, OptimizationLevel::O3);
  }

  void inlineForcedOnly(Module &module) {
    inlineCalls(module, true, [](Function &, bool) {});
    run(module, GlobalDCEPass());
  }

  void optimize(Module &module, function_ref<void()> midway) {
    run(module, GlobalDCEPass());
    inlineCalls(module, false, [this](Function &function, bool shared) {
      functions.invalidate(function, PreservedAnalyses::none());
      freeAssembly(function);
      run(function, LowerExpectIntrinsicPass(), SROAPass(SROAOptions::ModifyCFG));
      if (function.getInstructionCount() > 10) run(function, EarlyCSEPass(), SimplifyCFGPass());
      if (isRecursive(function)) run(function, TailCallElimPass());
      if (callsIndirectly(function))
        run(function, InstCombinePass(), EarlyCSEPass(/*UseMemorySSA=*/true));
      if (shared && function.getInstructionCount() >= worthSimplifyingOnce) simplify(function);
      functions.clear(function, "");
    });
    run(module, GlobalDCEPass(), GlobalOptPass());
    targetPasses.run(module, modules);
    if (any_of(module, [](Function &f) { return !f.isDeclaration() && f.hasLocalLinkage(); }))
      run(module, IPSCCPPass(IPSCCPOptions(/*AllowFuncSpec=*/false)));
    inferAttributes(module);
    onEach(module, [this](Function &function) {
      simplify(function);
      improve(function);
    });
    midway();
    if (!job.cpu) onEach(module, [this](Function &function) { finish(function); });
    inferAttributes(module);
    run(module, GlobalDCEPass());
    if (job.product != CJ_MAKE_LIBRARY && !job.lowering.relocatable && !job.cpu)
      markLoadedPointersGlobal(module);
  }

private:
  static bool isRecursive(const Function &function) {
    return any_of(function.users(), [&](const User *user) {
      const auto *call = dyn_cast<CallInst>(user);
      return call && call->getFunction() == &function;
    });
  }

  static bool callsIndirectly(const Function &function) {
    return any_of(instructions(function), [](const Instruction &instruction) {
      const auto *call = dyn_cast<CallBase>(&instruction);
      return call && call->isIndirectCall();
    });
  }

  template <class Unit, class... Passes> void run(Unit &unit, Passes... passes) {
    auto &analyses = std::get<AnalysisManager<Unit> &>(std::tie(functions, modules));
    auto runOne = [&](auto &pass) {
      if (cancelled(job)) return;
      analyses.invalidate(unit, pass.run(unit, analyses));
    };
    (runOne(passes), ...);
  }

  // Dropping the analyses keeps the memory of a source with many kernels low.
  void onEach(Module &module, function_ref<void(Function &)> work) {
    for (Function &function : module) {
      if (function.isDeclaration()) continue;
      work(function);
      functions.clear(function, "");
    }
    modules.invalidate(module, PreservedAnalyses::none());
  }

  template <class... Passes> static auto onLoops(bool useMemorySsa, Passes... passes) {
    LoopPassManager manager;
    (manager.addPass(std::move(passes)), ...);
    return createFunctionToLoopPassAdaptor(std::move(manager), useMemorySsa);
  }

  static LICMPass hoisting(bool speculate) { return {100, 250, speculate}; }

  size_t loopCount(Function &function) {
    return functions.getResult<LoopAnalysis>(function).getLoopsInPreorder().size();
  }

  // A struct that a kernel only reads is then read in place, even through copies of it.
  void inferAttributes(Module &module) {
    for (Function &function : module)
      for (Argument &argument : function.args())
        if (argument.hasByValAttr()) argument.addAttr(Attribute::NoAlias);
    run(module, createModuleToPostOrderCGSCCPassAdaptor(PostOrderFunctionAttrsPass()));
  }

  // Into registers, and constants folded, as far as unrolling allows.
  void simplify(Function &function) {
    run(function, InstCombinePass(), SimplifyCFGPass());
    for (int round = 0; round < mostUnrollRounds && loopCount(function); round++) {
      run(function, onLoops(true, hoisting(false), LoopRotatePass(), hoisting(true),
                            SimpleLoopUnswitchPass()));
      size_t before = loopCount(function);
      run(function, onLoops(false, IndVarSimplifyPass(), LoopDeletionPass(), UnrollArrayLoops(),
                            LoopFullUnrollPass(3)));
      if (loopCount(function) == before) break;
      run(function, SROAPass(SROAOptions::ModifyCFG), EarlyCSEPass(), SimplifyCFGPass(),
          InstCombinePass());
    }
    run(function, SROAPass(SROAOptions::ModifyCFG));
  }

  void improve(Function &function) {
    if (job.product != CJ_MAKE_LIBRARY)
      run(function, LowerConstantIntrinsicsPass(), MarkReadOnlyLoads());
    if (!job.cpu) run(function, PlaceMatrixAccesses(), InferAddressSpacesPass());
    run(function, ReassociatePass());
    run(function, FoldMaskedPhis(), SCCPPass(), SimplifyCFGPass(), GVNPass(),
        CorrelatedValuePropagationPass(), MemCpyOptPass(), DSEPass(), ADCEPass(), InstCombinePass(),
        AggressiveInstCombinePass(), SROAPass(SROAOptions::ModifyCFG));
    if (loopCount(function)) run(function, onLoops(true, hoisting(true)));
    run(function, SimplifyCFGPass(SimplifyCFGOptions()
                                      .convertSwitchRangeToICmp(true)
                                      .hoistCommonInsts(true)
                                      .sinkCommonInsts(true)));
  }

  void finish(Function &function) {
    run(function, WidenCopies());
    if (job.product != CJ_MAKE_LIBRARY && loopCount(function)) run(function, UnrollInnerLoops());
    run(function, InstCombinePass(), AlignmentFromAssumptionsPass(), InferAlignmentPass(),
        DivRemPairsPass(), SimplifyCFGPass());
  }

  const cj_bridge_job &job;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  ModuleAnalysisManager modules;
  ModulePassManager targetPasses;
};

} // namespace

void optimize(const cj_bridge_job &job, Module &module, TargetMachine &machine,
              function_ref<void()> midway) {
  Optimizer optimizer(job, machine);
  if (job.lowering.unoptimized) optimizer.inlineForcedOnly(module);
  else optimizer.optimize(module, midway);
}

} // namespace cj
