// Checks an access for a whole group at once. If the lanes' addresses are evenly spaced, it is
// enough to compare the two ends with the bounds. Otherwise the device looks at each lane.
#include "bridge/targets/cpu/checks.h"
#include "bridge/targets/cpu/lanes.h"

using namespace llvm;

namespace cj {
namespace {

enum AccessOperand : uint8_t { addressAt, bytesAt, flagsAt, startAt, sizeAt, siteAt, valueAt };

} // namespace

Value *Lanes::checkAccess(CallInst &call) {
  auto differs = [&](unsigned i) { return plan.varying.contains(call.getOperand(i)); };
  if (differs(bytesAt) || differs(startAt) || differs(sizeAt)) return laneByLane(call);
  auto operand = [&](unsigned i) { return get(call.getOperand(i)); };
  auto askDevice = [&]() -> Value * {
    auto inMemory = [&](unsigned i, AllocaInst *&memory) -> Value * {
      Value *all = wide(call.getOperand(i));
      if (!memory) memory = variable(all->getType());
      builder.CreateStore(all, memory);
      return memory;
    };
    const auto *value = dyn_cast<Constant>(call.getOperand(valueAt));
    callDevice(builder, "cj_cpu_access_lanes",
               {inMemory(addressAt, checkedAddresses), operand(bytesAt), operand(flagsAt),
                operand(startAt), operand(sizeAt), operand(siteAt),
                value && value->isNullValue() ? Constant::getNullValue(builder.getPtrTy())
                                              : inMemory(valueAt, checkedValues),
                group.getArg(firstAt), mask},
               true);
    return nullptr;
  };

  const auto *bytes = dyn_cast<ConstantInt>(call.getOperand(bytesAt));
  const auto *size = dyn_cast<ConstantInt>(call.getOperand(sizeAt));
  if (!bytes || !bytes->getValue().isIntN(16) || (size && size->isNegative()) ||
      mustBeCompact(call, checkCount))
    return askDevice();
  unsigned alignment = alignmentIn(flagsOf(call));
  Value *guard = builder.getTrue();
  std::optional<Progression> lanes =
      progression(call.getOperand(addressAt), guard, bytes->getSExtValue(), 0);
  if (!lanes || lanes->stride % alignment) return askDevice();

  int64_t reach = lanes->stride * (plan.width - 1);
  Type *number = builder.getInt64Ty();
  auto constant = [&](int64_t value) { return ConstantInt::getSigned(number, value); };
  Value *lowest = builder.CreateAdd(builder.CreatePtrToInt(lanes->first, number),
                                    constant(std::min<int64_t>(reach, 0)));
  Value *offsets = builder.CreateBinaryIntrinsic(
      Intrinsic::smax,
      builder.CreateSub(operand(sizeAt), constant(std::abs(reach) + bytes->getSExtValue() - 1)),
      constant(0));
  Value *inside = builder.CreateICmpULT(
      builder.CreateSub(lowest, builder.CreatePtrToInt(operand(startAt), number)), offsets);
  Value *aligned = builder.CreateIsNull(builder.CreateAnd(lowest, alignment - 1));
  return either(
      builder.CreateFreeze(builder.CreateAnd({guard, inside, aligned})),
      []() -> Value * { return nullptr; }, askDevice);
}

} // namespace cj
