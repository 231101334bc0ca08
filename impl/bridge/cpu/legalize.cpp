// Changes to a thread's code that it needs on a CPU, whether or not it then runs on vectors.
#include "bridge/cpu/cpu.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include <cmath>

using namespace llvm;

namespace cj {
namespace {

// The GPU gives all ones for a division by zero.
void guardDivision(Instruction &division) {
  Value *divisor = division.getOperand(1);
  if (const auto *known = dyn_cast<ConstantInt>(divisor); known && !known->isZero() && !known->isMinusOne())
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
    traps = builder.CreateOr(zero, builder.CreateAnd(builder.CreateICmpEQ(divisor, ones),
                                                     builder.CreateICmpEQ(division.getOperand(0), least)));
  }
  Instruction *safe = builder.Insert(division.clone());
  builder.SetInsertPoint(safe);
  safe->setOperand(1, builder.CreateSelect(traps, ConstantInt::get(type, 1), divisor));
  builder.SetInsertPoint(&division);
  division.replaceAllUsesWith(builder.CreateSelect(zero, ones, safe));
  division.eraseFromParent();
}

// A NaN gives 0 from a float to 32 bits or fewer, and else the top bit alone.
void saturate(Instruction &conversion) {
  IRBuilder<> builder(&conversion);
  bool isSigned = conversion.getOpcode() == Instruction::FPToSI;
  Value *real = conversion.getOperand(0);
  if (real->getType()->getScalarSizeInBits() < 32)
    real = builder.CreateFPExt(real, real->getType()->getWithNewType(builder.getFloatTy()));
  unsigned bits = std::max(conversion.getType()->getScalarSizeInBits(), 32U);
  Type *type = conversion.getType()->getWithNewBitWidth(bits);
  double limit = std::ldexp(1, static_cast<int>(bits) - isSigned);
  auto integer = [&](const APInt &value) { return ConstantInt::get(type, value); };
  Value *value = isSigned ? builder.CreateFPToSI(real, type) : builder.CreateFPToUI(real, type);
  value = builder.CreateSelect(builder.CreateFCmpOGE(real, ConstantFP::get(real->getType(), limit)),
      integer(isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)), value);
  value = builder.CreateSelect(builder.CreateFCmpOLE(real, ConstantFP::get(real->getType(), isSigned ? -limit : 0)),
      integer(isSigned ? APInt::getSignedMinValue(bits) : APInt(bits, 0)), value);
  bool narrow = bits == 32 && real->getType()->getScalarType()->isFloatTy();
  value = builder.CreateSelect(builder.CreateFCmpUNO(real, real),
                               integer(narrow ? APInt(bits, 0) : APInt::getSignedMinValue(bits)), value);
  conversion.replaceAllUsesWith(builder.CreateTrunc(value, conversion.getType()));
  conversion.eraseFromParent();
}

void place(GlobalVariable &variable, Function &function, uint64_t offset) {
  Module &module = *function.getParent();
  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *base = builder.CreateCall(module.getOrInsertFunction("__cpu_shared", builder.getPtrTy()));
  Value *address = builder.CreateAddrSpaceCast(
      builder.CreateInBoundsPtrAdd(base, builder.getInt64(offset)), variable.getType());
  variable.replaceUsesWithIf(address, [&](Use &use) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    return user && user->getFunction() == &function;
  });
}

} // namespace

void defineArithmetic(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (instruction.isIntDivRem()) guardDivision(instruction);
    else if (isa<FPToSIInst, FPToUIInst>(instruction)) saturate(instruction);
}

DenseMap<Function *, uint64_t> placeSharedMemory(Module &module) {
  auto isKernel = [](Function *function) { return function->getCallingConv() == CallingConv::PTX_Kernel; };
  // What a function uses that was not inlined has the same place in every kernel, before the rest.
  // The dynamic memory comes last, at one place for all if such a function uses it.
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
      if (auto *instruction = dyn_cast<Instruction>(user)) added.users.insert(instruction->getFunction());
    added.turn = variable.isDeclaration() ? 2 : all_of(added.users, isKernel);
  }
  stable_sort(variables, [](const Variable &a, const Variable &b) { return a.turn < b.turn; });

  DenseMap<Function *, uint64_t> ends;
  uint64_t common = 0;
  uint64_t longest = 0;
  bool oneDynamicPlace = any_of(variables, [&](const Variable &each) { return each.turn == 2 && !all_of(each.users, isKernel); });
  auto endOf = [&](Function *function) { return std::max(common, ends.lookup(function)); };
  auto dynamicPlace = [&](Function *function) {
    return alignTo(oneDynamicPlace ? longest : endOf(function), CJ_CPU_ALIGNMENT);
  };
  const DataLayout &layout = module.getDataLayout();
  for (auto &[variable, users, turn] : variables) {
    uint64_t end = 0;
    for (Function *function : users) {
      uint64_t offset = turn == 2 ? dynamicPlace(function)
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
      reporter.error(reporter.locate(instruction),
                     "on the CPU a barrier or a warp's instruction must be inlined into its kernel, "
                     "which a recursive or indirect call prevents");
      continue;
    }
    IRBuilder<> builder(&instruction);
    Type *number = builder.getInt32Ty();
    Value *value = builder.CreateCall(function.getParent()->getOrInsertFunction("cj_cpu_current", builder.getPtrTy()));
    auto field = [&, block = value](size_t offset) { return builder.CreatePtrAdd(block, builder.getInt64(offset)); };
    Value *operand = instruction.getOperand(0);
    if (primitive == Primitive::shared)
      value = builder.CreateLoad(builder.getPtrTy(), field(offsetof(cj_cpu_block, shared)));
    else if (primitive == Primitive::size)
      value = builder.CreateLoad(number, builder.CreateGEP(number, field(offsetof(cj_cpu_block, sizes)), operand));
    else if (primitive != Primitive::block)
      value = builder.CreateLoad(number, field(offsetof(cj_cpu_block, thread)));
    if (primitive == Primitive::index) {
      Value *table = builder.CreateLoad(builder.getPtrTy(),
          builder.CreateGEP(builder.getPtrTy(), field(offsetof(cj_cpu_block, indices)), operand));
      value = builder.CreateLoad(number, builder.CreateGEP(number, table, value));
    }
    instruction.replaceAllUsesWith(value);
    instruction.eraseFromParent();
  }
}

} // namespace cj
