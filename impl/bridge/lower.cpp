// From Clang's module to a whole program with this compile's floating-point modes. LLVM's own
// switches for those modes are global to the process, so they are written into the IR instead.
#include "bridge/passes/passes.h"
#include "bridge/passes/rewriting.h"
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/stages.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;

namespace cj {
namespace {

constexpr StringLiteral libraryPrefix = "__nv_";

// Each part of a link has its own copy of what it took from the library.
void hideLibrary(Module &module, const StringSet<> &symbols) {
  for (const auto &symbol : symbols)
    if (GlobalValue *value = module.getNamedValue(symbol.first()))
      value->setLinkage(GlobalValue::InternalLinkage);
}

void redirect(Module &module, const Twine &from, const Twine &to) {
  Function *old = module.getFunction(from.str());
  if (!old || !old->isDeclaration()) return;
  old->replaceAllUsesWith(module.getOrInsertFunction(to.str(), old->getFunctionType()).getCallee());
  old->eraseFromParent();
}

// __builtin_sinf and its kin, which libc++ uses, become intrinsics that the GPU lacks, or calls of
// a C library.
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

// The back end's own remainder, x - trunc(x / y) * y, is not exact (LLVM's report 147125).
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

Intrinsic::ID approximation(const Instruction &instruction, const cj_bridge_lowering &lowering) {
  if (!instruction.getType()->isFloatTy()) return Intrinsic::not_intrinsic;
  if (instruction.getOpcode() == Instruction::FDiv && lowering.division != CJ_DIVIDE_IEEE)
    return lowering.division == CJ_DIVIDE_FULL_RANGE ? Intrinsic::nvvm_div_full
                                                     : Intrinsic::nvvm_div_approx_f;
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (call && call->getIntrinsicID() == Intrinsic::sqrt && lowering.approximate_sqrt)
    return Intrinsic::nvvm_sqrt_approx_f;
  return Intrinsic::not_intrinsic;
}

void approximate(Function &function, const cj_bridge_lowering &lowering) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    Intrinsic::ID id = approximation(instruction, lowering);
    if (id == Intrinsic::not_intrinsic) continue;
    SmallVector<Value *, 2> operands(instruction.operands());
    if (isa<CallInst>(instruction)) operands.pop_back(); // the callee
    instruction.replaceAllUsesWith(IRBuilder<>(&instruction).CreateIntrinsic(id, {}, operands));
    instruction.eraseFromParent();
  }
}

bool isOperatorNewOrDelete(StringRef symbol) {
  return is_contained({"_Znw", "_Zna", "_Zdl", "_Zda"}, symbol.take_front(4));
}

bool needsLibrary(const Module &module) {
  return any_of(module, [](const Function &function) {
    return function.isDeclaration() && (function.getName().starts_with(libraryPrefix) ||
                                        isOperatorNewOrDelete(function.getName()));
  });
}

void configureKernel(Function &kernel, const cj_bridge_lowering &lowering) {
  if (lowering.restrict_pointers)
    for (Argument &argument : kernel.args())
      if (argument.getType()->isPointerTy() && !argument.hasByValAttr())
        argument.addAttr(Attribute::NoAlias);
  // A kernel's own bounds win over the option.
  if (lowering.max_registers && !kernel.hasFnAttribute("nvvm.maxntid") &&
      !kernel.hasFnAttribute("nvvm.maxnreg"))
    kernel.addFnAttr("nvvm.maxnreg", std::to_string(lowering.max_registers));
}

} // namespace

std::unique_ptr<Module> openLibrary(const cj_bridge_job &job, const char *path,
                                    LLVMContext &context, const Reporter &reporter) {
  cj_bridge_file file{};
  if (job.host.open(job.host.context, path, &file)) {
    reporter.error({}, "cannot unpack the built-in library");
    return nullptr;
  }
  auto library = getLazyBitcodeModule({{file.text, file.size}, file.name}, context);
  if (library) return std::move(*library);
  reporter.error({}, toString(library.takeError()));
  return nullptr;
}

void linkLibrary(Module &module, std::unique_ptr<Module> library) {
  if (library) Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, hideLibrary);
}

void keepOnly(Module &module, const StringSet<> &exported) {
  for (GlobalObject &object : module.global_objects()) {
    if (object.isDeclaration() || object.getName().starts_with("llvm.")) continue;
    if (exported.contains(object.getName())) {
      object.setLinkage(GlobalValue::ExternalLinkage);
      object.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
    } else if (!object.hasLocalLinkage()) {
      object.setLinkage(GlobalValue::InternalLinkage);
    }
  }
}

void applyCudaRules(const cj_bridge_job &job, Module &module) {
  CJ_RUN(job, defineBooleans, module);
  if (!job.cpu) CJ_RUN(job, defineConversions, module, true);
  CJ_RUN(job, defineShifts, module);
  CJ_RUN(job, expandAddressTables, module);
  CJ_RUN(job, mergeDynamicShared, module, !job.lowering.relocatable);
}

void lower(const cj_bridge_job &job, Module &module, const StringSet<> &exported,
           const Reporter &reporter) {
  const cj_bridge_lowering &lowering = job.lowering;
  CJ_RUN(job, definePureVirtual, module);
  CJ_RUN(job, useLibraryForBuiltins, module);
  if (lowering.fast_functions) CJ_RUN(job, useFastFunctions, module, job.sm);
  CJ_RUN(job, usePreciseFunctions, module);
  for (Function &function : module) {
    CJ_RUN(job, useLibraryForRemainders, function);
    if (!job.cpu) CJ_RUN(job, fenceOrderedAtomics, function);
    // Before the library comes in, for it relies on exact division and roots.
    if (lowering.division != CJ_DIVIDE_IEEE || lowering.approximate_sqrt)
      CJ_RUN(job, approximate, function, lowering);
  }
  CJ_RUN(job, lowerBuiltinVariables, module);
  if (job.cpu) translateForCpu(job, module, reporter);
  else if (needsLibrary(module))
    linkLibrary(module, openLibrary(job, CJ_LIBRARY_PATH, module.getContext(), reporter));
  verify(job, module, "the library was linked");
  if (lowering.check) module.addModuleFlag(Module::Max, checkFlag, 1);
  if (lowering.keep_lines) module.addModuleFlag(Module::Max, linesFlag, 1);
  for (GlobalObject &object : module.global_objects()) {
    object.setComdat(nullptr);
    if (object.hasLinkOnceLinkage() && exported.contains(object.getName()))
      object.setLinkage(GlobalValue::WeakODRLinkage);
  }
  if (!lowering.relocatable) keepOnly(module, exported);
  if (lowering.flush_denormals) CJ_RUN(job, flushDenormals, module);
  for (Function &function : module)
    if (isKernel(function)) configureKernel(function, lowering);
}

} // namespace cj
