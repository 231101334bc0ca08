#include "bridge/targets/opencl/translate/text.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace cj {
namespace {

// In a filler, this replaces each character of code or of a directive.
constexpr char hidden = '\0';

bool isCommon(StringRef macro) {
  return llvm::is_contained({"FLT_MAX",     "FLT_MIN",   "FLT_EPSILON", "DBL_MAX",  "DBL_MIN",
                             "DBL_EPSILON", "INT_MAX",   "INT_MIN",     "UINT_MAX", "LONG_MAX",
                             "LONG_MIN",    "ULONG_MAX", "SHRT_MAX",    "SHRT_MIN", "INFINITY",
                             "NAN",         "M_PI",      "M_PI_2",      "M_PI_4",   "M_1_PI",
                             "M_E",         "M_LN2",     "M_LN10",      "M_SQRT2",  "M_SQRT1_2"},
                            macro);
}

bool isPlainUnrolling(StringRef directive) {
  std::string words;
  llvm::copy_if(directive.split("//").first, std::back_inserter(words),
                [](char c) { return !llvm::isSpace(c) && !llvm::isDigit(c); });
  return words == "#pragmaunroll" || words == "#pragmanounroll";
}

std::string visible(StringRef text) {
  std::string shown;
  llvm::copy_if(text, std::back_inserter(shown), [](char c) { return c != hidden && c != '\r'; });
  return shown;
}

// Appends text, with a space first if it would otherwise merge with the previous token.
void append(std::string &text, StringRef more) {
  auto inWord = [](char c) { return isAsciiIdentifierContinue(static_cast<unsigned char>(c)); };
  if (!text.empty() && !more.empty() &&
      ((inWord(text.back()) && inWord(more[0])) || (text.back() == '/' && more[0] == '*') ||
       (text.back() == more[0] && StringRef("+-&").contains(more[0]))))
    text += ' ';
  text += more;
}

} // namespace

std::string withoutTrigraphs(std::string text) {
  for (size_t at = 0; (at = text.find("??", at)) != std::string::npos; at++)
    if (StringRef("=/'()!<>-").contains(text[at + 2])) text.insert(at + 1, "\\");
  return text;
}

std::string quoted(StringRef text) {
  std::string literal = "\"";
  llvm::raw_string_ostream(literal).write_escaped(text);
  return withoutTrigraphs(literal + "\"");
}

void SourceText::MacroExpands(const Token &name, const MacroDefinition &definition, SourceRange,
                              const MacroArgs *) {
  if (!includes.isUsers(name.getLocation())) return;
  StringRef spelled = name.getIdentifierInfo()->getName();
  dependsOnStandard |= spelled == "__cplusplus" || spelled.starts_with("__cpp_");
  dependsOnLines |= spelled == "__FILE__" || spelled == "__LINE__" || spelled == "assert";
  // We ignore expansions inside a macro that OpenCL has too, such as FLT_MAX.
  SourceLocation at = name.getLocation();
  for (; at.isMacroID(); at = sources.getImmediateMacroCallerLoc(at))
    if (isCommon(Lexer::getImmediateMacroName(at, sources, preprocessor.getLangOpts()))) return;
  expansions.insert({sources.getDecomposedExpansionLoc(name.getLocation()),
                     {spelled, definition.getMacroInfo()}});
}

void SourceText::MacroDefined(const Token &name, const MacroDirective *) {
  definitions[name.getIdentifierInfo()->getName()]++;
}

void SourceText::SourceRangeSkipped(SourceRange range, SourceLocation) {
  if (includes.isUsers(range.getBegin())) skipped.push_back(range);
}

void SourceText::take(const std::vector<Token> &all) {
  for (const Token &token : all) {
    if (token.is(tok::eof) || !includes.isUsers(token.getLocation())) continue;
    int count = static_cast<int>(tokens.size());
    if (token.is(tok::identifier)) {
      identifiers.insert(token.getIdentifierInfo()->getName());
      if (is(count - 1, tok::coloncolon) && !is(count - 2, tok::identifier))
        qualifiedGlobals.insert(token.getIdentifierInfo()->getName());
    }
    indices[token.getLocation()] = count;
    tokens.push_back(token);
  }
}

