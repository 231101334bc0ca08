// Writes CUDA's device code as OpenCL C. docs/translating.md explains how the parts work together.
#ifndef CJ_TRANSLATOR_H
#define CJ_TRANSLATOR_H

#include "bridge/targets/opencl/translate/analysis.h"
#include "bridge/targets/opencl/translate/text.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/MapVector.h>

#include <deque>

namespace cj {

// One definition in the result. Items without a source location are our helpers, and come first.
struct Item {
  std::string name;
  clang::SourceLocation at;
  std::string text;
  llvm::SetVector<Item *> needs;
  // The variables that a function gets as extra parameters. Null stands for the scratch memory of
  // warp operations.
  llvm::SetVector<const clang::VarDecl *> extras;
  bool done = false, written = false;
};

// names.cpp
// The contents of embedded_headers/translate/builtins.txt.
struct Table {
  explicit Table(llvm::StringRef file);
  llvm::StringMap<llvm::StringRef> patterns;
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> helpers; // their names, and their text
  llvm::StringSet<> keywords, functions;
  [[nodiscard]] bool isKeyword(llvm::StringRef name) const;
  [[nodiscard]] bool isReserved(llvm::StringRef name) const;
};
void forEachWord(llvm::StringRef text, llvm::function_ref<void(llvm::StringRef)> take);
// Each wraps the expression in parentheses if a postfix or prefix operator would otherwise bind to
// only part of it.
std::string beforePostfix(const std::string &expression);
std::string afterPrefix(const std::string &expression);

struct Declared {
  std::string specifier, declarator;
  [[nodiscard]] std::string whole() const {
    return specifier + (declarator.empty() ? "" : " ") + declarator;
  }
};

// How a declaration was written, as far as that can be kept.
struct Written {
  int specifier = -1; // its first token
  llvm::SmallVector<std::string, 2> bounds;
  bool keepsSizeT = true;
};

class Translator {
public:
  Translator(const cj_bridge_job &job, clang::CompilerInstance &compiler, Includes &includes,
             SourceText &source, llvm::StringRef tableText);

  // translate.cpp
  std::string fail(clang::SourceLocation at, const llvm::Twine &what);
  void warn(clang::SourceLocation at, const llvm::Twine &what);
  // Creates the item on its first use, and records that the item being created depends on it.
  Item &need(const void *key, clang::SourceLocation at, llvm::function_ref<void(Item &)> make);
  Item &needOurs(llvm::StringRef name, llvm::function_ref<std::string()> make);
  std::string assemble(bool withLines);

  // names.cpp
  std::string fresh(std::string name);
  // Returns a declaration's name at file scope. The suffix is added only if the name is already
  // taken.
  std::string nameOf(const clang::NamedDecl &declaration, const std::string &suffix = "");
  std::string localName(const clang::NamedDecl &declaration);
  static std::string asWord(llvm::StringRef text);

  // types.cpp
  std::string typeName(clang::QualType type, clang::SourceLocation at);
  // Whether this is a CUDA vector type that has the same layout as OpenCL's.
  [[nodiscard]] bool isVector(clang::QualType type) const;
  Declared declare(clang::QualType type, std::string name, const Chain &chain,
                   clang::SourceLocation at, Written written = {}, char space = 'p');
  std::string alignmentOf(const clang::Decl &declaration);
  std::string enumerator(const clang::EnumConstantDecl &constant);

  // classes.cpp
  // Returns the members that stand for the bases, and checks that C lays the class out as C++ does.
  std::string bases(const clang::CXXRecordDecl &type);

  // guarantees.cpp
  void findOverlappingTypes();

  // values.cpp
  std::string value(const clang::APValue &known, clang::QualType type, clang::SourceLocation at);
  std::string bytesOf(const clang::VarDecl &variable);

  // functions.cpp
  Item &function(Instance &instance);
  Item &fixed(const clang::VarDecl &variable);

