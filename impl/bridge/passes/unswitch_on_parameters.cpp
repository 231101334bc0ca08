// Makes two versions of a small loop that chooses what to load by a kernel's parameters, and picks
// one of them before the loop. The loads of several trips can then overlap, and neither version
// holds the other's instructions under a predicate. LLVM never does this for a GPU, because threads
// that disagree would run both versions, but all threads agree about a parameter. It is sound
// because the condition cannot change while the loop runs.
#include "bridge/passes/loops.h"
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace cj {
namespace {

// This counts the instructions of a loop and of those inside it.
constexpr size_t largestCopiedLoop = 100;

bool followsFromParameters(const Value *value, int depth = 4) {
  if (isa<Argument, ConstantData>(value)) return true;
  return depth && isa<CmpInst, BinaryOperator, CastInst, FreezeInst>(value) &&
         all_of(cast<User>(value)->operand_values(),
                [&](const Value *part) { return followsFromParameters(part, depth - 1); });
}

// A function that is simplified before it is inlined does not know where its arguments come from.
// Whether an optional buffer or texture was given is nearly always the same for all threads.
bool testsForNull(Value *condition) {
  using namespace PatternMatch;
  Value *tested;
  return match(condition, m_SpecificICmp(CmpInst::ICMP_EQ, m_Value(tested), m_Zero())) &&
         isa<Argument>(tested) &&
         (tested->getType()->isPointerTy() || tested->getType()->isIntegerTy(64));
}

bool isArmThatLoads(const BasicBlock *block) {
  return block->getSinglePredecessor() &&
         any_of(*block, [](const Instruction &each) { return each.mayReadFromMemory(); });
}

Value *conditionToHoist(const Loop &loop) {
  if (sizeOf(loop) > largestCopiedLoop || !loop.isLoopSimplifyForm() || !loop.isSafeToClone() ||
      anyInstruction(loop, [](const Instruction &each) {
        return isa<CallBase>(each) && cast<CallBase>(each).isConvergent() &&
               !isAssemblyWith(each, "tex.");
      }))
    return nullptr;
  bool inKernel = isKernel(*loop.getHeader()->getParent());
  for (BasicBlock *block : loop.blocks())
    if (auto *branch = dyn_cast<BranchInst>(block->getTerminator());
        branch && branch->isConditional() && !loop.isLoopExiting(block) &&
        !isa<Constant>(branch->getCondition()) && loop.isLoopInvariant(branch->getCondition()) &&
        (inKernel ? followsFromParameters(branch->getCondition())
                  : testsForNull(branch->getCondition())) &&
        any_of(successors(block), isArmThatLoads))
      return branch->getCondition();
  return nullptr;
}

void unswitch(Loop &loop, Value &condition, LoopInfo &loops, DominatorTree &tree) {
  // Every value that leaves the loop then does so through a phi in one of its exits.
  formLCSSARecursively(loop, tree, &loops, nullptr);
  BasicBlock *choice = loop.getLoopPreheader();
  BasicBlock *entry = SplitBlock(choice, choice->getTerminator(), &tree, &loops);
  ValueToValueMapTy copies;
  SmallVector<BasicBlock *> blocks;
  cloneLoopWithPreheader(entry, choice, &loop, copies, "", &loops, &tree, blocks);
  copies[&condition] = ConstantInt::getFalse(condition.getType());
  remapInstructionsInBlocks(blocks, copies);
  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  for (BasicBlock *exit : exits)
    for (PHINode &phi : exit->phis())
      for (unsigned i = 0, count = phi.getNumIncomingValues(); i < count; i++) {
        Value *copy = copies.lookup(phi.getIncomingValue(i));
        phi.addIncoming(copy ? copy : phi.getIncomingValue(i),
                        cast<BasicBlock>(copies[phi.getIncomingBlock(i)]));
      }
  condition.replaceUsesWithIf(ConstantInt::getTrue(condition.getType()), [&](Use &use) {
    return loop.contains(cast<Instruction>(use.getUser()));
  });
  choice->getTerminator()->eraseFromParent();
  IRBuilder<> builder(choice);
  builder.CreateCondBr(builder.CreateFreeze(&condition), entry, cast<BasicBlock>(copies[entry]));
  tree.recalculate(*choice->getParent());
}

} // namespace

PreservedAnalyses UnswitchOnParameters::run(Function &function, FunctionAnalysisManager &analyses) {
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  bool changed = false;
  for (SmallVector<Loop *> waiting(loops.getTopLevelLoops().begin(),
                                   loops.getTopLevelLoops().end());
       !waiting.empty();) {
    Loop &loop = *waiting.pop_back_val();
    Value *condition = conditionToHoist(loop);
    if (condition)
      unswitch(loop, *condition, loops, analyses.getResult<DominatorTreeAnalysis>(function));
    else append_range(waiting, loop.getSubLoops());
    changed |= condition != nullptr;
  }
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace cj
