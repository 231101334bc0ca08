// Puts a marker before each memory access, and before each call through a pointer.
#include "bridge/targets/cpu/checks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cj {
namespace {

// The loads and stores that we have seen get this metadata, to tell them from those that LLVM
// makes.
constexpr StringLiteral seenTag = "cudajit.seen";
constexpr Align widestAccess = Align::Constant<16>();
constexpr uint64_t longestCompared = 64; // in bytes

template <class Access> Access *tagged(Access *access) {
  access->setMetadata(seenTag, MDNode::get(access->getContext(), {}));
  return access;
}

// Joins 32-bit words into a value of 64 bits. Two words give their own bits, and more give a hash.
Value *digest(IRBuilder<> &builder, ArrayRef<Value *> words) {
  Value *factor = builder.getInt64(words.size() <= 2 ? UINT64_C(1) << 32 : 0x9e3779b97f4a7c15);
  Value *all = builder.getInt64(0);
  for (Value *word : reverse(words))
    all = builder.CreateAdd(builder.CreateMul(all, factor),
                            builder.CreateZExt(builder.CreateFreeze(word), builder.getInt64Ty()));
  return all;
}

// Returns what stands for the bytes that a store, copy or fill writes, or null.
Value *valueWritten(Instruction &access) {
  IRBuilder<> builder(&access);
  SmallVector<Value *> words;
  if (auto *fill = dyn_cast<MemSetInst>(&access))
    return builder.CreateMul(builder.CreateZExt(fill->getValue(), builder.getInt64Ty()),
                             builder.getInt64(UINT64_MAX / UINT8_MAX));
  if (auto *copy = dyn_cast<MemTransferInst>(&access)) {
    const auto *length = dyn_cast<ConstantInt>(copy->getLength());
    if (!length || length->getValue().ugt(longestCompared)) return nullptr;
    for (uint64_t at = 0, end = length->getZExtValue(); at < end; at += 4)
      words.push_back(tagged(builder.CreateAlignedLoad(
          builder.getIntNTy(8 * static_cast<unsigned>(std::min<uint64_t>(4, end - at))),
          builder.CreatePtrAdd(copy->getRawSource(), builder.getInt64(at)), Align(1))));
    return digest(builder, words);
  }
  auto *store = dyn_cast<StoreInst>(&access);
  Value *value = store ? store->getValueOperand() : nullptr;
  if (!value || value->getType()->isAggregateType()) return nullptr;
  if (value->getType()->isPointerTy()) return builder.CreatePtrToInt(value, builder.getInt64Ty());
  auto bits = static_cast<unsigned>(value->getType()->getPrimitiveSizeInBits());
  if (!bits) return nullptr;
  value = builder.CreateBitCast(value, builder.getIntNTy(bits));
  if (bits <= 64) return builder.CreateZExt(builder.CreateFreeze(value), builder.getInt64Ty());
  for (unsigned at = 0; at < bits; at += 32)
    words.push_back(builder.CreateTrunc(builder.CreateLShr(value, at), builder.getInt32Ty()));
  return digest(builder, words);
}

class Marker {
public:
  Marker(Function &function, unsigned kinds, bool isLibrary)
      : function(function), kinds(kinds), isLibrary(isLibrary) {}

  void visit(Instruction &access) {
    if (auto *load = dyn_cast<LoadInst>(&access)) one(*tagged(load), load->getType(), 0);
    if (auto *store = dyn_cast<StoreInst>(&access))
      one(*tagged(store), store->getValueOperand()->getType(), CJ_CPU_WRITES);
    if (auto *update = dyn_cast<AtomicRMWInst>(&access))
      one(*update, update->getType(), flagsFor(*update));
    if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&access))
      one(*swap, swap->getNewValOperand()->getType(), CJ_CPU_WRITES | CJ_CPU_UPDATES | followsPeek);
    if (auto *copy = dyn_cast<MemTransferInst>(&access))
      mark(access, copy->getRawSource(), copy->getLength(), copy->getSourceAlign(), CJ_CPU_COPIES);
    if (auto *fill = dyn_cast<MemIntrinsic>(&access))
      mark(access, fill->getRawDest(), fill->getLength(), fill->getDestAlign(), CJ_CPU_WRITES);
    if (auto *call = dyn_cast<CallInst>(&access)) visitCall(*call);
  }

  template <class Access> void one(Access &access, Type *type, unsigned flags) {
    uint64_t bytes = function.getDataLayout().getTypeStoreSize(type);
    // The first member of a struct has the struct's alignment, which is more than its access needs.
    Align needed = std::min(access.getAlign(), Align(bit_ceil(bytes)));
    mark(access, access.getPointerOperand(), number(bytes), needed, flags);
  }

