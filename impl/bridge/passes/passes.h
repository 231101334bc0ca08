// Our own passes over LLVM's IR. Each is in a file named after it, which says why it is sound.
#ifndef CJ_PASSES_H
#define CJ_PASSES_H

#include "bridge/support/support.h"

#include <llvm/Transforms/Scalar/LoopPassManager.h>

namespace cj {

// ---- Passes that give CUDA's meaning to Clang's IR, before any optimisation.

void defineBooleans(llvm::Module &module);
// With `forGpu` the result is NVVM's intrinsics, and otherwise plain IR.
void defineConversions(llvm::Module &module, bool forGpu);
void defineShifts(llvm::Module &module);
void definePureVirtual(llvm::Module &module);
void expandAddressTables(llvm::Module &module);
// Whether a constant holds an address that differs from block to block or from thread to thread.
bool holdsRunTimeAddress(const llvm::Constant &value);
void lowerBuiltinVariables(llvm::Module &module);
// Whether this is threadIdx, blockIdx, blockDim or gridDim.
bool isBuiltinVariable(const llvm::GlobalVariable &variable);
void mergeDynamicShared(llvm::Module &module, bool wholeProgram);

// ---- Passes that apply the options of a compile, a link or a specialisation.

constexpr unsigned firstWithIntegerPairs = 90;
void useMathLibrary(llvm::Module &module, bool fastFunctions, unsigned sm);
// Whether the module calls a function of that library.
bool needsMathLibrary(const llvm::Module &module);
void approximateDivision(llvm::Function &function, const cj_bridge_lowering &lowering);
void flushDenormals(llvm::Module &module);
void configureKernel(llvm::Function &kernel, const cj_bridge_lowering &lowering);
void keepOnly(llvm::Module &module, const llvm::StringSet<> &exported);
void stripPrivateNames(llvm::Module &module);
// Returns false if the block does not fit the kernel's __launch_bounds__ or __block_size__.
bool bindKernel(llvm::Function &kernel, const cj_bridge_bindings &bindings);
void settleRounding(llvm::Module &module);
void hideApproximatedConstants(llvm::Module &module);

// ---- The optimiser's passes.

// `prepare` is given each function just before its calls are inlined. `simplify` is given it just
// after, and is told whether the function is about to be copied into several callers.
void inlineCalls(llvm::Module &module, bool onlyForced,
                 llvm::function_ref<void(llvm::Function &)> prepare,
                 llvm::function_ref<void(llvm::Function &, bool shared)> simplify);
void speculateApproximations(llvm::Module &module);
void skipEmptyBlocks(llvm::Function &function);
void freeAssembly(llvm::Function &function);
void placeScopedAtomics(llvm::Function &function);
// inlineCalls leaves the calls of such functions to inlineMathCalls, which returns whether it found
// any. With `loops`, it inlines only the calls inside them.
bool isInlinedLate(const llvm::Function &function);
bool inlineMathCalls(llvm::Function &function, const llvm::LoopInfo *loops);
// The first keeps some calls from being inlined, and has their callees simplified to learn their
// size. The second runs once loops are unrolled, and returns whether it inlined any of those calls.
void shareUnrolledCalls(llvm::Function &caller,
                        llvm::function_ref<void(llvm::Function &)> simplify);
bool settleSharedCalls(llvm::Function &caller);
// These passes stop inlining into a function at this many instructions.
constexpr size_t largestCaller = 100000;
// The first two run on a function whose calls were just inlined, before and after SROA. The last
// runs when the optimiser is done.
void forgetInlinedRestrictMarks(llvm::Function &function);
void showRestrictToBarriers(llvm::Function &function);
void dropMarkedRestrict(llvm::Function &function);
void copyInBranches(llvm::Function &function);
// Returns whether it copied any parameter.
bool copyChangedParameters(llvm::Function &kernel);
void markLoadedPointersGlobal(llvm::Module &module);
void alignForAccesses(llvm::Module &module);

#define CJ_FUNCTION_PASS(Name)                                                                     \
  struct Name : llvm::PassInfoMixin<Name> {                                                        \
    static llvm::PreservedAnalyses run(llvm::Function &function,                                   \
                                       llvm::FunctionAnalysisManager &analyses);                   \
  }
CJ_FUNCTION_PASS(CountBitLoops);
CJ_FUNCTION_PASS(CountRealLoops);
CJ_FUNCTION_PASS(FoldMaskedPhis);
CJ_FUNCTION_PASS(LoadParametersOnce);
CJ_FUNCTION_PASS(MarkReadOnlyLoads);
CJ_FUNCTION_PASS(PlaceAccesses);
CJ_FUNCTION_PASS(PlaceMatrixAccesses);
CJ_FUNCTION_PASS(PropagateRanges);
CJ_FUNCTION_PASS(RepeatExtensions);
CJ_FUNCTION_PASS(SelectFromSmallArrays);
CJ_FUNCTION_PASS(StepPointers);
CJ_FUNCTION_PASS(UnrollInnerLoops);
CJ_FUNCTION_PASS(UnrollStridedLoops);
CJ_FUNCTION_PASS(UnswitchOnParameters);
CJ_FUNCTION_PASS(WidenCopies);
CJ_FUNCTION_PASS(WidenIndices);

#define CJ_LOOP_PASS(Name)                                                                         \
  struct Name : llvm::PassInfoMixin<Name> {                                                        \
    static llvm::PreservedAnalyses run(llvm::Loop &loop, llvm::LoopAnalysisManager &,              \
                                       llvm::LoopStandardAnalysisResults &analyses,                \
                                       llvm::LPMUpdater &);                                        \
  }
CJ_LOOP_PASS(SimplifyCounters);
CJ_LOOP_PASS(UnrollFully);

// ---- Passes that run just before PTX is generated.

void avoidNameClashes(llvm::Module &module, const Reporter &reporter);
void avoidJumpTables(llvm::Function &function);
void keepJoinedConditions(llvm::Function &function);
void useReciprocals(llvm::Function &function);
void shareAddresses(llvm::Function &function);
void comparePairs(llvm::Function &function, unsigned sm);
void convertPairs(llvm::Function &function, unsigned sm);
void hoistAboveWgmmaFence(llvm::Function &function);
void freeWgmmaRegisters(llvm::Function &kernel);
void useClampingShifts(llvm::Function &function);
void keepBfloat16Denormals(llvm::Function &function, unsigned sm);

} // namespace cj

#endif
