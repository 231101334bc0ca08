// Checks what a module needs from its GPU and its PTX version. The driver would reject a module
// that needs too much only when it is loaded, and could not say at which line.
// tests/peer/ptx_versions.py checks the numbers here against NVIDIA's assembler.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"
#include "bridge/targets/ptx/ptx.h"
#include "target/instructions.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace cj {
namespace {

constexpr uint64_t mostConstantBytes = 65536;
constexpr uint64_t mostUsualParameterBytes = 4352;
constexpr uint64_t mostLargeParameterBytes = 32764;
constexpr unsigned firstSmWithLargeParameters = 70;
constexpr unsigned firstPtxWithLargeParameters = 81;
constexpr unsigned firstPtxWithAlloca = 73;

// Only an architecture-specific target, such as sm_90a, can declare more than 48 KiB.
uint64_t mostSharedBytes(const cj_target &target) {
  uint64_t kibibytes = target.variant != 'a' ? 48 : target.sm >= 120 ? 99 : 227;
  return kibibytes * 1024;
}

uint64_t parameterBytes(const Function &kernel) {
  const DataLayout &layout = kernel.getDataLayout();
  uint64_t end = 0;
  for (const Argument &argument : kernel.args()) {
    Type *type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    MaybeAlign stated = argument.hasByValAttr() ? argument.getParamAlign() : MaybeAlign();
    end = alignTo(end, std::max(layout.getABITypeAlign(type), stated.valueOrOne())) +
          layout.getTypeAllocSize(type);
  }
  return end;
}

// Whether PTX can pass the function's parameters and result. Only C++ extensions make types that it
// cannot: arrays of length 0, and _BitInt.
bool fitsInPtx(const Function &function) {
  return !function.getReturnType()->isEmptyTy() &&
         all_of(function.args(), [&](const Argument &each) {
           Type *type = each.hasByValAttr() ? each.getParamByValType() : each.getType();
           unsigned bits =
               type->isIntegerTy() && isKernel(function) ? type->getIntegerBitWidth() : 1;
           return !type->isEmptyTy() && (bits == 1 || (bits >= 8 && isPowerOf2_32(bits)));
         });
}

// Where a variable ends if it comes after `used` bytes. The assembler keeps the module's order.
uint64_t placeAfter(uint64_t used, const GlobalVariable &variable) {
  return alignTo(used, variable.getAlign().valueOrOne()) +
         variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

// The functions that use a variable, directly or through the functions that they call.
SmallSetVector<const Value *, 16> usersOf(const GlobalVariable &variable) {
  SmallSetVector<const Value *, 16> users;
  users.insert(&variable);
  for (size_t next = 0; next < users.size(); next++)
    for (const User *user : users[next]->users())
      if (const auto *instruction = dyn_cast<Instruction>(user))
        users.insert(instruction->getFunction());
      else if (!isa<GlobalValue>(user)) users.insert(user);
  return users;
}

unsigned versionFor(const cj_target &target, const InlineAsm &assembly) {
  constexpr unsigned firstPtxWithWideRegisters = 83; // for the constraint "q"
  StringRef text = assembly.getAsmString();
  unsigned version = cj_ptx_version_for(text.data(), text.size(), target.sm, target.variant);
  bool wide = any_of(split(assembly.getConstraintString(), ','),
                     [](StringRef each) { return each.ends_with("q"); });
  return wide ? std::max(version, firstPtxWithWideRegisters) : version;
}

// LLVM selects these intrinsics only from a PTX version that is later than their GPU's first.
unsigned versionFor(const Function &intrinsic) {
  constexpr std::pair<StringLiteral, unsigned> parts[] = {{"x2.rs", 87},
                                                          {"x4.rs", 87},
                                                          {".satfinite", 81},
                                                          {"e4m3x2", 81},
                                                          {"e5m2x2", 81},
                                                          {".relaxed", 80},
                                                          {".stacksave", firstPtxWithAlloca},
                                                          {".xorsign", 72},
                                                          {".and.popc", 71}};
  for (auto [part, version] : parts)
    if (intrinsic.getName().contains(part)) return version;
  return 0;
}

// Before PTX 7.7 a kernel cannot take the address of a parameter, so LLVM would copy it.
unsigned versionFor(const cj_target &target, Argument &parameter) {
  bool inPlace = target.sm >= 70 && parameter.hasAttribute("nvvm.grid_constant");
  return inPlace && !allUsesOfAddress(parameter, onlyReadsThrough) ? 77 : 0;
}

// With an older PTX version, the code generator would take the pairs apart.
bool worksOnIntegerPairs(const Instruction &instruction) {
  const auto *type = dyn_cast<FixedVectorType>(instruction.getType());
  return type && type->getNumElements() == 2 && type->getElementType()->isIntegerTy(16) &&
         (isa<MinMaxIntrinsic>(instruction) || instruction.getOpcode() == Instruction::Add);
}

} // namespace

unsigned neededPtxVersion(const cj_target &target, Module &module) {
  unsigned version = target.ptx;
  if (target.ptx_chosen) return version;
  auto need = [&](unsigned least) { version = std::max(version, least); };
  SmallPtrSet<const InlineAsm *, 32> seen;
  for (Function &function : module) {
    if (function.isIntrinsic() && !function.use_empty()) need(versionFor(function));
    if (isKernel(function) && parameterBytes(function) > mostUsualParameterBytes)
      need(firstPtxWithLargeParameters);
    if (function.hasFnAttribute("nvvm.blocksareclusters")) need(90);
    if (function.hasFnAttribute("nvvm.local_maxnreg")) need(firstPtxWithLocalRegisterLimit);
    for (Argument &parameter : function.args()) need(versionFor(target, parameter));
    for (const Instruction &instruction : instructions(function)) {
      const auto *local = dyn_cast<AllocaInst>(&instruction);
      if (local && !local->isStaticAlloca()) need(firstPtxWithAlloca);
      if (target.sm >= firstWithIntegerPairs && worksOnIntegerPairs(instruction)) need(80);
      const auto *call = dyn_cast<CallInst>(&instruction);
      const auto *assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
      if (assembly && seen.insert(assembly).second) need(versionFor(target, *assembly));
    }
  }
  return version;
}

void reportExceededLimits(const cj_bridge_job &job, const Module &module,
                          const Reporter &reporter) {
  const cj_target &target = job.target;
  char gpu[CJ_TARGET_NAME_SIZE];
  cj_target_gpu_name(target, gpu);
  uint64_t constantBytes = 0;
  const GlobalVariable *firstPast = nullptr;
  DenseMap<const Value *, uint64_t> sharedBytes;
  for (const GlobalVariable &variable : module.globals()) {
    if (variable.isDeclaration()) continue;
    if (isShared(variable)) {
      for (const Value *user : usersOf(variable))
        sharedBytes[user] = placeAfter(sharedBytes[user], variable);
    } else if (variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_CONST) {
      constantBytes = placeAfter(constantBytes, variable);
      if (constantBytes > mostConstantBytes && !firstPast) firstPast = &variable;
    }
  }
  if (firstPast)
    reporter.error(reporter.locate(*firstPast),
                   formatv("'{0}' does not fit in constant memory: the __constant__ variables take "
                           "{1} bytes, and the limit is {2}; make some of them __device__",
                           demangle(firstPast->getName()), constantBytes, mostConstantBytes));

  for (const Function &function : module)
    if (!function.isIntrinsic() && !fitsInPtx(function))
      reporter.error(
          reporter.locateSymbol(function.getName()),
          "PTX cannot pass a parameter or a result of no bytes, or of an odd number of bits");

  bool allowsLarge = target.sm >= firstSmWithLargeParameters &&
                     (!target.ptx_chosen || target.ptx >= firstPtxWithLargeParameters);
  uint64_t mostParameterBytes = allowsLarge ? mostLargeParameterBytes : mostUsualParameterBytes;
  for (const Function &kernel : make_filter_range(module, isKernel)) {
    auto check = [&](uint64_t bytes, uint64_t limit, StringRef what, StringRef remedy) {
      if (bytes > limit)
        reporter.error(
            reporter.locateSymbol(kernel.getName()),
            formatv("kernel '{0}' has {1} bytes of {2}, and the limit on {3} is {4}; {5}",
                    demangle(kernel.getName()), bytes, what, gpu, limit, remedy));
    };
    check(parameterBytes(kernel), mostParameterBytes, "parameters",
          allowsLarge ? "pass a pointer instead"
                      : "pass a pointer, or compile for sm_70 or later with PTX 8.1 or later");
    check(sharedBytes.lookup(&kernel), mostSharedBytes(target), "static shared memory",
          "use extern __shared__, and give the size at the launch");
  }
}

} // namespace cj
