// Emits a kernel's instructions for a group of threads, one lane for each thread. widen.cpp adds
// the control flow.
#ifndef CJ_LANES_H
#define CJ_LANES_H

#include "bridge/targets/cpu/cpu.h"

#include <llvm/IR/IRBuilder.h>

namespace cj {

// The parameters of the group's function; see embedded_headers/cpu/schedule.h.
enum Parameter : uint8_t { blockAt, frameAt, firstAt, indexAt, maskAt = indexAt + 3, stateAt };

class Lanes {
public:
  Lanes(const Plan &plan, llvm::Function &kernel, llvm::Function &group);

  // A uniform value keeps its type. A varying one is a vector, or a struct of vectors.
  llvm::Type *typeFor(const llvm::Value *original) const;
  llvm::Value *get(llvm::Value *original);
  llvm::Value *wide(llvm::Value *original);
  // Each value lives in a stack variable, because the new control flow does not preserve dominance.
  llvm::AllocaInst *slot(llvm::Value *original);
  llvm::AllocaInst *variable(llvm::Type *type);
  uint64_t reserveInFrame(uint64_t bytes, llvm::Align alignment);
  llvm::Value *inFrame(uint64_t offset);

  // A mask is a 32-bit word with a bit for each lane.
  llvm::Value *toMask(llvm::Value *condition);
  llvm::Value *toCondition(llvm::Value *mask);
  llvm::Value *blend(llvm::Value *condition, llvm::Value *yes, llvm::Value *no);

  void emit(llvm::Instruction &original);

  llvm::IRBuilder<> builder;
  llvm::Value *mask = nullptr;         // the active lanes of the block being emitted; never empty
  llvm::BasicBlock *current = nullptr; // that block in the original kernel
  uint64_t frameBytes = sizeof(cj_cpu_frame);

private:
  llvm::Type *wideType(llvm::Type *type) const;
  llvm::Value *splat(llvm::Value *value);
  llvm::Value *counting(llvm::Value *first, int64_t stride);
  void setThread(llvm::Value *lane); // tells called functions which thread is running
  llvm::Value *field(size_t offset, llvm::Type *type);
  llvm::Value *compute(llvm::Instruction &original);
  llvm::Value *primitive(llvm::CallInst &call);
  llvm::Value *onVectors(llvm::Instruction &original);
  llvm::Instruction *copy(llvm::Instruction &original, llvm::ArrayRef<llvm::Value *> operands);

  // serial.cpp
  llvm::Value *laneByLane(llvm::Instruction &original);

  // accesses.cpp
  // Lane i holds first + i * stride, provided that the guard is true.
  struct Progression {
    llvm::Value *first;
    int64_t stride;
  };
  std::optional<Progression> progression(llvm::Value *original, llvm::Value *&guard, int64_t hoped,
                                         unsigned depth);
  std::optional<Progression> derive(llvm::Instruction &original, llvm::Value *&guard, int64_t hoped,
                                    unsigned depth);
  llvm::Value *either(llvm::Value *condition, llvm::function_ref<llvm::Value *()> usual,
                      llvm::function_ref<llvm::Value *()> rare);
  llvm::Value *access(llvm::Instruction &original);

  // code_size.cpp
  // Each access usually gets a few branches, and LLVM's time grows with the square of their number.
  // So outside of loops only the first accesses get them, and the others call a shared function.
  bool mustBeCompact(const llvm::Instruction &original, unsigned &count) const;
  llvm::Value *accessByCall(llvm::Instruction &original, llvm::Value *inRow, llvm::Value *lowest,
                            llvm::Align alignment);
  unsigned accessCount = 0, checkCount = 0;

  // check_lanes.cpp
  llvm::Value *checkAccess(llvm::CallInst &call);
  llvm::AllocaInst *checkedAddresses = nullptr, *checkedValues = nullptr;

  const Plan &plan;
  llvm::Function &group;
  const bool waits;
  std::pair<const llvm::BasicBlock *, unsigned> marked; // the last source line that got a nop
  llvm::DenseMap<llvm::Value *, llvm::AllocaInst *> slots;
  llvm::DenseMap<llvm::Value *, llvm::Value *> arguments;
  llvm::DenseMap<llvm::AllocaInst *, std::pair<uint64_t, uint64_t>> locals; // offset and stride
  llvm::DenseMap<size_t, llvm::Value *> fields;
  llvm::DenseSet<const llvm::Value *> fetched; // the addresses that are already prefetched
};

} // namespace cj

#endif