  const cj_bridge_job &job;
  clang::ASTContext &context;
  Includes &includes;
  SourceText &source;
  Table table;
  Spaces spaces;
  Divergence divergence;
  llvm::SetVector<clang::SourceLocation>
      needWarps; // warp operations that local memory cannot emulate
  // The places that work only where threads behave as in CUDA, each with what it does.
  llvm::MapVector<clang::SourceLocation, llvm::StringRef> needCudasThreads;
  const clang::VarDecl *assertionFlag = nullptr; // only a whole program has one
  // The types through which the kernels may reach one piece of memory. See findOverlappingTypes.
  llvm::DenseSet<const clang::Type *> overlapping;
  bool usesDouble = false;
  bool usesExactDivision = false; // or an exact square root
  bool widensPointers = false;    // whether any cast makes a pointer to a more aligned type

private:
  std::string record(const clang::RecordDecl &record, clang::SourceLocation at);
  std::string fields(const clang::RecordDecl &record);
  Item &enumeration(const clang::EnumDecl &list);
  void write(Item &item, bool withLines, std::string &text);

  clang::DiagnosticsEngine &engine;
  std::deque<Item> items;
  llvm::DenseMap<const void *, Item *> byKey;
  llvm::StringSet<> taken, ours, calledNames;
  llvm::DenseMap<const clang::Decl *, std::string> names;
  llvm::DenseSet<clang::SourceLocation> reported;
  Item *current = nullptr;
  std::string heading;
};

// Writes one instance of a function, or an expression at file scope.
class Writer {
public:
  Writer(Translator &all, Instance &instance, Item &item)
      : all(all), source(all.source), instance(instance), item(item) {}

  // What is done with an expression's value.
  enum Use : uint8_t { any, load, low32, discard, initialize };

  // functions.cpp
  void writeFunction();

  // statements.cpp
  Written written(const clang::DeclaratorDecl &declaration);

  // expressions.cpp
  std::string text(const clang::Stmt *statement, Use use = any);
  // Like text, but for a place where C requires a constant expression.
  std::string constant(const clang::Expr *expression, Use use = any);

private:
  using Rewritten = std::optional<std::string>; // empty if the source stays as it is written

  // functions.cpp
  std::string extra(const clang::VarDecl *variable);
  std::string extraParameter(const clang::VarDecl *variable);
  void takeKernelExtras(std::vector<std::string> &parameters, std::vector<std::string> &prologue);
  std::string kernelParameter(const clang::ParmVarDecl &parameter,
                              std::vector<std::string> &prologue);
  void initializeMembers(std::vector<std::string> &prologue);
  std::string body(const std::vector<std::string> &prologue, std::vector<Edit> edits);
  [[nodiscard]] bool isKernel() const {
    return instance.function->hasAttr<clang::CUDAGlobalAttr>();
  }
  [[nodiscard]] bool isInPlace(const clang::VarDecl &variable) const {
    return inPlace.contains(&variable);
  }

  // statements.cpp
  Rewritten statement(const clang::Stmt *statement);
  std::string declarations(const clang::DeclStmt &group);
  std::string initializer(const clang::VarDecl &variable);
  std::string rangeLoop(const clang::CXXForRangeStmt &loop);
  Span spanOf(const clang::Stmt *statement);

  // guarded.cpp
  // Writes a statement for all threads, so that it has effects only where `guard` holds.
  std::string guarded(const clang::Stmt *statement, const std::string &guard);
  std::string guardedList(llvm::ArrayRef<const clang::Stmt *> statements, const std::string &guard);
  std::string guardedChoice(const clang::IfStmt &choice, const std::string &guard);
  std::string hoistCalls(const clang::Stmt *statement, const std::string &guard);
  std::string wholeStatement(const clang::Stmt *statement);
  std::string orZero(const std::string &guard, const std::string &value, clang::QualType type,
                     clang::SourceLocation at);
  Edit guardAfterReturns(llvm::ArrayRef<const clang::Stmt *> statements);

  // classes.cpp
  // Returns a pointer to the base that a conversion gives.
  std::string toBase(const clang::CastExpr &conversion);
  std::string closure(const clang::LambdaExpr &lambda, Use use);

