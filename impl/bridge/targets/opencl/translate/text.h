// The user's source as the parser saw it, from which a translation takes its layout, its comments
// and the macros that still mean the same.
#ifndef CJ_TRANSLATE_TEXT_H
#define CJ_TRANSLATE_TEXT_H

#include "bridge/clang/declarations.h"
#include "bridge/targets/opencl/includes.h"

#include <clang/Lex/Preprocessor.h>

namespace cj {

// A range of tokens after macro expansion, including both ends.
struct Span {
  int first = -1, last = -1;
  explicit operator bool() const { return first >= 0 && last >= first; }
};

struct Edit {
  Span span;
  std::string text;
};

// This character marks removed code. A line that has nothing else is dropped from the result.
constexpr char removed = '\1';

// CUDA has no trigraphs, but OpenCL C and C++11 do. This escapes them, in strings and in comments.
std::string withoutTrigraphs(std::string text);

// Returns a string literal for the text.
std::string quoted(llvm::StringRef text);

class SourceText : public clang::PPCallbacks {
public:
  SourceText(clang::Preprocessor &preprocessor, const Includes &includes)
      : preprocessor(preprocessor), sources(preprocessor.getSourceManager()), includes(includes) {}
  void take(const std::vector<clang::Token> &all);

  // Returns -1 for a token that is not the user's.
  [[nodiscard]] int index(clang::SourceLocation at) const;
  [[nodiscard]] Span span(clang::SourceRange range) const;
  // The span includes the leading attributes, specifiers and template header, which Clang's own
  // range leaves out.
  [[nodiscard]] Span span(const clang::Decl &declaration) const;
  [[nodiscard]] bool is(int token, clang::tok::TokenKind kind) const;
  [[nodiscard]] std::string spelling(int token) const;
  [[nodiscard]] clang::SourceLocation location(int token) const;
  // If an attribute starts at this token, returns the token after it. Otherwise returns this token.
  [[nodiscard]] int pastAttribute(int token) const;

  // Returns the span's text with the edits applied. The edits must not overlap.
  std::string render(Span span, std::vector<Edit> edits = {});
  [[nodiscard]] bool spells(Span span, llvm::StringRef text) const;
  // Whether the span is exactly one use of a macro that OpenCL has too, such as FLT_MAX.
  [[nodiscard]] bool isCommonMacro(Span span) const;

  // The white space and comments before a token.
  std::string gapBefore(int token);
  // The comments on the lines before a place, and the one at the end of its line.
  std::string commentBefore(clang::SourceLocation at);
  std::string commentAfter(clang::SourceLocation at);
  // The comment at the top of the main file, if a directive or an empty line follows it.
  std::string heading();

  bool dependsOnStandard = false;
  bool dependsOnLines = false; // through __FILE__, __LINE__ or assert
  llvm::StringSet<> identifiers;
  llvm::StringSet<> qualifiedGlobals; // the names that follow a leading ::
  std::function<bool(llvm::StringRef)> isReserved;
  std::function<void(llvm::StringRef name, const clang::MacroInfo &)> onMacroKept;

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                    clang::SourceRange, const clang::MacroArgs *) override;
  void MacroDefined(const clang::Token &name, const clang::MacroDirective *) override;
  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation) override;

private:
  using Place = std::pair<clang::FileID, unsigned>;
  [[nodiscard]] Span expansion(int token) const;
  [[nodiscard]] std::pair<Place, Place> extent(int token) const;
  std::optional<std::string> keepMacro(Span whole, llvm::ArrayRef<Edit> edits);
  const std::string &filler(clang::FileID file);

  clang::Preprocessor &preprocessor;
  const clang::SourceManager &sources;
  const Includes &includes;
  std::vector<clang::Token> tokens;
  llvm::DenseMap<clang::SourceLocation, int> indices;
  std::multimap<Place, std::pair<llvm::StringRef, const clang::MacroInfo *>> expansions;
  llvm::StringMap<unsigned> definitions;
  std::vector<clang::SourceRange> skipped;
  std::map<clang::FileID, std::string> fillers;
  size_t headingSize = 0;
};

} // namespace cj

#endif
