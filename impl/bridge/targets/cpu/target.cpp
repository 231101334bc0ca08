// The target for the CPU, which takes kernels and plain C and C++.
#include "bridge/passes/passes.h"
#include "bridge/targets/cpu/cpu.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cj {
namespace {

void emitPlainCode(const cj_bridge_job &job, Module &module, const Reporter &reporter) {
  for (const GlobalVariable &variable : module.globals())
    if (variable.isThreadLocal())
      reporter.error(reporter.locateSymbol(variable.getName()),
                     "a thread-local variable is not supported");
  if (!reporter.failed()) emitObject(job, module, reporter);
}

void compile(const cj_bridge_job &job, const cj_bridge_source &source) {
  generateIr(job, source, [&](Unit &unit) {
    if (unit.language == CJ_SOURCE_PLAIN) emitPlainCode(job, unit.module, unit.reporter);
    else compileKernels(job, cpuTarget, unit);
  });
}

void lower(const cj_bridge_job &job, Unit &unit) {
  Module &module = unit.module;
  std::unique_ptr<Module> library =
      openLibrary(job, CJ_CPU_LIBRARY_PATH, module.getContext(), unit.reporter);
  if (!library) return;
  if (job.lowering.keep_variables) CJ_RUN(job, keepVariables, module);
  DenseSet<const Function *> users;
  for (Function &function : module) {
    if (!function.isDeclaration()) users.insert(&function);
    if (job.lowering.check) CJ_RUN(job, forgetPromises, function);
    // Only inlined code runs on vectors, or can wait at a barrier.
    function.removeFnAttr(Attribute::NoInline);
    function.removeFnAttr(Attribute::OptimizeNone);
    CJ_RUN(job, keepNestsOfBarriers, function);
    CJ_RUN(job, expandBfloat16, function);
    CJ_RUN(job, useSharedOffsets, function);
    CJ_RUN(job, emulateInstructions, function, *library, unit.reporter);
  }
  linkLibrary(module, std::move(library));
  // This must come before the optimiser, which would drop code that leads to a division by zero.
  for (Function &function : module) CJ_RUN(job, defineArithmetic, function);
  CJ_RUN(job, defineConversions, module, false);
  if (job.lowering.check) markForChecks(job, module, users);
  if (job.lowering.keep_lines) module.addModuleFlag(Module::Max, linesFlag, 1);
}

void emit(const cj_bridge_job &job, Module &module, TargetMachine &, const Reporter &reporter) {
  // A relocatable object has only its bitcode. The link generates the machine code.
  if (job.lowering.relocatable) record(job, CJ_RECORD_OBJECT);
  else emitKernels(job, module, reporter);
}

} // namespace

const Target cpuTarget{compile, Goal::cpuKernels, lower, nullptr, emit};

} // namespace cj
