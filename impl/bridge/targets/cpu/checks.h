// What the files that implement --check share. Before the optimiser can remove or reshape an
// access, it gets a marker: a call that describes it. After the optimiser, the markers become calls
// of the CPU device, whose side is in run/cpu/check/.
#ifndef CJ_BRIDGE_CHECKS_H
#define CJ_BRIDGE_CHECKS_H

#include "bridge/targets/cpu/cpu.h"

namespace cj {

// The marker of an access. Its flags are those of abi.h, and the one below.
constexpr llvm::StringLiteral markerName = "__cpu_check";
enum MarkerOperand : uint8_t { markedAddress, markedBytes, markedFlags, markedValue, markedExtent };
// An atomic operation that is commonly skipped or prepared by a plain read of the same address.
constexpr unsigned followsPeek = CJ_CPU_LOOKED_UP << 1;

inline unsigned flagsOf(const llvm::CallInst &marker) {
  return static_cast<unsigned>(
      llvm::cast<llvm::ConstantInt>(marker.getOperand(markedFlags))->getZExtValue());
}

inline unsigned alignmentIn(unsigned flags) {
  return flags % (1U << CJ_CPU_ALIGNMENT_END) >> CJ_CPU_ALIGNMENT_SHIFT;
}

// The calls of the device that take a site get a null pointer until the optimiser has run.
constexpr llvm::StringLiteral callsWithSites[] = {"cj_cpu_check_callee", "cj_cpu_after_barrier",
                                                  "cj_cpu_at_warp_operation", "cj_cpu_goes_on"};

// ---- check_marks.cpp

// Calls a function of the device that may end the launch. Unless it `orders` the kernel's accesses,
// the optimiser may move them across the call.
llvm::CallInst *callDevice(llvm::IRBuilder<> &builder, llvm::StringRef name,
                           llvm::ArrayRef<llvm::Value *> operands, bool orders = false);
void markAccesses(llvm::Function &function, unsigned kinds, bool isLibrary);
// Marks the loads into which LLVM has split the copies of structs.
void markPartsOfCopies(llvm::Function &function);

// ---- check_locals.cpp

// Lets the markers of local variables do without their addresses. Returns whether any changed.
bool detachFromLocals(llvm::Function &function);
// Tells the device of the local variables that a pointer from elsewhere may reach.
void announceLocals(llvm::Function &function);

// ---- check_meetings.cpp

// Marks the fences, atomic reads and __syncwarp calls, which put accesses in order.
void markOrdering(llvm::Function &function);
// Marks barriers and warp operations, and the writes that follow them.
void markMeetings(llvm::Function &kernel);

// ---- check_calls.cpp

// Turns the markers into calls of the device, and gives each call its site.
void expandMarkers(llvm::Module &module, unsigned kinds);

} // namespace cj

#endif
