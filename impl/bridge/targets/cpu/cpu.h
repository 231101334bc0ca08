// What the files that generate code for the CPU share. docs/cpu.md explains how they work together.
#ifndef CJ_BRIDGE_CPU_H
#define CJ_BRIDGE_CPU_H

#include "bridge/targets/targets.h"
#include "embedded_headers/cpu/abi.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PassManager.h>
#include <llvm/Target/TargetOptions.h>

namespace cj {

// The functions that embedded_headers/cpu/operation.h declares and the bridge implements.
enum class Primitive : uint8_t {
  none,
  block,
  shared,
  size,
  index,
  thread,
  barrier,
  yield,
  active,
  meet,
  ballot,
  permute
};
Primitive primitiveOf(const llvm::Value *value);

inline bool isCallOf(const llvm::Value &value, llvm::StringRef name) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call && call->getCalledOperand()->getName() == name;
}

// Module flags that carry the options for debuggers through a link or a specialisation.
constexpr llvm::StringLiteral linesFlag = "cudajit.lines", variablesFlag = "cudajit.variables";
// A call with this attribute need not be repeated for lanes that pass the same operands.
constexpr llvm::StringLiteral oncePerGroup = "cudajit-once-per-group";
// The functions that run a kernel's blocks and groups have this attribute.
constexpr llvm::StringLiteral runsOnEmptyStack = "cudajit-empty-stack";
// The device's function that checks one thread's access.
constexpr llvm::StringLiteral accessName = "cj_cpu_access";

// instructions.cpp
// Replaces the GPU's instructions with calls of the library's functions.
void emulateInstructions(llvm::Function &function, const llvm::Module &library,
                         const Reporter &reporter);
// Reports the instructions that were not replaced, because they have no meaning on a CPU.
void reportUnsupported(llvm::Module &module, const Reporter &reporter);
// Once everything is inlined into a kernel, PTX's `exit` is a return.
void returnAtExits(llvm::Function &kernel);

// legalize.cpp
// Replaces bfloat16 arithmetic with float arithmetic and calls of the library.
void expandBfloat16(llvm::Function &function);
// Gives integer division, minimum and maximum the GPU's results where the CPU would trap or differ.
void defineArithmetic(llvm::Function &function);
// Makes a shared-memory address that is converted to an integer an offset into that memory.
void useSharedOffsets(llvm::Function &function);
// Gives every shared variable a place in the block's memory. Returns each kernel's static size.
llvm::DenseMap<llvm::Function *, uint64_t> placeSharedMemory(llvm::Module &module);
// Lowers the primitives in a function that was not inlined, which runs for one thread at a time.
void lowerPrimitives(llvm::Function &function, const Reporter &reporter);

// checks.cpp
// Takes back what lets the optimiser assume that the user's function has no faults.
void forgetPromises(llvm::Function &function);
// The two halves of --check, which run before the optimiser and after it. The functions that are
// not among `users` are the library's.
void markForChecks(const cj_bridge_job &job, llvm::Module &module,
                   const llvm::DenseSet<const llvm::Function *> &users);
void insertChecks(llvm::Module &module);

// debugging.cpp
// For -G, adds calls of these two functions, which keep variables and lines apart in the optimiser.
constexpr llvm::StringLiteral keepVariableName = "cj_cpu_keep_variable",
                              keepLineName = "cj_cpu_keep_line";
void keepVariables(llvm::Module &module);
// Tells debuggers that the variable of a call of the first is at this address.
void showVariable(llvm::IRBuilder<> &builder, const llvm::CallInst &kept, llvm::Value *address);
// Emits an instruction at which a debugger can stop.
llvm::CallInst *markLine(llvm::IRBuilder<> &builder);
// Replaces those calls in a function that was not inlined.
void showVariables(llvm::Function &function);

// code_size.cpp
// Stops the unrolling of a loop around another that has a barrier, since each copy of a barrier
// costs code to save and restore the threads.
void keepNestsOfBarriers(llvm::Function &function);
// The code generator compares each access of a basic block with all others, up to the next
// boundary.
void divideLongBlocks(llvm::Function &function);

// stack_checks.cpp
void insertStackChecks(llvm::Module &module);

// lockstep.cpp
// Gives a kernel this attribute if one of its threads may read shared memory that another has
// written since the last barrier.
constexpr llvm::StringLiteral mayNeedLockstep = "cudajit-lockstep";
void markLockstep(llvm::Function &kernel);

// plan.cpp
// How a kernel's threads run side by side as the lanes of vectors. The basic blocks run in one
// fixed order, each for the lanes that have reached it.
struct Plan {
  Plan(llvm::Function &kernel, llvm::FunctionAnalysisManager &analyses);

  unsigned width = 0;

  // Whether a group stays within one row of the block, so that threadIdx.x counts up along the
  // lanes, and y and z are the same in all of them.
  bool byRows = true;
  std::vector<llvm::BasicBlock *> order;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> position;
  llvm::DenseSet<const llvm::BasicBlock *> repeated; // the blocks that are in loops
  // For the block at each position, the blocks at which other lanes may be waiting while it runs.
  std::vector<llvm::BitVector> pending;
  llvm::DenseSet<const llvm::Value *> varying; // the values that differ from lane to lane
  // The values that are recomputed at each use, and so are not saved at a barrier.
  llvm::DenseMap<const llvm::Value *, unsigned> cheap;

  // For each block that follows a barrier or a yield, the values that must be saved to resume
  // there.
  llvm::DenseMap<llvm::BasicBlock *, llvm::SmallVector<llvm::Instruction *>> saved;

  // The barrier or yield that ends a block, or null.
  static llvm::CallInst *suspension(llvm::BasicBlock &block);
  [[nodiscard]] bool waits() const;

private:
  void arrange(llvm::Function &kernel, llvm::FunctionAnalysisManager &analyses);
  void findPending();
  bool findVarying();
  void findCheap();
  void findSaved(llvm::Instruction &value);
};

// keep_products_apart.cpp
void keepProductsApart(llvm::Function &function);

// move_products.cpp
void moveProductsToSums(llvm::Function &function);

// turns.cpp
bool mustTakeTurns(const Plan &plan, const llvm::LoopInfo &loops);
void makeTakeTurns(llvm::Function &kernel, const llvm::LoopInfo &loops);

// widen.cpp
// Generates the function that runs one group of the kernel's threads, and sets `frameBytes` to the
// size of the frame that it needs.
llvm::Function *widen(llvm::Function &kernel, const Plan &plan, uint64_t &frameBytes);

// kernels.cpp
void emitKernels(const cj_bridge_job &job, llvm::Module &module, const Reporter &reporter);

// machine.cpp
void emitObject(const cj_bridge_job &job, llvm::Module &module, const Reporter &reporter);
// The host's side of a program uses these two parts of that.
std::unique_ptr<llvm::TargetMachine> makeCpuMachine(llvm::StringRef processor,
                                                    llvm::StringRef features,
                                                    const llvm::TargetOptions &options,
                                                    llvm::CodeGenOptLevel level);
void writeObject(const cj_bridge_job &job, llvm::Module &module, llvm::TargetMachine &machine,
                 const Reporter &reporter);

} // namespace cj

#endif
