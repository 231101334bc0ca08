// Makes a switch a tree of comparisons, as NVRTC does. NVIDIA's assembler can turn such a tree into
// a table or into predicated code, but it must keep a table as it is.
#include "bridge/passes/passes.h"

namespace cj {

void avoidJumpTables(llvm::Function &function) { function.addFnAttr("no-jump-tables", "true"); }

} // namespace cj
