// We intercept some of Clang's functions at link time: see wrap.h. Each file in this folder changes
// one thing in how Clang reads CUDA. The rest of the bridge controls the hooks through this header.
#ifndef CJ_HOOKS_H
#define CJ_HOOKS_H

#include "bridge/bridge.h"

namespace clang {
class Sema;
} // namespace clang

namespace cj {

// This annotation marks a function's static variable whose initialiser is not a constant.
constexpr const char *dynamicInitializerNote = "cudajit.dynamic";

// Delays errors in the body of a function template until the template is instantiated.
void postponeTemplateErrors(clang::Sema &sema);

// While this is on, Clang's constant evaluator gives the GPU's results on this thread.
void foldAsTheGpuDoes(bool on);

// A shortcut postpones work on functions that may never be used, and can itself cause an error in
// valid source. So we tell the host when we take one, and the host compiles again without shortcuts
// if there is an error. A null host forbids shortcuts.
void allowShortcuts(const cj_bridge_host *host);
bool shortcutsAllowed();
void reportShortcut();

} // namespace cj

#endif
