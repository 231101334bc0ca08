// Writes bitcode, and links the embedded libraries.
#include "bridge/support/support.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

using namespace llvm;

namespace cj {
namespace {

// Each relocatable object gets a private copy of the symbols that it took from the library.
void hideLibrary(Module &module, const StringSet<> &symbols) {
  for (const auto &symbol : symbols)
    if (GlobalValue *value = module.getNamedValue(symbol.first()))
      value->setLinkage(GlobalValue::InternalLinkage);
}

} // namespace

SmallString<0> bitcodeOf(const Module &module) {
  SmallString<0> bitcode;
  // This leaves out the table of symbols, which only a system's linker reads.
  BitcodeWriter writer(bitcode);
  writer.writeModule(module);
  writer.writeStrtab();
  return bitcode;
}

std::unique_ptr<Module> openLibrary(const cj_bridge_job &job, const char *path,
                                    LLVMContext &context, const Reporter &reporter) {
  cj_bridge_file file{};
  if (job.host.open(job.host.context, path, &file)) {
    reporter.error({}, "cannot unpack the built-in library");
    return nullptr;
  }
  auto library = getLazyBitcodeModule({{file.text, file.size}, file.name}, context);
  if (library) return std::move(*library);
  reporter.error({}, toString(library.takeError()));
  return nullptr;
}

void linkLibrary(Module &module, std::unique_ptr<Module> library) {
  if (library) Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, hideLibrary);
}

} // namespace cj
