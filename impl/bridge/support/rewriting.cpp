#include "bridge/support/rewriting.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cj {
namespace {

// The letter by which inline assembly asks for a register of this type.
char constraintFor(Type *type) {
  if (type->isFloatTy()) return 'f';
  if (type->isDoubleTy()) return 'd';
  unsigned bits = type->getIntegerBitWidth();
  return bits == 1 ? 'b' : bits == 16 ? 'h' : bits == 32 ? 'r' : 'l';
}

} // namespace

bool isAssemblyWith(const Instruction &instruction, StringRef word) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const auto *assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
  return assembly && assembly->getAsmString().contains(word);
}

Value *emitPtx(IRBuilder<> &builder, const Twine &text, Type *result, ArrayRef<Value *> operands) {
  std::string constraints{'=', constraintFor(result)};
  SmallVector<Type *, 3> types;
  for (Value *operand : operands) {
    types.push_back(operand->getType());
    constraints += {',', constraintFor(operand->getType())};
  }
  CallInst *call = builder.CreateCall(
      InlineAsm::get(FunctionType::get(result, types, false), text.str(), constraints, false),
      operands);
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

Value *byElements(IRBuilder<> &builder, Type *type, ArrayRef<Value *> operands,
                  function_ref<Value *(ArrayRef<Value *>)> compute) {
  auto *vector = dyn_cast<FixedVectorType>(type);
  if (!vector) return compute(operands);
  Value *result = PoisonValue::get(type);
  for (unsigned i = 0; i < vector->getNumElements(); i++) {
    auto elements =
        map_to_vector(operands, [&](Value *each) { return builder.CreateExtractElement(each, i); });
    result = builder.CreateInsertElement(result, compute(elements), i);
  }
  return result;
}

Value *widenBfloat16(IRBuilder<> &builder, Value *value) {
  Type *type = value->getType();
  Value *bits = builder.CreateBitCast(value, type->getWithNewType(builder.getInt16Ty()));
  bits =
      builder.CreateShl(builder.CreateZExt(bits, type->getWithNewType(builder.getInt32Ty())), 16);
  return builder.CreateBitCast(bits, type->getWithNewType(builder.getFloatTy()));
}

bool allUsesOfAddress(Value &address, function_ref<bool(Use &)> visit) {
  SmallSetVector<Value *, 16> pointers;
  pointers.insert(&address);
  for (size_t next = 0; next < pointers.size(); next++)
    for (Use &use : make_early_inc_range(pointers[next]->uses()))
      if (isa<GEPOperator, AddrSpaceCastOperator, PHINode, SelectInst>(use.getUser()))
        pointers.insert(use.getUser());
      else if (!visit(use)) return false;
  return true;
}

bool onlyReadsThrough(const Use &use) {
  const auto *call = dyn_cast<CallBase>(use.getUser());
  if (!call) return isa<LoadInst, ICmpInst>(use.getUser());
  if (!call->isArgOperand(&use)) return false;
  unsigned index = call->getArgOperandNo(&use);
  return call->isByValArgument(index) ||
         (call->onlyReadsMemory(index) && call->doesNotCapture(index));
}

void moveVariable(GlobalVariable &global, unsigned space) {
  auto *moved = new GlobalVariable(*global.getParent(), global.getValueType(), global.isConstant(),
                                   global.getLinkage(),
                                   global.hasInitializer() ? global.getInitializer() : nullptr, "",
                                   &global, GlobalValue::NotThreadLocal, space);
  moved->copyAttributesFrom(&global);
  moved->takeName(&global);
  global.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(moved, global.getType()));
  global.eraseFromParent();
}

void retypeParameters(Function &function, ArrayRef<Type *> types,
                      function_ref<Value *(IRBuilder<> &, Argument &)> convert) {
  auto *type = FunctionType::get(function.getReturnType(), types, false);
  if (type == function.getFunctionType()) return;
  Function *made = Function::Create(type, function.getLinkage(), 0);
  function.getParent()->getFunctionList().insert(function.getIterator(), made);
  made->copyAttributesFrom(&function);
  made->copyMetadata(&function, 0);
  made->takeName(&function);
  made->splice(made->begin(), &function);
  IRBuilder<> builder(&made->getEntryBlock().front());
  for (auto [old, fresh] : zip(function.args(), made->args())) {
    bool same = old.getType() == fresh.getType();
    if (!same)
      made->setAttributes(
          made->getAttributes().removeParamAttributes(made->getContext(), old.getArgNo()));
    old.replaceAllUsesWith(same ? &fresh : convert(builder, fresh));
  }
  function.replaceAllUsesWith(made);
  function.eraseFromParent();
}

unsigned provenSpace(const Value &address, const Function &function) {
  if (address.getType() != PointerType::getUnqual(function.getContext())) return 0;
  SmallVector<const Value *, 2> objects;
  getUnderlyingObjects(&address, objects, nullptr, /*MaxLookup=*/0);
  if (all_of(objects, [](const Value *object) { return isShared(*object); }))
    return NVPTXAS::ADDRESS_SPACE_SHARED;
  if (isKernel(function) && all_of(objects, isGlobalInKernel)) return NVPTXAS::ADDRESS_SPACE_GLOBAL;
  return 0;
}

} // namespace cj
