// Makes a bool whose byte is neither 0 nor 1 behave as it does under NVRTC. Masks that a host or
// another library wrote often hold such bytes. In a condition, any byte but 0 is true; a copy or a
// conversion to a number passes the byte on as a signed char.
//
// Clang reads a bool by loading a byte, promising that it is 0 or 1, and keeping its lowest bit.
// For those two values the code below gives the same results, so valid C++ keeps its meaning.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cj {
namespace {

void readWholeByte(TruncInst &bit) {
  Value *byte = bit.getOperand(0);
  if (auto *load = dyn_cast<LoadInst>(byte)) {
    load->setMetadata(LLVMContext::MD_range, nullptr);
    load->setMetadata(LLVMContext::MD_noundef, nullptr);
  }
  for (User *user : make_early_inc_range(bit.users())) {
    if (!isa<ZExtInst, UIToFPInst>(user)) continue;
    auto &conversion = *cast<Instruction>(user);
    IRBuilder<> builder(&conversion);
    replace(conversion, isa<ZExtInst>(user) ? builder.CreateSExt(byte, user->getType())
                                            : builder.CreateSIToFP(byte, user->getType()));
  }
  replace(bit, IRBuilder<>(&bit).CreateIsNotNull(byte));
}

// A kernel's bool parameter is a byte that the host wrote, too.
void takeBytes(Function &kernel) {
  SmallVector<Type *> types(kernel.getFunctionType()->params());
  for (Type *&type : types)
    if (type->isIntegerTy(1)) type = Type::getInt8Ty(kernel.getContext());
  retypeParameters(kernel, types, [](IRBuilder<> &builder, Argument &byte) {
    return builder.CreateTrunc(&byte, builder.getInt1Ty());
  });
}

} // namespace

void defineBooleans(Module &module) {
  for (Function &function : make_early_inc_range(module))
    if (isKernel(function) && !function.isDeclaration()) takeBytes(function);
  SmallVector<TruncInst *> bits;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *bit = dyn_cast<TruncInst>(&instruction);
          bit && bit->getDestTy()->isIntegerTy(1) && bit->getSrcTy()->isIntegerTy(8) &&
          isa<LoadInst, Argument>(bit->getOperand(0)))
        bits.push_back(bit);
  for (TruncInst *bit : bits) readWholeByte(*bit);
}

} // namespace cj
