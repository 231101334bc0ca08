// Joins a source and the user's headers into one text, because a device's compiler gets no files.
#ifndef CJ_INCLUDES_H
#define CJ_INCLUDES_H

#include "bridge/clang/clang.h"

#include <clang/Lex/PPCallbacks.h>

#include <map>

namespace cj {

class Includes : public clang::PPCallbacks {
public:
  explicit Includes(const clang::SourceManager &sources) : sources(sources) {}
  // The range must lie within one file. A range inside one that was replaced earlier is ignored.
  void replace(clang::CharSourceRange range, std::string text);
  [[nodiscard]] bool isUsers(clang::SourceLocation at) const;
  // Whether the text has #line directives, and whether their paths start at the source's own
  // folder.
  enum Lines : uint8_t { noLines, fullPaths, relativePaths };
  // The text starts with the macros that the options define.
  [[nodiscard]] std::string join(const clang::CompilerInstance &compiler, Lines lines) const;

  void InclusionDirective(clang::SourceLocation hash, const clang::Token &, llvm::StringRef, bool,
                          clang::CharSourceRange name, clang::OptionalFileEntryRef, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind kind) override;
  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override;
  void PragmaDirective(clang::SourceLocation hash, clang::PragmaIntroducerKind) override;

  std::vector<clang::FileID> files; // the user's files, including the main one

private:
  struct Edit {
    unsigned end;
    std::string text;
    clang::FileID header;
  };
  void append(std::string &text, clang::FileID file, Lines lines) const;

  const clang::SourceManager &sources;
  std::map<clang::FileID, std::map<unsigned, Edit>> edits;
  std::vector<clang::FileID> preIncluded;
  Edit *lastInclude = nullptr;
};

// A #line directive for that place, with its newline.
std::string lineDirective(clang::PresumedLoc place);

} // namespace cj

#endif
