// Implements bridge.h: runs each call under the guard, with the table for the target's kind.
#include "bridge/targets/ptx/ptx.h"
#include "bridge/targets/targets.h"

using namespace cj;

namespace {

const Target &targetOf(const cj_bridge_job *job) {
  static constexpr const Target *byKind[] = {&ptxTarget, &cpuTarget, &openClTarget};
  static_assert(std::size(byKind) == CJ_TARGET_KINDS);
  return *byKind[job->target.kind];
}

int run(const cj_bridge_job *job, llvm::function_ref<void()> work) {
  return runGuarded(&job->host, [&] {
    initializeTargets();
    work();
  });
}

} // namespace

int cj_bridge_compile(const cj_bridge_job *job, const cj_bridge_source *source) {
  return run(job, [&] { targetOf(job).compile(*job, *source); });
}

int cj_bridge_link(const cj_bridge_job *job, const cj_bridge_objects *objects) {
  return run(job, [&] { link(*job, targetOf(job), *objects, nullptr); });
}

int cj_bridge_specialize(const cj_bridge_job *job, const cj_bridge_objects *objects,
                         const cj_bridge_bindings *bindings) {
  return run(job, [&] { link(*job, targetOf(job), *objects, bindings); });
}

int cj_bridge_precompile_preamble(const cj_bridge_job *job, const cj_bridge_source *source) {
  return run(job, [&] { precompileTop(*job, *source); });
}

int cj_bridge_precompile_header(const cj_bridge_job *job, const cj_bridge_source *source) {
  return run(job, [&] { precompileHeader(*job, *source); });
}

int cj_bridge_compile_library(const cj_bridge_job *job, const cj_bridge_source *source) {
  return run(job, [&] {
    // Every build runs this in the bake step, so a pass that a new LLVM has renamed stops the
    // build.
    checkPassNames(*job);
    compileLibrary(*job, *source);
  });
}

int cj_bridge_scan_top(const char *text, size_t size, cj_bridge_piece *pieces, size_t *count) {
  return runGuarded(nullptr, [&] { *count = scanTop({text, size}, {pieces, *count}); });
}

int cj_bridge_find_host_code(const char *text, size_t size, bool *found) {
  return runGuarded(nullptr, [&] { *found = hasHostCode({text, size}); });
}
