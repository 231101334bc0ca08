// The steps from Clang's IR to a target's code that are the same for every kind of target.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"
#include "bridge/targets/targets.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cj {
namespace {

// Gives CUDA's meaning to what C++ leaves undefined. docs/guarantees.md has the list.
void applyCudaRules(const cj_bridge_job &job, Module &module) {
  CJ_RUN(job, defineBooleans, module);
  CJ_RUN(job, defineShifts, module);
  CJ_RUN(job, expandAddressTables, module);
  CJ_RUN(job, mergeDynamicShared, module, !job.lowering.relocatable);
}

// Saves the IR from which kernels are specialised later. A relocatable object gets an empty record,
// which tells the link to keep its own IR.
void keepIr(const cj_bridge_job &job, Module &module) {
  if (job.lowering.relocatable) return record(job, CJ_RECORD_IR);
  CJ_RUN(job, settleRounding, module);
  if (!job.lowering.strip) return record(job, CJ_RECORD_IR, bitcodeOf(module));
  // The module itself needs its names until the undefined symbols have been reported.
  std::unique_ptr<Module> copy = CloneModule(module);
  stripPrivateNames(*copy);
  record(job, CJ_RECORD_IR, bitcodeOf(*copy));
}

// This runs after the optimiser, so that a call in dead code is not an error.
void reportUndefined(const Module &module, const cj_bridge_lowering &lowering,
                     const Reporter &reporter) {
  for (const GlobalObject &object : module.global_objects()) {
    StringRef name = object.getName();
    object.removeDeadConstantUsers();
    if (!object.isDeclaration() || object.use_empty()) continue;
    const auto *function = dyn_cast<Function>(&object);
    if (function && function->isTargetIntrinsic() && !name.starts_with("llvm.nvvm."))
      reporter.error(reporter.locateSymbol(name), name + " is an instruction of another processor");
    bool provided = function ? function->getIntrinsicID() != Intrinsic::not_intrinsic ||
                                   is_contained({"vprintf", "malloc", "free", "__assertfail",
                                                 "__cuda_syscall_aligned_malloc"},
                                                name) ||
                                   name.starts_with("cudaGraph") || name.starts_with("__cpu_") ||
                                   name.starts_with("cj_cpu_")
                             : isShared(object);
    // NVRTC leaves an undefined symbol to the host's linker, unless it is static.
    if (provided || (lowering.as_nvrtc && !name.starts_with("_ZL"))) continue;
    if (name.starts_with("__cudaCDP2")) {
      if (!lowering.may_launch)
        reporter.error(reporter.locateSymbol(name),
                       "cuda" + name.drop_front(strlen("__cudaCDP2")) +
                           " is in NVIDIA's device runtime, which cudajit cannot link; compile "
                           "with -rdc=true and link the PTX with libcudadevrt.a yourself");
    } else
      reporter.error(reporter.locateSymbol(name), Twine(function ? "function '" : "variable '") +
                                                      demangle(name) +
                                                      "' is used but never defined");
  }
}

void reportRunTimeAddresses(const Module &module, const Reporter &reporter) {
  for (const GlobalVariable &variable : module.globals())
    if (variable.hasInitializer() && !variable.getName().starts_with("llvm.") &&
        holdsRunTimeAddress(*variable.getInitializer()))
      reporter.error(reporter.locate(variable),
                     "the static variable '" + demangle(variable.getName()) +
                         "' cannot start with the address of a __shared__ or built-in variable");
}

void optimizeAndEmit(const cj_bridge_job &job, const Target &target, Module &module,
                     TargetMachine &machine, const Reporter &reporter, bool specialized) {
  const cj_bridge_lowering &lowering = job.lowering;
  optimize(job, target.goal, module, machine, [&] {
    if (lowering.keep_ir) keepIr(job, module);
  });
  if (cancelled(job)) return;
  if (specialized || (lowering.keep_ir && !lowering.relocatable))
    CJ_RUN(job, hideApproximatedConstants, module);
  if (!lowering.relocatable) reportUndefined(module, lowering, reporter);
  reportRunTimeAddresses(module, reporter);
  if (target.check) target.check(job, module, reporter);
  if (reporter.failed()) return;
  if (lowering.strip) stripPrivateNames(module);
  if (lowering.relocatable) {
    SmallString<0> bitcode = bitcodeOf(module);
    record(job, {CJ_RECORD_BITCODE, {lowering.strip}, {bitcode.data()}, {bitcode.size()}});
  }
  target.emit(job, module, machine, reporter);
}

} // namespace

void compileKernels(const cj_bridge_job &job, const Target &target, Unit &unit) {
  const cj_bridge_lowering &lowering = job.lowering;
  Module &module = unit.module;
  if (unit.language == CJ_SOURCE_CUDA) applyCudaRules(job, module);
  CJ_RUN(job, definePureVirtual, module);
  CJ_RUN(job, useMathLibrary, module, lowering.fast_functions, cj_target_cuda_model(job.target).sm);
  if (lowering.division != CJ_DIVIDE_IEEE || lowering.approximate_sqrt)
    for (Function &function : module) CJ_RUN(job, approximateDivision, function, lowering);
  CJ_RUN(job, lowerBuiltinVariables, module);
  target.lower(job, unit);
  verify(job, module, "the target's lowering");
  for (GlobalObject &object : module.global_objects()) {
    object.setComdat(nullptr);
    if (object.hasLinkOnceLinkage() && unit.exported.contains(object.getName()))
      object.setLinkage(GlobalValue::WeakODRLinkage);
  }
  if (!lowering.relocatable) keepOnly(module, unit.exported);
  if (lowering.flush_denormals) CJ_RUN(job, flushDenormals, module);
  for (Function &kernel : make_filter_range(module, isKernel)) configureKernel(kernel, lowering);
  if (!unit.reporter.failed()) finishKernels(job, target, module, unit.reporter);
}

void finishKernels(const cj_bridge_job &job, const Target &target, Module &module,
                   const Reporter &reporter, bool specialized) {
  FatalErrorPlacer placer(module, reporter);
  withNvptxMachine(cj_target_cuda_model(job.target), job.lowering.unoptimized, module,
                   [&](TargetMachine &machine) {
                     optimizeAndEmit(job, target, module, machine, reporter, specialized);
                   });
}

} // namespace cj
