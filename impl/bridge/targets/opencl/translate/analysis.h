// The analyses of device code that must run before it can be written as OpenCL C.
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
  const clang::Expr *object = nullptr;           // may be a pointer to the object
  llvm::SmallVector<const clang::Expr *> arguments;
  explicit operator bool() const { return function; }
};
Call callOf(const clang::Stmt *statement);
// Skips parentheses and any other nodes that leave a value unchanged.
const clang::Expr *unwrap(const clang::Expr *expression);
// Returns the children, including those that Clang does not list: default arguments, default member
// initialisers and a constructor's initialisers.
llvm::SmallVector<const clang::Stmt *> partsOf(const clang::Stmt *statement);
llvm::SmallVector<const clang::Stmt *> partsOf(const clang::FunctionDecl &function);
bool anyWithin(const clang::Stmt *statement, llvm::function_ref<bool(const clang::Stmt *)> test);
const clang::VarDecl *variableOf(const clang::Stmt *statement);
// The plain name of the function that a statement calls, or "".
llvm::StringRef calledName(const clang::Stmt *statement);
// If the function is a lambda that has captured the variable, returns the field for it.
const clang::FieldDecl *captureOf(const clang::FunctionDecl *function,
                                  const clang::VarDecl *variable);
bool isReferenceField(const clang::Decl *declaration);
// The bases that take up space.
llvm::SmallVector<const clang::CXXRecordDecl *> storedBases(const clang::RecordDecl &record);

// Where a variable lies: p, g, l or c for private, global, local and constant memory.
char storageOf(const clang::VarDecl &variable);
// Returns the name of the space with that letter, such as "global".
llvm::StringRef nameOfSpace(char letter);
// Whether the variable has static storage and is never written, so that it can stay a constant in
// the OpenCL source.
bool isFixed(const clang::VarDecl &variable);
// Whether the variable is a fixed int. It becomes an enumerator, because C allows no variable in a
// constant expression.
bool isEnumerator(const clang::VarDecl &variable);
// Whether this is an `extern __shared__` array.
bool isDynamic(const clang::VarDecl &variable);
// Whether the function only ever loads from the variable, or from its members and elements.
bool onlyReads(const clang::FunctionDecl &function, const clang::VarDecl &variable);

// A chain has one address-space letter for each level of a pointer. A ? means that the space is not
// known, and a ! that it could be either of two. An lvalue's chain starts with the space in which
// the lvalue itself lies.
using Chain = std::string;

// A function, specialised for one choice of its pointers' address spaces.
struct Instance {
  explicit Instance(const clang::FunctionDecl *function = nullptr) : function(function) {}
  const clang::FunctionDecl *function;
  // The chains of the parameters and local variables. The chain of `this` is stored under the
  // function itself.
  llvm::DenseMap<const clang::Decl *, Chain> chains;
  Chain result;
};

// spaces.cpp
class Spaces {
public:
  explicit Spaces(const Includes &includes) : includes(includes) {}
  void solve(llvm::ArrayRef<const clang::FunctionDecl *> kernels);

  // Whether the callee is the user's code, rather than a built-in function or a trivial member.
  [[nodiscard]] bool isUsers(const Call &call) const;
  // Whether the function takes copies in place of const references, which it can if it changes
  // nothing that its caller can see.
  bool takesCopies(const clang::FunctionDecl &function);
  bool isCopied(const clang::ValueDecl &variable);

  // The functions that the kernels reach, with the kernels themselves.
  [[nodiscard]] llvm::SetVector<const clang::FunctionDecl *> reached() const;

  Instance &ofKernel(const clang::FunctionDecl &kernel);
  // Returns the instance that a call reaches. With `settled`, an unknown space counts as global.
  Instance &called(Instance &caller, const Call &call, bool settled);
  Chain chain(Instance &instance, const clang::Expr *expression);
  // Returns the chain of the pointers that a variable or a field holds.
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

// regions.cpp
// A region is code with barriers or shuffles that only some threads run. OpenCL needs all threads
// at such a call. So we let all of them run through the region, and guard whatever else it does.
struct Region {
  llvm::SmallVector<const clang::Stmt *> statements;
  // What all threads run: the calls that meet, the statements around them, and what leads to a
  // return.
  llvm::DenseSet<const clang::Stmt *> shared;
  // The conditions, first values and arguments that all threads compute, with no guard.
  llvm::DenseSet<const clang::Stmt *> agreed;
};
class Divergence;
// Applies the test to a statement, and to the functions that it reaches.
bool anyReached(const Spaces &spaces, const clang::Stmt *statement,
                llvm::function_ref<bool(const clang::Stmt *)> test);
// Whether the statement has a barrier or a warp operation, perhaps in a function that it calls.
bool meets(const Spaces &spaces, const clang::Stmt *statement);
// Returns nothing if the threads that would skip the statements cannot safely run through them.
std::optional<Region> makeRegion(const Spaces &spaces, const Divergence &divergence,
                                 llvm::ArrayRef<const clang::Stmt *> statements, bool withReturns);

// lockstep.cpp
// Finds the loads of shared memory that expect to see what another thread has just stored.
llvm::SetVector<const clang::Expr *>
findLockstep(Spaces &spaces, const Divergence &divergence,
             llvm::ArrayRef<const clang::FunctionDecl *> kernels);

// divergence.cpp
// Finds the calls that only some of a block's threads may make. When in doubt, it reports a call as
// divergent.
class Divergence {
public:
  explicit Divergence(const Spaces &spaces) : spaces(spaces) {}
  void solve(llvm::ArrayRef<const clang::FunctionDecl *> kernels);

  llvm::DenseSet<const clang::Stmt *> divergent;
  llvm::DenseSet<const clang::Stmt *> afterReturn; // calls made after some threads left the kernel
  // The regions that all threads enter, by their `if` statement or by the body of their kernel.
  llvm::DenseMap<const clang::Stmt *, Region> regions;
  // What those regions have, all together.
  llvm::DenseSet<const clang::Stmt *> shared, agreed;

  bool varies(const clang::Stmt *expression) const;
  [[nodiscard]] bool isVarying(const clang::VarDecl &variable) const {
    return varying.contains(&variable);
  }

private:
  struct Walk;
  void settle();
  void chooseRegions();
  void visit(const clang::Stmt *statement, bool apart, Walk &walk);
  void visitCall(const clang::Stmt *statement, const Call &call, bool apart, const Walk &walk);
  void taint(const clang::Expr *lvalue);

  const Spaces &spaces;
  llvm::SetVector<const clang::FunctionDecl *> functions;
  llvm::DenseSet<const void *>
      varying; // variables, function results, and loops that some threads leave early
  llvm::DenseSet<const clang::FunctionDecl *> calledApart, calledAfterReturn;
};

} // namespace cj

#endif
