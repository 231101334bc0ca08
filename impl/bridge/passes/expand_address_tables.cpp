// Clang initialises `int *sides[] = {ping, pong}` by copying a constant table. But the address of a
// shared variable, or of threadIdx, is known only while a block runs, so no table in a module can
// hold it. This pass has each function that uses such a table fill a local one instead.
//
// That is sound because the table is constant and private: nothing can tell the copies apart. A
// variable that is not constant is left as it is, and reported before code is generated.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace cj {
namespace {

// Stores the parts one by one, so that each address is the operand of an instruction.
void fill(IRBuilder<> &builder, Value *address, Constant *value) {
  if (!isa<ConstantAggregate>(value) || value->getType()->isVectorTy()) {
    builder.CreateAlignedStore(value, address, MaybeAlign(1));
    return;
  }
  for (unsigned i = 0; i < value->getNumOperands(); i++)
    fill(builder, builder.CreateConstInBoundsGEP2_32(value->getType(), address, 0, i),
         value->getAggregateElement(i));
}

void expand(GlobalVariable &table) {
  convertUsersOfConstantsToInstructions({&table});
  DenseMap<Function *, Value *> copies;
  for (Use &use : make_early_inc_range(table.uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user || (table.getAddressSpace() && !isa<AddrSpaceCastInst>(user))) continue;
    Value *&copy = copies[user->getFunction()];
    if (!copy) {
      BasicBlock &entry = user->getFunction()->getEntryBlock();
      IRBuilder<> builder(&entry, entry.begin());
      AllocaInst *local = builder.CreateAlloca(table.getValueType());
      local->setAlignment(std::max(local->getAlign(), table.getAlign().valueOrOne()));
      fill(builder, copy = local, table.getInitializer());
    }
    if (table.getAddressSpace()) replace(*user, copy);
    else use = copy;
  }
  if (table.use_empty()) table.eraseFromParent();
}

} // namespace

bool holdsRunTimeAddress(const Constant &value) {
  if (const auto *variable = dyn_cast<GlobalVariable>(&value))
    return isShared(*variable) || isBuiltinVariable(*variable);
  return !isa<GlobalValue>(value) && any_of(value.operand_values(), [](const Value *part) {
    return isa<Constant>(part) && holdsRunTimeAddress(*cast<Constant>(part));
  });
}

void expandAddressTables(Module &module) {
  for (GlobalVariable &table : make_early_inc_range(module.globals()))
    if (table.isConstant() && table.hasPrivateLinkage() &&
        holdsRunTimeAddress(*table.getInitializer()))
      expand(table);
}

} // namespace cj
