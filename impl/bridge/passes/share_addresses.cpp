// Computes addresses that lie a constant distance apart, such as the points of a stencil, from one
// of them. The distance then becomes part of the load or store. LLVM does this too, but takes only
// one constant out of an index, and gives neighbours different bases.
//
// It is sound because an extension is moved into a sum or a product only if that cannot overflow.
// The shared address is either one that the kernel has already accessed, or is computed afresh in
// 64 bits, where nothing is assumed.
#include "bridge/passes/passes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>

using namespace llvm;

namespace cj {
namespace {

constexpr int deepest = 8;
// Computing an address afresh costs an instruction for each term.
constexpr size_t fewestForNewAddress = 3;
// A load or store holds a distance of 24 bits.
constexpr int64_t farthest = 1 << 22;

enum class Extension : uint8_t { none, sign, zero };
using Term = std::pair<Value *, Extension>;

// An address is its root, plus each term times its factor, plus the constant, all modulo 2^64.
struct Sum {
  Value *root = nullptr;
  SmallMapVector<Term, uint64_t, 4> terms;
  uint64_t constant = 0;

  void add(Value *value, Extension extension, uint64_t factor, int depth) {
    if (auto *known = dyn_cast<ConstantInt>(value)) constant += factor * valueOf(*known, extension);
    else if (!depth || !takeApart(*value, extension, factor, depth - 1))
      terms[{value, extension == Extension::zero && isNeverNegative(*value) ? Extension::sign
                                                                            : extension}] += factor;
  }

private:
  static uint64_t valueOf(const ConstantInt &known, Extension extension) {
    return extension == Extension::zero ? known.getZExtValue()
                                        : static_cast<uint64_t>(known.getSExtValue());
  }

  static bool isNeverNegative(const Value &value) {
    const auto *made = dyn_cast<Instruction>(&value);
    return made && isKnownNonNegative(made, made->getDataLayout());
  }

  static bool staysInRange(const BinaryOperator &step, Extension extension) {
    if (const auto *merge = dyn_cast<PossiblyDisjointInst>(&step))
      return merge->isDisjoint() ||
             haveNoCommonBitsSet(step.getOperand(0), step.getOperand(1), step.getDataLayout());
    return isa<OverflowingBinaryOperator>(step) &&
           (extension == Extension::none ||
            (extension == Extension::sign ? step.hasNoSignedWrap() : step.hasNoUnsignedWrap()));
  }

  bool takeApart(Value &value, Extension extension, uint64_t factor, int depth) {
    if (extension == Extension::none && isa<SExtInst, ZExtInst>(value)) {
      auto &widening = cast<CastInst>(value);
      auto *step = dyn_cast<BinaryOperator>(widening.getOperand(0));
      bool isSigned = isa<SExtInst>(widening) ||
                      (widening.hasNonNeg() && (!step || staysInRange(*step, Extension::sign)));
      add(widening.getOperand(0), isSigned ? Extension::sign : Extension::zero, factor, depth);
      return true;
    }
    auto *step = dyn_cast<BinaryOperator>(&value);
    if (!step || !staysInRange(*step, extension)) return false;
    auto *known = dyn_cast<ConstantInt>(step->getOperand(1));
    if (step->getOpcode() == Instruction::Mul || step->getOpcode() == Instruction::Shl) {
      bool shifts = step->getOpcode() == Instruction::Shl;
      if (!known || (shifts && known->uge(known->getBitWidth()))) return false;
      add(step->getOperand(0), extension,
          shifts ? factor << known->getZExtValue() : factor * valueOf(*known, extension), depth);
      return true;
    }
    add(step->getOperand(0), extension, factor, depth);
    add(step->getOperand(1), extension, step->getOpcode() == Instruction::Sub ? -factor : factor,
        depth);
    return true;
  }
};

Sum sumOf(Value *address, const DataLayout &layout) {
  Sum sum;
  for (int links = 0; links < deepest; links++) {
    auto *step = dyn_cast<GEPOperator>(address);
    SmallMapVector<Value *, APInt, 4> indices;
    APInt constant(64, 0);
    if (!step || layout.getIndexTypeSizeInBits(step->getType()) != 64 ||
        !step->collectOffset(layout, 64, indices, constant) ||
        any_of(indices, [](auto &index) { return !index.first->getType()->isIntegerTy(64); }))
      break;
    sum.constant += constant.getZExtValue();
    for (auto &[index, factor] : indices)
      sum.add(index, Extension::none, factor.getZExtValue(), deepest);
    address = step->getPointerOperand();
  }
  sum.root = address;
  return sum;
}

struct Access {
  Instruction *instruction;
  uint64_t constant;
};

// The accesses are in an order in which each comes after those that dominate it.
struct Group {
  Sum sum;
  SmallVector<Access, 2> accesses;
};

// Sharing an address between loops would keep it in registers for too long.
std::vector<Group> findGroups(Function &function, const LoopInfo &loops) {
  using Key = std::tuple<const Loop *, Value *, SmallVector<std::pair<Term, uint64_t>, 4>>;
  std::map<Key, size_t> places;
  std::vector<Group> groups;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &instruction : *block) {
      Value *address = getLoadStorePointerOperand(&instruction);
      if (!address) continue;
      Sum sum = sumOf(address, function.getDataLayout());
      if (sum.terms.empty()) continue;
      Key key{loops.getLoopFor(block), sum.root, {sum.terms.begin(), sum.terms.end()}};
      sort(std::get<2>(key));
      auto [place, isNew] = places.try_emplace(std::move(key), groups.size());
      if (!isNew) {
        auto distance = static_cast<int64_t>(sum.constant - groups[place->second].sum.constant);
        isNew = distance < -farthest || distance > farthest;
      }
      if (isNew) place->second = groups.size(), groups.push_back({sum, {}});
      groups[place->second].accesses.push_back({&instruction, sum.constant});
    }
  return groups;
}

Value *computeAfresh(const Sum &sum, Instruction *before) {
  IRBuilder<> builder(before);
  Value *offset = nullptr;
  for (const auto &[term, factor] : sum.terms) {
    Value *part = builder.CreateMul(
        builder.CreateIntCast(term.first, builder.getInt64Ty(), term.second == Extension::sign),
        builder.getInt64(factor));
    offset = offset ? builder.CreateAdd(offset, part) : part;
  }
  return builder.CreatePtrAdd(sum.root, offset);
}

void share(const Group &group, const DominatorTree &tree, SmallVectorImpl<WeakTrackingVH> &old) {
  Instruction *first = group.accesses.front().instruction;
  Instruction *above = first;
  for (const Access &access : group.accesses)
    above = tree.findNearestCommonDominator(above, access.instruction);
  if (group.accesses.size() < (above == first ? 2 : fewestForNewAddress)) return;
  Value *base =
      above == first ? getLoadStorePointerOperand(first) : computeAfresh(group.sum, above);
  uint64_t start = above == first ? group.sum.constant : 0;
  for (const Access &access : drop_begin(group.accesses, above == first)) {
    IRBuilder<> builder(access.instruction);
    Use &address = access.instruction->getOperandUse(isa<StoreInst>(access.instruction));
    if (address == base) continue;
    old.emplace_back(address.get());
    address = builder.CreatePtrAdd(base, builder.getInt64(access.constant - start));
  }
}

} // namespace

void shareAddresses(Function &function) {
  if (function.isDeclaration()) return;
  const DominatorTree tree(function);
  SmallVector<WeakTrackingVH> old;
  for (const Group &group : findGroups(function, LoopInfo(tree))) share(group, tree, old);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(old);
}

} // namespace cj
