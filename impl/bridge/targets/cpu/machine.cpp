// Optimises for the host's processor, and writes an ELF object.
#include "base/os/thread.h"
#include "bridge/targets/cpu/cpu.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace cj {
namespace {

std::unique_ptr<TargetMachine> makeMachine(const cj_bridge_job &job, bool forKernels) {
  TargetOptions options;
  options.UseInitArray = true;
  options.LoopAlignment = 32; // so that no short loop spans two cache lines
  // Without the gather instruction, each lane of a load would get a branch of its own.
  StringRef features = job.target.architecture == CJ_AARCH64 ? "+neon"
                       : forKernels                          ? "+fast-gather,-prefer-256-bit"
                                                             : "";
  return makeCpuMachine(cj_cpu_name(job.target), features, options,
                        job.lowering.unoptimized ? CodeGenOptLevel::None
                                                 : CodeGenOptLevel::Default);
}

// Switches a module that was generated for a GPU to the CPU's target.
void retarget(Module &module, const TargetMachine &machine) {
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  for (Function &function : module)
    for (StringRef name : {"target-cpu", "target-features", "frame-pointer"})
      function.removeFnAttr(name);
  // A debugger needs a frame pointer to get past the scheduler, which has no debug information.
  for (Function &function : module)
    if (module.getModuleFlag(linesFlag) && !function.getSubprogram() && !function.isDeclaration())
      function.addFnAttr("frame-pointer", "all");
  // The host may write to these variables.
  for (GlobalVariable &variable : module.globals())
    if (variable.isExternallyInitialized()) variable.setConstant(false);
  for (GlobalValue &value : module.global_values()) value.setDSOLocal(!value.isDeclaration());
}

void optimize(const cj_bridge_job &job, Module &module, TargetMachine &machine, bool forKernels) {
  PassInstrumentationCallbacks callbacks;
  // The seal removes the passes for OpenMP.
  callbacks.registerShouldRunOptionalPassCallback([&job](StringRef pass, const Any &) {
    return !cancelled(job) && !pass.contains("OpenMPOpt");
  });
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  ModuleAnalysisManager modules;
  PipelineTuningOptions tuning;
  tuning.SLPVectorization = tuning.LoopVectorization = tuning.LoopUnrolling = !forKernels;
  PassBuilder builder(&machine, tuning, std::nullopt, &callbacks);
  // Kernels have no C library, so a function that is named like a C library function is the user's.
  TargetLibraryInfoImpl library(machine.getTargetTriple());
  if (forKernels) library.disableAllFunctions();
  functions.registerPass([&] { return TargetLibraryAnalysis(library); });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  bool plainDebug = job.lowering.unoptimized && !forKernels;
  builder.buildPerModuleDefaultPipeline(plainDebug ? OptimizationLevel::O0 : OptimizationLevel::O2)
      .run(module, modules);
}

} // namespace

std::unique_ptr<TargetMachine> makeCpuMachine(StringRef processor, StringRef features,
                                              const TargetOptions &options, CodeGenOptLevel level) {
  static cj_once once = CJ_ONCE_INITIALIZER;
  cj_call_once(&once, [] {
#define INITIALIZE_(backEnd, part) LLVMInitialize##backEnd##part()
#define INITIALIZE(backEnd, part) INITIALIZE_(backEnd, part)
    INITIALIZE(CJ_LLVM_BACK_END, TargetInfo);
    INITIALIZE(CJ_LLVM_BACK_END, Target);
    INITIALIZE(CJ_LLVM_BACK_END, TargetMC);
    INITIALIZE(CJ_LLVM_BACK_END, AsmPrinter);
    INITIALIZE(CJ_LLVM_BACK_END, AsmParser);
  });
  Triple triple(CJ_CPU_TRIPLE);
  std::string error;
  return std::unique_ptr<TargetMachine>(TargetRegistry::lookupTarget(triple, error)
                                            ->createTargetMachine(triple, processor, features,
                                                                  options, Reloc::PIC_,
                                                                  CodeModel::Small, level));
}

void writeObject(const cj_bridge_job &job, Module &module, TargetMachine &machine,
                 const Reporter &reporter) {
  SmallString<0> object;
  raw_svector_ostream stream(object);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
  machine.addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile);
  passes.run(module);
  if (!reporter.failed()) record(job, CJ_RECORD_OBJECT, object);
}

void emitObject(const cj_bridge_job &job, Module &module, const Reporter &reporter) {
  bool forKernels = module.getTargetTriple().isNVPTX();
  std::unique_ptr<TargetMachine> machine = makeMachine(job, forKernels);
  if (forKernels) retarget(module, *machine);
  optimize(job, module, *machine, forKernels);
  if (cancelled(job)) return;
  if (forKernels) {
    CJ_RUN(job, insertStackChecks, module);
    for (Function &function : module) {
      CJ_RUN(job, moveProductsToSums, function);
      if (job.target.architecture == CJ_AARCH64) CJ_RUN(job, keepProductsApart, function);
      CJ_RUN(job, divideLongBlocks, function);
    }
  }
  writeObject(job, module, *machine, reporter);
}

} // namespace cj
