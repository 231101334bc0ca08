// We intercept some of Clang's functions at link time: see wrap.h. Each file of this folder changes
// one thing in how Clang reads CUDA. This header has what the rest of the bridge must tell them.
#ifndef CJ_HOOKS_H
#define CJ_HOOKS_H

#include "bridge/bridge.h"

namespace clang {
class Sema;
} // namespace clang

namespace cj {

// The annotation of a static variable in a function whose initialiser is not a constant.
constexpr const char *dynamicInitializerNote = "cudajit.dynamic";

// Has errors in the body of a function template wait until the template is instantiated.
void postponeTemplateErrors(clang::Sema &sema);

// While this is on, Clang's evaluator of constants gives the GPU's results on this thread.
void foldAsTheGpuDoes(bool on);

// A shortcut puts off work on functions that may never be used, and can cause an error of its own.
// So the host is told, and compiles again without shortcuts if there is an error. A null host
// forbids them.
void allowShortcuts(const cj_bridge_host *host);
bool shortcutsAllowed();
void reportShortcut();

} // namespace cj

#endif
