// The code generator writes wrong bytes for the initial value of a half or bfloat16 variable
// (LLVM's report 222240), and of vectors of three elements (201246). This pass gives it the same
// value as bytes.
#include "bridge/passes/workarounds/workarounds.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>

using namespace llvm;

namespace cj {
namespace {

bool holds(Type *type, function_ref<bool(Type *)> test) {
  return test(type) || any_of(type->subtypes(), [&](Type *part) { return holds(part, test); });
}

bool isPaddedVector(Type *type) {
  auto *vector = dyn_cast<FixedVectorType>(type);
  return vector && !isPowerOf2_32(vector->getNumElements());
}

} // namespace

void flattenInitializers(Module &module) {
  const DataLayout &layout = module.getDataLayout();
  Type *byte = Type::getInt8Ty(module.getContext());
  for (GlobalVariable &variable : module.globals()) {
    Type *type = variable.getValueType();
    Constant *value = variable.hasInitializer() ? variable.getInitializer() : nullptr;
    if (!value || value->isNullValue() || isa<UndefValue>(value) || value->needsRelocation() ||
        !(type->is16bitFPTy() || holds(type, isPaddedVector)))
      continue;
    std::vector<uint8_t> bytes(layout.getTypeAllocSize(type));
    for (auto [offset, each] : enumerate(bytes))
      if (auto *known = dyn_cast_or_null<ConstantInt>(
              ConstantFoldLoadFromConst(value, byte, APInt(64, offset), layout)))
        each = static_cast<uint8_t>(known->getZExtValue());
    variable.setAlignment(layout.getPreferredAlign(&variable));
    variable.replaceInitializer(ConstantDataArray::get(module.getContext(), bytes));
  }
}

} // namespace cj
