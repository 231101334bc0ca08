// We intercept some of Clang's functions at link time: see wrap.h. Each file in this folder changes
// one thing in how Clang reads CUDA. The rest of the bridge controls the hooks through this header.
#ifndef CJ_HOOKS_H
#define CJ_HOOKS_H

#include "bridge/bridge.h"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

#include <vector>

namespace clang {
class Decl;
class Diagnostic;
class FunctionDecl;
class LangOptions;
class Sema;
class SourceManager;
} // namespace clang

namespace cj {

// This annotation marks a function's static variable whose initialiser is not a constant.
constexpr const char *dynamicInitializerNote = "cudajit.dynamic";

// Delays errors in the body of a function template until the template is instantiated.
void postponeTemplateErrors(clang::Sema &sema);

// While this is on, Clang's constant evaluator gives the GPU's results on this thread.
void foldAsTheGpuDoes(bool on);

// ---- active_source.cpp

// Shows the hooks what Clang is reading on this thread, for as long as it lives.
class ActiveSource {
public:
  ActiveSource(const cj_bridge_job &job, const cj_bridge_source &source);
  ActiveSource(const ActiveSource &) = delete;
  ActiveSource &operator=(const ActiveSource &) = delete;
  ~ActiveSource();

  static const ActiveSource &get();

  const cj_bridge_job &job;
  const cj_bridge_source &source;
  // The dependent names that a '<' follows, by their encoded locations.
  mutable llvm::DenseSet<uint32_t> beforeLess;
  // Whether one of our headers has left out what NVIDIA's would include.
  mutable bool leftOutImplied = false;
  // The name in the function definition that began last.
  mutable clang::SourceLocation beingDefined;
  // Functions of the prelude, each with the user's function that takes its place.
  mutable std::vector<std::pair<const clang::FunctionDecl *, const clang::FunctionDecl *>> replaced;
  // The names that the templates of a precompiled top looked up by their arguments.
  mutable llvm::StringSet<> lookedUp;
  mutable bool instantiatesEarly = false;

private:
  const ActiveSource *outer;
};

// Whether this is CUDA that becomes code. Both sides of a whole program must accept the same
// source, and give its parts the same symbols.
bool compilesCuda(const clang::LangOptions &language);

// A shortcut postpones work on functions that may never be used, and can itself cause an error in
// valid source. So we tell the host when we take one, and the host compiles again without shortcuts
// if there is an error.
bool shortcutsAllowed();
void reportShortcut();

// ---- hints.cpp

// What a failed compile has learnt about one name in a template. See hints.cpp.
enum class Hint : uint8_t { namesType, namesTemplate, parseBodyLate };
void reportHint(const clang::Sema &sema, Hint hint, clang::SourceLocation name);
bool hasHint(const clang::Sema &sema, Hint hint, clang::SourceLocation name);

// These are about the whole source: see header_search.cpp and early_instantiation.cpp.
enum class HeaderHint : uint8_t { useOurHalfTypes, includeImplied, instantiateLate };
void reportHint(HeaderHint hint);
bool hasHint(HeaderHint hint);

// ---- early_instantiation.cpp

// At the end of a top: instantiates the templates that it uses, and stores what the hooks need to
// know when the rest is read.
void finishTop(clang::Sema &sema);
void readNotesOfTop(clang::Sema &sema);
// Reports an error, with a hint, if a declaration of the rest could have changed an instantiation.
void checkAgainstTop(clang::Decl *declaration);

// ---- execution_spaces.cpp

bool isInCccl(const clang::Decl &declaration);

// ---- forgiven.cpp

bool isForgiven(const clang::Sema &sema, const clang::Diagnostic &diagnostic);

// ---- later_declarations.cpp

// Orders the prelude, a precompiled top and the rest, which Clang cannot compare rightly.
bool comesBefore(const clang::SourceManager &sources, clang::SourceLocation left,
                 clang::SourceLocation right);

// These go around the parsing of a body that was put off to the end of the source.
void hideLaterDeclarations(clang::Sema &sema, const clang::FunctionDecl &function);
void showLaterDeclarations(const clang::FunctionDecl &function);

} // namespace cj

#endif
