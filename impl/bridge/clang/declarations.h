// What Clang's declarations mean to the host: kernels, globals and name expressions.
#ifndef CJ_DECLARATIONS_H
#define CJ_DECLARATIONS_H

#include "bridge/support/support.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>

#include <array>

namespace cj {

// ---- name_expressions.cpp

// Whether this function was generated for a name expression; see CJ_NAME_FUNCTION.
bool isNameFunction(const clang::FunctionDecl &function);
// The function or variable that a name function refers to, or null if the host cannot use it.
const clang::ValueDecl *namedBy(const clang::FunctionDecl &function);

// ---- host_abi.cpp

// Whether the other ABI lays out the type, or data that it points to, otherwise.
bool hasOtherLayout(clang::ASTContext &context, clang::QualType type, cj_abi own, cj_abi other);

// ---- describe.cpp

cudajit_kind kindOf(clang::QualType type);
bool holdsPointers(clang::QualType type);
bool isManaged(const clang::VarDecl &variable);
// OpenCL's reqd_work_group_size, or zeros.
std::array<uint32_t, 3> requiredBlock(const clang::FunctionDecl &kernel);

// These send the records of one declaration to the host.
void describeKernel(const cj_bridge_job &job, const clang::FunctionDecl &kernel,
                    llvm::StringRef symbol);
void describeFunction(const cj_bridge_job &job, const clang::FunctionDecl &function,
                      llvm::StringRef symbol);
void describeGlobal(const cj_bridge_job &job, const clang::VarDecl &variable,
                    llvm::StringRef symbol, bool constant);

// Whether the attribute was written in the source, as opposed to added implicitly by Clang.
template <class Attribute> bool isWritten(const clang::Decl &declaration) {
  const auto *attribute = declaration.getAttr<Attribute>();
  return attribute && !attribute->isImplicit();
}

} // namespace cj

#endif
