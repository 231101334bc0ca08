// `#pragma cudajit precompiled NAME` in one of our headers loads, at that point, the precompiled
// form of cudajit/NAME.h. Loading it defines the header's include guard, so the #include after the
// pragma is skipped. Clang's modules work similarly, but would change the language rules for all of
// the source.
#include "bridge/clang/internal.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Serialization/ASTReader.h>

using namespace clang;

namespace cj {
namespace {

class Precompiled : public PragmaHandler {
public:
  Precompiled(CompilerInstance &compiler, const cj_bridge_host &host,
              const cj_bridge_source &source)
      : PragmaHandler("precompiled"), compiler(compiler), host(host), folder(source.baked_folder),
        left(source.baked_headers.items, source.baked_headers.count) {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer, Token &token) override {
    preprocessor.LexUnexpandedToken(token);
    // Each precompiled header builds on the previous one, so we can load it only if the previous
    // one was loaded too, and not parsed as text.
    if (left.empty() || !token.is(tok::identifier) ||
        token.getIdentifierInfo()->getName() != left.front())
      return;
    host.shortcut(host.context);
    // Loading marks every identifier as out of date, which would bring back the prelude's
    // definition of a macro that has changed since. We undo that for macro names; Clang finds
    // declarations without the mark.
    std::vector<IdentifierInfo *> settled;
    for (const auto &entry : preprocessor.getIdentifierTable())
      if (entry.second->hadMacroDefinition() && !entry.second->isOutOfDate())
        settled.push_back(entry.second);
    compiler.getASTReader()->ReadAST((folder + left.consume_front() + ".pch").str(),
                                     serialization::MK_PCH, token.getLocation(),
                                     ASTReader::ARR_None);
    for (IdentifierInfo *name : settled) name->setOutOfDate(false);
  }

private:
  CompilerInstance &compiler;
  const cj_bridge_host &host;
  StringRef folder;
  ArrayRef<const char *> left;
};

} // namespace

void offerBakedHeaders(CompilerInstance &compiler, const cj_bridge_host &host,
                       const cj_bridge_source &source) {
  compiler.getPreprocessor().AddPragmaHandler("cudajit", new Precompiled(compiler, host, source));
}

} // namespace cj
