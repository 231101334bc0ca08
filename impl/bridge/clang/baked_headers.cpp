// `#pragma cudajit precompiled NAME` in one of our headers loads, at that point, what the build
// made of cudajit/NAME.h. That defines the header's guard, so the #include after the pragma is
// skipped. Clang's modules work likewise, but would change the language for all of the source.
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
    // Each builds on the one before it, which must not have been parsed instead.
    if (left.empty() || !token.is(tok::identifier) ||
        token.getIdentifierInfo()->getName() != left.front())
      return;
    host.shortcut(host.context);
    // Loading has every name looked up again, which would bring back the prelude's meaning of a
    // macro that has changed since. Declarations are found without that.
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
