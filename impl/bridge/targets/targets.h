// The kinds of target. Each has a folder that defines one of the tables below.
#ifndef CJ_TARGETS_H
#define CJ_TARGETS_H

#include "bridge/clang/clang.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace cj {

// What the optimiser works towards.
enum class Goal : uint8_t { gpuKernels, cpuKernels, library };

struct Target {
  // Makes a program from source.
  void (*compile)(const cj_bridge_job &job, const cj_bridge_source &source);

  // pipeline.cpp uses the remaining fields. A target that does not go through IR leaves them empty.
  Goal goal;
  // Rewrites the operations that the target lacks, and links its library. Runs before the
  // optimiser.
  void (*lower)(const cj_bridge_job &job, Unit &unit);
  // Reports what the target cannot run, after the optimiser. May be null.
  void (*check)(const cj_bridge_job &job, const llvm::Module &module, const Reporter &reporter);
  // Generates code and sends it to the host. `machine` is the one that the optimiser used.
  void (*emit)(const cj_bridge_job &job, llvm::Module &module, llvm::TargetMachine &machine,
               const Reporter &reporter);
};

extern const Target ptxTarget, cpuTarget, openClTarget;

// ---- pipeline.cpp: the steps that all kernels in IR go through

void compileKernels(const cj_bridge_job &job, const Target &target, Unit &unit);
// The second half of compileKernels, for a module that has been lowered.
void finishKernels(const cj_bridge_job &job, const Target &target, llvm::Module &module,
                   const Reporter &reporter, bool specialized = false);

// ---- link.cpp

// Specialises the kernel too, if there are bindings.
void link(const cj_bridge_job &job, const Target &target, const cj_bridge_objects &objects,
          const cj_bridge_bindings *bindings);

// ---- library.cpp

void compileLibrary(const cj_bridge_job &job, const cj_bridge_source &source);

// ---- optimizer.cpp

// `midway` is called when everything is inlined and simplified, but before any partial unrolling.
void optimize(const cj_bridge_job &job, Goal goal, llvm::Module &module,
              llvm::TargetMachine &machine, llvm::function_ref<void()> midway);

// ---- nvptx.cpp

// Must be called before any other work, because it also sets LLVM's global options.
void initializeTargets();
// Kernels for every kind of target start as IR for an NVIDIA GPU, and are optimised as such.
std::unique_ptr<llvm::TargetMachine> makeNvptxMachine(cj_target gpu, bool unoptimized);
// Lends a machine for work on this module. The machine may have served an earlier compile.
void withNvptxMachine(cj_target gpu, bool unoptimized, const llvm::Module &module,
                      llvm::function_ref<void(llvm::TargetMachine &)> work);

} // namespace cj

#endif
