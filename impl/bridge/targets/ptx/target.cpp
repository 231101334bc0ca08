// The target for NVIDIA's GPUs.
#include "bridge/passes/passes.h"
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/targets/ptx/ptx.h"

#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace cj {
namespace {

void compile(const cj_bridge_job &job, const cj_bridge_source &source) {
  generateIr(job, source, [&](Unit &unit) { compileKernels(job, ptxTarget, unit); });
}

void lower(const cj_bridge_job &job, Unit &unit) {
  Module &module = unit.module;
  if (unit.language == CJ_SOURCE_CUDA) CJ_RUN(job, defineConversions, module, true);
  for (Function &function : module) CJ_RUN(job, fenceOrderedAtomics, function);
  if (needsMathLibrary(module))
    linkLibrary(module, openLibrary(job, CJ_LIBRARY_PATH, module.getContext(), unit.reporter));
}

void prepareForPtx(const cj_bridge_job &job, Module &module) {
  CJ_RUN(job, flattenInitializers, module);
  for (Function &function : module) {
    if (!job.lowering.unoptimized) {
      CJ_RUN(job, useClampingShifts, function);
      CJ_RUN(job, useReciprocals, function);
      CJ_RUN(job, shareAddresses, function);
      CJ_RUN(job, comparePairs, function, job.target.sm);
      CJ_RUN(job, convertPairs, function, job.target.sm);
      CJ_RUN(job, avoidJumpTables, function);
      CJ_RUN(job, keepJoinedConditions, function);
      CJ_RUN(job, hoistAboveWgmmaFence, function);
      CJ_RUN(job, freeWgmmaRegisters, function);
    }
    CJ_RUN(job, weakenShifts, function);
    CJ_RUN(job, flipCopiedSigns, function);
    CJ_RUN(job, fuseNarrowProducts, function, job.target.sm);
    CJ_RUN(job, roundPunnedProducts, function);
    CJ_RUN(job, selectConvertedBooleans, function);
    CJ_RUN(job, markRecursionDivergent, function, job.target.sm);
    CJ_RUN(job, lowerLocalAtomics, function);
    CJ_RUN(job, unmarkAtomicLoads, function);
    CJ_RUN(job, keepLargeCopies, function);
    CJ_RUN(job, hideDynamicAllocas, function);
    CJ_RUN(job, hideNullPointers, function);
    CJ_RUN(job, hideWrappingIndices, function);
    CJ_RUN(job, hideParameterAddresses, function);
  }
  CJ_RUN(job, orderVariables, module);
}

void emit(const cj_bridge_job &job, Module &module, TargetMachine &machine,
          const Reporter &reporter) {
  std::unique_ptr<TargetMachine> newer;
  cj_target gpu = job.target;
  gpu.ptx = neededPtxVersion(job.target, module);
  if (gpu.ptx > job.target.ptx) {
    newer = makeNvptxMachine(gpu, job.lowering.unoptimized);
    job.host.ptx_version(job.host.context, gpu.ptx);
  }
  CJ_RUN(job, avoidNameClashes, module, reporter);
  prepareForPtx(job, module);
  SmallString<0> ptx = generatePtx(job, module, newer ? *newer : machine);
  if (!reporter.failed() && !cancelled(job))
    record(job, CJ_RECORD_PTX,
           limitLocalRegisters(packSignedHalves(mendPtx(ptx)), module, gpu.ptx));
}

} // namespace

const Target ptxTarget{compile, Goal::gpuKernels, lower, reportExceededLimits, emit};

} // namespace cj
