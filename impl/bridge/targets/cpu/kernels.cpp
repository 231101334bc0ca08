// Turns optimised code for single threads into an object file that the CPU device loads.
#include "bridge/targets/cpu/cpu.h"
#include "bridge/targets/cpu/ptx.h"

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

constexpr unsigned shortKernel = 100; // in instructions

// Does what a GPU would do implicitly: each thread gets its own copy of a struct parameter that it
// may change. Atomics get the system's scope, and a trap becomes a call of the device.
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
    builder.CreateMemCpy(
        own, {}, &argument, {},
        module.getDataLayout().getTypeAllocSize(own->getAllocatedType()).getFixedValue());
  }
  for (Instruction &instruction : instructions(function)) {
    if (instruction.isAtomic()) setAtomicSyncScopeID(&instruction, SyncScope::System);
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !is_contained({Intrinsic::trap, Intrinsic::debugtrap}, call->getIntrinsicID()))
      continue;
    call->setCalledFunction(module.getOrInsertFunction("cj_cpu_trap", call->getFunctionType()));
  }
}

// Ends the current function with a call that runs the kernel's groups. Returns the size of a
// group's frame.
uint64_t schedule(IRBuilder<> &builder, Function &kernel, const Plan &plan, bool wholeGroups,
                  bool shares) {
  uint64_t frameBytes = 0;
  Function *group = widen(kernel, plan, frameBytes);
  // We do not inline the group function if it has line information, which a debugger needs, or if
  // it waits, because resuming is cheaper through a call.
  group->addFnAttr(group->getSubprogram() || plan.waits() ? Attribute::NoInline
                                                          : Attribute::AlwaysInline);
  Function *run = builder.GetInsertBlock()->getParent();
  for (Function *each : {run, group}) each->addFnAttr(runsOnEmptyStack);
  Value *operands[] = {run->getArg(0),
                       run->getArg(1),
                       group,
                       builder.getInt32(plan.width),
                       builder.getInt1(plan.byRows),
                       builder.getInt1(wholeGroups),
                       builder.getInt1(plan.waits()),
                       builder.getInt1(shares),
                       builder.getInt64(frameBytes)};
  auto types = map_to_vector(operands, [](Value *operand) { return operand->getType(); });
  builder.CreateCall(kernel.getParent()->getOrInsertFunction(
                         "__cpu_schedule", FunctionType::get(builder.getVoidTy(), types, false)),
                     operands);
  builder.CreateRetVoid();
  return frameBytes;
}

// Replaces the kernel with its cj_cpu_kernel.
void describe(Function &kernel, uint64_t sharedBytes, FunctionAnalysisManager &analyses) {
  Module &module = *kernel.getParent();
  const Function *shared = module.getFunction("__cpu_shared");
  bool shares = sharedBytes ||
                (shared && any_of(shared->users(),
                                  [&](const User *call) {
                                    return cast<Instruction>(call)->getFunction() == &kernel;
                                  })) ||
                module.getFunction("cj_cpu_current");
  Plan plan(kernel, analyses);
  IRBuilder<> builder(module.getContext());
  Type *number = builder.getInt32Ty();
  Function *run =
      Function::Create(FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), number}, false),
                       GlobalValue::InternalLinkage, kernel.getName() + ".block", module);
  auto newBlock = [&] { return BasicBlock::Create(module.getContext(), "", run); };
  builder.SetInsertPoint(newBlock());
  const unsigned width = plan.width;
  uint64_t frameBytes = 0;
  // A short kernel spends half its time moving from group to group, so it gets a second version for
  // blocks whose rows consist of whole warps.
  if (plan.byRows && width > 1 && plan.repeated.empty() && !plan.waits() &&
      !kernel.getSubprogram() && kernel.getInstructionCount() <= shortKernel) {
    Value *row = builder.CreateLoad(
        number,
        builder.CreatePtrAdd(run->getArg(0),
                             builder.getInt64(offsetof(cj_cpu_block, sizes[CJ_CPU_BLOCK_SIZE]))));
    BasicBlock *ways[] = {newBlock(), newBlock()};
    builder.CreateCondBr(builder.CreateIsNull(builder.CreateAnd(row, CJ_CPU_WARP - 1)), ways[0],
                         ways[1]);
    builder.SetInsertPoint(ways[0]);
    plan.width = CJ_CPU_WARP;
    frameBytes = schedule(builder, kernel, plan, true, shares);
    builder.SetInsertPoint(ways[1]);
    plan.width = width;
  }
  frameBytes = std::max(frameBytes, schedule(builder, kernel, plan, false, shares));

  uint64_t mostThreads = CJ_CPU_MAX_THREADS;
  kernel.getFnAttribute("nvvm.maxntid").getValueAsString().getAsInteger(10, mostThreads);
  Constant *fields =
      ConstantStruct::getAnon({run, builder.getInt64(sharedBytes), builder.getInt64(frameBytes),
                               builder.getInt64(plan.width), builder.getInt64(mostThreads)});
  auto *description =
      new GlobalVariable(module, fields->getType(), true, GlobalValue::ExternalLinkage, fields,
                         kernel.getName() + CJ_CPU_KERNEL_SUFFIX);
  analyses.clear(kernel, "");
  kernel.replaceAllUsesWith(description);
  kernel.eraseFromParent();
}

} // namespace

void emitKernels(const cj_bridge_job &job, Module &module, const Reporter &reporter) {
  // Variadic arguments must be lowered now, while the module still has the GPU's calling
  // convention.
  ModuleAnalysisManager unused;
  ExpandVariadicsPass(ExpandVariadicsMode::Lowering).run(module, unused);
  if (GlobalVariable *used = module.getNamedGlobal("llvm.compiler.used")) used->eraseFromParent();
  for (Function &function : module)
    if (function.getCallingConv() == CallingConv::PTX_Kernel) CJ_RUN(job, returnAtExits, function);
  reportUnsupported(module, reporter);
  SmallVector<Function *> kernels;
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    CJ_RUN(job, connectCarries, function, reporter);
    CJ_RUN(job, prepare, function);
    if (function.getCallingConv() == CallingConv::PTX_Kernel) kernels.push_back(&function);
  }
  for (Function *kernel : kernels) CJ_RUN(job, markLockstep, *kernel);
  CJ_RUN(job, insertChecks, module);
  DenseMap<Function *, uint64_t> sharedBytes = placeSharedMemory(module);
  for (Function &function : module)
    if (function.getCallingConv() != CallingConv::PTX_Kernel) {
      lowerPrimitives(function, reporter);
      showVariables(function);
    }
  if (reporter.failed()) return;
  verify(job, module, "placeSharedMemory and lowerPrimitives");
  if (!module.getModuleFlag(linesFlag)) StripDebugInfo(module);

  FunctionAnalysisManager analyses;
  PassBuilder().registerFunctionAnalyses(analyses);
  for (Function *kernel : kernels)
    if (!cancelled(job)) describe(*kernel, sharedBytes[kernel], analyses);
  if (cancelled(job)) return;
  verify(job, module, "widen");
  linkLibrary(module, openLibrary(job, CJ_CPU_LIBRARY_PATH, module.getContext(), reporter));
  emitObject(job, module, reporter);
}

} // namespace cj
