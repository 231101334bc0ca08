// What has to be known of the device's code before it can be written as C.
#ifndef CJ_TRANSLATE_ANALYSIS_H
#define CJ_TRANSLATE_ANALYSIS_H

#include "bridge/clang/declarations.h"
#include "bridge/targets/opencl/includes.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/SetVector.h>

namespace cj {

// A call of any form: of a function, a method, an operator or a constructor.
struct Call {
  const clang::FunctionDecl *function = nullptr; // its definition, if it has one
  const clang::Expr *object = nullptr;           // may be a pointer to it
  llvm::SmallVector<const clang::Expr *> arguments;
  explicit operator bool() const { return function; }
};
Call callOf(const clang::Stmt *statement);
// Past parentheses and all that leaves a value as it is.
const clang::Expr *unwrap(const clang::Expr *expression);
// Also those that Clang does not list: defaults, and a constructor's initialisers.
llvm::SmallVector<const clang::Stmt *> partsOf(const clang::Stmt *statement);
llvm::SmallVector<const clang::Stmt *> partsOf(const clang::FunctionDecl &function);
bool anyWithin(const clang::Stmt *statement, llvm::function_ref<bool(const clang::Stmt *)> test);
const clang::VarDecl *variableOf(const clang::Stmt *statement);

// Where a variable lies: p, g, l or c for private, global, local and constant memory.
char storageOf(const clang::VarDecl &variable);
// "global", and so on.
llvm::StringRef nameOfSpace(char letter);
// Of static storage and never written, so that it can stand in the source.
bool isFixed(const clang::VarDecl &variable);
// A fixed int, which C can only count with as an enumerator.
bool isEnumerator(const clang::VarDecl &variable);

// A chain has a letter for each level of a pointer, with ? for one that is not known and ! for one
// that is two. That of an lvalue starts with where the lvalue lies.
using Chain = std::string;

// A function for one choice of its pointers' address spaces.
struct Instance {
  explicit Instance(const clang::FunctionDecl *function = nullptr) : function(function) {}
  const clang::FunctionDecl *function;
  // Under the function itself: that of `this`.
  llvm::DenseMap<const clang::Decl *, Chain> chains;
  Chain result;
};

// spaces.cpp
class Spaces {
public:
  explicit Spaces(const Includes &includes) : includes(includes) {}
  void solve(llvm::ArrayRef<const clang::FunctionDecl *> kernels);

  // Whether the call is of the user's code, and not of a built-in or a trivial member.
  [[nodiscard]] bool isUsers(const Call &call) const;
  // A function that changes nothing of its caller's takes copies in place of const references.
  bool takesCopies(const clang::FunctionDecl &function);
  bool isCopied(const clang::ValueDecl &variable);

  Instance &ofKernel(const clang::FunctionDecl &kernel);
  // With `settled`, what is not known is taken to be global.
  Instance &called(Instance &caller, const Call &call, bool settled);
  Chain chain(Instance &instance, const clang::Expr *expression);
  // Of the pointers that a variable or a field holds.
  Chain &held(Instance &instance, const clang::Decl &holder);

  llvm::DenseMap<const clang::Decl *, Chain> shared; // fields, and variables of static storage

private:
  Instance &analyse(const clang::FunctionDecl &function, const std::vector<Chain> &arguments);
  void visit(Instance &instance, const clang::Stmt *statement);
  void store(Instance &instance, const clang::Decl &holder, const Chain &value);
  void markFromHost(clang::QualType type);
  Chain chainOfCast(Instance &instance, const clang::CastExpr &cast);

  const Includes &includes;
  std::map<std::pair<const clang::FunctionDecl *, std::vector<Chain>>, Instance> instances;
  llvm::DenseMap<const clang::FunctionDecl *, bool> copying;
  size_t changes = 0;
};

// divergence.cpp
// Which calls some of a block's threads may make without the others. It errs towards yes.
class Divergence {
public:
  explicit Divergence(const Spaces &spaces) : spaces(spaces) {}
  void solve(llvm::ArrayRef<const clang::FunctionDecl *> kernels);

  llvm::DenseSet<const clang::Stmt *> divergent;
  llvm::DenseSet<const clang::Stmt *> afterReturn; // of some threads from the kernel

private:
  struct Walk;
  bool varies(const clang::Stmt *expression) const;
  void visit(const clang::Stmt *statement, bool apart, Walk &walk);
  void visitCall(const clang::Stmt *statement, const Call &call, bool apart, const Walk &walk);
  void taint(const clang::Expr *lvalue);

  const Spaces &spaces;
  llvm::SetVector<const clang::FunctionDecl *> functions;
  llvm::DenseSet<const void *>
      varying; // variables, functions' results, and loops that threads leave
  llvm::DenseSet<const clang::FunctionDecl *> calledApart, calledAfterReturn;
};

} // namespace cj

#endif
