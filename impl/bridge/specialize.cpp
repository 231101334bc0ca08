// Makes a kernel for given arguments and a given block, from the IR that a program kept.
#include "bridge/stages.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace cj {
namespace {

// Returns the sum of `product` and `rest` as one operation, or null if `product` is none.
Value *fuse(IRBuilder<> &builder, Value *product, bool negateProduct, Value *rest,
            bool negateRest) {
  using namespace PatternMatch;
  negateProduct ^= match(product, m_FNeg(m_Value(product)));
  Value *left = nullptr;
  Value *right = nullptr;
  if (!match(product, m_FMul(m_Value(left), m_Value(right))) ||
      !cast<FPMathOperator>(product)->hasAllowContract())
    return nullptr;
  if (negateProduct) left = builder.CreateFNeg(left);
  return builder.CreateFMA(left, right, negateRest ? builder.CreateFNeg(rest) : rest);
}

// False if the block has more threads than the kernel's __launch_bounds__ allow.
bool bindBlock(Function &kernel, ArrayRef<uint32_t> block) {
  uint64_t most = 0;
  if (!kernel.getFnAttribute("nvvm.maxntid").getValueAsString().getAsInteger(10, most) &&
      uint64_t{block[0]} * block[1] * block[2] > most)
    return false;
  kernel.removeFnAttr("nvvm.maxntid");
  kernel.addFnAttr("nvvm.reqntid", formatv("{0},{1},{2}", block[0], block[1], block[2]).str());

  constexpr Intrinsic::ID sizes[] = {Intrinsic::nvvm_read_ptx_sreg_ntid_x,
                                     Intrinsic::nvvm_read_ptx_sreg_ntid_y,
                                     Intrinsic::nvvm_read_ptx_sreg_ntid_z};
  constexpr Intrinsic::ID indices[] = {Intrinsic::nvvm_read_ptx_sreg_tid_x,
                                       Intrinsic::nvvm_read_ptx_sreg_tid_y,
                                       Intrinsic::nvvm_read_ptx_sreg_tid_z};
  for (Instruction &instruction : instructions(kernel)) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    for (unsigned axis = 0; call && axis < 3; axis++) {
      if (call->getIntrinsicID() == sizes[axis])
        call->replaceAllUsesWith(ConstantInt::get(call->getType(), block[axis]));
      if (call->getIntrinsicID() == indices[axis])
        call->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, block[axis])));
    }
  }
  return true;
}

bool isApproximation(const CallInst &call) {
  if (const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand()))
    return assembly->getAsmString().contains(".approx");
  StringRef name = call.getCalledOperand()->getName();
  return name.starts_with("llvm.nvvm.") && (name.contains(".approx") || name.contains(".div.full"));
}

// Whether the assembler could work the value out, if need be by unrolling a loop.
bool comesFromConstants(Value *value) {
  SmallSetVector<Value *, 16> sources;
  sources.insert(value);
  for (size_t next = 0; next < sources.size(); next++) {
    if (isa<Constant>(sources[next])) continue;
    auto *step = dyn_cast<Instruction>(sources[next]);
    auto *call = dyn_cast_or_null<CallInst>(step);
    if (!step || step->mayReadFromMemory() || (call && call->arg_empty())) return false;
    sources.insert_range(call ? call->args() : step->operands());
  }
  return true;
}

// The same bits, by way of a zero that is known only at run time.
Value *disguise(IRBuilder<> &builder, Value *value) {
  Type *word = builder.getInt32Ty();
  Value *zero = builder.CreateCall(
      InlineAsm::get(FunctionType::get(word, false),
                     "mov.u32 $0, %dynamic_smem_size; shr.u32 $0, $0, 31;", "=r", false));
  Type *bits = builder.getIntNTy(static_cast<unsigned>(value->getType()->getPrimitiveSizeInBits()));
  return builder.CreateBitCast(
      builder.CreateXor(builder.CreateBitCast(value, bits), builder.CreateZExtOrTrunc(zero, bits)),
      value->getType());
}

} // namespace

void keepApproximationsOnTheGpu(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallInst>(&instruction);
      if (!call || !isApproximation(*call)) continue;
      IRBuilder<> builder(call);
      for (Use &operand : call->args())
        if (operand->getType()->isFloatingPointTy() && comesFromConstants(operand))
          operand = disguise(builder, operand);
    }
}

void settleRounding(Module &module) {
  for (Function &function : module) {
    for (Instruction &sum : make_early_inc_range(instructions(function))) {
      bool subtracts = sum.getOpcode() == Instruction::FSub;
      if ((!subtracts && sum.getOpcode() != Instruction::FAdd) || !sum.hasAllowContract()) continue;
      IRBuilder<> builder(&sum);
      Value *fused = fuse(builder, sum.getOperand(0), false, sum.getOperand(1), subtracts);
      if (!fused) fused = fuse(builder, sum.getOperand(1), subtracts, sum.getOperand(0), false);
      if (!fused) continue;
      sum.replaceAllUsesWith(fused);
      sum.eraseFromParent();
    }
    for (Instruction &instruction : instructions(function))
      if (isa<FPMathOperator>(instruction)) instruction.setHasAllowContract(false);
  }
}

void specialize(const cj_bridge_job &job) {
  Reporter reporter(job.host);
  LLVMContext context;
  context.setDiscardValueNames(true);
  reporter.listenTo(context);
  std::unique_ptr<Module> module = readParts(job, context, reporter);
  if (!module) return;
  const cj_bridge_bindings &bindings = job.bindings;
  Function *kernel = module->getFunction(bindings.kernel);
  if (!kernel || kernel->arg_size() != bindings.count) {
    reporter.error({}, "the program's IR lacks the kernel");
    return;
  }
  for (Argument &argument : kernel->args()) {
    const uint64_t *bits = bindings.values[argument.getArgNo()];
    if (!bits) continue;
    Type *type = argument.getType();
    APInt value = APInt(64, *bits).trunc(type->getScalarSizeInBits());
    argument.replaceAllUsesWith(ConstantExpr::getBitCast(ConstantInt::get(context, value), type));
  }
  if (bindings.block[0] && !bindBlock(*kernel, bindings.block))
    reporter.error({}, "the block has more threads than the kernel's __launch_bounds__ allow");
  verify(job, *module, "the arguments were bound");
  if (!reporter.failed()) emitKernels(job, *module, reporter);
}

} // namespace cj