int SourceText::index(SourceLocation at) const {
  if (auto found = indices.find(at); found != indices.end()) return found->second;
  if (at.isInvalid()) return -1;
  // The parser splits >> where it closes templates.
  SourceLocation whole = at.isMacroID() ? sources.getImmediateExpansionRange(at).getBegin() : at;
  for (int back = 0; back < 3; back++)
    if (auto found = indices.find(whole.getLocWithOffset(-back)); found != indices.end())
      if (is(found->second, tok::greatergreater) || is(found->second, tok::greatergreatergreater))
        return found->second;
  return -1;
}

Span SourceText::span(SourceRange range) const {
  return {index(range.getBegin()), index(range.getEnd())};
}

Span SourceText::span(const Decl &declaration) const {
  const TemplateDecl *head = declaration.getDescribedTemplate();
  Span found = span((head ? *head : declaration).getSourceRange());
  for (int before = found.first - 1; found && before >= 0; before--) {
    const Token &token = tokens[static_cast<size_t>(before)];
    if (token.isOneOf(tok::semi, tok::l_brace, tok::r_brace) || found.first - before > 64) break;
    if (pastAttribute(before) == found.first ||
        (before + 1 == found.first &&
         token.isOneOf(tok::kw_static, tok::kw_inline, tok::kw_extern, tok::kw_constexpr,
                       tok::kw_const, tok::kw_volatile, tok::string_literal)))
      found.first = before;
  }
  return found;
}

bool SourceText::is(int token, tok::TokenKind kind) const {
  return static_cast<size_t>(token) < tokens.size() && tokens[static_cast<size_t>(token)].is(kind);
}

std::string SourceText::spelling(int token) const {
  return static_cast<size_t>(token) < tokens.size()
             ? preprocessor.getSpelling(tokens[static_cast<size_t>(token)])
             : "";
}

SourceLocation SourceText::location(int token) const {
  return static_cast<size_t>(token) < tokens.size()
             ? tokens[static_cast<size_t>(token)].getLocation()
             : SourceLocation();
}

int SourceText::pastAttribute(int token) const {
  if (!is(token, tok::kw___attribute) && !is(token, tok::kw_alignas)) return token;
  int depth = 0;
  do {
    token++;
    depth += is(token, tok::l_paren) - is(token, tok::r_paren);
  } while (depth > 0 && location(token).isValid());
  return token + 1;
}

// Returns all the tokens of the macro expansion that this token came from, or else just the token.
Span SourceText::expansion(int token) const {
  Span whole{token, token};
  if (!location(token).isMacroID()) return whole;
  auto together = [&, start = sources.getExpansionLoc(location(token))](int other) {
    return location(other).isMacroID() && sources.getExpansionLoc(location(other)) == start;
  };
  while (together(whole.first - 1)) whole.first--;
  while (together(whole.last + 1)) whole.last++;
  return whole;
}

// Returns where the token starts and ends in its file, or where the macro use that produced it
// does.
std::pair<SourceText::Place, SourceText::Place> SourceText::extent(int token) const {
  CharSourceRange range = sources.getExpansionRange(location(token));
  Place end = sources.getDecomposedLoc(range.getEnd());
  end.second += Lexer::MeasureTokenLength(range.getEnd(), sources, preprocessor.getLangOpts());
  return {sources.getDecomposedLoc(range.getBegin()), end};
}

