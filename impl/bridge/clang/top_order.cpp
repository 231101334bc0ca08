// Clang hands over the kernels and variables of a precompiled header in the order in which it
// stored them. We restore the order in which parsing would have met them, so that the program is
// the same whether its top was precompiled or not.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/internal.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclGroup.h>
#include <clang/Frontend/MultiplexConsumer.h>

using namespace clang;

namespace cj {
namespace {

// Parsing makes these at the end of the source.
bool isImplicitInstance(const Decl *declaration) {
  if (const auto *function = dyn_cast<FunctionDecl>(declaration))
    return function->hasAttr<CUDAGlobalAttr>() &&
           function->getTemplateSpecializationKind() == TSK_ImplicitInstantiation;
  const auto *variable = dyn_cast<VarDecl>(declaration);
  return variable && !variable->isConstexpr() &&
         variable->getTemplateSpecializationKind() == TSK_ImplicitInstantiation;
}

SourceLocation placeOf(const Decl *declaration) {
  SourceLocation instantiated;
  if (const auto *function = dyn_cast<FunctionDecl>(declaration))
    instantiated = function->getPointOfInstantiation();
  if (const auto *variable = dyn_cast<VarDecl>(declaration))
    instantiated = variable->getPointOfInstantiation();
  return instantiated.isValid() ? instantiated : declaration->getLocation();
}

class InParsedOrder : public MultiplexConsumer {
public:
  using MultiplexConsumer::MultiplexConsumer;

  void HandleInterestingDecl(DeclGroupRef group) override {
    if (begun) return MultiplexConsumer::HandleInterestingDecl(group);
    for (Decl *each : group) (isImplicitInstance(each) ? instances : written).push_back(each);
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    handOver(written);
    if (llvm::any_of(group, isImplicitInstance)) handOver(instances);
    return MultiplexConsumer::HandleTopLevelDecl(group);
  }

  void HandleTranslationUnit(ASTContext &context) override {
    handOver(written);
    handOver(instances);
    MultiplexConsumer::HandleTranslationUnit(context);
  }

private:
  void handOver(std::vector<Decl *> &waiting) {
    begun = true;
    std::vector<Decl *> all = std::exchange(waiting, {});
    llvm::sort(all, [](const Decl *left, const Decl *right) {
      return comesBefore(left->getASTContext().getSourceManager(), placeOf(left), placeOf(right));
    });
    for (Decl *each : all) MultiplexConsumer::HandleInterestingDecl(DeclGroupRef(each));
  }

  std::vector<Decl *> written, instances;
  bool begun = false;
};

} // namespace

std::unique_ptr<ASTConsumer> inParsedOrder(std::unique_ptr<ASTConsumer> consumer) {
  return std::make_unique<InParsedOrder>(std::move(consumer));
}

} // namespace cj
