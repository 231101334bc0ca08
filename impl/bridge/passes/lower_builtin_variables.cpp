// threadIdx and similar variables are ordinary variables to the source, as under NVRTC, so that
// they can be copied, bound to references and deduced. This pass gives each function a local copy
// of those that it uses, which the optimiser then replaces with reads of the special registers.
//
// That is sound as long as the copy outlives every reference to it. So a function that may return
// such a reference is inlined, and its copy then lives as long as the caller.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace cj {
namespace {

struct Builtin {
  const char *name;
  Intrinsic::ID registers[3];
};

#define REGISTERS(name)                                                                            \
  {Intrinsic::nvvm_read_ptx_sreg_##name##_x, Intrinsic::nvvm_read_ptx_sreg_##name##_y,             \
   Intrinsic::nvvm_read_ptx_sreg_##name##_z}
constexpr Builtin builtins[] = {{"threadIdx", REGISTERS(tid)},
                                {"blockIdx", REGISTERS(ctaid)},
                                {"blockDim", REGISTERS(ntid)},
                                {"gridDim", REGISTERS(nctaid)}};
#undef REGISTERS

Value *makeCopy(Function &function, const Builtin &builtin) {
  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  Value *copy = builder.CreateAlloca(ArrayType::get(builder.getInt32Ty(), 3));
  for (unsigned axis = 0; axis < 3; axis++)
    builder.CreateStore(builder.CreateIntrinsic(builtin.registers[axis], {}),
                        builder.CreateConstInBoundsGEP1_32(builder.getInt32Ty(), copy, axis));
  return copy;
}

// LLVM's inliner ends a variable's lifetime at the end of the call, unless the variable already has
// lifetime markers.
void keepAlive(Instruction &copy) {
  Function &function = *copy.getFunction();
  if (isKernel(function) || allUsesOfAddress(copy, onlyReadsThrough)) return;
  IRBuilder<>(copy.getNextNode()).CreateLifetimeStart(&copy);
  function.removeFnAttr(Attribute::OptimizeNone);
  function.removeFnAttr(Attribute::NoInline);
  function.addFnAttr(Attribute::AlwaysInline);
}

} // namespace

bool isBuiltinVariable(const GlobalVariable &variable) {
  return variable.isDeclaration() &&
         any_of(builtins, [&](const Builtin &each) { return variable.getName() == each.name; });
}

void lowerBuiltinVariables(Module &module) {
  for (const Builtin &builtin : builtins) {
    GlobalVariable *variable = module.getNamedGlobal(builtin.name);
    if (!variable || !variable->isDeclaration()) continue;
    convertUsersOfConstantsToInstructions({variable});
    DenseMap<Function *, Value *> copies;
    // Clang reaches a variable through a cast to a generic pointer.
    for (User *user : make_early_inc_range(variable->users())) {
      auto *cast = dyn_cast<AddrSpaceCastInst>(user);
      if (!cast) continue;
      Value *&copy = copies[cast->getFunction()];
      if (!copy) copy = makeCopy(*cast->getFunction(), builtin);
      replace(*cast, copy);
    }
    for (Value *copy : make_second_range(copies)) keepAlive(*cast<Instruction>(copy));
  }
}

} // namespace cj
