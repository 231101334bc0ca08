// What the two passes that unroll loops share.
#ifndef CJ_LOOPS_H
#define CJ_LOOPS_H

#include <llvm/Analysis/LoopInfo.h>

namespace cj {

inline size_t sizeOf(const llvm::Loop &loop) {
  size_t size = 0;
  for (const llvm::BasicBlock *block : loop.blocks()) size += block->size();
  return size;
}

template <class Test> bool anyInstruction(const llvm::Loop &loop, Test test) {
  return llvm::any_of(loop.blocks(),
                      [&](llvm::BasicBlock *block) { return llvm::any_of(*block, test); });
}

} // namespace cj

#endif
