// From the optimised code of single threads to an object that the CPU device loads.
#include "bridge/cpu/cpu.h"


#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/ExpandVariadics.h>

using namespace llvm;

namespace cj {
namespace {

// Of the GPU's attributes only a thread's own copy of a struct that it changes is left to make.
void prepare(Function &function) {
  Module &module = *function.getParent();
  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  for (Argument &argument : function.args()) {
    if (function.getCallingConv() != CallingConv::PTX_Kernel || !argument.hasByValAttr() ||
        argument.onlyReadsMemory())
      continue;
    AllocaInst *own = builder.CreateAlloca(argument.getParamByValType());
    own->setAlignment(std::max(own->getAlign(), argument.getParamAlign().valueOrOne()));
    argument.replaceAllUsesWith(own);
    builder.CreateMemCpy(own, {}, &argument, {}, module.getDataLayout().getTypeAllocSize(own->getAllocatedType()).getFixedValue());
  }
  for (Instruction &instruction : instructions(function)) {
    if (instruction.isAtomic()) setAtomicSyncScopeID(&instruction, SyncScope::System);
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !is_contained({Intrinsic::trap, Intrinsic::debugtrap}, call->getIntrinsicID())) continue;
    call->setCalledFunction(module.getOrInsertFunction("cj_cpu_trap", call->getFunctionType()));
  }
}

// Replaces the kernel with its cj_cpu_kernel.
void describe(Function &kernel, uint64_t sharedBytes, FunctionAnalysisManager &analyses) {
  Module &module = *kernel.getParent();
  const Function *shared = module.getFunction("__cpu_shared");
 bool shares = sharedBytes || (shared && any_of(shared->users(), [&](const User *call) { return cast<Instruction>(call)->getFunction() == &kernel; })) || module.getFunction("cj_cpu_current");
Plan plan(kernel, analyses);
  uint64_t frameBytes = 0;
  Function *group = widen(kernel, plan, frameBytes);

  IRBuilder<> builder(module.getContext());
  Type *pointer = builder.getPtrTy();
  Function *run = Function::Create(FunctionType::get(builder.getVoidTy(), {pointer, builder.getInt32Ty()}, false),
                                   GlobalValue::InternalLinkage, kernel.getName() + ".block", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", run));
  Value *operands[] = {run->getArg(0), run->getArg(1), group, builder.getInt32(plan.width), builder.getInt1(plan.byRows),
                       builder.getInt1(plan.waits()), builder.getInt1(shares), builder.getInt64(frameBytes)};
  auto types = map_to_vector(operands, [](Value *operand) { return operand->getType(); });
  builder.CreateCall(module.getOrInsertFunction("__cpu_schedule", FunctionType::get(builder.getVoidTy(), types, false)), operands);
  builder.CreateRetVoid();
  // A debugger needs the function that has the lines, and resuming costs less through a call.
  if (group->getSubprogram() || plan.waits()) group->addFnAttr(Attribute::NoInline);
 else group->addFnAttr(Attribute::AlwaysInline);

  uint64_t mostThreads = CJ_CPU_MAX_THREADS;
  kernel.getFnAttribute("nvvm.maxntid").getValueAsString().getAsInteger(10, mostThreads);
  Constant *fields = ConstantStruct::getAnon({run, builder.getInt64(sharedBytes), builder.getInt64(frameBytes),
                                              builder.getInt64(plan.width), builder.getInt64(mostThreads)});
  auto *description = new GlobalVariable(module, fields->getType(), true, GlobalValue::ExternalLinkage, fields,
                                         kernel.getName() + CJ_CPU_KERNEL_SUFFIX);
  analyses.clear(kernel, "");
  kernel.replaceAllUsesWith(description);
  kernel.eraseFromParent();
}

} // namespace

void emitCpuKernels(const cj_bridge_job &job, Module &module, const Reporter &reporter) {
  // While the GPU's way of passing them still holds.
  ModuleAnalysisManager unused;
  ExpandVariadicsPass(ExpandVariadicsMode::Lowering).run(module, unused);
  if (GlobalVariable *used = module.getNamedGlobal("llvm.compiler.used")) used->eraseFromParent();
  reportUntranslated(module, reporter);
  SmallVector<Function *> kernels;
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    prepare(function);
    if (module.getModuleFlag(checkFlag)) insertChecks(function);
    if (function.getCallingConv() == CallingConv::PTX_Kernel) kernels.push_back(&function);
  }
  DenseMap<Function *, uint64_t> sharedBytes = placeSharedMemory(module);
  for (Function &function : module)
    if (function.getCallingConv() != CallingConv::PTX_Kernel) lowerPrimitives(function, reporter);
  if (reporter.failed()) return;
  if (!module.getModuleFlag(linesFlag)) StripDebugInfo(module);

  FunctionAnalysisManager analyses;
  PassBuilder().registerFunctionAnalyses(analyses);
  for (Function *kernel : kernels)
    if (!cancelled(job)) describe(*kernel, sharedBytes[kernel], analyses);
  if (cancelled(job)) return;
  linkLibrary(module, openLibrary(job, module.getContext(), reporter));
  emitObject(job, module, reporter);
}

} // namespace cj
