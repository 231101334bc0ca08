// What all layers of the bridge need: reports to the host, the guard, the verifier and bitcode.
#ifndef CJ_SUPPORT_H
#define CJ_SUPPORT_H

#include "bridge/bridge.h"
#include "bridge/support/reporter.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringSet.h>

#include <memory>

namespace cj {

inline bool cancelled(const cj_bridge_job &job) { return job.host.cancelled(job.host.context); }

inline void record(const cj_bridge_job &job, const cj_record &piece) {
  job.host.record(job.host.context, piece);
}

// Sends a record that has one string, which may contain NULs.
inline void record(const cj_bridge_job &job, cj_record_tag tag, llvm::StringRef bytes = "") {
  record(job, {tag, {}, {bytes.empty() ? "" : bytes.data()}, {bytes.size()}});
}

// ---- guard.cpp

// Runs `work` on a thread of its own, and turns LLVM's fatal errors into diagnostics for the host,
// which may be null. The result is that of the functions in bridge.h.
int runGuarded(const cj_bridge_host *host, llvm::function_ref<void()> work);
// Ends the guarded work with an error. A null reason means that memory ran out.
[[noreturn]] void abandon(const char *reason);
// Whether the guarded thread has used so much of its stack that it should recurse no further.
bool stackIsLow();

// While one exists, a fatal error is reported at the line of the function or variable that its
// message names.
class FatalErrorPlacer {
public:
  FatalErrorPlacer(const llvm::Module &module, const Reporter &reporter);
  ~FatalErrorPlacer();
  void report(llvm::StringRef message) const;

private:
  const llvm::Module &module;
  const Reporter &reporter;
};

// ---- life.cpp, in this system's folder

// Counts the compiles that are running, and resets LLVM if this is the child of a fork that
// interrupted one. Returns false if there is no memory.
bool countRunning(int change);

// ---- verify.cpp

// If the job asks for it, runs LLVM's verifier and blames `step` for what it finds.
void verify(const cj_bridge_job &job, const llvm::Module &module, llvm::StringRef step);
void verify(const cj_bridge_job &job, const llvm::Function &function, llvm::StringRef step);
// Calls one of our passes on a module or a function, and then verifies the result.
#define CJ_RUN(job, pass, unit, ...)                                                               \
  (pass(unit __VA_OPT__(, ) __VA_ARGS__), verify(job, unit, #pass))

// ---- bitcode.cpp

llvm::SmallString<0> bitcodeOf(const llvm::Module &module);
// Opens one of the embedded libraries. Returns null after reporting an error.
std::unique_ptr<llvm::Module> openLibrary(const cj_bridge_job &job, const char *path,
                                          llvm::LLVMContext &context, const Reporter &reporter);
// Copies the functions that the module uses into it, as private ones. The library may be null.
void linkLibrary(llvm::Module &module, std::unique_ptr<llvm::Module> library);

} // namespace cj

#endif
