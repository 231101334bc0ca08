// Sets up LLVM's description of NVIDIA's GPUs.
#include "base/os/thread.h"
#include "bridge/targets/targets.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <atomic>

using namespace llvm;

namespace cj {
namespace {

void initialize() {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  // These options are global, but they are the same for every compile and affect only our private
  // copy of LLVM.
  const char *const settings[] = {
      "cudajit", "-unroll-threshold-aggressive=1500", "-pragma-unroll-threshold=65536",
      "-unroll-max-upperbound=32",
      // GVN searches this many blocks for an earlier access to what a load reads.
      "-memdep-block-number-limit=24",
      // A load that moved into a branch would start only after the loads before it end.
      "-instcombine-code-sinking=false",
      // Branches that follow each other can then share the address that each of them computes.
      "-spec-exec-max-speculation-cost=16",
      // PTX has no library for conversions of wider integers.
      "-expand-fp-convert-bits=64"};
  cl::ParseCommandLineOptions(std::size(settings), settings);
}

// Making a machine takes a tenth of a small compile, so the last one waits here for the next.
struct Spare {
  cj_target gpu;
  bool unoptimized;
  std::unique_ptr<TargetMachine> machine;
  unsigned uses = 0;

  [[nodiscard]] bool fits(cj_target other, bool otherUnoptimized) const {
    return gpu.sm == other.sm && gpu.variant == other.variant && gpu.ptx == other.ptx &&
           unoptimized == otherUnoptimized;
  }
};
std::atomic<Spare *> spare;
// A machine keeps the name of every parameter that it has seen.
constexpr unsigned mostUses = 64;

// A machine numbers the calls that it generates, and those numbers are in the PTX.
bool hasCalls(const Module &module) {
  return any_of(module, [](const Function &function) {
    return any_of(instructions(function), [](const Instruction &each) {
      const auto *call = dyn_cast<CallBase>(&each);
      return call && !call->isInlineAsm() && !isa<IntrinsicInst>(call);
    });
  });
}

} // namespace

void initializeTargets() {
  static cj_once once = CJ_ONCE_INITIALIZER;
  cj_call_once(&once, initialize);
}

std::unique_ptr<TargetMachine> makeNvptxMachine(cj_target gpu, bool unoptimized) {
  Triple triple("nvptx64-nvidia-cuda");
  char name[CJ_TARGET_NAME_SIZE];
  cj_target_gpu_name(gpu, name);
  // Only operations that Clang marked may fuse, which keeps the math library's arithmetic exact.
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Standard;
  std::string error;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(triple, error)
          ->createTargetMachine(triple, name, "+ptx" + std::to_string(gpu.ptx), options,
                                std::nullopt, std::nullopt,
                                unoptimized ? CodeGenOptLevel::None : CodeGenOptLevel::Default));
}

void withNvptxMachine(cj_target gpu, bool unoptimized, const Module &module,
                      function_ref<void(TargetMachine &)> work) {
  std::unique_ptr<Spare> own(spare.exchange(nullptr));
  if (!own || !own->fits(gpu, unoptimized))
    own = std::make_unique<Spare>(Spare{gpu, unoptimized, makeNvptxMachine(gpu, unoptimized)});
  work(*own->machine);
  if (++own->uses < mostUses && !hasCalls(module)) own.reset(spare.exchange(own.release()));
}

} // namespace cj
