// Changes that a thread's code needs to run on a CPU, whether or not it is then vectorised.
#include "bridge/support/rewriting.h"
#include "bridge/targets/cpu/cpu.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/NVPTXAddrSpace.h>

using namespace llvm;

namespace cj {
namespace {

// The GPU gives all ones for a division by zero.
void guardDivision(Instruction &division) {
  Value *divisor = division.getOperand(1);
  if (const auto *known = dyn_cast<ConstantInt>(divisor);
      known && !known->isZero() && !known->isMinusOne())
    return;
  IRBuilder<> builder(&division);
  Type *type = division.getType();
  Value *ones = Constant::getAllOnesValue(type);
  divisor = builder.CreateFreeze(divisor);
  Value *zero = builder.CreateIsNull(divisor);
  Value *traps = zero;
  if (is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode())) {
    division.setOperand(0, builder.CreateFreeze(division.getOperand(0)));
    Value *least = ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
    traps = builder.CreateOr(
        zero, builder.CreateAnd(builder.CreateICmpEQ(divisor, ones),
                                builder.CreateICmpEQ(division.getOperand(0), least)));
  }
  Instruction *safe = builder.Insert(division.clone());
  builder.SetInsertPoint(safe);
  safe->setOperand(1, builder.CreateSelect(traps, ConstantInt::get(type, 1), divisor));
  builder.SetInsertPoint(&division);
  division.replaceAllUsesWith(builder.CreateSelect(zero, ones, safe));
  division.eraseFromParent();
}

// The GPU takes -0 to be less than 0.
void orderZeros(IntrinsicInst &call) {
  Intrinsic::ID id = call.getIntrinsicID();
  if (id != Intrinsic::minnum && id != Intrinsic::maxnum) return;
  call.setCalledFunction(Intrinsic::getOrInsertDeclaration(
      call.getModule(), id == Intrinsic::minnum ? Intrinsic::minimumnum : Intrinsic::maximumnum,
      call.getType()));
}

// Computes one element of the instruction's result in floats.
Value *inFloats(IRBuilder<> &builder, Instruction &instruction, ArrayRef<Value *> operands) {
  auto call = [&](StringRef name, Type *result, ArrayRef<Value *> values) {
    auto *type = FunctionType::get(
        result, map_to_vector(values, [](Value *each) { return each->getType(); }), false);
    return builder.CreateCall(
        instruction.getModule()->getOrInsertFunction(("__cpu_bfloat16_" + name).str(), type),
        values);
  };
  Type *bits = builder.getInt16Ty();
  auto wide = map_to_vector(operands, [&](Value *each) -> Value * {
    return each->getType()->isBFloatTy()
               ? call("widen", builder.getFloatTy(), builder.CreateBitCast(each, bits))
               : each;
  });
  if (isa<FPExtInst>(instruction))
    return builder.CreateFPExt(wide[0], instruction.getType()->getScalarType());
  if (auto *compare = dyn_cast<FCmpInst>(&instruction))
    return builder.CreateFCmp(compare->getPredicate(), wide[0], wide[1]);
  if (instruction.isBinaryOp()) wide = {builder.CreateNAryOp(instruction.getOpcode(), wide)};
  return builder.CreateBitCast(call(wide.size() == 1 ? "round" : "fuse", bits, wide),
                               builder.getBFloatTy());
}

void place(GlobalVariable &variable, Function &function, uint64_t offset) {
  Module &module = *function.getParent();
  IRBuilder<> builder(&function.getEntryBlock(),
                      function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *base = builder.CreateCall(module.getOrInsertFunction("__cpu_shared", builder.getPtrTy()));
  Value *address = builder.CreateAddrSpaceCast(
      builder.CreateInBoundsPtrAdd(base, builder.getInt64(offset)), variable.getType());
  variable.replaceUsesWithIf(address, [&](Use &use) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    return user && user->getFunction() == &function;
  });
}

} // namespace

void expandBfloat16(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    const auto *call = dyn_cast<IntrinsicInst>(&instruction);
    bool fuses = call && call->getIntrinsicID() == Intrinsic::fma;
    if (!fuses && !isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst>(instruction)) continue;
    Type *from = instruction.getOperand(0)->getType()->getScalarType();
    Type *type = instruction.getType();
    if (isa<FPTruncInst>(instruction) ? !from->isFloatTy() || !type->getScalarType()->isBFloatTy()
                                      : !from->isBFloatTy())
      continue;
    IRBuilder<> builder(&instruction);
    SmallVector<Value *> operands(drop_end(instruction.operands(), fuses));
    replace(instruction, byElements(builder, type, operands, [&](ArrayRef<Value *> elements) {
              return inFloats(builder, instruction, elements);
            }));
  }
}

void defineArithmetic(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (instruction.isIntDivRem()) guardDivision(instruction);
    else if (auto *call = dyn_cast<IntrinsicInst>(&instruction)) orderZeros(*call);
}

