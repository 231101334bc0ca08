// Lowers OpenCL's printf, which can print vectors, to CUDA's vprintf, which takes scalar arguments
// packed in memory.
#include "bridge/clang/opencl/opencl.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cj {
namespace {

Value *promoted(IRBuilder<> &builder, Value *value) {
  if (value->getType()->isFloatingPointTy())
    return builder.CreateFPExt(value, builder.getDoubleTy());
  return value->getType()->isIntegerTy(8) || value->getType()->isIntegerTy(16)
             ? builder.CreateSExt(value, builder.getInt32Ty())
             : value;
}

// Returns the format with one conversion for each vector element, and lists the values in that
// order.
std::string spreadVectors(IRBuilder<> &builder, CallInst &call, StringRef format,
                          SmallVectorImpl<Value *> &values) {
  std::string plain;
  for (unsigned next = 1; format.contains('%');) {
    auto [text, rest] = format.split('%');
    StringRef flags = rest.take_front(rest.find_first_not_of("-+ #0123456789."));
    rest = rest.drop_front(flags.size());
    StringRef size = rest.take_front(rest.find_first_not_of("v0123456789hl"));
    StringRef kind = rest.substr(size.size(), 1);
    format = rest.substr(size.size() + 1);
    plain += text;
    if (kind == "%" || next == call.arg_size()) {
      plain += "%%";
      continue;
    }
    Value *given = call.getArgOperand(next++);
    auto *vector = dyn_cast<FixedVectorType>(given->getType());
    for (unsigned i = 0; i < (vector ? vector->getNumElements() : 1); i++) {
      Value *value = vector ? builder.CreateExtractElement(given, i) : given;
      // The GPU's printf does not support the hh modifier.
      if (value->getType()->isIntegerTy() && size.ends_with("h")) {
        value = builder.CreateTrunc(value, builder.getIntNTy(size.ends_with("hh") ? 8 : 16));
        value = builder.CreateIntCast(value, builder.getInt32Ty(), kind == "d" || kind == "i");
      }
      values.push_back(promoted(builder, value));
      plain +=
          ((i ? ",%" : "%") + flags + (value->getType()->isIntegerTy(64) ? "ll" : "") + kind).str();
    }
  }
  return plain + format.str();
}

} // namespace

void lowerPrintf(Module &module, const Reporter &reporter) {
  Function *print = module.getFunction("printf");
  if (!print || !print->isDeclaration()) return;
  for (User *user : make_early_inc_range(print->users())) {
    auto *call = dyn_cast<CallInst>(user);
    StringRef format;
    if (!call || !getConstantStringInfo(call->getArgOperand(0), format)) {
      reporter.error(call ? reporter.locate(*call) : Place(),
                     "the format of printf must be a string literal");
      continue;
    }
    IRBuilder<> builder(call);
    SmallVector<Value *> values;
    std::string plain = spreadVectors(builder, *call, format, values);
    auto *type = StructType::get(
        module.getContext(), map_to_vector(values, [](Value *each) { return each->getType(); }));
    Value *packed = IRBuilder<>(&call->getFunction()->getEntryBlock().front()).CreateAlloca(type);
    for (unsigned i = 0; i < values.size(); i++)
      builder.CreateStore(values[i], builder.CreateStructGEP(type, packed, i));
    Value *count =
        builder.CreateCall(module.getOrInsertFunction("vprintf", builder.getInt32Ty(),
                                                      builder.getPtrTy(), builder.getPtrTy()),
                           {builder.CreateGlobalString(plain), packed});
    call->replaceAllUsesWith(builder.CreateAShr(count, 31));
    call->eraseFromParent();
  }
}

} // namespace cj
