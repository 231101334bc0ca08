// Implements -G, with which a debugger can show a thread's variables. Calls that the optimiser
// cannot see into keep each variable in memory, and up to date at the start of each line. In the
// end the debugger finds the variable through a pointer on the stack.
#include "bridge/support/rewriting.h"
#include "bridge/targets/cpu/cpu.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cj {
namespace {

constexpr StringLiteral variableTag = "cudajit.variable";

void keep(IRBuilder<> &builder, Value *address, DILocalVariable *variable, const DebugLoc &place) {
  CallInst *call =
      builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
                             keepVariableName, builder.getVoidTy(), builder.getPtrTy()),
                         builder.CreateAddrSpaceCast(address, builder.getPtrTy()));
  call->setMetadata(variableTag, variable);
  call->setDebugLoc(DILocation::get(call->getContext(), 0, 0, place.getScope()));
  call->addFnAttr(Attribute::NoMerge);
}

// The source sees these as global variables, but each thread or block has its own.
void keepIndicesAndShared(Function &function, DISubprogram &scope) {
  Module &module = *function.getParent();
  DIBuilder describer(module, false, scope.getUnit());
  IRBuilder<> builder(&function.getEntryBlock(),
                      function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  builder.SetCurrentDebugLocation({});
  auto show = [&](Value *address, StringRef name, DIType *type) {
    keep(builder, address, describer.createAutoVariable(&scope, name, scope.getFile(), 0, type),
         DILocation::get(module.getContext(), 0, 0, &scope));
  };
  DIType *number = describer.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned);
  SmallVector<Metadata *> members;
  for (StringRef axis : {"x", "y", "z"})
    members.push_back(describer.createMemberType(nullptr, axis, nullptr, 0, 32, 0,
                                                 32 * members.size(), DINode::FlagZero, number));
  DIType *triple = describer.createStructType(nullptr, "", nullptr, 0, 96, 0, DINode::FlagZero,
                                              nullptr, describer.getOrCreateArray(members));
  for (auto [name, special] : {std::pair{"threadIdx", "tid"}, std::pair{"blockIdx", "ctaid"},
                               std::pair{"blockDim", "ntid"}, std::pair{"gridDim", "nctaid"}}) {
    Value *copy = IRBuilder<>(&function.getEntryBlock(), function.getEntryBlock().begin())
                      .CreateAlloca(ArrayType::get(builder.getInt32Ty(), 3));
    for (unsigned axis = 0; axis < 3; axis++)
      builder.CreateStore(
          builder.CreateIntrinsic(
              Intrinsic::lookupIntrinsicID(
                  (Twine("llvm.nvvm.read.ptx.sreg.") + special + "." + Twine("xyz"[axis])).str()),
              {}),
          builder.CreateConstInBoundsGEP1_32(builder.getInt32Ty(), copy, axis));
    show(copy, name, triple);
  }
  for (GlobalVariable &variable : module.globals()) {
    SmallVector<DIGlobalVariableExpression *> descriptions;
    if (isShared(variable)) variable.getDebugInfo(descriptions);
    for (const DIGlobalVariableExpression *each : descriptions)
      if (const DIScope *owner = each->getVariable()->getScope();
          owner == &scope || !isa_and_nonnull<DILocalScope>(owner))
        show(&variable, each->getVariable()->getName(), each->getVariable()->getType());
  }
}

void keepVariablesOf(Function &function, DISubprogram &scope) {
  for (BasicBlock &block : function) {
    unsigned line = 0;
    for (Instruction &instruction : block) {
      SmallVector<DbgVariableRecord *> records;
      for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
        records.push_back(&record);
      IRBuilder<> builder(&instruction);
      for (DbgVariableRecord *record : records) {
        if (record->isDbgDeclare() && isa_and_nonnull<AllocaInst, Argument>(record->getAddress()) &&
            !record->getExpression()->startsWithDeref() && !isa<PHINode>(instruction))
          keep(builder, record->getAddress(), record->getVariable(), record->getDebugLoc());
        record->eraseFromParent();
      }
      const DILocation *place = instruction.getDebugLoc();
      if (!place || !place->getLine() || isa<PHINode>(instruction) || place->getLine() == line)
        continue;
      line = place->getLine();
      builder
          .CreateCall(function.getParent()->getOrInsertFunction(keepLineName, builder.getVoidTy()))
          ->addFnAttr(Attribute::NoMerge);
    }
  }
  keepIndicesAndShared(function, scope);
}

} // namespace

void keepVariables(Module &module) {
  for (Function &function : module)
    if (DISubprogram *scope = function.getSubprogram();
        scope && !function.isDeclaration() && !scope->getFilename().starts_with(CJ_EMBEDDED))
      keepVariablesOf(function, *scope);
  // The descriptions of global variables name the GPU's address spaces, which no debugger here
  // knows. Those of shared variables would hide the local ones that we have made.
  DenseSet<const Metadata *> shared;
  for (GlobalVariable &variable : module.globals()) {
    SmallVector<DIGlobalVariableExpression *> descriptions;
    variable.getDebugInfo(descriptions);
    for (DIGlobalVariableExpression *each : descriptions)
      if (isShared(variable)) shared.insert(each);
      else each->replaceOperandWith(1, DIExpression::get(module.getContext(), {}));
    if (isShared(variable)) variable.eraseMetadata(LLVMContext::MD_dbg);
  }
  for (DICompileUnit *unit : module.debug_compile_units()) {
    SmallVector<Metadata *> others;
    for (DIGlobalVariableExpression *each : unit->getGlobalVariables())
      if (!shared.contains(each)) others.push_back(each);
    unit->replaceGlobalVariables(MDTuple::get(module.getContext(), others));
  }
  module.addModuleFlag(Module::Max, variablesFlag, 1);
}

void showVariable(IRBuilder<> &builder, const CallInst &kept, Value *address) {
  auto *variable = dyn_cast_or_null<DILocalVariable>(kept.getMetadata(variableTag));
  if (!variable || !kept.getDebugLoc()) return;
  BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  Value *pointer = IRBuilder<>(&entry, entry.begin()).CreateAlloca(builder.getPtrTy());
  StoreInst *store = builder.CreateStore(address, pointer, /*isVolatile=*/true);
  store->getParent()->insertDbgRecordBefore(
      DbgVariableRecord::createDVRDeclare(
          pointer, variable, DIExpression::get(builder.getContext(), dwarf::DW_OP_deref),
          kept.getDebugLoc()),
      store->getIterator());
}

CallInst *markLine(IRBuilder<> &builder) {
  CallInst *nop = builder.CreateCall(
      InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), "nop", "~{memory}", true));
  nop->setConvergent(); // so that it is not duplicated
  return nop;
}

void showVariables(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    IRBuilder<> builder(&instruction);
    if (isCallOf(instruction, keepLineName)) markLine(builder);
    else if (isCallOf(instruction, keepVariableName))
      showVariable(builder, cast<CallInst>(instruction), instruction.getOperand(0));
    else continue;
    instruction.eraseFromParent();
  }
}

} // namespace cj
