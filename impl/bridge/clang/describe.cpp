// Describes kernels, functions and globals to the host, by their declarations.
#include "bridge/clang/declarations.h"
#include "bridge/clang/hooks/hooks.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/TargetInfo.h>

using namespace clang;

namespace cj {
namespace {

PrintingPolicy plainSpelling(const ASTContext &context) {
  PrintingPolicy policy = context.getPrintingPolicy();
  policy.AnonymousTagLocations = false; // the locations contain file paths
  policy.SuppressUnwrittenScope = true;
  policy.SplitTemplateClosers = false;
  return policy;
}

std::string sourceName(const NamedDecl &declaration) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  declaration.getNameForDiagnostic(stream, plainSpelling(declaration.getASTContext()), true);
  return name;
}

size_t bytes(CharUnits units) { return static_cast<size_t>(units.getQuantity()); }

void describeOtherLayouts(const cj_bridge_job &job, const ValueDecl &declaration,
                          llvm::function_ref<std::string()> words) {
  // OpenCL's types are the same on every host, and plain code and whole programs stay on theirs.
  const cj_bridge_source &source = ActiveSource::get().source;
  ASTContext &context = declaration.getASTContext();
  if (source.language != CJ_SOURCE_CUDA || source.is_program ||
      !context.getTargetInfo().getTriple().isNVPTX())
    return;
  for (cj_abi other : {CJ_ABI_LINUX_X86_64, CJ_ABI_LINUX_AARCH64, CJ_ABI_WINDOWS_X64})
    if (other != source.abi && hasOtherLayout(context, declaration.getType(), source.abi, other))
      record(job, {CJ_RECORD_OTHER_LAYOUT, {}, {cj_abi_name(other), words().c_str()}, {}});
}

} // namespace

cudajit_kind kindOf(QualType type) {
  if (type->isImageType()) return CUDAJIT_KIND_IMAGE;
  if (type->isSamplerT()) return CUDAJIT_KIND_SAMPLER;
  if (type->isPointerType() || type->isReferenceType())
    return type->getPointeeType().getAddressSpace() == LangAS::opencl_local ? CUDAJIT_KIND_LOCAL
                                                                            : CUDAJIT_KIND_POINTER;
  if (type->isNullPtrType()) return CUDAJIT_KIND_POINTER;
  if (type->isIntegralOrEnumerationType()) return CUDAJIT_KIND_INTEGER;
  return type->isRealFloatingType() ? CUDAJIT_KIND_FLOAT : CUDAJIT_KIND_BYTES;
}

bool holdsPointers(QualType type) {
  const Type *element = type->getBaseElementTypeUnsafe();
  const RecordDecl *record = element->getAsRecordDecl();
  const auto *derived = dyn_cast_or_null<CXXRecordDecl>(record ? record->getDefinition() : nullptr);
  return element->isPointerType() || element->isReferenceType() ||
         (derived && llvm::any_of(derived->bases(),
                                  [](const CXXBaseSpecifier &base) {
                                    return holdsPointers(base.getType());
                                  })) ||
         (record && llvm::any_of(record->fields(), [](const FieldDecl *field) {
            return holdsPointers(field->getType());
          }));
}

// The prelude spells the qualifiers that Clang lacks as annotations.
bool isManaged(const VarDecl &variable) {
  return llvm::any_of(variable.specific_attrs<AnnotateAttr>(),
                      [](const AnnotateAttr *note) { return note->getAnnotation() == "managed"; });
}

std::array<uint32_t, 3> requiredBlock(const FunctionDecl &kernel) {
  const auto *size = kernel.getAttr<ReqdWorkGroupSizeAttr>();
  if (!size) return {};
  auto value = [&](const Expr *number) {
    return static_cast<uint32_t>(
        number->EvaluateKnownConstInt(kernel.getASTContext()).getZExtValue());
  };
  return {value(size->getXDim()), value(size->getYDim()), value(size->getZDim())};
}

void describeKernel(const cj_bridge_job &job, const FunctionDecl &kernel, StringRef symbol) {
  const ASTContext &context = kernel.getASTContext();
  record(job, {CJ_RECORD_KERNEL, {}, {sourceName(kernel).c_str(), symbol.str().c_str()}, {}});
  for (const ParmVarDecl *parameter : kernel.parameters()) {
    QualType type = parameter->getType().getUnqualifiedType();
    std::string name = job.lowering.strip ? "" : parameter->getNameAsString();
    std::string spelling = type.getAsString(plainSpelling(context));
    TypeInfoChars layout = context.getTypeInfoInChars(type);
    record(job, {CJ_RECORD_PARAM,
                 {bytes(layout.Width), bytes(layout.Align), kindOf(type)},
                 {name.c_str(), spelling.c_str()},
                 {}});
    describeOtherLayouts(job, *parameter, [&] {
      return "parameter " + std::to_string(parameter->getFunctionScopeIndex() + 1) + " of " +
             sourceName(kernel);
    });
  }
  if (auto [x, y, z] = requiredBlock(kernel); x)
    record(job, {CJ_RECORD_BOUND_BLOCK, {x, y, z}, {}, {}});
}

void describeFunction(const cj_bridge_job &job, const FunctionDecl &function, StringRef symbol) {
  record(job, {CJ_RECORD_FUNCTION, {}, {sourceName(function).c_str(), symbol.str().c_str()}, {}});
}

void describeGlobal(const cj_bridge_job &job, const VarDecl &variable, StringRef symbol,
                    bool constant) {
  const ASTContext &context = variable.getASTContext();
  std::string type = variable.getType().getAsString(plainSpelling(context));
  cudajit_space space = constant              ? CUDAJIT_SPACE_CONSTANT
                        : isManaged(variable) ? CUDAJIT_SPACE_MANAGED
                                              : CUDAJIT_SPACE_GLOBAL;
  record(job, {CJ_RECORD_GLOBAL,
               {bytes(context.getTypeSizeInChars(variable.getType())),
                bytes(context.getDeclAlign(&variable)), space},
               {sourceName(variable).c_str(), symbol.str().c_str(), type.c_str()},
               {}});
  describeOtherLayouts(job, variable, [&] { return "the global " + sourceName(variable); });
}

} // namespace cj
