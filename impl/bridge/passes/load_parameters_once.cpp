// Hosts describe arrays with structs that they pass by value, and an unrolled kernel reads the same
// members hundreds of times. LLVM's passes need a slow search among the stores for each such load.
// This pass loads each member once, at the start, as for a parameter that is not in a struct. It is
// sound because the function never changes the struct, and can read all of it at any time.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

using namespace llvm;

namespace cj {
namespace {

// Returns whether it moved any load.
bool loadOnce(Argument &parameter) {
  SmallVector<LoadInst *> loads;
  if (!allUsesOfAddress(parameter, [&](Use &use) {
        if (auto *load = dyn_cast<LoadInst>(use.getUser()); load && load->isSimple())
          loads.push_back(load);
        return onlyReadsThrough(use);
      }))
    return false;
  BasicBlock &entry = parameter.getParent()->getEntryBlock();
  const DataLayout &layout = entry.getDataLayout();
  const uint64_t size = layout.getTypeAllocSize(parameter.getParamByValType()).getFixedValue();
  IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  builder.SetCurrentDebugLocation({});
  DenseMap<std::pair<uint64_t, Type *>, Value *> members;
  for (LoadInst *load : loads) {
    APInt offset(layout.getIndexTypeSizeInBits(parameter.getType()), 0);
    if (load->getParent() == &entry || load->getPointerOperandType() != parameter.getType() ||
        load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true) !=
            &parameter ||
        offset.uge(size) ||
        offset.getZExtValue() + layout.getTypeStoreSize(load->getType()).getFixedValue() > size)
      continue;
    const uint64_t at = offset.getZExtValue();
    Value *&member = members[{at, load->getType()}];
    if (!member)
      member = builder.CreateAlignedLoad(
          load->getType(), builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), &parameter, at),
          commonAlignment(parameter.getParamAlign().valueOrOne(), at));
    replace(*load, member);
  }
  return !members.empty();
}

} // namespace

PreservedAnalyses LoadParametersOnce::run(Function &kernel, FunctionAnalysisManager &) {
  bool changed = false;
  for (Argument &parameter : kernel.args())
    if (isKernel(kernel) && parameter.hasByValAttr()) changed |= loadOnce(parameter);
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace cj
