// Turns NVVM's intrinsics and inline PTX into ordinary IR and calls of the library in
// embedded_headers/cpu/.
#include "bridge/support/rewriting.h"
#include "bridge/targets/cpu/cpu.h"
#include "bridge/targets/cpu/ptx.h"
#include "embedded_headers/cpu/words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace cj {
namespace {

#define AS_TEXT(word) #word,
constexpr StringLiteral knownWords[] = {CJ_CPU_WORDS(AS_TEXT)};
#undef AS_TEXT
constexpr unsigned mostOperands = 16;

// The library takes the operands of a texture or surface instruction in the order in which our own
// headers give them. Returns the name of such an instruction, or "" for any other assembly.
StringRef imageInstruction(const CallInst &call, const Reporter &reporter) {
  StringRef name = cast<InlineAsm>(call.getCalledOperand())->getAsmString().split(' ').first;
  const MDNode *place = call.getMetadata("srcloc");
  if (!is_contained({"tex", "tld4", "suld", "sust"}, name.split('.').first)) return "";
  if (!place) return name; // it comes from one of the embedded libraries
  uint64_t at = mdconst::extract<ConstantInt>(place->getOperand(0))->getZExtValue();
  return reporter.isInOurHeaders(static_cast<Place>(at)) ? name : "";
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

// The optimiser must keep the uses of the carry flag in order, and may move anything else past
// them.
void describeCarry(Module &module, StringRef name, ModRefInfo effect) {
  Function *function = module.getFunction(name);
  if (!function) return;
  function->setMemoryEffects(MemoryEffects::inaccessibleMemOnly(effect));
  function->setWillReturn();
  function->setDoesNotThrow();
}

// On the CPU only shared addresses are offsets that fit in 32 bits. Local and constant addresses
// need all 64.
bool isNarrowAddress(const Instruction &instruction) {
  return isa<IntToPtrInst>(instruction) &&
         instruction.getType()->getPointerAddressSpace() > NVPTXAS::ADDRESS_SPACE_SHARED &&
         ComputeMaxSignificantBits(instruction.getOperand(0), instruction.getDataLayout()) <= 33;
}

bool isExit(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const auto *assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
  return assembly && assembly->getAsmString().trim(" \t\n;") == "exit";
}

// A whole program still builds, because it may use such a kernel only on a GPU.
void failWhenReached(Instruction &instruction, std::string reason) {
  if (const DILocation *line = usersLine(instruction))
    reason = (line->getFilename() + ":" + Twine(line->getLine()) + ": " + reason).str();
  IRBuilder<> builder(&instruction);
  builder.CreateCall(instruction.getModule()->getOrInsertFunction(
                         "cj_cpu_refuse", builder.getVoidTy(), builder.getPtrTy()),
                     builder.CreateGlobalString(reason));
  if (!instruction.use_empty())
    instruction.replaceAllUsesWith(Constant::getNullValue(instruction.getType()));
  instruction.eraseFromParent();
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
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction)) calls.push_back(call);
  ptx::Translator translator(function);
  for (CallInst *call : calls) {
    if (isExit(*call)) continue;
    const bool isAssembly = call->isInlineAsm();
    StringRef name =
        isAssembly ? imageInstruction(*call, reporter) : call->getCalledOperand()->getName();
    if (isAssembly && name.empty()) translator.translate(*call);
    else if (name.consume_front("llvm.nvvm.wmma.")) replaceWmma(translator, *call, name);
    else if (isAssembly || name.consume_front("llvm.nvvm.")) emulate(*call, name, library);
  }
  translator.finish();
  describeCarry(*function.getParent(), ptx::getCarry, ModRefInfo::Ref);
  describeCarry(*function.getParent(), ptx::setCarry, ModRefInfo::Mod);
}

void returnAtExits(Function &kernel) {
  SmallVector<WeakTrackingVH> exits;
  for (Instruction &instruction : instructions(kernel))
    if (isExit(instruction)) exits.emplace_back(&instruction);
  if (exits.empty()) return;
  for (Value *exit : exits) {
    if (!exit) continue; // it came after another in its block
    BasicBlock *block = cast<Instruction>(exit)->getParent();
    changeToUnreachable(cast<Instruction>(exit));
    block->getTerminator()->eraseFromParent();
    IRBuilder<>(block).CreateRetVoid();
  }
  removeUnreachableBlocks(kernel);
}

void connectCarries(Function &function, const Reporter &reporter) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      if (is_contained({ptx::getCarry, ptx::setCarry}, call->getCalledOperand()->getName()))
        calls.push_back(call);
  if (calls.empty()) return;
  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  AllocaInst *flag = builder.CreateAlloca(builder.getInt1Ty());
  auto *unset = cast<Instruction>(builder.CreateFreeze(builder.getFalse()));
  builder.CreateStore(unset, flag);
  SmallVector<Instruction *> readers;
  for (CallInst *call : calls) {
    builder.SetInsertPoint(call);
    if (call->arg_empty()) {
      readers.push_back(
          cast<Instruction>(builder.CreateFreeze(builder.CreateLoad(builder.getInt1Ty(), flag))));
      call->replaceAllUsesWith(readers.back());
    } else {
      builder.CreateStore(call->getArgOperand(0), flag);
    }
    call->eraseFromParent();
  }
  DominatorTree dominators(function);
  PromoteMemToReg(flag, dominators);
  for (Instruction *reader : readers)
    if (reader->getOperand(0) == unset)
      reporter.error(reporter.locate(*reader),
                     "this PTX instruction reads a carry that no instruction before it has set");
}

void reportUnsupported(Module &module, const Reporter &reporter) {
  DenseSet<Place> reported;
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      const auto *variable = dyn_cast<AllocaInst>(&instruction);
      StringRef name = call ? call->getCalledOperand()->getName() : "";
      const auto *assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
      std::string what;
      if (variable && !variable->isStaticAlloca()) what = "an allocation on the stack at run time";
      else if (assembly && !assembly->getAsmString().trim().empty()) what = "inline PTX";
      else if (call && call->hasFnAttr(ptx::refusalAttribute))
        what = call->getFnAttr(ptx::refusalAttribute).getValueAsString();
      else if (name.consume_front("llvm.nvvm.")) what = ("the GPU's instruction " + name).str();
      else if (isNarrowAddress(instruction)) what = "a 32-bit address of local or constant memory";
      else if (name == "__cpu_unsupported") what = "this instruction of the GPU's";
      else continue;
      what += " cannot run on the CPU";
      if (!variable && module.getModuleFlag(programFlag)) failWhenReached(instruction, what);
      else if (Place at = reporter.locate(instruction); reported.insert(at).second)
        reporter.error(at, what);
    }
}

} // namespace cj
