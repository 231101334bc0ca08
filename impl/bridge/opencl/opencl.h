// What the files for OpenCL's languages share.
#ifndef CJ_BRIDGE_OPENCL_H
#define CJ_BRIDGE_OPENCL_H

#include "bridge/stages.h"

#include <clang/AST/Decl.h>
#include <clang/Lex/PPCallbacks.h>

#include <map>

namespace cj {

// The start of the names of the structs of bytes in which a translated kernel takes pointers.
#define CJ_POINTERS_TYPE "cuda_pointers"

// builtins.cpp
// Gives a body to each built-in function that the module calls and the library can make.
void defineBuiltins(llvm::Module &module, const llvm::Module &library,
                    clang::CodeGenerator &generator);

// print.cpp
void lowerPrintf(llvm::Module &module, const Reporter &reporter);

// includes.cpp
// A source as one text, with its own headers in the place of their #include lines.
class Includes : public clang::PPCallbacks {
public:
  explicit Includes(const clang::SourceManager &sources) : sources(sources) {}
  // Of a range within one file. A range that lies in an earlier one is ignored.
  void replace(clang::CharSourceRange range, std::string text);
  [[nodiscard]] bool isUsers(clang::SourceLocation at) const;
  // With the macros of the options at its top. `withLines` adds #line directives.
  [[nodiscard]] std::string join(const clang::CompilerInstance &compiler, bool withLines) const;

  void InclusionDirective(clang::SourceLocation hash, const clang::Token &, llvm::StringRef, bool,
                          clang::CharSourceRange name, clang::OptionalFileEntryRef, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind kind) override;
  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override;
  void PragmaDirective(clang::SourceLocation hash, clang::PragmaIntroducerKind) override;

  std::vector<clang::FileID> files; // the user's, with the main one

private:
  struct Edit {
    unsigned end;
    std::string text;
    clang::FileID header;
  };
  void append(std::string &text, clang::FileID file, bool withLines) const;

  const clang::SourceManager &sources;
  std::map<clang::FileID, std::map<unsigned, Edit>> edits;
  std::vector<clang::FileID> preIncluded;
  Edit *lastInclude = nullptr;
};
// The line of a #line directive for that place.
std::string lineDirective(clang::PresumedLoc place);

} // namespace cj

#endif
