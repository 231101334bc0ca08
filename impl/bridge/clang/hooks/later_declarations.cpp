// A body that is parsed at the end of the source must not find the names that were declared after
// it, or it could call another overload than it does under NVRTC. Operators are the exception:
// NVRTC finds later ones too.
#include "bridge/clang/hooks/hooks.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {
namespace {

struct Hidden {
  const FunctionDecl *from;
  NamedDecl *declaration;
  unsigned namespaces;
};
// Each compile has a thread of its own.
thread_local std::vector<Hidden> *hidden;

// A lookup passes over a declaration that is in none of the identifier namespaces.
struct Access : Decl {
  static void restore(Decl &declaration, unsigned namespaces) {
    enum { FIELD_MASK = (1 << 14) - 1 };
    static_cast<Access &>(declaration).IdentifierNamespace = namespaces & FIELD_MASK;
  }
};

void collectNamespaces(DeclContext &outer, llvm::SetVector<DeclContext *> &all) {
  if (outer.isFileContext()) all.insert(outer.getPrimaryContext());
  NamespaceDecl *unnamed = nullptr;
  if (auto *space = dyn_cast<NamespaceDecl>(&outer)) unnamed = space->getAnonymousNamespace();
  if (auto *whole = dyn_cast<TranslationUnitDecl>(&outer)) unnamed = whole->getAnonymousNamespace();
  if (unnamed) collectNamespaces(*unnamed, all);
  for (Decl *inner : outer.noload_decls())
    if (isa<NamespaceDecl, LinkageSpecDecl>(inner))
      collectNamespaces(*cast<DeclContext>(inner), all);
}

enum class Origin : uint8_t { nowhere, baked, top, parsed };

Origin originOf(const SourceManager &sources, SourceLocation place) {
  if (place.isInvalid()) return Origin::nowhere;
  if (!sources.isLoadedSourceLocation(place)) return Origin::parsed;
  FileIDAndOffset top(sources.getPreambleFileID(), 0);
  FileIDAndOffset here = sources.getDecomposedLoc(place);
  return top.first.isValid() && sources.isInTheSameTranslationUnit(here, top).first ? Origin::top
                                                                                    : Origin::baked;
}

} // namespace

bool comesBefore(const SourceManager &sources, SourceLocation left, SourceLocation right) {
  Origin origin = originOf(sources, left);
  if (origin != originOf(sources, right)) return origin < originOf(sources, right);
  return origin >= Origin::top && sources.isBeforeInTranslationUnit(left, right);
}

void hideLaterDeclarations(Sema &sema, const FunctionDecl &function) {
  const CachedTokens &body = sema.LateParsedTemplateMap.find(&function)->second->Toks;
  llvm::SetVector<const IdentifierInfo *> names;
  for (const Token &token : body)
    if (token.is(tok::identifier)) names.insert(token.getIdentifierInfo());
  llvm::SetVector<DeclContext *> namespaces;
  collectNamespaces(*sema.Context.getTranslationUnitDecl(), namespaces);
  if (ActiveSource::get().source.top.name) {
    SmallVector<NamespaceDecl *> precompiled;
    sema.getExternalSource()->ReadKnownNamespaces(precompiled);
    for (NamespaceDecl *space : precompiled) collectNamespaces(*space, namespaces);
  }
  if (!hidden) hidden = new std::vector<Hidden>;
  for (DeclContext *space : namespaces)
    for (const IdentifierInfo *name : names)
      for (NamedDecl *found : space->lookup(name)) {
        SourceLocation first = found->getCanonicalDecl()->getLocation();
        bool isBuiltin = found->isImplicit() && !isa<UsingShadowDecl>(found);
        if (isBuiltin || first.isInvalid() || !found->getIdentifierNamespace() ||
            !comesBefore(sema.getSourceManager(), body.front().getLocation(), first))
          continue;
        hidden->push_back({&function, found, found->getIdentifierNamespace()});
        found->clearIdentifierNamespace();
      }
}

void showLaterDeclarations(const FunctionDecl &function) {
  if (!hidden) return;
  for (; !hidden->empty() && hidden->back().from == &function; hidden->pop_back())
    Access::restore(*hidden->back().declaration, hidden->back().namespaces);
  if (hidden->empty()) delete std::exchange(hidden, nullptr);
}

} // namespace cj