// Returns a copy of the file that keeps only white space, comments and unroll pragmas. Everything
// else is hidden.
const std::string &SourceText::filler(FileID file) {
  auto [entry, isNew] = fillers.try_emplace(file, sources.getBufferData(file));
  std::string &text = entry->second;
  if (!isNew) return text;
  StringRef whole = sources.getBufferData(file);
  auto hide = [&](size_t begin, size_t end) {
    std::fill(text.data() + begin, text.data() + std::min(end, text.size()), hidden);
  };
  auto lineStart = [&](size_t at) { return whole.take_front(at).rtrim(" \t").size(); };
  if (whole.starts_with("\xef\xbb\xbf")) hide(0, 3);
  Lexer lexer(file, sources.getBufferOrFake(file), sources, preprocessor.getLangOpts());
  lexer.SetCommentRetentionState(true);
  size_t directive = StringRef::npos;
  size_t end = 0;
  for (Token token{}; token.isNot(tok::eof) || !end;) {
    lexer.LexFromRawLexer(token);
    size_t begin = sources.getFileOffset(token.getLocation());
    if (directive != StringRef::npos && (token.isAtStartOfLine() || token.is(tok::eof))) {
      size_t next = std::min(whole.find('\n', end), whole.size()) + 1;
      if (isPlainUnrolling(whole.slice(directive, end)))
        llvm::copy(whole.slice(directive, end), &text[directive]);
      else hide(lineStart(directive), next);
      directive = StringRef::npos;
    }
    if (token.is(tok::eof)) break;
    if (token.is(tok::hash) &&
        whole.take_front(lineStart(begin)).take_back().trim("\n\xbf").empty())
      directive = begin;
    end = begin + token.getLength();
    if (token.isNot(tok::comment)) hide(begin, end);
  }
  for (SourceRange range : skipped)
    if (sources.getFileID(range.getBegin()) == file)
      hide(sources.getFileOffset(range.getBegin()), sources.getFileOffset(range.getEnd()));
  return text;
}

std::string SourceText::gapBefore(int token) {
  if (token < 1) return "";
  auto [file, begin] = extent(token - 1).second;
  auto [next, end] = extent(token).first;
  if (file != next) return "\n";
  if (begin <= end) return visible(StringRef(filler(file)).slice(begin, end));
  const Token &own = tokens[static_cast<size_t>(token)];
  return own.hasLeadingSpace() || own.isAtStartOfLine() ? " " : "";
}

std::string SourceText::commentBefore(SourceLocation at) {
  if (!includes.isUsers(at)) return "";
  auto [file, offset] = sources.getDecomposedExpansionLoc(at);
  StringRef before = StringRef(filler(file)).take_front(offset);
  size_t code = before.rfind(hidden);
  // A directive's line break is hidden along with the directive.
  if (code != StringRef::npos)
    before = before.substr(sources.getBufferData(file)[code] == '\n' ? code + 1
                                                                     : before.find('\n', code));
  else if (file == sources.getMainFileID()) before = before.substr(headingSize);
  std::string text = visible(before);
  StringRef comment = StringRef(text).rtrim();
  if (comment.empty()) return "";
  return comment.substr(comment.take_front(comment.find('/')).rfind('\n') + 1).str() + "\n";
}

std::string SourceText::commentAfter(SourceLocation at) {
  int token = index(at);
  if (token < 0) return "";
  auto [file, end] = extent(token + is(token + 1, tok::semi)).second;
  StringRef rest = StringRef(filler(file)).substr(end).split('\n').first;
  bool whole = rest.ltrim().starts_with("//") || rest.rtrim().ends_with("*/");
  return whole && !rest.contains(hidden) ? visible(rest) : "";
}

std::string SourceText::heading() {
  StringRef text = filler(sources.getMainFileID());
  size_t start = sources.getBufferData(sources.getMainFileID()).starts_with("\xef\xbb\xbf") ? 3 : 0;
  StringRef top = text.slice(start, text.find(hidden, start));
  std::string shown = visible(top);
  bool standsAlone =
      StringRef(shown).ends_with("\n\n") ||
      sources.getBufferData(sources.getMainFileID()).substr(start + top.size()).starts_with("#i");
  if (!standsAlone || StringRef(shown).trim().empty()) return "";
  if (!start) headingSize = top.size();
  return StringRef(shown).trim().str() + "\n\n";
}

bool SourceText::isCommonMacro(Span span) const {
  if (!span || !location(span.first).isMacroID()) return false;
  auto [begin, end] = extent(span.first);
  if (!isCommon(sources.getBufferData(begin.first).slice(begin.second, end.second))) return false;
  Span whole = expansion(span.first);
  auto macro = expansions.find(begin);
  return whole.first == span.first && whole.last == span.last && macro != expansions.end() &&
         !includes.isUsers(macro->second.second->getDefinitionLoc());
}

