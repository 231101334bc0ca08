// The code generator turns copies of 128 bytes or more into loops, and gets two kinds wrong. It
// deletes a memmove between two address spaces (LLVM's report 200469). And it treats a large load
// whose only use is a store as a copy, even if the memory changes between the two (201177).
//
// A memmove gets generic pointers, which name the same memory, or becomes a memcpy if the two
// spaces cannot overlap. A large load gets a freeze, which keeps its value.
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cj {
namespace {

constexpr uint64_t smallestLoop = 128;

void useOneSpace(MemMoveInst &move) {
  unsigned to = move.getDestAddressSpace();
  unsigned from = move.getSourceAddressSpace();
  if (to == from) return;
  IRBuilder<> builder(&move);
  auto generic = [&](Value *each) { return builder.CreateAddrSpaceCast(each, builder.getPtrTy()); };
  bool apart = to && from && std::max(to, from) <= NVPTXAS::ADDRESS_SPACE_LOCAL;
  builder.CreateMemTransferInst(apart ? Intrinsic::memcpy : Intrinsic::memmove,
                                generic(move.getRawDest()), move.getDestAlign(),
                                generic(move.getRawSource()), move.getSourceAlign(),
                                move.getLength(), move.isVolatile());
  move.eraseFromParent();
}

} // namespace

void keepLargeCopies(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (auto *move = dyn_cast<MemMoveInst>(&instruction)) useOneSpace(*move);
    else if (isa<LoadInst>(instruction) && instruction.hasOneUse() &&
             isa<StoreInst>(instruction.user_back()) &&
             function.getDataLayout().getTypeStoreSize(instruction.getType()) >= smallestLoop) {
      Use &stored = *instruction.use_begin();
      stored = IRBuilder<>(instruction.user_back()).CreateFreeze(&instruction);
    }
  }
}

} // namespace cj
