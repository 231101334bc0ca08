// Turns two conversions to a 16-bit float type, whose bits are then joined in one word, into one
// conversion of a pair, which is a single instruction from sm_80 on. It is sound because each half
// is converted as before.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cj {
namespace {

// Returns the conversion from float that gives these bits and has no other use, or null.
FPTruncInst *conversionUnder(Value *bits) {
  Value *narrow = nullptr;
  if (!match(bits, m_OneUse(m_ZExt(m_OneUse(m_BitCast(m_OneUse(m_Value(narrow))))))))
    return nullptr;
  auto *conversion = dyn_cast<FPTruncInst>(narrow);
  return conversion && conversion->getSrcTy()->isFloatTy() ? conversion : nullptr;
}

} // namespace

void convertPairs(Function &function, unsigned sm) {
  if (sm < 80) return;
  SmallVector<WeakTrackingVH> joins;
  for (Instruction &join : instructions(function)) {
    Value *lowBits = nullptr;
    Value *highBits = nullptr;
    if (!join.getType()->isIntegerTy(32) ||
        !match(&join,
               m_c_Or(m_OneUse(m_Shl(m_Value(highBits), m_SpecificInt(16))), m_Value(lowBits))))
      continue;
    FPTruncInst *low = conversionUnder(lowBits);
    FPTruncInst *high = conversionUnder(highBits);
    if (!low || !high || low->getType() != high->getType() || low->getParent() != high->getParent())
      continue;
    IRBuilder<> builder((low->comesBefore(high) ? high : low)->getNextNode());
    Value *pair = PoisonValue::get(FixedVectorType::get(low->getType(), 2));
    pair =
        builder.CreateInsertElement(builder.CreateInsertElement(pair, low, uint64_t{0}), high, 1);
    join.replaceAllUsesWith(builder.CreateBitCast(pair, join.getType()));
    joins.emplace_back(&join);
  }
  RecursivelyDeleteTriviallyDeadInstructions(joins);
}

} // namespace cj
