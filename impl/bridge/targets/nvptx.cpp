// Sets up LLVM's description of NVIDIA's GPUs.
#include "base/os/thread.h"
#include "bridge/targets/targets.h"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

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
      // PTX has no library for conversions of wider integers.
      "-expand-fp-convert-bits=64"};
  cl::ParseCommandLineOptions(std::size(settings), settings);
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

} // namespace cj