private:
  static unsigned flagsFor(const AtomicRMWInst &update) {
    using Operation = AtomicRMWInst::BinOp;
    if (update.getOperation() == Operation::Xchg) return CJ_CPU_WRITES;
    bool repeatable =
        is_contained({Operation::And, Operation::Or, Operation::Min, Operation::Max,
                      Operation::UMin, Operation::UMax, Operation::FMin, Operation::FMax},
                     update.getOperation());
    return CJ_CPU_WRITES | CJ_CPU_UPDATES | (repeatable ? followsPeek : 0);
  }

  [[nodiscard]] Value *number(uint64_t value) const {
    return ConstantInt::get(Type::getInt64Ty(function.getContext()), value);
  }

  void visitCall(CallInst &call) {
    for (unsigned i = 0; i < call.arg_size(); i++)
      if (Type *type = call.getParamByValType(i))
        mark(call, call.getArgOperand(i), number(function.getDataLayout().getTypeAllocSize(type)),
             call.getParamAlign(i), CJ_CPU_COPIES);
    if (call.isInlineAsm() || isa<Function>(call.getCalledOperand())) return;
    IRBuilder<> builder(&call);
    callDevice(builder, "cj_cpu_check_callee",
               {call.getCalledOperand(), Constant::getNullValue(builder.getPtrTy())});
  }

  // The library is trusted with its own tables and variables, and with the arrays in which an
  // instruction's operands and results are passed.
  bool isTrusted(Value *address, const Value *bytes) const {
    if (const auto *local = dyn_cast<AllocaInst>(address))
      if (const auto *size = dyn_cast<ConstantInt>(bytes))
        if (size->getZExtValue() <=
            local->getAllocationSize(function.getDataLayout()).value_or(TypeSize::getZero()))
          return true;
    SmallVector<const Value *> objects;
    getUnderlyingObjects(address, objects, nullptr, /*MaxLookup=*/0);
    return all_of(objects, [&](const Value *object) {
      if (primitiveOf(object) == Primitive::block) return true;
      return isLibrary && (isa<GlobalVariable, AllocaInst>(object) ||
                           (isa<Argument>(object) && function.getName().starts_with("__cpu_op_")));
    });
  }

  void mark(Instruction &access, Value *address, Value *bytes, MaybeAlign alignment,
            unsigned flags) {
    if (isTrusted(address, bytes)) return;
    if (access.isAtomic()) flags |= CJ_CPU_SYNCHRONIZED;
    else if (access.isVolatile()) flags |= CJ_CPU_SYNCHRONIZED | CJ_CPU_VOLATILE;
    flags |= static_cast<unsigned>(std::min(alignment.valueOrOne(), widestAccess).value())
             << CJ_CPU_ALIGNMENT_SHIFT;
    Value *value = kinds & CJ_CHECK_RACES && flags & CJ_CPU_WRITES ? valueWritten(access) : nullptr;
    if (value) flags |= CJ_CPU_HAS_VALUE;
    IRBuilder<> builder(&access);
    CallInst *marker = callDevice(builder, markerName,
                                  {builder.CreateAddrSpaceCast(address, builder.getPtrTy()),
                                   builder.CreateZExt(bytes, builder.getInt64Ty()),
                                   builder.getInt32(flags), value ? value : number(0), number(0)});
    Function *declaration = marker->getCalledFunction();
    declaration->addParamAttr(markedAddress, Attribute::ReadNone);
    declaration->addParamAttr(
        markedAddress, Attribute::getWithCaptureInfo(access.getContext(), CaptureInfo::none()));
  }

  Function &function;
  unsigned kinds;
  bool isLibrary;
};

// Whether the value matters for more than to be copied on as a part of its struct.
bool isUsed(Instruction &load) {
  constexpr size_t mostFollowed = 64;
  SmallSetVector<Instruction *, 16> carriers;
  carriers.insert(&load);
  for (size_t next = 0; next < carriers.size(); next++)
    for (Use &use : carriers[next]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      bool copies = isa<StoreInst>(user) && !use.getOperandNo() && !user->hasMetadata(seenTag);
      if (copies || (isCallOf(*user, markerName) && use.getOperandNo() == markedValue)) continue;
      if (user->mayHaveSideEffects() || user->isTerminator() || next > mostFollowed) return true;
      carriers.insert(user);
    }
  return false;
}

} // namespace

CallInst *callDevice(IRBuilder<> &builder, StringRef name, ArrayRef<Value *> operands,
                     bool orders) {
  auto types = map_to_vector(operands, [](Value *operand) { return operand->getType(); });
  CallInst *call =
      builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
                             name, FunctionType::get(builder.getVoidTy(), types, false)),
                         operands);
  // The function is not said to return, so that no access is moved up past its check.
  Function *declaration = call->getCalledFunction();
  declaration->setDoesNotThrow();
  declaration->addFnAttr(Attribute::NoMerge);
  if (!orders) declaration->setOnlyAccessesInaccessibleMemory();
  return call;
}

void markAccesses(Function &function, unsigned kinds, bool isLibrary) {
  Marker marker(function, kinds, isLibrary);
  for (Instruction &access : make_early_inc_range(instructions(function))) marker.visit(access);
}

void markPartsOfCopies(Function &function) {
  Marker marker(function, 0, false);
  for (Instruction &access : make_early_inc_range(instructions(function)))
    if (auto *load = dyn_cast<LoadInst>(&access);
        load && !load->hasMetadata(seenTag) &&
        !isa<AllocaInst>(getUnderlyingObject(load->getOperand(0))) && isUsed(*load))
      marker.one(*load, load->getType(), CJ_CPU_ONLY_INIT);
}

} // namespace cj
