// Turns the host's side of a whole program into an ELF object that calls libcudajit-runtime.a.
#include "bridge/targets/cpu/cpu.h"
#include "bridge/targets/host/host.h"
#include "bridge/targets/targets.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace cj {
namespace {

constexpr StringLiteral constructorName = "__cuda_module_ctor";

// The user's own constructors may launch kernels, so the registration must run before them. The
// device code also leaves the sections in which NVIDIA's tools expect a fatbin.
void adjustRegistration(Module &module) {
  constexpr unsigned earliestPriority = 101;
  transformGlobalCtors(module, [&](Constant *entry) -> Constant * {
    if (entry->getOperand(1)->getName() != constructorName) return entry;
    auto *priority = ConstantInt::get(entry->getOperand(0)->getType(), earliestPriority);
    return ConstantStruct::get(cast<StructType>(entry->getType()), priority,
                               cast<Constant>(entry->getOperand(1)),
                               cast<Constant>(entry->getOperand(2)));
  });
  for (GlobalVariable &variable : module.globals())
    if (variable.getSection().starts_with(".nv") || variable.getSection().starts_with("__nv"))
      variable.setSection("");
  // For relocatable code, Clang expects a device linker to define a function for each file.
  for (Function &function : module)
    if (function.getName().starts_with("__cudaRegisterLinkedBinary"))
      function.setName("__cudajit_register_part");
  for (GlobalAlias &alias : make_early_inc_range(module.aliases()))
    if (alias.getName().starts_with("__fatbinwrap")) alias.eraseFromParent();
}

// The host's copy of a __managed__ variable only identifies it. The run-time library knows where
// the real one is.
void redirectToManaged(GlobalVariable &standIn, const Reporter &reporter) {
  Module &module = *standIn.getParent();
  FunctionCallee find =
      module.getOrInsertFunction("__cudajit_managed", standIn.getType(), standIn.getType());
  auto *declaration = cast<Function>(find.getCallee());
  declaration->setDoesNotThrow();
  declaration->setWillReturn();
  declaration->setMemoryEffects(MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref));
  convertUsersOfConstantsToInstructions(&standIn);
  for (Use *use : to_vector(make_pointer_range(standIn.uses()))) {
    auto *user = dyn_cast<Instruction>(use->getUser());
    if (!user) {
      if (!isa<ConstantArray>(use->getUser()) || !use->getUser()->hasOneUser() ||
          !use->getUser()->user_back()->getName().starts_with("llvm."))
        reporter.error(reporter.locateSymbol(standIn.getName()),
                       "the address of a __managed__ variable is not a constant on the host");
      continue;
    }
    if (user->getFunction()->getName() == "__cuda_register_globals") continue;
    auto *phi = dyn_cast<PHINode>(user);
    use->set(IRBuilder<>(phi ? phi->getIncomingBlock(*use)->getTerminator() : user)
                 .CreateCall(find, &standIn));
  }
}

// Host code may call CUDA's own math functions, and convert its 16-bit types. It gets the functions
// that the CPU device uses for that.
void linkMath(const cj_bridge_job &job, Module &module, const Reporter &reporter) {
  for (Function &function : make_early_inc_range(module))
    if (Intrinsic::ID id = Intrinsic::getIntrinsicForClangBuiltin("nvvm", function.getName());
        id && !Intrinsic::isOverloaded(id) &&
        Intrinsic::getType(module.getContext(), id) == function.getFunctionType()) {
      function.replaceAllUsesWith(Intrinsic::getOrInsertDeclaration(&module, id));
      function.eraseFromParent();
    }
  // Only the newest libgcc can convert to bfloat16.
  for (Function &function : module) expandBfloat16(function);
  auto isTheGpus = [](const Function &each) {
    return each.isDeclaration() &&
           any_of(std::array{"__nv_", "__cpu_", "llvm.nvvm."},
                  [&](StringRef prefix) { return each.getName().starts_with(prefix); });
  };
  if (none_of(module, isTheGpus)) return;
  std::unique_ptr<Module> library =
      openLibrary(job, CJ_CPU_LIBRARY_PATH, module.getContext(), reporter);
  if (!library) return;
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  // The host keeps its own new and delete.
  for (Function &function : *library)
    if (function.getName().starts_with("_Z") && function.hasExternalLinkage())
      function.setLinkage(GlobalValue::InternalLinkage);
  for (Function &function : module)
    if (any_of(instructions(function), [&](const Instruction &each) {
          const auto *call = dyn_cast<CallInst>(&each);
          return call && call->getCalledFunction() && isTheGpus(*call->getCalledFunction());
        }))
      emulateInstructions(function, *library, reporter);
  linkLibrary(module, std::move(library));
  if (Function *rounding = module.getFunction("cj_cpu_rounded"))
    rounding->setName("cudajit_private_cpu_rounded");
}

