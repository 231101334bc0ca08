// Turns NVVM's intrinsics, and the inline PTX in our own headers, into calls of the library in
// embedded_headers/cpu/.
#include "bridge/targets/cpu/cpu.h"
#include "embedded_headers/cpu/words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

using namespace llvm;

namespace cj {
namespace {

#define AS_TEXT(word) #word,
constexpr StringLiteral knownWords[] = {CJ_CPU_WORDS(AS_TEXT)};
#undef AS_TEXT
constexpr unsigned mostOperands = 16;

// Assembly from one of the embedded libraries has no place in the source.
bool isOurAssembly(const CallInst &call, const Reporter &reporter) {
  const MDNode *place = call.getMetadata("srcloc");
  return !place || reporter.isInOurHeaders(static_cast<Place>(
                       mdconst::extract<ConstantInt>(place->getOperand(0))->getZExtValue()));
}

// Returns the name of a GPU instruction, such as "add.rz.f". Returns "" for any other call, and for
// the user's own assembly.
StringRef mnemonic(const CallInst &call, const Reporter &reporter) {
  if (const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand()))
    return isOurAssembly(call, reporter) ? assembly->getAsmString().split(' ').first : "";
  StringRef name = call.getCalledOperand()->getName();
  return name.consume_front("llvm.nvvm.") ? name : "";
}

Value *toBits(IRBuilder<> &builder, Value *value) {
  if (value->getType()->isPointerTy()) return builder.CreatePtrToInt(value, builder.getInt64Ty());
  auto size = static_cast<unsigned>(value->getType()->getPrimitiveSizeInBits());
  return builder.CreateZExt(builder.CreateBitCast(value, builder.getIntNTy(size)),
                            builder.getInt64Ty());
}

Value *result(IRBuilder<> &builder, Value *results, unsigned index, Type *type) {
  if (type->isStructTy()) {
    Value *all = PoisonValue::get(type);
    for (unsigned i = 0; i < type->getStructNumElements(); i++)
      all = builder.CreateInsertValue(
          all, result(builder, results, i, type->getStructElementType(i)), i);
    return all;
  }
  Type *word = builder.getInt64Ty();
  Value *bits = builder.CreateLoad(word, builder.CreateConstInBoundsGEP1_32(word, results, index));
  auto size = static_cast<unsigned>(type->getPrimitiveSizeInBits());
  return builder.CreateBitCast(builder.CreateTrunc(bits, builder.getIntNTy(size)), type);
}

void emulate(CallInst &call, StringRef name, const Module &library) {
  auto [first, rest] = name.split('.');
  const Function *operation = library.getFunction(("__cpu_op_" + first).str());
  if (!operation) return;
  APInt words(128, 0);
  unsigned last = 0;
  for (StringRef word : split(rest, '.')) {
    if (word.empty()) continue;
    last = static_cast<unsigned>(find(knownWords, word) - knownWords);
    if (last == std::size(knownWords)) return;
    words.setBit(last);
  }

  Function &function = *call.getFunction();
  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  Type *word = builder.getInt64Ty();
  Value *operands = builder.CreateAlloca(ArrayType::get(word, mostOperands));
  Value *results = builder.CreateAlloca(ArrayType::get(word, mostOperands));
  builder.SetInsertPoint(&call);
  for (unsigned i = 0; i < call.arg_size(); i++)
    builder.CreateStore(toBits(builder, call.getArgOperand(i)),
                        builder.CreateConstInBoundsGEP1_32(word, operands, i));
  builder.CreateCall(
      function.getParent()->getOrInsertFunction(operation->getName(), operation->getFunctionType()),
      {builder.getInt(words), builder.getInt32(last), operands, results});
  if (!call.getType()->isVoidTy())
    call.replaceAllUsesWith(result(builder, results, 0, call.getType()));
  call.eraseFromParent();
}

// On the CPU only shared addresses are offsets that fit in 32 bits. Local and constant addresses
// need all 64.
bool isNarrowAddress(const Instruction &instruction) {
  return isa<IntToPtrInst>(instruction) &&
         instruction.getType()->getPointerAddressSpace() > NVPTXAS::ADDRESS_SPACE_SHARED &&
         ComputeMaxSignificantBits(instruction.getOperand(0), instruction.getDataLayout()) <= 33;
}

} // namespace

Primitive primitiveOf(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  StringRef name = call ? call->getCalledOperand()->getName() : "";
  if (!name.consume_front("__cpu_")) return Primitive::none;
  return StringSwitch<Primitive>(name)
      .Case("block", Primitive::block)
      .Case("shared", Primitive::shared)
      .Case("size", Primitive::size)
      .Case("index", Primitive::index)
      .Case("thread", Primitive::thread)
      .Case("barrier", Primitive::barrier)
      .Case("yield", Primitive::yield)
      .Case("active", Primitive::active)
      .Case("meet", Primitive::meet)
      .Case("ballot", Primitive::ballot)
      .Case("permute", Primitive::permute)
      .Default(Primitive::none);
}

void emulateInstructions(Function &function, const Module &library, const Reporter &reporter) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      if (StringRef name = mnemonic(*call, reporter); !name.empty()) emulate(*call, name, library);
}

void reportUnsupported(const Module &module, const Reporter &reporter) {
  DenseSet<Place> reported;
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function)) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      const auto *variable = dyn_cast<AllocaInst>(&instruction);
      StringRef name = call ? call->getCalledOperand()->getName() : "";
      const auto *assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
      std::string what;
      if (variable && !variable->isStaticAlloca()) what = "an allocation on the stack at run time";
      else if (assembly && !assembly->getAsmString().trim().empty()) what = "inline PTX";
      else if (name.contains("mma.")) what = "a tensor core's instruction";
      else if (name.consume_front("llvm.nvvm.")) what = ("the GPU's instruction " + name).str();
      else if (isNarrowAddress(instruction)) what = "a 32-bit address of local or constant memory";
      else if (name == "__cpu_unsupported") what = "this instruction of the GPU's";
      else continue;
      Place at = reporter.locate(instruction);
      if (reported.insert(at).second) reporter.error(at, what + " cannot run on the CPU");
    }
}

} // namespace cj