  // expressions.cpp
  Rewritten rewrite(const clang::Stmt *statement, Use use = any);
  Rewritten expression(const clang::Expr *expression, Use use);
  void edit(std::vector<Edit> &edits, const clang::Stmt *part, const Rewritten &text);
  Rewritten splice(const clang::Stmt *statement,
                   llvm::function_ref<Rewritten(const clang::Stmt *)> part);
  Rewritten variable(const clang::VarDecl &variable, const clang::Expr &reference);
  Rewritten operation(const clang::Expr &operation, Use use);
  Rewritten threadIndex(const clang::Expr &expression, Use use);
  std::string member(const clang::MemberExpr &member, Use use);
  std::string explicitCast(const clang::ExplicitCastExpr &cast, Use use);
  Rewritten list(const clang::InitListExpr &list, Use use);
  std::string aggregate(clang::QualType type, const std::string &members, Use use,
                        clang::SourceLocation at);
  std::string folded(const clang::Expr &expression);
  // Returns the pointer through which an lvalue is reached, if the translation needs one.
  Rewritten pointerTo(const clang::Expr *lvalue);
  std::string address(const clang::Expr *lvalue);
  std::string castTo(clang::QualType type, const Chain &chain, clang::SourceLocation at,
                     int specifier = -1);
  std::string exactly(const clang::Expr *value, clang::QualType type);
  [[nodiscard]] bool ownsSelf() const;

  // guarantees.cpp
  // Writes an operation whose result CUDA defines and OpenCL does not. Returns nothing for any
  // other operation.
  Rewritten guaranteed(const clang::Expr &expression);
  Rewritten readBoolean(const clang::Expr &lvalue);
  Rewritten rotation(const clang::BinaryOperator &both);
  std::string shift(bool toLeft, clang::QualType type, const std::string &value,
                    const clang::Expr *amount);
  std::string toInteger(const std::string &real, clang::QualType from, clang::QualType to,
                        clang::SourceLocation at);
  std::string update(const clang::Expr *lvalue,
                     llvm::function_ref<std::string(const std::string &)> newValue);

  // calls.cpp
  Rewritten call(const clang::Expr &expression, const Call &call, Use use);
  std::string usersCall(const clang::Expr &expression, const Call &call);
  std::string construction(const clang::CXXConstructExpr &made, const Call &call, Use use);
  std::string builtin(const clang::Expr &expression, const Call &call, Use use);
  std::string fill(llvm::StringRef pattern, llvm::StringRef name, const clang::Expr &expression,
                   const Call &call);
  void needHelpers(llvm::StringRef code, const clang::Expr &expression, const Call &call);
  std::string print(const Call &call);
  std::string separated(llvm::ArrayRef<std::pair<int, std::string>> parts);
  std::string arguments(const Call &call,
                        llvm::function_ref<std::string(const clang::Expr *, size_t)> each);

  Translator &all;
  SourceText &source;
  Instance &instance;
  Item &item;
  llvm::DenseSet<const clang::VarDecl *> inPlace; // shared variables that a kernel declares itself
  llvm::DenseMap<const clang::VarDecl *, std::string> extraNames;
  // What guarded.cpp has already computed, and the variables that only some threads initialise.
  llvm::DenseMap<const clang::Stmt *, std::string> hoisted;
  llvm::DenseMap<const clang::VarDecl *, std::string> guardOf;
  std::string running, afterReturn; // the flag that a return clears, and the label that it goes to
  std::vector<std::string> temporaries; // the declarations of temporary variables
  // The edits that produced each text inside a macro use. The macro can stay if they touch only its
  // arguments.
  std::map<std::pair<int, std::string>, std::vector<Edit>> spliced;
};

// classes.cpp
// Whether this converts between a class and its base, or between pointers to them.
bool changesClass(const clang::Expr *expression);

// guarantees.cpp
bool castsToWiderPointer(const clang::FunctionDecl &function);

// launches.cpp
void rewriteCudaTokens(Includes &includes, const clang::ASTContext &context, clang::FileID file);

// host.cpp
struct Kernel {
  const clang::FunctionDecl *declaration;
  const Item *item;
};
// Returns the parameters that follow the user's: global variables, and null for the dynamic shared
// memory.
std::vector<const clang::VarDecl *> hiddenParameters(const Item &kernel);
std::string writeHostSource(Translator &all, clang::CompilerInstance &compiler,
                            llvm::ArrayRef<Kernel> kernels, llvm::StringRef opencl,
                            llvm::StringRef buildOptions);
llvm::StringRef embeddedFile(const cj_bridge_job &job, const char *path);
// Visits each of the user's declarations, including those in namespaces and classes. For a template
// it visits the pattern.
void forEachDeclaration(const Includes &includes, const clang::DeclContext &scope,
                        llvm::function_ref<void(const clang::Decl &)> take);

} // namespace cj

#endif
