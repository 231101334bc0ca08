// Turns the memory instructions of inline PTX into LLVM's own, so that the optimiser and --check
// treat them like any other access. Hints for the caches and scopes mean nothing on the CPU.
#include "bridge/targets/cpu/ptx.h"

using namespace llvm;

namespace cj::ptx {
namespace {

AtomicOrdering orderOf(const Statement &instruction) {
  return instruction.has("acq_rel")   ? AtomicOrdering::AcquireRelease
         : instruction.has("acquire") ? AtomicOrdering::Acquire
         : instruction.has("release") ? AtomicOrdering::Release
                                      : AtomicOrdering::Monotonic;
}

// A cache policy is a further operand, which we ignore.
bool expectOperands(Translator &translator, const Statement &instruction, size_t count) {
  return translator.expectOperands(count, count + instruction.has("L2::cache_hint"));
}

void loadOrStore(Translator &translator, const Statement &instruction) {
  if (!expectOperands(translator, instruction, 2)) return;
  IRBuilder<> &builder = translator.builder;
  const bool stores = instruction.opcode == "st";
  const Scalar type = instruction.type();
  const bool atomic =
      instruction.has("relaxed") || instruction.has("acquire") || instruction.has("release");
  if (atomic && type == Scalar::b128)
    return translator.refuse("the PTX instruction '" + instruction.text + "'");
  // A kernel uses the cv and cg hints to read what another block has just written.
  const bool isVolatile = instruction.has("volatile") || instruction.has("mmio") ||
                          (!stores && (instruction.has("cv") || instruction.has("cg")));
  const unsigned count = instruction.has("v4") ? 4 : instruction.has("v2") ? 2 : 1;
  ArrayRef<Operand> registers = translator.elements(instruction.operands[stores], count);
  Value *address = translator.address(instruction.operands[!stores], spaceOf(instruction));
  if (registers.empty()) return;

  // A plain vector is one access, with the alignment that the GPU demands of it.
  const unsigned together = atomic || isVolatile ? 1 : count;
  const uint64_t bytes = bitsOf(type) / 8;
  Type *accessed = builder.getIntNTy(bitsOf(type));
  if (together > 1) accessed = FixedVectorType::get(accessed, together);
  for (unsigned first = 0; first < count; first += together) {
    Value *at = builder.CreateConstGEP1_64(builder.getInt8Ty(), address, first * bytes);
    const Align alignment = commonAlignment(Align(count * bytes), first * bytes);
    ArrayRef<Operand> moved = registers.slice(first, together);
    if (stores) {
      Value *value = PoisonValue::get(accessed);
      for (auto [i, source] : enumerate(moved)) {
        Value *element = translator.read(source, type, true);
        value = together > 1 ? builder.CreateInsertElement(value, element, i) : element;
      }
      StoreInst *store = builder.CreateAlignedStore(value, at, alignment, isVolatile);
      if (atomic) store->setAtomic(orderOf(instruction));
    } else {
      LoadInst *load = builder.CreateAlignedLoad(accessed, at, alignment, isVolatile);
      if (atomic) load->setAtomic(orderOf(instruction));
      for (auto [i, target] : enumerate(moved))
        translator.write(target, type, together > 1 ? builder.CreateExtractElement(load, i) : load,
                         true);
    }
  }
}

AtomicRMWInst::BinOp operationOf(const Statement &instruction) {
  const bool withSign = isSigned(instruction.type());
  const std::pair<StringRef, AtomicRMWInst::BinOp> operations[] = {
      {"add", AtomicRMWInst::Add},
      {"and", AtomicRMWInst::And},
      {"or", AtomicRMWInst::Or},
      {"xor", AtomicRMWInst::Xor},
      {"inc", AtomicRMWInst::UIncWrap},
      {"dec", AtomicRMWInst::UDecWrap},
      {"min", withSign ? AtomicRMWInst::Min : AtomicRMWInst::UMin},
      {"max", withSign ? AtomicRMWInst::Max : AtomicRMWInst::UMax}};
  for (auto [word, operation] : operations)
    if (instruction.has(word)) return operation;
  return AtomicRMWInst::Xchg;
}

// PTX promises atomicity only for each half of a pair.
Value *addReals(IRBuilder<> &builder, Scalar type, Value *address, Value *bits,
                AtomicOrdering order) {
  const Scalar each = elementOf(type);
  Type *real = each == Scalar::f16    ? builder.getHalfTy()
               : each == Scalar::bf16 ? builder.getBFloatTy()
               : each == Scalar::f32  ? builder.getFloatTy()
                                      : builder.getDoubleTy();
  Type *integer = builder.getIntNTy(bitsOf(each));
  Value *before = Constant::getNullValue(bits->getType());
  for (unsigned shift = 0; shift < bitsOf(type); shift += bitsOf(each)) {
    Value *old = builder.CreateAtomicRMW(
        AtomicRMWInst::FAdd, builder.CreateConstGEP1_32(builder.getInt8Ty(), address, shift / 8),
        builder.CreateBitCast(builder.CreateTrunc(builder.CreateLShr(bits, shift), integer), real),
        {}, order);
    old = builder.CreateZExt(builder.CreateBitCast(old, integer), bits->getType());
    before = builder.CreateOr(builder.CreateShl(old, shift), before);
  }
  return before;
}

void update(Translator &translator, const Statement &instruction) {
  const size_t results = instruction.opcode == "atom";
  if (!expectOperands(translator, instruction, results + 2 + instruction.has("cas"))) return;
  IRBuilder<> &builder = translator.builder;
  const Scalar type = instruction.type();
  const AtomicOrdering order = orderOf(instruction);
  Value *address = translator.address(instruction.operands[results], spaceOf(instruction));
  Value *value = translator.read(instruction.operands[results + 1], type);
  if (instruction.has("cas"))
    value = builder.CreateExtractValue(
        builder.CreateAtomicCmpXchg(address, value, translator.read(instruction.operands[3], type),
                                    {}, order,
                                    AtomicCmpXchgInst::getStrongestFailureOrdering(order)),
        0);
  else if (isReal(type)) value = addReals(builder, type, address, value, order);
  else value = builder.CreateAtomicRMW(operationOf(instruction), address, value, {}, order);
  if (results) translator.write(instruction.operands[0], type, value);
}

// Only a shared address differs from its generic form.
void convertAddress(Translator &translator, const Statement &instruction) {
  if (!translator.expectOperands(2, 2)) return;
  IRBuilder<> &builder = translator.builder;
  Value *value = translator.read(instruction.operands[1], Scalar::u64);
  if (spaceOf(instruction) == "shared") {
    Value *base = translator.sharedMemory();
    value = instruction.has("to")
                ? builder.CreateSub(value, builder.CreatePtrToInt(base, value->getType()))
                : builder.CreatePtrToInt(builder.CreatePtrAdd(base, value), value->getType());
  }
  translator.write(instruction.operands[0], Scalar::u64, value);
}

// A fourth operand says how many bytes to read, or with a predicate, that none are. The rest of the
// destination gets zeros.
void copy(Translator &translator, const Statement &instruction) {
  const size_t policies = instruction.has("L2::cache_hint");
  if (!translator.expectOperands(3, 4 + policies)) return;
  IRBuilder<> &builder = translator.builder;
  const std::vector<Operand> &operands = instruction.operands;
  Value *to = translator.address(operands[0], "shared");
  Value *from = translator.address(operands[1], "global");
  Value *size = translator.read(operands[2], Scalar::u32);
  const auto *known = dyn_cast<ConstantInt>(size);
  const uint64_t bytes = known ? known->getZExtValue() : 4;
  if (translator.widthOf(operands[2]) || (bytes != 4 && bytes != 8 && bytes != 16))
    return translator.refuse(operands[2]);
  const Align alignment(bytes);
  auto copyAll = [&] {
    Type *words = FixedVectorType::get(builder.getInt32Ty(), static_cast<unsigned>(bytes / 4));
    if (!known) builder.CreateMemCpy(to, alignment, from, alignment, size);
    else
      builder.CreateAlignedStore(builder.CreateAlignedLoad(words, from, alignment), to, alignment);
  };
  if (operands.size() == 3 || (policies && translator.widthOf(operands[3]) == 64)) return copyAll();
  Value *wanted = translator.widthOf(operands[3]) == 1
                      ? builder.CreateSelect(translator.read(operands[3], Scalar::pred),
                                             builder.getInt32(0), size)
                      : translator.read(operands[3], Scalar::u32);
  translator.when(builder.CreateICmpUGE(wanted, size), copyAll);
  translator.when(builder.CreateICmpULT(wanted, size), [&] {
    builder.CreateMemSet(to, builder.getInt8(0), size, alignment);
    translator.when(builder.CreateIsNotNull(wanted),
                    [&] { builder.CreateMemCpy(to, alignment, from, alignment, wanted); });
  });
}

} // namespace

StringRef spaceOf(const Statement &instruction) {
  if (instruction.has("shared::cta")) return "shared";
  for (StringRef space : {"shared", "global", "local", "const"})
    if (instruction.has(space)) return space;
  return "";
}

void accessMemory(Translator &translator, const Statement &instruction) {
  if (instruction.opcode == "cvta") convertAddress(translator, instruction);
  else if (instruction.opcode == "cp") copy(translator, instruction);
  else if (instruction.opcode == "atom" || instruction.opcode == "red")
    update(translator, instruction);
  else loadOrStore(translator, instruction);
}

} // namespace cj::ptx
