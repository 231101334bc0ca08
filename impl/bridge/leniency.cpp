// What NVRTC accepts and Clang refuses. Clang has no switch or hook for most of it, so the seal
// sends Clang's own calls of a few of Sema's functions through the wrappers here.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/DeclSpec.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

using namespace clang;

namespace cj {
namespace {

// "%laneid" and "%r1" name registers; only a digit after the percent sign makes an operand.
std::string escapeRegisters(StringRef text) {
  std::string escaped;
  for (size_t i = 0; i < text.size(); i++) {
    escaped += text[i];
    if (text[i] != '%' || i + 1 == text.size()) continue;
    if (text[i + 1] == '%') escaped += text[++i];
    else if (isAsciiIdentifierStart(static_cast<unsigned char>(text[i + 1]), /*AllowDollar=*/true))
      escaped += '%';
  }
  return escaped;
}

// Clang takes whatever has OpenCL's `kernel` for a function, and crashes on anything else.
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

// Whether some thread would have to run code to initialise a static variable of a function.
bool hasDynamicInitializer(SemaCUDA &cuda, VarDecl &variable) {
  const Expr *initializer = variable.getInit();
  if (!variable.isStaticLocal() || !initializer || variable.isTemplated() ||
      variable.hasAttr<CUDASharedAttr>() || initializer->isValueDependent())
    return false;
  const auto *construction = dyn_cast<CXXConstructExpr>(initializer->IgnoreImplicit());
  if (construction &&
      cuda.isEmptyConstructor(variable.getLocation(), construction->getConstructor()))
    return false;
  return !variable.evaluateValue() &&
         !initializer->isConstantInitializer(variable.getASTContext(),
                                             variable.getType()->isReferenceType());
}

} // namespace

// NOLINTBEGIN(misc-use-internal-linkage)

WRAP(StmtResult, assembly,
     "_ZN5clang4Sema15ActOnGCCAsmStmtENS_14SourceLocationEbbjjPPNS_"
     "14IdentifierInfoEN4llvm15MutableArrayRefIPNS_4ExprEEES9_S8_S9_jS1_",
     Sema *sema, SourceLocation start, bool simple, bool isVolatile, unsigned outputs,
     unsigned inputs, IdentifierInfo **names, MultiExprArg constraints, MultiExprArg operands,
     Expr *text, MultiExprArg clobbers, unsigned labels, SourceLocation end) {
  const auto *literal = dyn_cast<StringLiteral>(text);
  if (sema->getLangOpts().CUDA && !simple && literal && literal->isOrdinary()) {
    std::string escaped = escapeRegisters(literal->getString());
    ASTContext &context = sema->getASTContext();
    if (escaped != literal->getString())
      text = StringLiteral::Create(
          context, escaped, StringLiteralKind::Ordinary, false,
          context.getStringLiteralArrayType(context.CharTy, static_cast<unsigned>(escaped.size())),
          literal->getBeginLoc());
  }
  return real_assembly(sema, start, simple, isVolatile, outputs, inputs, names, constraints,
                       operands, text, clobbers, labels, end);
}

// An unroll pragma before anything but a loop is ignored, and of two before a loop the first.
WRAP(StmtResult, attributedStatement,
     "_ZN5clang4Sema19ActOnAttributedStmtERKNS_16ParsedAttributesEPNS_4StmtE", Sema *sema,
     ParsedAttributes &attributes, Stmt *statement) {
  SmallVector<ParsedAttr *> hints;
  for (ParsedAttr &attribute : attributes)
    if (attribute.getKind() == ParsedAttr::AT_LoopHint &&
        attribute.getArgAsIdent(0)->getIdentifierInfo()->getName().ends_with("unroll"))
      hints.push_back(&attribute);
  if (!hints.empty() && isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement))
    hints.pop_back();
  for (ParsedAttr *hint : hints) attributes.remove(hint);
  return real_attributedStatement(sema, attributes, statement);
}

