// Emits the control flow for a group of threads. Each basic block has a mask of the lanes that have
// reached it, and the first block in the plan's order that has any lanes runs next. So lanes that
// diverged reconverge where their paths join, and a uniform branch stays a branch.
#include "bridge/targets/cpu/lanes.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cj {
namespace {

class Widener {
public:
  Widener(Function &kernel, const Plan &plan, Function &group)
      : plan(plan), group(group), lanes(plan, kernel, group), builder(lanes.builder),
        state(lanes.variable(builder.getInt32Ty())), finish(newBlock()) {
    builder.CreateStore(builder.getInt32(0), state);
    for (size_t i = 0; i < plan.order.size(); i++) {
      stations.push_back({lanes.variable(builder.getInt32Ty()), newBlock(), newBlock()});
      builder.CreateStore(builder.getInt32(0), stations.back().mask);
    }
  }

  uint64_t run() {
    BasicBlock *start = newBlock();
    builder.SetInsertPoint(start);
    builder.CreateStore(group.getArg(maskAt), stations[0].mask);
    builder.CreateBr(stations[0].body);
    BasicBlock *choose = newBlock();
    builder.SetInsertPoint(choose);
    resumptions = builder.CreateSwitch(group.getArg(stateAt), start);

    for (unsigned i = 0; i < plan.order.size(); i++) write(i);
    builder.SetInsertPoint(finish);
    builder.CreateRet(builder.CreateLoad(builder.getInt32Ty(), state));
    group.getEntryBlock().getTerminator()->eraseFromParent();
    builder.SetInsertPoint(&group.getEntryBlock());
    builder.CreateBr(choose);
    return lanes.frameBytes;
  }

private:
  struct Station {
    AllocaInst *mask;
    BasicBlock *test, *body;
  };

  BasicBlock *newBlock() { return BasicBlock::Create(group.getContext(), "", &group); }

  BasicBlock *firstOf(const BitVector &waiting) {
    return waiting.any() ? stations[static_cast<size_t>(waiting.find_first())].test : finish;
  }

  void write(unsigned i) {
    BasicBlock &original = *plan.order[i];
    const Station &station = stations[i];
    builder.SetInsertPoint(station.test);
    builder.SetCurrentDebugLocation({});
    builder.CreateCondBr(
        builder.CreateIsNull(builder.CreateLoad(builder.getInt32Ty(), station.mask)),
        firstOf(plan.pending[i]), station.body);
    builder.SetInsertPoint(station.body);
    lanes.current = &original;
    lanes.mask = builder.CreateLoad(builder.getInt32Ty(), station.mask);
    builder.CreateStore(builder.getInt32(0), station.mask);
    for (Instruction &instruction : original)
      if (!isa<PHINode>(instruction) && !instruction.isTerminator()) lanes.emit(instruction);

    auto *branch = dyn_cast<BranchInst>(original.getTerminator());

    if (CallInst *call = Plan::suspension(original))
      suspend(i, primitiveOf(call) == Primitive::yield);
    else if (!branch) builder.CreateBr(firstOf(plan.pending[i]));
    else if (branch->isUnconditional()) goTogether(i, *branch->getSuccessor(0));
    else if (plan.varying.contains(branch)) goApart(i, *branch);
    else goEitherWay(i, *branch);
  }

  using Values = SmallVector<Value *>;
  Values phiValues(unsigned from, BasicBlock &to) {
    Values values;
    for (PHINode &phi : to.phis()) {
      Value *incoming = phi.getIncomingValueForBlock(plan.order[from]);
      values.push_back(plan.varying.contains(&phi) ? lanes.wide(incoming) : lanes.get(incoming));
    }
    return values;
  }

  // Moves lanes to a block and sets its phis. Lanes that already wait there keep their values.
  void arrive(unsigned from, BasicBlock &to, Value *mask, const Values &values) {
    unsigned at = plan.position.lookup(&to);
    bool othersWait = plan.pending[from].test(at);
    for (auto [phi, value] : zip(to.phis(), values))
      builder.CreateStore(othersWait ? lanes.blend(lanes.toCondition(mask), value, lanes.get(&phi))
                                     : value,
                          lanes.slot(&phi));
    if (othersWait)
      mask = builder.CreateOr(mask, builder.CreateLoad(builder.getInt32Ty(), stations[at].mask));
    builder.CreateStore(mask, stations[at].mask);
  }