// Kernels keep a shared address in 32 bits, so it must be relative to the start of the block's
// shared memory.
void useSharedOffsets(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    bool toOffset = isa<PtrToIntInst>(instruction) && isShared(*instruction.getOperand(0));
    if (!toOffset && !(isa<IntToPtrInst>(instruction) && isShared(instruction))) continue;
    IRBuilder<> builder(&instruction);
    Value *operand = instruction.getOperand(0);
    Value *base = builder.CreateCall(
        function.getParent()->getOrInsertFunction("__cpu_shared", builder.getPtrTy()));
    replace(instruction, toOffset
                             ? builder.CreateZExtOrTrunc(
                                   builder.CreatePtrDiff(
                                       builder.getInt8Ty(),
                                       builder.CreateAddrSpaceCast(operand, base->getType()), base),
                                   instruction.getType())
                             : builder.CreateAddrSpaceCast(builder.CreatePtrAdd(base, operand),
                                                           instruction.getType()));
  }
}

DenseMap<Function *, uint64_t> placeSharedMemory(Module &module) {
  auto isKernel = [](Function *function) {
    return function->getCallingConv() == CallingConv::PTX_Kernel;
  };
  // Variables are placed in three turns. Those that a non-inlined function uses come first, at the
  // same offset in every kernel. Then come those that only kernels use. Dynamic shared memory comes
  // last, and has one offset for all kernels if a non-inlined function uses it.
  struct Variable {
    GlobalVariable *variable;
    SmallSetVector<Function *, 4> users;
    int turn;
  };
  SmallVector<Variable> variables;
  for (GlobalVariable &variable : module.globals()) {
    if (variable.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED) continue;
    convertUsersOfConstantsToInstructions({&variable});
    Variable &added = variables.emplace_back(Variable{&variable, {}, 0});
    for (User *user : variable.users())
      if (auto *instruction = dyn_cast<Instruction>(user))
        added.users.insert(instruction->getFunction());
    added.turn = variable.isDeclaration() ? 2 : all_of(added.users, isKernel);
  }
  SmallVector<Variable> inTurns;
  for (int turn = 0; turn < 3; turn++)
    copy_if(variables, std::back_inserter(inTurns),
            [&](const Variable &each) { return each.turn == turn; });

  DenseMap<Function *, uint64_t> ends;
  uint64_t common = 0;
  uint64_t longest = 0;
  bool oneDynamicPlace = any_of(variables, [&](const Variable &each) {
    return each.turn == 2 && !all_of(each.users, isKernel);
  });
  auto endOf = [&](Function *function) { return std::max(common, ends.lookup(function)); };
  auto dynamicPlace = [&](Function *function) {
    return alignTo(oneDynamicPlace ? longest : endOf(function), CJ_CPU_ALIGNMENT);
  };
  const DataLayout &layout = module.getDataLayout();
  for (auto &[variable, users, turn] : inTurns) {
    uint64_t end = 0;
    for (Function *function : users) {
      uint64_t offset =
          turn == 2
              ? dynamicPlace(function)
              : alignTo(endOf(function), std::max(Align(64), layout.getPreferredAlign(variable)));
      place(*variable, *function, offset);
      if (turn == 2) continue;
      end = offset + layout.getTypeAllocSize(variable->getValueType());
      if (turn == 1) ends[function] = end;
      longest = std::max(longest, end);
    }
    if (turn == 0) common = std::max(common, end);
    variable->replaceAllUsesWith(ConstantPointerNull::get(variable->getType()));
    variable->eraseFromParent();
  }
  DenseMap<Function *, uint64_t> sizes;
  for (Function &function : module)
    if (isKernel(&function)) sizes[&function] = dynamicPlace(&function);
  return sizes;
}

void lowerPrimitives(Function &function, const Reporter &reporter) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    Primitive primitive = primitiveOf(&instruction);
    if (primitive == Primitive::none) continue;
    if (primitive >= Primitive::barrier) {
      reporter.error(
          reporter.locate(instruction),
          "on the CPU a barrier or a warp's instruction must be inlined into its kernel, "
          "which a recursive or indirect call prevents");
      continue;
    }
    IRBuilder<> builder(&instruction);
    Type *number = builder.getInt32Ty();
    Value *value = builder.CreateCall(
        function.getParent()->getOrInsertFunction("cj_cpu_current", builder.getPtrTy()));
    auto field = [&, block = value](size_t offset) {
      return builder.CreatePtrAdd(block, builder.getInt64(offset));
    };
    Value *operand = instruction.getOperand(0);
    if (primitive == Primitive::shared)
      value = builder.CreateLoad(builder.getPtrTy(), field(offsetof(cj_cpu_block, shared)));
    else if (primitive == Primitive::size)
      value = builder.CreateLoad(
          number, builder.CreateGEP(number, field(offsetof(cj_cpu_block, sizes)), operand));
    else if (primitive != Primitive::block)
      value = builder.CreateLoad(number, field(offsetof(cj_cpu_block, thread)));
    if (primitive == Primitive::index) {
      Value *table = builder.CreateLoad(
          builder.getPtrTy(),
          builder.CreateGEP(builder.getPtrTy(), field(offsetof(cj_cpu_block, indices)), operand));
      value = builder.CreateLoad(number, builder.CreateGEP(number, table, value));
    }
    instruction.replaceAllUsesWith(value);
    instruction.eraseFromParent();
  }
}

} // namespace cj