// Returns the macro use unexpanded, if it can stay. It can if the macro's definition is valid
// anywhere in the result, and the edits touch only its arguments and are the same for every use of
// an argument.
std::optional<std::string> SourceText::keepMacro(Span whole, ArrayRef<Edit> edits) {
  Place begin = extent(whole.first).first;
  Place end = extent(whole.last).second;
  auto used = llvm::make_range(expansions.lower_bound(begin), expansions.lower_bound(end));
  auto isOwn = [&](const MacroInfo &macro) {
    return includes.isUsers(macro.getDefinitionLoc()) ||
           sources.isWrittenInCommandLineFile(macro.getDefinitionLoc());
  };
  for (auto [name, macro] : llvm::make_second_range(used))
    if (isOwn(*macro)
            ? definitions.lookup(name) > 1 || identifiers.contains(name) || isReserved(name)
            : !isCommon(name))
      return std::nullopt;

  std::map<unsigned, std::pair<unsigned, StringRef>> changes;
  llvm::DenseSet<int> edited;
  for (const Edit &edit : edits) {
    if (edit.span.last > whole.last || StringRef(edit.text).contains('{')) return std::nullopt;
    SourceLocation first = sources.getFileLoc(location(edit.span.first));
    SourceLocation last = sources.getFileLoc(location(edit.span.last));
    for (int token = edit.span.first; token <= edit.span.last; token++) {
      if (sources.getFileLoc(location(token)) != sources.getSpellingLoc(location(token)))
        return std::nullopt;
      edited.insert(token);
    }
    std::pair<unsigned, StringRef> change(
        sources.getFileOffset(last) + static_cast<unsigned>(spelling(edit.span.last).size()),
        edit.text);
    if (changes.try_emplace(sources.getFileOffset(first), change).first->second != change)
      return std::nullopt;
  }
  for (int token = whole.first; token <= whole.last && !edits.empty(); token++) {
    unsigned at = sources.getFileOffset(sources.getFileLoc(location(token)));
    if (!edited.contains(token) && llvm::any_of(changes, [&](const auto &change) {
          return change.first <= at && at < change.second.first;
        }))
      return std::nullopt;
  }
  StringRef file = sources.getBufferData(begin.first);
  std::string text;
  for (const auto &[at, change] : changes) {
    if (at < begin.second) return std::nullopt;
    text += file.slice(begin.second, at);
    append(text, change.second);
    begin.second = change.first;
  }
  for (auto [name, macro] : llvm::make_second_range(used))
    if (isOwn(*macro)) onMacroKept(name, *macro);
  return visible(text + file.slice(begin.second, end.second).str());
}

std::string SourceText::render(Span span, std::vector<Edit> edits) {
  llvm::sort(edits, [](const Edit &a, const Edit &b) { return a.span.first < b.span.first; });
  std::string text;
  ArrayRef<Edit> left = edits;
  for (int token = span.first, expandedUpTo = -1; token <= span.last; token++) {
    if (token > span.first) text += gapBefore(token);
    if (token > expandedUpTo && location(token).isMacroID()) {
      Span whole = expansion(token);
      auto inside =
          left.take_while([&](const Edit &edit) { return edit.span.first <= whole.last; });
      expandedUpTo = whole.last;
      if (whole.first == token && whole.last <= span.last)
        if (auto kept = keepMacro(whole, inside)) {
          append(text, *kept);
          left = left.drop_front(inside.size());
          token = whole.last;
          continue;
        }
    }
    if (left.empty() || left[0].span.first > token) {
      append(text, spelling(token));
      continue;
    }
    append(text, left[0].text);
    token = std::max(token, left.consume_front().span.last);
  }
  return text;
}

bool SourceText::spells(Span span, StringRef text) const {
  for (int token = span.first; span && token <= span.last; token++)
    if (!(text = text.ltrim()).consume_front(spelling(token))) return false;
  return span && text.trim().empty();
}

} // namespace cj