// `extern __shared__ T one;` is dynamic shared memory, which Clang allows in relocatable code only.
WRAP(void, declarationAttributes,
     "_ZN5clang4Sema21ProcessDeclAttributesEPNS_5ScopeEPNS_4DeclERKNS_10DeclaratorE", Sema *sema,
     Scope *scope, Decl *declaration, const Declarator &declarator) {
  refuseKernelAttribute(*sema, declaration, declarator.getDeclarationAttributes());
  refuseKernelAttribute(*sema, declaration, declarator.getDeclSpec().getAttributes());
  refuseKernelAttribute(*sema, declaration, declarator.getAttributes());
  for (const DeclaratorChunk &chunk : declarator.type_objects())
    refuseKernelAttribute(*sema, declaration, chunk.getAttrs());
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

// Shared memory of a type with a default constructor stays uninitialised; Clang's code generator
// never initialises it either.
WRAP(void, initializerCheck, "_ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE",
     SemaCUDA *cuda, VarDecl *variable) {
  const Expr *initializer = variable->getInit();
  const auto *construction =
      initializer ? dyn_cast<CXXConstructExpr>(initializer->IgnoreImplicit()) : nullptr;
  if (variable->hasAttr<CUDASharedAttr>() && construction &&
      construction->getConstructor()->isDefaultConstructor())
    return;
  real_initializerCheck(cuda, variable);
  // Threads would race to initialise it. That is an error only if code is generated for it.
  if (cuda->getLangOpts().CUDAIsDevice && !variable->isInvalidDecl() &&
      hasDynamicInitializer(*cuda, *variable))
    variable->addAttr(AnnotateAttr::CreateImplicit(
        variable->getASTContext(), dynamicInitializerNote, nullptr, 0, variable->getLocation()));
}

// The prelude makes every function the device's. A kernel must be left out, or its explicit
// instantiation clashes with it. In a whole program, the system's functions serve both sides.
WRAP(void, executionSpace,
     "_ZN5clang8SemaCUDA23maybeAddHostDeviceAttrsEPNS_12FunctionDeclERKNS_12LookupResultE",
     SemaCUDA *cuda, FunctionDecl *function, const LookupResult &previous) {
  if (function->hasAttr<CUDAGlobalAttr>()) return;
  auto isSystems = [&](const NamedDecl *other) {
    return other->isImplicit() ||
           cuda->SemaRef.getSourceManager().isInSystemHeader(other->getLocation());
  };
  auto isRedeclared = [&](const NamedDecl *other) {
    const auto *earlier = dyn_cast<FunctionDecl>(other);
    return earlier && isSystems(earlier) &&
           cuda->getASTContext().hasSameFunctionTypeIgnoringExceptionSpec(earlier->getType(),
                                                                          function->getType());
  };
  bool both = !cuda->getLangOpts().CUDAIsDevice && !function->hasAttr<CUDADeviceAttr>() &&
              (isSystems(function) || llvm::any_of(previous, isRedeclared));
  if (both) cuda->PushForceHostDevice();
  real_executionSpace(cuda, function, previous);
  if (both) cuda->PopForceHostDevice();
}

// NVRTC has no offsetof, so static assertions spell it as a member of a null pointer.
WRAP(
    ExprResult, integerConstant,
    "_ZN5clang4Sema31VerifyIntegerConstantExpressionEPNS_4ExprEPN4llvm6APSIntEjNS_13AllowFoldKindE",
    Sema *sema, Expr *expression, llvm::APSInt *value, unsigned diagnostic,
    AllowFoldKind /*fold*/) {
  return real_integerConstant(sema, expression, value, diagnostic, AllowFoldKind::Allow);
}

// For CUDA, Clang declares each global new and delete twice, for the host and for the device, and
// a declaration in the source then clashes with one of the two.
WRAP(void, allocationFunctions, "_ZN5clang4Sema22DeclareGlobalNewDeleteEv", Sema *sema) {
  auto &language = const_cast<LangOptions &>(sema->getLangOpts());
  bool cuda = language.CUDA;
  language.CUDA = false;
  real_allocationFunctions(sema);
  language.CUDA = cuda;
}

WRAP(ExprResult, kernelLaunch,
     "_ZN5clang8SemaCUDA19ActOnExecConfigExprEPNS_5ScopeENS_"
     "14SourceLocationEN4llvm15MutableArrayRefIPNS_4ExprEEES3_",
     SemaCUDA *cuda, Scope *scope, SourceLocation start, MultiExprArg configuration,
     SourceLocation end) {
  if (!cuda->getLangOpts().CUDAIsDevice)
    return real_kernelLaunch(cuda, scope, start, configuration, end);
  DiagnosticsEngine &engine = cuda->getDiagnostics();
  engine.Report(start,
                engine.getCustomDiagID(DiagnosticsEngine::Error,
                                       "dynamic parallelism is not supported, for it needs "
                                       "NVIDIA's device runtime; launch the kernel from the host"));
  return ExprError();
}

// NOLINTEND(misc-use-internal-linkage)

} // namespace cj