  void goTogether(unsigned from, BasicBlock &to) {
    arrive(from, to, lanes.mask, phiValues(from, to));
    unsigned at = plan.position.lookup(&to);
    bool isNext = plan.pending[from].find_first_in(0, at) < 0;
    builder.CreateBr(isNext ? stations[at].body : firstOf(plan.pending[from]));
  }

  void goEitherWay(unsigned from, BranchInst &branch) {
    BasicBlock *ways[] = {newBlock(), newBlock()};
    builder.CreateCondBr(lanes.get(branch.getCondition()), ways[0], ways[1]);
    for (unsigned way = 0; way < 2; way++) {
      builder.SetInsertPoint(ways[way]);
      goTogether(from, *branch.getSuccessor(way));
    }
  }

  void goApart(unsigned from, BranchInst &branch) {
    if (branch.getSuccessor(0) == branch.getSuccessor(1))
      return goTogether(from, *branch.getSuccessor(0));
    Value *taken = builder.CreateAnd(lanes.mask, lanes.toMask(lanes.get(branch.getCondition())));
    Value *masks[] = {taken, builder.CreateXor(lanes.mask, taken)};
    // We read all phi values before we write any, because a loop's exit may use the old value of
    // one of the loop's phis.
    Values values[] = {phiValues(from, *branch.getSuccessor(0)),
                       phiValues(from, *branch.getSuccessor(1))};
    BitVector waiting = plan.pending[from];
    for (unsigned way = 0; way < 2; way++) {
      arrive(from, *branch.getSuccessor(way), masks[way], values[way]);
      waiting.set(plan.position.lookup(branch.getSuccessor(way)));
    }
    builder.CreateBr(firstOf(waiting));
  }

  // Saves the lanes' live values in the frame, and emits the entry point at which they resume.
  void suspend(unsigned from, bool yields) {
    BasicBlock &next = *plan.order[from]->getSingleSuccessor();
    ConstantInt *id =
        builder.getInt32(CJ_CPU_FIRST_STATE + 2 * resumptions->getNumCases() + yields);
    SmallVector<std::pair<Instruction *, uint64_t>> saved;
    for (Instruction *value : plan.saved.lookup(&next)) {
      auto [place, isNew] = places.try_emplace(value);
      if (isNew)
        place->second = lanes.reserveInFrame(
            group.getDataLayout().getTypeAllocSize(lanes.typeFor(value)), savedAlignment);
      builder.CreateAlignedStore(lanes.get(value), lanes.inFrame(place->second), savedAlignment);
      saved.emplace_back(value, place->second);
    }
    builder.CreateStore(lanes.mask, lanes.inFrame(offsetof(cj_cpu_frame, mask)));
    Value *isFirst = builder.CreateIsNull(builder.CreateLoad(builder.getInt32Ty(), state));
    builder.CreateStore(
        builder.CreateSelect(isFirst, id, builder.getInt32(CJ_CPU_DIFFERENT_BARRIERS)), state);
    builder.CreateBr(firstOf(plan.pending[from]));

    builder.SetInsertPoint(newBlock());
    resumptions->addCase(id, builder.GetInsertBlock());
    for (auto [value, offset] : saved)
      builder.CreateStore(
          builder.CreateAlignedLoad(lanes.typeFor(value), lanes.inFrame(offset), savedAlignment),
          lanes.slot(value));
    const Station &station = stations[plan.position.lookup(&next)];
    builder.CreateStore(group.getArg(maskAt), station.mask);
    builder.CreateBr(station.body);
  }

  static constexpr Align savedAlignment = Align::Constant<32>();
  const Plan &plan;
  Function &group;
  Lanes lanes;
  IRBuilder<> &builder;
  AllocaInst *state;
  BasicBlock *finish;
  std::vector<Station> stations;
  SwitchInst *resumptions = nullptr;
  DenseMap<Instruction *, uint64_t> places;
};

} // namespace

Function *widen(Function &kernel, const Plan &plan, uint64_t &frameBytes) {
  Type *number = Type::getInt32Ty(kernel.getContext());
  Type *pointer = PointerType::getUnqual(kernel.getContext());
  Function *group = Function::Create(
      FunctionType::get(number, {pointer, pointer, number, number, number, number, number, number},
                        false),
      GlobalValue::InternalLinkage, kernel.getName() + ".group", kernel.getParent());
  frameBytes = alignTo(Widener(kernel, plan, *group).run(), CJ_CPU_ALIGNMENT);
  group->setSubprogram(kernel.getSubprogram());
  kernel.setSubprogram(nullptr);
  return group;
}

} // namespace cj
