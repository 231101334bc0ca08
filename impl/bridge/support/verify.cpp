// Runs LLVM's verifier between our passes, which the tests ask for with CUDAJIT_VERIFY=1.
#include "bridge/support/support.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

using namespace llvm;

namespace cj {
namespace {

void check(StringRef step, function_ref<bool(raw_ostream &)> isBroken) {
  std::string findings;
  raw_string_ostream stream(findings);
  if (isBroken(stream)) report_fatal_error("invalid IR after " + step + ": " + findings, false);
}

} // namespace

void verify(const cj_bridge_job &job, const Module &module, StringRef step) {
  if (job.verify) check(step, [&](raw_ostream &out) { return verifyModule(module, &out); });
}

void verify(const cj_bridge_job &job, const Function &function, StringRef step) {
  if (job.verify && !function.isDeclaration())
    check(step, [&](raw_ostream &out) { return verifyFunction(function, &out); });
}

} // namespace cj
