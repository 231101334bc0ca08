// The target for OpenCL devices. It takes OpenCL source as it is, and translates CUDA.
#include "bridge/targets/opencl/opencl.h"

#include <cerrno>

using namespace llvm;

namespace cj {
namespace {

// Compiles a translation as OpenCL, and reports its errors at the lines of the CUDA source. This
// finds what C or OpenCL does not allow, so that the translator need not know all their rules.
class Check {
public:
  Check(const cj_bridge_job &outer, const std::string &text) : outer(outer), text(text) {}

  std::optional<OpenClProgram> run(cj_bridge_strings args) {
    cj_bridge_job job{};
    job.host.context = this;
    job.host.open = open;
    job.host.diagnostic = diagnostic;
    job.host.cancelled = [](void *self) { return cancelled(static_cast<Check *>(self)->outer); };
    job.host.record = [](void *, cj_record) {}; // the translator has described the kernels
    cj_bridge_source source{};
    source.language = CJ_SOURCE_OPENCL;
    source.args = args;
    source.path = path;
    source.build_options = "";
    return describeOpenCl(job, source);
  }

private:
  static constexpr const char *path = "translation.cl";

  static int open(void *self, const char *wanted, cj_bridge_file *file) {
    auto &check = *static_cast<Check *>(self);
    if (StringRef(wanted).starts_with(CJ_EMBEDDED))
      return check.outer.host.open(check.outer.host.context, wanted, file);
    if (StringRef(wanted) != path) return ENOENT;
    *file = {path, check.text.c_str(), check.text.size(), UINT64_MAX};
    return 0;
  }

  static void diagnostic(void *self, const cudajit_diagnostic *found, const char *rendered) {
    if (found->severity != CUDAJIT_SEVERITY_ERROR) return;
    std::string message = std::string("this cannot be translated to OpenCL: ") + found->message;
    std::string shown = (found->file + (":" + Twine(found->line)) + ": error: " + message + "\n" +
                         StringRef(rendered).split('\n').second)
                            .str();
    cudajit_diagnostic passed{found->file, message.c_str(), found->line, 0, found->severity};
    const cj_bridge_host &host = static_cast<Check *>(self)->outer.host;
    host.diagnostic(host.context, &passed, shown.c_str());
  }

  const cj_bridge_job &outer;
  const std::string &text;
};

std::optional<OpenClProgram> translateAndCheck(const cj_bridge_job &job,
                                               const cj_bridge_source &source) {
  std::optional<Translation> translation = translate(job, source);
  if (!translation) return {};
  std::optional<OpenClProgram> program =
      Check(job, translation->textWithLines).run(source.check_args);
  if (!program) return {};
  program->text = translation->text;
  program->buildOptions = translation->buildOptions;
  if (!translation->hostSource.empty()) record(job, CJ_RECORD_HOST_SOURCE, translation->hostSource);
  return program;
}

void compile(const cj_bridge_job &job, const cj_bridge_source &source) {
  std::optional<OpenClProgram> program = source.language == CJ_SOURCE_CUDA
                                             ? translateAndCheck(job, source)
                                             : describeOpenCl(job, source);
  if (!program) return;
  if (program->usesSubGroups) record(job, CJ_RECORD_SUB_GROUPS);
  record(job, {CJ_RECORD_OPENCL,
               {},
               {program->text.c_str(), program->wrappers.c_str(), program->buildOptions.c_str()},
               {}});
}

} // namespace

const Target openClTarget{compile, {}, nullptr, nullptr, nullptr};

} // namespace cj
