// What the files that generate code for the CPU share. docs/cpu.md tells how they work together.
#ifndef CJ_BRIDGE_CPU_H
#define CJ_BRIDGE_CPU_H

#include "bridge/targets/targets.h"
#include "embedded_headers/cpu/abi.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PassManager.h>

namespace cj {

// The functions that embedded_headers/cpu/operation.h leaves to the bridge.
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

// Module flags that carry two options through a link or a specialisation.
constexpr llvm::StringLiteral checkFlag = "cudajit.check", linesFlag = "cudajit.lines";

// instructions.cpp
// Replaces the GPU's instructions with calls of the library's functions.
void emulateInstructions(llvm::Function &function, const llvm::Module &library,
                         const Reporter &reporter);
// Reports the instructions that are left because they have no meaning on a CPU.
void reportUnsupported(const llvm::Module &module, const Reporter &reporter);

// legalize.cpp
// Has the library do the arithmetic of bfloat16.
void expandBfloat16(llvm::Function &function);
// Gives integer division, minimum and maximum the GPU's results where the CPU would trap or differ.
void defineArithmetic(llvm::Function &function);
// Makes the address of shared memory, as a number, an offset.
void useSharedOffsets(llvm::Function &function);
// Gives every shared variable a place in the block's memory. Returns each kernel's static size.
llvm::DenseMap<llvm::Function *, uint64_t> placeSharedMemory(llvm::Module &module);
// In a function that runs for one thread at a time.
void lowerPrimitives(llvm::Function &function, const Reporter &reporter);

// checks.cpp
void insertChecks(llvm::Function &function);

// plan.cpp
// How a kernel's threads run side by side as the lanes of vectors. Its basic blocks run in one
// fixed order, each for the lanes that have come to it.
struct Plan {
  Plan(llvm::Function &kernel, llvm::FunctionAnalysisManager &analyses);

  unsigned width = 0;

  bool byRows = true; // so that threadIdx.x counts up along the lanes, and y and z are the same
  std::vector<llvm::BasicBlock *> order;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> position;
  llvm::DenseSet<const llvm::BasicBlock *> repeated; // in loops
  // By position: the blocks for which other lanes may be waiting while that one runs.
  std::vector<llvm::BitVector> pending;
  llvm::DenseSet<const llvm::Value *> varying; // from lane to lane
  // What is computed again at each use, and so is not saved at a barrier.
  llvm::DenseMap<const llvm::Value *, unsigned> cheap;

  // What must be saved for the threads that go on at a block after a barrier or a yield.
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

// turns.cpp
bool mustTakeTurns(const Plan &plan, const llvm::LoopInfo &loops);
void makeTakeTurns(llvm::Function &kernel, const llvm::LoopInfo &loops);

// widen.cpp
// Makes the function that runs one group of the kernel's threads, and says what frame it needs.
llvm::Function *widen(llvm::Function &kernel, const Plan &plan, uint64_t &frameBytes);

// kernels.cpp
void emitKernels(const cj_bridge_job &job, llvm::Module &module, const Reporter &reporter);

// machine.cpp
void emitObject(const cj_bridge_job &job, llvm::Module &module, const Reporter &reporter);

} // namespace cj

#endif
