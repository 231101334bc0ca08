// Gives every conversion from floating point to an integer the result of PTX's cvt.rzi. That clamps
// to the range of a 32-bit or 64-bit integer, and a narrower type then keeps the low bits. A NaN
// gives 0 when a float is converted to 32 bits, and otherwise a value with only the top bit set.
//
// LLVM's own instructions give poison for a value that does not fit, and the optimiser then deletes
// the code that uses it. Values that fit convert as before, so valid C++ keeps its meaning.
//
// Clang writes the conversions of CUDA source as llvm.fptosi.sat and llvm.fptoui.sat, because we
// pass -fno-strict-float-cast-overflow; it would fold a plain conversion of a constant to poison.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include <cmath>

using namespace llvm;

namespace cj {
namespace {

Value *convertOnGpu(IRBuilder<> &builder, Value *real, Type *type, bool isSigned) {
  // The indices are the source type, the result's width and its signedness.
  constexpr Intrinsic::ID intrinsics[2][2][2] = {
      {{Intrinsic::nvvm_f2ui_rz, Intrinsic::nvvm_f2i_rz},
       {Intrinsic::nvvm_f2ull_rz, Intrinsic::nvvm_f2ll_rz}},
      {{Intrinsic::nvvm_d2ui_rz, Intrinsic::nvvm_d2i_rz},
       {Intrinsic::nvvm_d2ull_rz, Intrinsic::nvvm_d2ll_rz}}};
  return builder.CreateIntrinsic(
      intrinsics[real->getType()->isDoubleTy()][type->isIntegerTy(64)][isSigned], {}, real);
}

Value *convertPortably(IRBuilder<> &builder, Value *real, Type *type, bool isSigned) {
  unsigned bits = type->getScalarSizeInBits();
  double limit = std::ldexp(1, static_cast<int>(bits) - isSigned);
  auto integer = [&](const APInt &value) { return ConstantInt::get(type, value); };
  Value *value = isSigned ? builder.CreateFPToSI(real, type) : builder.CreateFPToUI(real, type);
  value = builder.CreateSelect(
      builder.CreateFCmpOGE(real, ConstantFP::get(real->getType(), limit)),
      integer(isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)), value);
  value = builder.CreateSelect(
      builder.CreateFCmpOLE(real, ConstantFP::get(real->getType(), isSigned ? -limit : 0)),
      integer(isSigned ? APInt::getSignedMinValue(bits) : APInt(bits, 0)), value);
  bool nanIsZero = bits == 32 && real->getType()->getScalarType()->isFloatTy();
  return builder.CreateSelect(builder.CreateFCmpUNO(real, real),
                              integer(nanIsZero ? APInt(bits, 0) : APInt::getSignedMinValue(bits)),
                              value);
}

void define(Instruction &conversion, bool isSigned, bool forGpu) {
  IRBuilder<> builder(&conversion);
  Value *real = conversion.getOperand(0);
  if (real->getType()->getScalarType()->isBFloatTy()) real = widenBfloat16(builder, real);
  else if (real->getType()->getScalarType()->isHalfTy())
    real = builder.CreateFPExt(real, real->getType()->getWithNewType(builder.getFloatTy()));
  unsigned bits = conversion.getType()->getScalarSizeInBits();
  Type *type = conversion.getType()->getWithNewBitWidth(bits <= 32 ? 32 : std::max(bits, 64U));
  bool hasInstruction = forGpu && !type->isVectorTy() && bits <= 64;
  Value *value = (hasInstruction ? convertOnGpu : convertPortably)(builder, real, type, isSigned);
  replace(conversion, builder.CreateTrunc(value, conversion.getType()));
}

} // namespace

void defineConversions(Module &module, bool forGpu) {
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      const auto *call = dyn_cast<IntrinsicInst>(&instruction);
      Intrinsic::ID id = call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
      if (isa<FPToSIInst>(instruction) || id == Intrinsic::fptosi_sat)
        define(instruction, true, forGpu);
      else if (isa<FPToUIInst>(instruction) || id == Intrinsic::fptoui_sat)
        define(instruction, false, forGpu);
    }
}

} // namespace cj
