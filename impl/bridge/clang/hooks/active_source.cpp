// Tells the hooks which compile they are part of.
#include "bridge/clang/hooks/hooks.h"

#include <clang/Basic/LangOptions.h>

#include <utility>

namespace cj {
namespace {

// Each compile has a thread of its own.
thread_local const ActiveSource *active;

} // namespace

ActiveSource::ActiveSource(const cj_bridge_job &job, const cj_bridge_source &source)
    : job(job), source(source), outer(std::exchange(active, this)) {}

ActiveSource::~ActiveSource() { active = outer; }

const ActiveSource &ActiveSource::get() { return *active; }

bool compilesCuda(const clang::LangOptions &language) {
  return language.CUDAIsDevice || active->source.is_program;
}

bool shortcutsAllowed() { return active->source.take_shortcuts; }

void reportShortcut() { active->job.host.shortcut(active->job.host.context); }

} // namespace cj
