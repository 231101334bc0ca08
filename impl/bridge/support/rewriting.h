// Small tools for reading and rewriting IR.
#ifndef CJ_REWRITING_H
#define CJ_REWRITING_H

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

namespace cj {

inline bool isKernel(const llvm::Function &function) {
  return function.getCallingConv() == llvm::CallingConv::PTX_Kernel;
}

inline bool isShared(const llvm::Value &pointer) {
  return pointer.getType()->getPointerAddressSpace() == llvm::NVPTXAS::ADDRESS_SPACE_SHARED;
}

// Whether an underlying object is a local variable, or a struct that is passed by value.
inline bool isLocalOrByValue(const llvm::Value *object) {
  const auto *argument = llvm::dyn_cast<llvm::Argument>(object);
  return llvm::isa<llvm::AllocaInst>(object) || (argument && argument->hasByValAttr());
}

// Whether an underlying object in a kernel lies in global memory. A pointer parameter does, because
// the host can pass no other kind of address.
inline bool isGlobalInKernel(const llvm::Value *object) {
  if (const auto *argument = llvm::dyn_cast<llvm::Argument>(object))
    return !argument->hasByValAttr();
  return object->getType()->getPointerAddressSpace() == llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL;
}

// Returns the shared or the global address space if a generic address in this function certainly
// lies there, and otherwise 0.
unsigned provenSpace(const llvm::Value &address, const llvm::Function &function);

// Whether PTX keeps this word for itself, so that it cannot be a symbol.
inline bool isReservedInPtx(llvm::StringRef name) {
  return llvm::is_contained({"_", "A7", "WARP_SZ", "function_name", "inlined_at"}, name);
}

// Whether this is the list that keeps unused variables in the module.
inline bool isUsedList(const llvm::User &user) {
  return llvm::isa<llvm::ConstantArray>(user) &&
         llvm::all_of(user.users(), [](const llvm::User *list) {
           return list->getName() == "llvm.compiler.used";
         });
}

inline void replace(llvm::Instruction &old, llvm::Value *with) {
  old.replaceAllUsesWith(with);
  old.eraseFromParent();
}

// Whether this is inline assembly whose text contains the word.
bool isAssemblyWith(const llvm::Instruction &instruction, llvm::StringRef word);

// Emits one PTX instruction that has no side effect. Its result is $0, and its operands follow.
llvm::Value *emitPtx(llvm::IRBuilder<> &builder, const llvm::Twine &text, llvm::Type *result,
                     llvm::ArrayRef<llvm::Value *> operands);

// Builds a value of a scalar or vector type, each element from the same element of the operands.
llvm::Value *byElements(llvm::IRBuilder<> &builder, llvm::Type *type,
                        llvm::ArrayRef<llvm::Value *> operands,
                        llvm::function_ref<llvm::Value *(llvm::ArrayRef<llvm::Value *>)> compute);

// Converts a bfloat16, or a vector of them, to float by shifting its bits, so that no
// floating-point mode can flush a denormal.
llvm::Value *widenBfloat16(llvm::IRBuilder<> &builder, llvm::Value *value);

// Calls `visit` for each use of an address or of a pointer that is computed from it by offsets,
// casts, phis and selects. It stops and returns false as soon as `visit` does.
bool allUsesOfAddress(llvm::Value &address, llvm::function_ref<bool(llvm::Use &)> visit);

// Whether the user reads memory through this operand, and neither writes there nor keeps it.
bool onlyReadsThrough(const llvm::Use &use);

// Moves a variable to another address space. Its users keep their pointer type.
void moveVariable(llvm::GlobalVariable &global, unsigned space);

// Replaces a function with one whose parameters have other types. `convert` turns each changed
// parameter back into the type that the body expects.
void retypeParameters(
    llvm::Function &function, llvm::ArrayRef<llvm::Type *> types,
    llvm::function_ref<llvm::Value *(llvm::IRBuilder<> &, llvm::Argument &)> convert);

} // namespace cj

#endif