bool needsThread(const CallInst &call) {
  const Function *callee = call.getCalledFunction();
  return callee && callee->isDeclaration() &&
         any_of(std::array{"llvm.nvvm.", "__nvvm_", "__cpu_", "cj_cpu_"},
                [&](StringRef prefix) { return callee->getName().starts_with(prefix); });
}

void reportDeviceCode(const Module &module, const Reporter &reporter) {
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function))
      if (const auto *call = dyn_cast<CallInst>(&instruction); call && needsThread(*call)) {
        reporter.error(reporter.locate(instruction),
                       "host code calls a function that only a kernel can use");
        break;
      }
}

// `#pragma unroll` is meant for kernels, and GCC ignores it. Obeying it on a long loop would take
// minutes.
void ignoreUnrollHints(Module &module) {
  DenseMap<MDNode *, MDNode *> plain;
  for (Function &function : module)
    for (BasicBlock &block : function)
      if (MDNode *hints = block.getTerminator()->getMetadata(LLVMContext::MD_loop)) {
        MDNode *&without = plain[hints];
        if (!without)
          without =
              makePostTransformationMetadata(module.getContext(), hints, {"llvm.loop.unroll."}, {});
        block.getTerminator()->setMetadata(LLVMContext::MD_loop, without);
      }
}

void optimize(Module &module, TargetMachine &machine, unsigned level) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  ModuleAnalysisManager modules;
  PipelineTuningOptions tuning;
  tuning.SLPVectorization = tuning.LoopVectorization = tuning.LoopUnrolling = level > 1;
  PassBuilder builder(&machine, tuning);
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) { passes.addPass(FoldLongLogarithms()); });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  const OptimizationLevel levels[] = {OptimizationLevel::O0, OptimizationLevel::O1,
                                      OptimizationLevel::O2, OptimizationLevel::O3};
  builder.buildPerModuleDefaultPipeline(levels[level]).run(module, modules);
}

void emit(const cj_bridge_job &job, HostSide &side) {
  Module &module = side.module;
  adjustRegistration(module);
  ignoreUnrollHints(module);
  for (GlobalVariable *variable : side.managed) redirectToManaged(*variable, side.reporter);
  linkMath(job, module, side.reporter);
  for (Function &function : module) expandHalfConversions(function);
  verify(job, module, "the host's lowering");

  TargetOptions options;
  options.UseInitArray = true;
  // Each function names its own processor and features.
  std::unique_ptr<TargetMachine> machine =
      makeCpuMachine(CJ_BASELINE_CPU, "", options,
                     side.optimization ? CodeGenOptLevel::Default : CodeGenOptLevel::None);
  optimize(module, *machine, side.optimization);
  reportDeviceCode(module, side.reporter);
  if (!side.reporter.failed()) writeObject(job, module, *machine, side.reporter);
}

} // namespace
} // namespace cj

int cj_bridge_compile_host_side(const cj_bridge_job *job, const cj_bridge_source *source) {
  return cj::runGuarded(&job->host, [&] {
    cj::initializeTargets();
    cj::generateHostIr(*job, *source, [&](cj::HostSide &side) { cj::emit(*job, side); });
  });
}
