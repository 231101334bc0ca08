// Answers questions about a source with Clang's raw lexer, which reads no header and expands no
// macro.
#include "bridge/clang/clang.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

using namespace clang;

namespace cj {
namespace {

LangOptions cudaLanguage() {
  LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.CUDA = language.LineComment = language.RawStringLiterals = true;
  return language;
}

class Scanner {
public:
  explicit Scanner(StringRef text)
      : text(text), lexer({}, language, text.begin(), text.begin(), text.end()) {
    next();
  }

  void next() { lexer.LexFromRawLexer(token); }

  // Returns false, and stops after the newline, at the end of a directive.
  bool nextInLine() {
    lexer.setParsingPreprocessorDirective(true);
    next();
    return !token.isOneOf(tok::eod, tok::eof);
  }

  [[nodiscard]] StringRef word() const {
    return token.is(tok::raw_identifier) ? token.getRawIdentifier() : "";
  }

  // The offset just after the current token.
  [[nodiscard]] size_t offset() const {
    return static_cast<size_t>(lexer.getBufferLocation() - text.begin());
  }

  Token token{};

private:
  const LangOptions language = cudaLanguage();
  StringRef text;
  Lexer lexer;
};

} // namespace

size_t findPreamble(StringRef text) {
  Scanner scanner(text);
  size_t end = 0;
  unsigned depth = 0;
  bool included = false;
  while (scanner.token.is(tok::hash)) {
    bool empty = !scanner.nextInLine();
    StringRef directive = empty ? "" : scanner.word();
    // A line marker or a pragma ends the preamble, because its effect would not outlast the
    // precompiled header.
    if (directive == "line" || (!empty && scanner.token.is(tok::numeric_constant)) ||
        (directive == "pragma" && !(scanner.nextInLine() && scanner.word() == "once")))
      break;
    if (directive.starts_with("if")) depth++;
    if (directive == "endif" && depth) depth--;
    included |= directive.starts_with("include");
    while (!empty && scanner.nextInLine()) {}
    // A directive with no newline after it is at the very end of the text.
    size_t next = scanner.offset();
    if (!StringRef("\r\n").contains(text[next - 1])) break;
    if (included && !depth) end = next, included = false;
    scanner.next();
  }
  return end;
}

bool hasHostCode(StringRef text) {
  StringRef before;
  for (Scanner scanner(text); !scanner.token.is(tok::eof); scanner.next()) {
    if (scanner.token.is(tok::lesslessless) ||
        (scanner.token.is(tok::l_paren) &&
         llvm::is_contained({"main", "cudaMalloc", "cudaMemcpy", "cudaFree"}, before)))
      return true;
    before = scanner.word();
  }
  return false;
}

} // namespace cj
