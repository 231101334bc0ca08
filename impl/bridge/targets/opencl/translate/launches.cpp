// Rewrites the tokens of host code that only a CUDA compiler understands, such as <<<...>>>. This
// works on raw tokens, so that it also reaches macros and the #if branches that were not parsed.
#include "bridge/targets/opencl/translate/translator.h"

using namespace clang;

namespace cj {
namespace {

class Tokens {
public:
  Tokens(const ASTContext &context, FileID file) : sources(context.getSourceManager()) {
    Lexer lexer(file, sources.getBufferOrFake(file), sources, context.getLangOpts());
    do lexer.LexFromRawLexer(all.emplace_back());
    while (all.back().isNot(tok::eof));
  }

  // Beyond either end, this is the end of the file.
  const Token &operator[](int at) const {
    return all[std::min(static_cast<size_t>(at), all.size() - 1)];
  }

  [[nodiscard]] StringRef text(int first, int last) const {
    const char *begin = sources.getCharacterData((*this)[first].getLocation());
    return {begin,
            static_cast<size_t>(sources.getCharacterData((*this)[last].getEndLoc()) - begin)};
  }

  // Returns the >>> that belongs to this <<<, or -1.
  [[nodiscard]] int endOfConfiguration(int at) const {
    for (int depth = 0; (*this)[++at].isNot(tok::eof) && depth >= 0; depth += opens(at))
      if (!depth && (*this)[at].is(tok::greatergreatergreater)) return at;
    return -1;
  }

  // Returns the first token of the postfix expression that ends just before this one.
  [[nodiscard]] int startOfCallee(int at) const {
    for (;;) {
      const Token &last = (*this)[at - 1];
      if (last.isOneOf(tok::r_paren, tok::r_square) || closesAngles(at - 1)) {
        at = startOfGroup(at - 1);
        if (last.is(tok::r_paren) && !continuesName(at)) return at;
        continue;
      }
      if (last.isNot(tok::raw_identifier)) return at;
      at -= text(at - 2, at - 2) == "template" ? 2 : 1;
      if (!(*this)[at - 1].isOneOf(tok::coloncolon, tok::period, tok::arrow, tok::hashhash))
        return at;
      at--;
      if ((*this)[at].is(tok::coloncolon) && !continuesName(at) && !closesAngles(at - 1)) return at;
    }
  }

private:
  [[nodiscard]] int opens(int at) const {
    return (*this)[at].isOneOf(tok::l_paren, tok::l_square, tok::l_brace) -
           (*this)[at].isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
  }

  [[nodiscard]] int closesAngles(int at) const {
    return (*this)[at].isOneOf(tok::greater, tok::greatergreater, tok::greatergreatergreater)
               ? static_cast<int>((*this)[at].getLength())
               : 0;
  }

  [[nodiscard]] int startOfGroup(int at) const {
    int depth = opens(at);
    for (int angles = closesAngles(at); (depth || angles > 0) && at > 0; depth += opens(at))
      if (at--; !depth) angles += closesAngles(at) - (*this)[at].is(tok::less);
    return at;
  }

  // Whether the token follows a name in the same expression.
  [[nodiscard]] bool continuesName(int at) const {
    return (*this)[at - 1].is(tok::raw_identifier) && !(*this)[at].isAtStartOfLine() &&
           text(at - 2, at - 2) != "define" &&
           !llvm::is_contained({"else", "do", "return"}, text(at - 1, at - 1));
  }

  const SourceManager &sources;
  std::vector<Token> all;
};

} // namespace

void rewriteCudaTokens(Includes &includes, const ASTContext &context, FileID file) {
  const Tokens tokens(context, file);
  auto replace = [&](int first, int last, std::string text) {
    includes.replace(
        CharSourceRange::getCharRange(tokens[first].getLocation(), tokens[last].getEndLoc()),
        std::move(text));
  };
  for (int at = 0; tokens[at].isNot(tok::eof); at++) {
    StringRef spelling = tokens.text(at, at);
    if (spelling == "__noinline__" &&
        !tokens[at - 1].isOneOf(tok::l_paren, tok::coloncolon, tok::comma) &&
        !llvm::is_contained({"define", "ifdef", "ifndef", "undef", "defined"},
                            tokens.text(at - 1, at - 1)))
      replace(at, at, "__attribute__((noinline))");
    if (tokens[at].isLiteral() && spelling.contains("??") &&
        !spelling.take_front(spelling.find_first_of("\"'")).ends_with("R"))
      replace(at, at, withoutTrigraphs(spelling.str()));
    if (tokens[at].isNot(tok::lesslessless) || tokens.text(at - 1, at - 1) == "operator") continue;
    int end = tokens.endOfConfiguration(at);
    if (end < 0) continue;
    // The configuration must come first, so the callee moves behind it.
    int start = tokens.startOfCallee(at);
    std::string callee;
    for (int part = start; part < at; part++)
      callee +=
          (part > start && tokens[part - 1].getEndLoc() != tokens[part].getLocation() ? " " : "") +
          tokens.text(part, part).str();
    std::string call = "cuda_configure(";
    for (size_t lines = tokens.text(start, at).count('\n'); lines; lines--) call += "\\\n";
    replace(start, at, call);
    replace(end, end, ") ? (void)0 : " + callee);
  }
}

} // namespace cj
