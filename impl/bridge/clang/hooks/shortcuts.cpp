// Tells the hooks whether they may take shortcuts.
#include "bridge/clang/hooks/hooks.h"

namespace cj {
namespace {

// Each compile has a thread of its own.
thread_local const cj_bridge_host *allowedBy;

} // namespace

void allowShortcuts(const cj_bridge_host *host) { allowedBy = host; }

bool shortcutsAllowed() { return allowedBy; }

void reportShortcut() { allowedBy->shortcut(allowedBy->context); }

} // namespace cj
