// Sends calls of mathematical functions to the right function of our math library.
//
// This is sound because only declarations are redirected, so a function that the source defines
// keeps its body. The library has the meaning of each name, at the precision that CUDA documents.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cj {
namespace {

constexpr StringLiteral libraryPrefix = "__nv_";

void redirect(Module &module, const Twine &from, const Twine &to) {
  Function *old = module.getFunction(from.str());
  if (!old || !old->isDeclaration()) return;
  old->replaceAllUsesWith(module.getOrInsertFunction(to.str(), old->getFunctionType()).getCallee());
  old->eraseFromParent();
}

// __builtin_sinf and similar functions, which libc++ uses, become intrinsics that the GPU lacks, or
// calls of a C library.
void useLibraryForBuiltins(Module &module) {
  for (StringRef name :
       {"sin",  "cos",    "tan",    "asin",   "acos",      "atan",      "atan2", "sinh",  "cosh",
        "tanh", "asinh",  "acosh",  "atanh",  "exp",       "exp2",      "exp10", "expm1", "log",
        "log2", "log10",  "log1p",  "logb",   "ilogb",     "pow",       "cbrt",  "hypot", "erf",
        "erfc", "lgamma", "tgamma", "scalbn", "nextafter", "remainder", "fdim"}) {
    redirect(module, name, libraryPrefix + name);
    redirect(module, name + "f", libraryPrefix + name + "f");
    redirect(module, "llvm." + name + ".f64", libraryPrefix + name);
    redirect(module, "llvm." + name + ".f32", libraryPrefix + name + "f");
  }
}

// The code generator expands a remainder to x - trunc(x / y) * y, which is not exact (LLVM's report
// 147125).
void useLibraryForRemainders(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    Type *type = instruction.getType();
    if (instruction.getOpcode() != Instruction::FRem || !(type->isFloatTy() || type->isDoubleTy()))
      continue;
    FunctionCallee exact = function.getParent()->getOrInsertFunction(
        type->isFloatTy() ? "__nv_fmodf" : "__nv_fmod", type, type, type);
    replace(instruction,
            IRBuilder<>(&instruction)
                .CreateCall(exact, {instruction.getOperand(0), instruction.getOperand(1)}));
  }
}

// The functions of half and bfloat16 call these names, which --use_fast_math leaves alone.
void usePreciseFunctions(Module &module) {
  for (StringRef name : {"sinf", "cosf", "tanhf"})
    redirect(module, libraryPrefix + "precise_" + name, libraryPrefix + name);
}

void useFastFunctions(Module &module, unsigned sm) {
  constexpr unsigned firstWithTanh = 75;
  if (Function *tanh = module.getFunction("__nv_tanhf"); tanh && sm >= firstWithTanh)
    for (User *user : make_early_inc_range(tanh->users()))
      if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledFunction() == tanh) {
        call->setCalledOperand(
            InlineAsm::get(call->getFunctionType(), "tanh.approx.f32 $0, $1;", "=f,f", false));
        call->setAttributes({});
        call->setDoesNotAccessMemory();
        call->setDoesNotThrow();
      }
  for (StringRef name : {"sinf", "cosf", "tanf", "sincosf", "logf", "log2f", "log10f", "expf",
                         "exp10f", "powf", "tanhf"})
    redirect(module, libraryPrefix + name, libraryPrefix + "fast_" + name);
}

bool isOperatorNewOrDelete(StringRef symbol) {
  return is_contained({"_Znw", "_Zna", "_Zdl", "_Zda"}, symbol.take_front(4));
}

} // namespace

void useMathLibrary(Module &module, bool fastFunctions, unsigned sm) {
  useLibraryForBuiltins(module);
  if (fastFunctions) useFastFunctions(module, sm);
  usePreciseFunctions(module);
  for (Function &function : module) useLibraryForRemainders(function);
}

bool needsMathLibrary(const Module &module) {
  return any_of(module, [](const Function &function) {
    return function.isDeclaration() && (function.getName().starts_with(libraryPrefix) ||
                                        isOperatorNewOrDelete(function.getName()));
  });
}

} // namespace cj
