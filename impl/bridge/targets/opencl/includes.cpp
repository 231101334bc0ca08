#include "bridge/targets/opencl/includes.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>

using namespace clang;

namespace cj {
namespace {

// We remove carriage returns from the text that we pass on, so lines that end in CR alone would be
// joined.
void refuseLoneReturns(const SourceManager &sources, FileID file) {
  StringRef text = sources.getBufferData(file).rtrim('\r');
  size_t at = text.find('\r');
  while (at != StringRef::npos && (text[at + 1] == '\n' || text[at + 1] == '\r'))
    at = text.find('\r', at + 1);
  if (at == StringRef::npos) return;
  DiagnosticsEngine &engine = sources.getDiagnostics();
  engine.Report(sources.getComposedLoc(file, static_cast<unsigned>(at)),
                engine.getCustomDiagID(DiagnosticsEngine::Fatal,
                                       "this line ends in CR alone; save it with LF or CRLF"));
}

} // namespace

std::string lineDirective(PresumedLoc place) {
  std::string line = "#line " + std::to_string(place.getLine()) + " \"";
  llvm::raw_string_ostream(line).write_escaped(place.getFilename());
  return line + "\"\n";
}

bool Includes::isUsers(SourceLocation at) const {
  return at.isValid() && llvm::is_contained(files, sources.getFileID(sources.getExpansionLoc(at)));
}

void Includes::replace(CharSourceRange range, std::string text) {
  auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
  edits[file][begin] = {sources.getFileOffset(range.getEnd()), std::move(text), {}};
}

void Includes::InclusionDirective(SourceLocation hash, const Token &, StringRef, bool,
                                  CharSourceRange name, OptionalFileEntryRef header, StringRef,
                                  StringRef, const Module *, bool,
                                  SrcMgr::CharacteristicKind kind) {
  lastInclude = nullptr;
  bool standsForCuda = header && (header->getName().starts_with(CJ_EMBEDDED "translate/") ||
                                  header->getName().starts_with(CJ_EMBEDDED "program/"));
  if (!isUsers(hash) || (SrcMgr::isSystem(kind) && !standsForCuda)) return;
  StringRef rest = sources.getCharacterData(sources.getExpansionLoc(name.getBegin()));
  size_t length = name.getBegin().isMacroID() ? rest.find('\n')
                                              : sources.getFileOffset(name.getEnd()) -
                                                    sources.getFileOffset(name.getBegin());
  SourceLocation end = sources.getExpansionLoc(name.getBegin())
                           .getLocWithOffset(static_cast<int>(std::min(length, rest.size())));
  replace(CharSourceRange::getCharRange(hash, end), "");
  lastInclude = &edits[sources.getFileID(hash)][sources.getFileOffset(hash)];
}

void Includes::LexedFileChanged(FileID file, LexedFileChangeReason reason,
                                SrcMgr::CharacteristicKind kind, FileID, SourceLocation) {
  Edit *include = std::exchange(lastInclude, nullptr);
  OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (reason != LexedFileChangeReason::EnterFile || SrcMgr::isSystem(kind) || !entry) return;
  if (!include && entry->getName().starts_with(CJ_EMBEDDED)) {
    // Kernels use such a library with no #include, and the joined text does not need it.
    if (entry->getName().starts_with(CJ_EMBEDDED "translate/libraries/")) files.push_back(file);
    return;
  }
  if (include) include->header = file;
  else if (file != sources.getMainFileID()) preIncluded.push_back(file);
  files.push_back(file);
  refuseLoneReturns(sources, file);
}

void Includes::PragmaDirective(SourceLocation hash, PragmaIntroducerKind) {
  if (!hash.isFileID() || !isUsers(hash)) return;
  const char *start = sources.getCharacterData(hash);
  StringRef rest(start, std::strcspn(start, "\n"));
  if (rest.consume_front("#") && (rest = rest.ltrim()).consume_front("pragma") &&
      (rest = rest.ltrim()).consume_front("once"))
    replace(CharSourceRange::getCharRange(
                hash, hash.getLocWithOffset(static_cast<int>(rest.data() - start))),
            "");
}

void Includes::append(std::string &text, FileID file, Lines lines) const {
  StringRef whole = sources.getBufferData(file);
  unsigned done = whole.starts_with("\xef\xbb\xbf") ? 3 : 0;
  auto mark = [&] {
    if (!lines) return;
    PresumedLoc place = sources.getPresumedLoc(sources.getComposedLoc(file, done));
    StringRef path = place.getFilename();
    StringRef main = sources.getBufferName(sources.getLocForStartOfFile(sources.getMainFileID()));
    if (lines == relativePaths) path.consume_front(main.take_front(main.rfind('/') + 1));
    if (!text.empty() && text.back() != '\n') text += '\n';
    text += lineDirective({path.str().c_str(), {}, place.getLine(), 1, {}});
  };
  auto copyUpTo = [&](size_t end) {
    llvm::copy_if(whole.slice(done, end), std::back_inserter(text),
                  [](char c) { return c != '\r'; });
  };
  mark();
  if (auto found = edits.find(file); found != edits.end())
    for (const auto &[begin, edit] : found->second) {
      if (begin < done) continue;
      copyUpTo(begin);
      text += edit.text;
      done = edit.end;
      if (edit.header.isValid()) append(text, edit.header, lines);
      if (edit.header.isValid() ||
          whole.slice(begin, done).count('\n') != StringRef(edit.text).count('\n'))
        mark();
    }
  copyUpTo(whole.size());
  if (!text.empty() && text.back() != '\n') text += '\n';
}

std::string Includes::join(const CompilerInstance &compiler, Lines lines) const {
  std::string text;
  for (const auto &[macro, undefined] : compiler.getPreprocessorOpts().Macros) {
    auto [name, value] = StringRef(macro).split('=');
    if (name == "__CUDA_ARCH__" || name == "__FAST_RELAXED_MATH__") continue;
    text += undefined ? "#undef " + macro + "\n"
                      : ("#define " + name + " " + (name == macro ? "1" : value) + "\n").str();
  }
  for (FileID file : preIncluded) append(text, file, lines);
  append(text, sources.getMainFileID(), lines);
  return text;
}

} // namespace cj
