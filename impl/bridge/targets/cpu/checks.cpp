// Runs the steps of --check, before the optimiser and after it.
#include "bridge/targets/cpu/checks.h"

#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Scalar/SROA.h>

using namespace llvm;

namespace cj {
namespace {

// These module flags survive a link or a specialisation. A link fails if the kinds differ, and the
// code counts as marked only if all of it is. Code that has only `checkFlag` is from a release that
// knew no kinds.
constexpr StringLiteral checkFlag = "cudajit.check", kindsFlag = "--check",
                        markedFlag = "cudajit.marked";

unsigned flagValue(const Module &module, StringRef name) {
  const auto *value = mdconst::extract_or_null<ConstantInt>(module.getModuleFlag(name));
  return value ? static_cast<unsigned>(value->getZExtValue()) : 0;
}

void forgetPromisesOf(Instruction &instruction) {
  AttributeMask promises;
  for (Attribute::AttrKind kind : {Attribute::NonNull, Attribute::Dereferenceable,
                                   Attribute::DereferenceableOrNull, Attribute::NoUndef})
    promises.addAttribute(kind);
  if (auto *address = dyn_cast<GetElementPtrInst>(&instruction))
    address->setNoWrapFlags(GEPNoWrapFlags::none());
  for (unsigned kind : {LLVMContext::MD_range, LLVMContext::MD_nonnull, LLVMContext::MD_align,
                        LLVMContext::MD_noundef, LLVMContext::MD_dereferenceable})
    instruction.setMetadata(kind, nullptr);
  auto *call = dyn_cast<CallInst>(&instruction);
  if (!call) return;
  call->removeRetAttrs(promises);
  for (unsigned i = 0; i < call->arg_size(); i++) call->removeParamAttrs(i, promises);
  // The optimiser must keep each malloc and free, and each call must keep its own line.
  const Function *callee = call->getCalledFunction();
  if (call->isInlineAsm() || (callee && callee->isIntrinsic() && !call->doesNotReturn())) return;
  call->addFnAttr(Attribute::NoMerge);
  call->removeFnAttr(Attribute::Builtin);
  call->addFnAttr(Attribute::NoBuiltin);
}

// Inlining and SROA remove the accesses to most local variables, and with them their markers.
void inlineAndPromote(Module &module) {
  FunctionAnalysisManager analyses;
  PassBuilder().registerFunctionAnalyses(analyses);
  inlineCalls(module, false, {}, [&](Function &function, bool) {
    detachFromLocals(function);
    do {
      SROAPass(SROAOptions::ModifyCFG).run(function, analyses);
      analyses.clear(function, "");
    } while (detachFromLocals(function));
  });
}

} // namespace

void forgetPromises(Function &function) {
  if (function.isIntrinsic()) return;
  for (Attribute::AttrKind kind :
       {Attribute::NonNull, Attribute::Dereferenceable, Attribute::DereferenceableOrNull,
        Attribute::NoUndef, Attribute::NoAlias}) {
    function.removeRetAttr(kind);
    for (Argument &argument : function.args()) argument.removeAttr(kind);
  }
  if (function.isDeclaration()) return;
  // A function that the source calls pure or const has markers like any other.
  function.removeFnAttr(Attribute::Memory);
  function.removeFnAttr(Attribute::WillReturn);
  for (User *user : function.users())
    if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledFunction() == &function) {
      call->removeFnAttr(Attribute::Memory);
      call->removeFnAttr(Attribute::WillReturn);
    }
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    const auto *before = dyn_cast_or_null<CallInst>(instruction.getPrevNode());
    if (isa<AssumeInst>(instruction)) instruction.eraseFromParent();
    else if (!isa<UnreachableInst>(instruction)) forgetPromisesOf(instruction);
    else if (!before || !before->doesNotReturn())
      IRBuilder<>(&instruction).CreateIntrinsic(Intrinsic::trap, {})->addFnAttr(Attribute::NoMerge);
  }
}

void markForChecks(const cj_bridge_job &job, Module &module,
                   const DenseSet<const Function *> &users) {
  unsigned kinds = job.lowering.check;
  for (Function &function : module)
    if (!function.isDeclaration())
      CJ_RUN(job, markAccesses, function, kinds, !users.contains(&function));
  CJ_RUN(job, inlineAndPromote, module);
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    if (kinds & CJ_CHECK_INIT) CJ_RUN(job, markPartsOfCopies, function);
    if (kinds & CJ_CHECK_RACES) CJ_RUN(job, markOrdering, function);
    if (kinds & CJ_CHECK_SYNC && isKernel(function)) CJ_RUN(job, markMeetings, function);
  }
  module.addModuleFlag(Module::Max, checkFlag, 1);
  module.addModuleFlag(Module::Error, kindsFlag, kinds);
  module.addModuleFlag(Module::Min, markedFlag, 1);
}

void insertChecks(Module &module) {
  if (!flagValue(module, checkFlag)) return;
  unsigned kinds = flagValue(module, kindsFlag);
  if (!kinds) kinds = CJ_CHECK_MEMORY | CJ_CHECK_RACE;
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    // An object that was compiled without --check has been linked in. Its optimised code is all
    // that we have.
    if (!flagValue(module, markedFlag)) {
      markAccesses(function, kinds, false);
      if (kinds & CJ_CHECK_RACES) markOrdering(function);
    }
    for (Instruction &call : make_early_inc_range(instructions(function)))
      if (isCallOf(call, "cj_cpu_check_callee") && isa<Function>(call.getOperand(0)))
        call.eraseFromParent();
  }
  // This removes the functions whose addresses only those calls took.
  ModuleAnalysisManager unused;
  GlobalDCEPass().run(module, unused);
  expandMarkers(module, kinds);
}

} // namespace cj
