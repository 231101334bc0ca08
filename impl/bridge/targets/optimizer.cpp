// The optimiser. LLVM's -O3 runs about a hundred passes on every helper function, many of them
// meant for CPUs, and NVIDIA's assembler then optimises again. We inline first, and then run on
// each kernel only the passes that the assembler cannot make up for. tests/bench/ measures a change
// here.
#include "bridge/passes/passes.h"
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/support/rewriting.h"
#include "bridge/targets/targets.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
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
#include <llvm/Transforms/Scalar/DeadStoreElimination.h>
#include <llvm/Transforms/Scalar/DivRemPairs.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/InferAlignment.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopDeletion.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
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
constexpr size_t deepestForGvn = 2000;
// To keep a loop's memory in registers, LLVM compares every pair of its accesses. So a loop with
// more than a few gets only one try, after all unrolling.
constexpr unsigned fewAccesses = 64;
constexpr unsigned manyAccesses = 250;

class Optimizer {
public:
  Optimizer(const cj_bridge_job &job, Goal goal, TargetMachine &machine) : job(job), goal(goal) {
    PassBuilder builder(&machine);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(callGraph);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, callGraph, modules);
    builder.invokePipelineStartEPCallbacks(targetPasses, OptimizationLevel::O3);
  }

  void inlineForcedOnly(Module &module) {
    inlineCalls(module, true, {}, [this](Function &function, bool) {
      verify(job, function, "inlineCalls");
      forgetInlinedRestrictMarks(function);
      CJ_RUN(job, showRestrictToBarriers, function);
    });
    run(module, GlobalDCEPass());
    onEach(module, [this](Function &function) {
      CJ_RUN(job, dropMarkedRestrict, function);
      CJ_RUN(job, copyChangedParameters, function);
    });
  }

  void optimize(Module &module, function_ref<void()> midway) {
    run(module, GlobalDCEPass());
    if (goal == Goal::gpuKernels) CJ_RUN(job, speculateApproximations, module);
    auto prepare = [this](Function &function) { shareCalls(function); };
    inlineCalls(module, false, prepare, [this](Function &function, bool shared) {
      verify(job, function, "inlineCalls");
      functions.invalidate(function, PreservedAnalyses::none());
      keepSignBitMasks(function, goal == Goal::gpuKernels);
      CJ_RUN(job, fenceExactProducts, function, true);
      CJ_RUN(job, separateFusedProducts, function);
      CJ_RUN(job, freeAssembly, function);
      CJ_RUN(job, copyInBranches, function);
      CJ_RUN(job, skipEmptyBlocks, function);
      forgetInlinedRestrictMarks(function);
      run(function, LowerExpectIntrinsicPass(), SROAPass(SROAOptions::ModifyCFG));
      CJ_RUN(job, showRestrictToBarriers, function);
      if (function.getInstructionCount() > 10) run(function, EarlyCSEPass(), SimplifyCFGPass());
      if (isRecursive(function)) run(function, TailCallElimPass());
      if (callsIndirectly(function))
        run(function, InstCombinePass(), EarlyCSEPass(/*UseMemorySSA=*/true));
      if (shared && function.getInstructionCount() >= worthSimplifyingOnce)
        simplifyCallee(function);
      functions.clear(function, "");
    });
    onEach(module, [this](Function &function) { inlineMath(function, nullptr); });
    run(module, GlobalDCEPass(), GlobalOptPass());
    targetPasses.run(module, modules);
    if (any_of(module, [](Function &f) { return !f.isDeclaration() && f.hasLocalLinkage(); }))
      run(module, IPSCCPPass(IPSCCPOptions(/*AllowFuncSpec=*/false)));
    inferAttributes(module);
    onEach(module, [this](Function &function) {
      simplify(function);
      while (settleSharedCalls(function)) {
        verify(job, function, "settleSharedCalls");
        functions.invalidate(function, PreservedAnalyses::none());
        run(function, SROAPass(SROAOptions::ModifyCFG), EarlyCSEPass());
        simplify(function);
      }
      improve(function);
    });
    midway();
    onEach(module, [this](Function &function) {
      if (goal != Goal::cpuKernels) finish(function);
      if (goal == Goal::gpuKernels) {
        run(function, GiveLoopsOneEntry());
        CJ_RUN(job, placeScopedAtomics, function);
      }
      keepSignBitMasks(function, false);
      CJ_RUN(job, fenceExactProducts, function, false);
      CJ_RUN(job, dropMarkedRestrict, function);
    });
    inferAttributes(module);
    run(module, GlobalDCEPass());
    if (goal == Goal::gpuKernels && !job.lowering.relocatable)
      CJ_RUN(job, markLoadedPointersGlobal, module);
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
      if (job.verify && pass.name().starts_with("cj::")) verify(job, unit, pass.name());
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

  static LICMPass hoisting(unsigned mostAccesses) {
    return {100, mostAccesses, /*AllowSpeculation=*/true};
  }

  size_t loopCount(Function &function) {
    return functions.getResult<LoopAnalysis>(function).getLoopsInPreorder().size();
  }

  // GVN's time grows with the square of the number of branches that lie inside each other.
  bool isLongChain(Function &function) {
    if (function.size() <= deepestForGvn) return false;
    const auto &tree = functions.getResult<DominatorTreeAnalysis>(function);
    return any_of(function, [&](const BasicBlock &block) {
      const DomTreeNode *node = tree.getNode(&block);
      return node && node->getLevel() > deepestForGvn;
    });
  }

  // With these attributes, a struct that a kernel only reads is read in place, even through copies
  // of it. NoAlias is sound, because a parameter that is passed by value is the function's own
  // copy.
  void inferAttributes(Module &module) {
    for (Function &function : module)
      for (Argument &argument : function.args())
        if (argument.hasByValAttr()) argument.addAttr(Attribute::NoAlias);
    run(module, createModuleToPostOrderCGSCCPassAdaptor(PostOrderFunctionAttrsPass()));
  }

  // This comes before any unrolling, which must see what a loop's body costs.
  void inlineMath(Function &function, const LoopInfo *onlyIn) {
    if (!inlineMathCalls(function, onlyIn)) return;
    verify(job, function, "inlineMathCalls");
    functions.invalidate(function, PreservedAnalyses::none());
    run(function, EarlyCSEPass(), SimplifyCFGPass());
  }

  void simplifyCallee(Function &function) {
    inlineMath(function, &functions.getResult<LoopAnalysis>(function));
    simplify(function);
    functions.clear(function, "");
  }

  void shareCalls(Function &caller) {
    if (goal != Goal::gpuKernels) return;
    shareUnrolledCalls(caller, [this](Function &callee) {
      if (simplified.insert(&callee).second) simplifyCallee(callee);
    });
  }

  // Moves variables into registers and folds constants, unrolling loops where that helps.
  void simplify(Function &function) {
    if (goal == Goal::gpuKernels) run(function, LoadParametersOnce());
    run(function, InstCombinePass(), SimplifyCFGPass());
    for (int round = 0; round < mostUnrollRounds && loopCount(function); round++) {
      run(function,
          onLoops(true, LoopRotatePass(), hoisting(fewAccesses), SimpleLoopUnswitchPass()));
      if (goal == Goal::gpuKernels && !round) run(function, UnswitchOnParameters());
      size_t before = loopCount(function);
      run(function, CountBitLoops(), CountRealLoops(),
          onLoops(false, SimplifyCounters(), LoopDeletionPass(), UnrollFully()));
      verify(job, function, "cj::UnrollFully");
      if (loopCount(function) == before) break;
      if (goal == Goal::gpuKernels) run(function, LoadParametersOnce());
      run(function, SROAPass(SROAOptions::ModifyCFG), EarlyCSEPass(), SimplifyCFGPass(),
          InstCombinePass());
    }
    run(function, SROAPass(SROAOptions::ModifyCFG));
  }

  void improve(Function &function) {
    if (goal == Goal::gpuKernels && any_of(function.front(), IsaPred<AllocaInst>))
      run(function, SelectFromSmallArrays(), SROAPass(SROAOptions::ModifyCFG));
    if (goal != Goal::library) run(function, LowerConstantIntrinsicsPass(), MarkReadOnlyLoads());
    if (goal != Goal::cpuKernels) {
      CJ_RUN(job, hideNullPointers, function);
      run(function, PlaceMatrixAccesses(), PlaceAccesses());
    }
    run(function, ReassociatePass());
    run(function, FoldMaskedPhis(), SCCPPass(), SimplifyCFGPass());
    if (isLongChain(function)) run(function, EarlyCSEPass(/*UseMemorySSA=*/true));
    else run(function, GVNPass(), RepeatExtensions());
    run(function, PropagateRanges(), MemCpyOptPass(), DSEPass(), ADCEPass(), InstCombinePass(),
        AggressiveInstCombinePass(), SROAPass(SROAOptions::ModifyCFG));
    if (loopCount(function)) run(function, onLoops(true, hoisting(manyAccesses)));
    run(function, SimplifyCFGPass(SimplifyCFGOptions()
                                      .convertSwitchRangeToICmp(true)
                                      .hoistCommonInsts(true)
                                      .sinkCommonInsts(true)));
  }

  void finish(Function &function) {
    if (copyChangedParameters(function)) {
      verify(job, function, "copyChangedParameters");
      run(function, SROAPass(SROAOptions::ModifyCFG));
    }
    bool copies = any_of(instructions(function), IsaPred<MemTransferInst>);
    run(function, WidenCopies());
    if (copies && goal == Goal::gpuKernels) run(function, MarkReadOnlyLoads());
    if (goal != Goal::library && loopCount(function))
      run(function, WidenIndices(), StepPointers(), UnrollInnerLoops(), UnrollStridedLoops());
    run(function, InstCombinePass(), AlignmentFromAssumptionsPass(), InferAlignmentPass(),
        DivRemPairsPass(), SimplifyCFGPass());
  }

  const cj_bridge_job &job;
  Goal goal;
  SmallPtrSet<Function *, 8> simplified;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  ModuleAnalysisManager modules;
  ModulePassManager targetPasses;
};

} // namespace

void optimize(const cj_bridge_job &job, Goal goal, Module &module, TargetMachine &machine,
              function_ref<void()> midway) {
  Optimizer optimizer(job, goal, machine);
  if (job.lowering.unoptimized) optimizer.inlineForcedOnly(module);
  else optimizer.optimize(module, midway);
  if (goal != Goal::library) CJ_RUN(job, alignForAccesses, module);
}

} // namespace cj
