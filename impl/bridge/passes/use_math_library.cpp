// Sends calls of mathematical functions to the right function of our math library.
//
// This is sound because only declarations are redirected, so a function that the source defines
// keeps its body. The library has the meaning of each name, at the precision that CUDA documents.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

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
        "erfc", "lgamma", "tgamma", "scalbn", "nextafter", "remainder", "fdim",  "j0",    "j1",
        "jn",   "y0",     "y1",     "yn",     "remquo"}) {
    redirect(module, name, libraryPrefix + name);
    redirect(module, name + "f", libraryPrefix + name + "f");
    redirect(module, "llvm." + name + ".f64", libraryPrefix + name);
    redirect(module, "llvm." + name + ".f32", libraryPrefix + name + "f");
  }
  for (StringRef name :
       {"sincos", "sincosf", "ldexp", "ldexpf", "frexp", "frexpf", "modf", "modff"})
    redirect(module, name, libraryPrefix + name);
}

// Calls the library's function for an intrinsic of LLVM's that the GPU lacks, and whose type
// differs from that of the function. Returns null for other intrinsics.
Value *callInstead(IntrinsicInst &call) {
  IRBuilder<> builder(&call);
  Type *real = call.arg_empty() ? call.getType() : call.getArgOperand(0)->getType();
  if (!real->isFloatTy() && !real->isDoubleTy()) return nullptr;
  auto library = [&](StringRef name, Type *result, ArrayRef<Value *> more = {}) {
    SmallVector<Value *> operands(call.args());
    append_range(operands, more);
    auto types = map_to_vector(operands, [](Value *each) { return each->getType(); });
    return builder.CreateCall(call.getModule()->getOrInsertFunction(
                                  (libraryPrefix + name + (real->isFloatTy() ? "f" : "")).str(),
                                  FunctionType::get(result, types, false)),
                              operands);
  };
  switch (call.getIntrinsicID()) {
  case Intrinsic::lround:
  case Intrinsic::llround:
    return builder.CreateTrunc(library("llround", builder.getInt64Ty()), call.getType());
  case Intrinsic::lrint:
  case Intrinsic::llrint:
    return builder.CreateTrunc(builder.CreateIntrinsic(real->isFloatTy() ? Intrinsic::nvvm_f2ll_rn
                                                                         : Intrinsic::nvvm_d2ll_rn,
                                                       {call.getArgOperand(0)}),
                               call.getType());
  case Intrinsic::ldexp:
    return library("ldexp", real);
  case Intrinsic::frexp:
  case Intrinsic::modf:
  case Intrinsic::sincos:
    break;
  default:
    return nullptr;
  }
  // These have two results. The library gives the second, or both, through pointers.
  BasicBlock &entry = call.getFunction()->getEntryBlock();
  Type *pair = call.getType();
  Value *first = IRBuilder<>(&entry, entry.begin()).CreateAlloca(pair);
  Value *second = builder.CreateStructGEP(pair, first, 1);
  if (call.getIntrinsicID() == Intrinsic::sincos)
    library("sincos", builder.getVoidTy(), {first, second});
  else
    builder.CreateStore(
        library(call.getIntrinsicID() == Intrinsic::modf ? "modf" : "frexp", real, second), first);
  return builder.CreateLoad(pair, first);
}

void useLibraryForIntrinsics(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
      if (Value *result = callInstead(*call)) replace(instruction, result);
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

// From sm_90 on, one instruction adds or compares two pairs of 16-bit integers.
void usePairInstructions(Module &module) {
  for (StringRef name : {"vadd2", "vmaxs2", "vmaxu2", "vmins2", "vminu2"})
    redirect(module, libraryPrefix + name, libraryPrefix + "native_" + name);
}

bool isOperatorNewOrDelete(StringRef symbol) {
  return is_contained({"_Znw", "_Zna", "_Zdl", "_Zda"}, symbol.take_front(4));
}

} // namespace

void useMathLibrary(Module &module, bool fastFunctions, unsigned sm) {
  useLibraryForBuiltins(module);
  for (Function &function : module) useLibraryForIntrinsics(function);
  if (fastFunctions) useFastFunctions(module, sm);
  usePreciseFunctions(module);
  if (sm >= firstWithIntegerPairs) usePairInstructions(module);
  for (Function &function : module) useLibraryForRemainders(function);
}

bool needsMathLibrary(const Module &module) {
  return any_of(module, [](const Function &function) {
    return function.isDeclaration() && (function.getName().starts_with(libraryPrefix) ||
                                        isOperatorNewOrDelete(function.getName()));
  });
}

} // namespace cj
