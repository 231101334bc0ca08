// NVRTC reads the body of a template again for each instantiation, when it knows what every name
// means. Clang reads it once, where it is written. So code for NVRTC can leave out `typename` and
// `template`, and can use a class that is completed further down.
//
// We get the same effect by reading the source again. When Clang meets such a place, which is an
// error, a hook reports a hint: this name is a type, this name is a template, or this body must be
// parsed at the end. The host repeats a failed compile with the hints that it has collected. Valid
// code compiles the first time, so no hint can change its meaning. A hint holds for all
// instantiations, and one that does not fit an instantiation causes an error there.
#include "bridge/clang/hooks/hooks.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/xxhash.h>

using namespace clang;

namespace cj {
namespace {

// Clang's encoding of a location can differ from one reading to the next, so we use files and
// offsets. A pasted token has no place of its own in a file.
uint64_t keyOf(const Sema &sema, Hint hint, SourceLocation name) {
  const SourceManager &sources = sema.getSourceManager();
  SmallString<256> text;
  llvm::raw_svector_ostream stream(text);
  stream << static_cast<int>(hint);
  for (SourceLocation place : {sources.getExpansionLoc(name), sources.getSpellingLoc(name)})
    if (StringRef file = sources.getFilename(place); !file.empty())
      stream << ' ' << sources.getFileOffset(place) << ' ' << file;
  bool inSource =
      sema.TUKind == TU_Complete && sources.isWrittenInMainFile(sources.getExpansionLoc(name));
  return llvm::xxh3_64bits(text) >> 1 | (inSource ? CJ_HINT_IN_SOURCE : 0);
}

bool isKnown(uint64_t key) {
  const cj_bridge_source &source = ActiveSource::get().source;
  return llvm::is_contained(ArrayRef(source.hints, source.hint_count), key);
}

void report(uint64_t key) {
  const cj_bridge_host &host = ActiveSource::get().job.host;
  if (host.hint) host.hint(host.context, key);
}

} // namespace

void reportHint(const Sema &sema, Hint hint, SourceLocation name) {
  if (compilesCuda(sema.getLangOpts())) report(keyOf(sema, hint, name));
}

bool hasHint(const Sema &sema, Hint hint, SourceLocation name) {
  return ActiveSource::get().source.hint_count && isKnown(keyOf(sema, hint, name));
}

void reportHint(HeaderHint hint) { report(llvm::to_underlying(hint)); }

bool hasHint(HeaderHint hint) { return isKnown(llvm::to_underlying(hint)); }

} // namespace cj
