// Three changes to the attributes of a declaration. They share a file because a function can have
// only one wrapper.
//
// - `extern __shared__ T one;` is dynamic shared memory, which Clang allows only in relocatable
//   code. We allow it everywhere.
// - A deduction guide may be marked __device__ alone. Clang wants both qualifiers, so we add them.
// - Clang assumes that anything with OpenCL's `kernel` attribute is a function, and crashes if it
//   is not. We report an error instead.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/Attr.h>
#include <clang/Sema/DeclSpec.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {
namespace {

void refuseKernelAttribute(Sema &sema, const Decl *declaration, const ParsedAttributesView &all) {
  for (const ParsedAttr &attribute : all) {
    if (attribute.getKind() != ParsedAttr::AT_DeviceKernel || attribute.isInvalid() ||
        isa<FunctionDecl>(declaration))
      continue;
    attribute.setInvalid();
    DiagnosticsEngine &engine = sema.getDiagnostics();
    engine.Report(
        declaration->getLocation(),
        engine.getCustomDiagID(DiagnosticsEngine::Error,
                               "a kernel must be a function; expected '(' after its name"));
  }
}

} // namespace

WRAP(void, declarationAttributes,
     "_ZN5clang4Sema21ProcessDeclAttributesEPNS_5ScopeEPNS_4DeclERKNS_10DeclaratorE", Sema *sema,
     Scope *scope, Decl *declaration, const Declarator &declarator) {
  refuseKernelAttribute(*sema, declaration, declarator.getDeclarationAttributes());
  refuseKernelAttribute(*sema, declaration, declarator.getDeclSpec().getAttributes());
  refuseKernelAttribute(*sema, declaration, declarator.getAttributes());
  for (const DeclaratorChunk &chunk : declarator.type_objects())
    refuseKernelAttribute(*sema, declaration, chunk.getAttrs());
  if (isa<CXXDeductionGuideDecl>(declaration) && compilesCuda(sema->getLangOpts())) {
    declaration->addAttr(CUDAHostAttr::CreateImplicit(sema->Context));
    declaration->addAttr(CUDADeviceAttr::CreateImplicit(sema->Context));
  }
  auto &language = const_cast<LangOptions &>(sema->getLangOpts());
  bool relocatable = language.GPURelocatableDeviceCode;
  language.GPURelocatableDeviceCode = true;
  real_declarationAttributes(sema, scope, declaration, declarator);
  language.GPURelocatableDeviceCode = relocatable;
}

WRAP(void, attributeList,
     "_ZN5clang4Sema24ProcessDeclAttributeListEPNS_5ScopeEPNS_4DeclERKNS_"
     "20ParsedAttributesViewERKNS0_27ProcessDeclAttributeOptionsE",
     Sema *sema, Scope *scope, Decl *declaration, const ParsedAttributesView &attributes,
     const Sema::ProcessDeclAttributeOptions &options) {
  refuseKernelAttribute(*sema, declaration, attributes);
  real_attributeList(sema, scope, declaration, attributes, options);
}

} // namespace cj
