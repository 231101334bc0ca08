// Answers questions about a source with Clang's raw lexer, which reads no header and expands no
// macro.
#include "bridge/clang/clang.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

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

// Splits the top of a source into pieces. It need not be exact about where a declaration ends,
// because a top that ends anywhere else does not compile.
class TopScanner : Scanner {
public:
  explicit TopScanner(StringRef text) : Scanner(text), text(text) {}

  // Returns false at the end of the top.
  bool take(cj_bridge_piece &piece) {
    if (token.is(tok::eof)) return false;
    piece = {};
    piece.start = start();
    line += static_cast<uint32_t>(linesIn(text.slice(counted, piece.start)));
    counted = piece.start;
    piece.line = line;
    if (!(token.is(tok::hash) && token.isAtStartOfLine() ? takeDirective(piece) : takeCode(piece)))
      return false;
    piece.conditionals = static_cast<uint32_t>(inFirstBranch.size());
    piece.may_be_last = !brackets && complete && !llvm::is_contained(inFirstBranch, false) &&
                        piece.kind != CJ_PIECE_IF && piece.kind != CJ_PIECE_ASIDE &&
                        !piece.macro_size;
    return true;
  }

private:
  static size_t linesIn(StringRef part) {
    return part.count('\n') + part.count('\r') - part.count("\r\n");
  }

  [[nodiscard]] uint32_t start() const { return end() - token.getLength(); }
  [[nodiscard]] uint32_t end() const { return static_cast<uint32_t>(offset()); }

  [[nodiscard]] bool beginsKernel(StringRef name) const {
    return !name.empty() && llvm::is_contained(kernelWords, name);
  }

  // The piece ends with its last token, so we can end the top there only if no comment is open.
  [[nodiscard]] bool endsItsLine(const cj_bridge_piece &piece) const {
    StringRef after = text.drop_front(piece.end);
    StringRef rest = after.take_front(after.find_first_of("\r\n"));
    return rest.size() < after.size() && rest.count("/*") == rest.count("*/") &&
           !rest.rtrim().ends_with("\\");
  }

  bool takeDirective(cj_bridge_piece &piece) {
    piece.end = end();
    SmallVector<Token, 4> first;
    for (; nextInLine(); piece.end = end()) {
      if (first.empty() && token.isNot(tok::raw_identifier)) return false;
      if (first.size() < 3) first.push_back(token);
      if (first.size() == 2 && !piece.macro_size && !word().empty())
        piece.macro_start = start(), piece.macro_size = token.getLength();
      if (beginsKernel(word()) && first.size() == 3 && first[0].getRawIdentifier() == "define")
        kernelWords.push_back(text.substr(piece.macro_start, piece.macro_size));
      piece.knows_its_place |= word().starts_with("__LINE") || word().starts_with("__FILE");
      if (first.size() <= 2 && token.needsCleaning()) return false;
    }
    next();
    auto wordAt = [&](size_t index) {
      return index < first.size() && first[index].is(tok::raw_identifier)
                 ? first[index].getRawIdentifier()
                 : "";
    };
    StringRef name = wordAt(0);
    bool hasParameters = first.size() == 3 && text[piece.macro_start + piece.macro_size] == '(';
    if (name != "define" || hasParameters || !inFirstBranch.empty() || !llvm::isASCII(wordAt(1)) ||
        wordAt(1).contains('\\'))
      piece.macro_size = 0;
    if (name.starts_with("include")) piece.kind = CJ_PIECE_INCLUDE;
    if (name.starts_with("if")) {
      piece.kind = CJ_PIECE_IF;
      inFirstBranch.push_back(true);
      // The rest of the source gets "#if 1" in its place.
      if (text.slice(piece.start, piece.end).find_first_of("\r\n") < 5 ||
          piece.end - piece.start < 5)
        return false;
    }
    if (name.starts_with("el") || name == "endif") {
      if (inFirstBranch.empty()) return false;
      inFirstBranch.back() = false;
      if (name == "endif") inFirstBranch.pop_back();
    }
    if (name == "line" && !takeLine(first, piece)) return false;
    if (name == "pragma" && wordAt(1) == "once" && inFirstBranch.empty())
      piece.kind = CJ_PIECE_ASIDE;
    else if (name == "pragma" && !brackets && !wordAt(1).contains("diag_")) return false;
    return endsItsLine(piece);
  }

  bool takeLine(ArrayRef<Token> first, cj_bridge_piece &piece) {
    uint32_t number = 0;
    if (first.size() != 2 || first[1].isNot(tok::numeric_constant) || !inFirstBranch.empty() ||
        StringRef(first[1].getLiteralData(), first[1].getLength()).getAsInteger(10, number))
      return false;
    piece.kind = CJ_PIECE_ASIDE;
    line = number - 1;
    counted = piece.end;
    return true;
  }

  // Takes code up to a directive, or up to the end of a line that ends a declaration.
  bool takeCode(cj_bridge_piece &piece) {
    do {
      if (beginsKernel(word())) return false;
      brackets += token.isOneOf(tok::l_brace, tok::l_paren, tok::l_square);
      brackets -= token.isOneOf(tok::r_brace, tok::r_paren, tok::r_square);
      complete = token.isOneOf(tok::semi, tok::r_brace);
      piece.knows_its_place |= !token.isOneOf(tok::raw_identifier, tok::semi, tok::coloncolon);
      piece.end = end();
      next();
    } while (token.isNot(tok::eof) &&
             !(token.isAtStartOfLine() && (token.is(tok::hash) || (complete && !brackets))));
    return endsItsLine(piece);
  }

  StringRef text;
  SmallVector<bool> inFirstBranch;                  // for each open conditional
  SmallVector<StringRef> kernelWords{"__global__"}; // and the macros that stand for it
  int brackets = 0;
  bool complete = true; // whether the last token of code can end a declaration
  uint32_t line = 1;
  size_t counted = 0; // the offset at which `line` holds
};

} // namespace

size_t scanTop(StringRef text, llvm::MutableArrayRef<cj_bridge_piece> pieces) {
  TopScanner scanner(text);
  size_t count = 0;
  while (count < pieces.size() && scanner.take(pieces[count])) count++;
  return count;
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
