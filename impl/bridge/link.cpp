// Makes one whole program of the bitcode of relocatable ones.
#include "bridge/passes/passes.h"
#include "bridge/stages.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

using namespace llvm;

namespace cj {

std::unique_ptr<Module> readParts(const cj_bridge_job &job, LLVMContext &context,
                                  const Reporter &reporter) {
  std::unique_ptr<Module> whole;
  for (const cj_bridge_file &file : ArrayRef(job.parts, job.part_count)) {
    auto part = parseBitcodeFile({{file.text, file.size}, file.name}, context);
    if (!part) reporter.error({}, toString(part.takeError()));
    else if (whole) Linker::linkModules(*whole, std::move(*part));
    else whole = std::move(*part);
    if (reporter.failed()) return nullptr;
  }
  StringSet<> exported;
  for (const char *symbol : ArrayRef(job.exported, job.exported_count)) exported.insert(symbol);
  keepOnly(*whole, exported);
  CJ_RUN(job, mergeDynamicShared, *whole, true);
  return whole;
}

void link(const cj_bridge_job &job) {
  Reporter reporter(job.host);
  LLVMContext context;
  reporter.listenTo(context);
  if (std::unique_ptr<Module> whole = readParts(job, context, reporter))
    emitKernels(job, *whole, reporter);
}

} // namespace cj
