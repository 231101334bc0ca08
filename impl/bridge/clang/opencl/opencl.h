// Compiles OpenCL C and C++ for OpenCL to the same kind of IR as CUDA.
#ifndef CJ_CLANG_OPENCL_H
#define CJ_CLANG_OPENCL_H

#include "bridge/support/support.h"

namespace clang {
class CodeGenerator;
class TargetInfo;
} // namespace clang

namespace cj {

// module.cpp
// The first runs before Clang parses, and the second on the module that Clang made.
void makePointersGeneric(clang::TargetInfo &target);
void lowerOpenCl(const cj_bridge_job &job, llvm::Module &module, clang::CodeGenerator &generator,
                 const Reporter &reporter);

// builtins.cpp
// Gives a body to each built-in function that the module calls and the library implements.
void defineBuiltins(llvm::Module &module, const llvm::Module &library,
                    clang::CodeGenerator &generator);

// print.cpp
void lowerPrintf(llvm::Module &module, const Reporter &reporter);

} // namespace cj

#endif
