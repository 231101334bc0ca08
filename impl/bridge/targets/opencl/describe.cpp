// Checks OpenCL source, describes its kernels and writes their wrappers.
#include "bridge/clang/declarations.h"
#include "bridge/targets/opencl/includes.h"
#include "bridge/targets/opencl/opencl.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace cj {
namespace {

void findKernels(const DeclContext &scope, std::vector<const FunctionDecl *> &kernels) {
  for (const Decl *declaration : scope.decls()) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
      findKernels(*cast<DeclContext>(declaration), kernels);
    const auto *function = dyn_cast<FunctionDecl>(declaration);
    if (function && function->hasAttr<DeviceKernelAttr>() &&
        function->isThisDeclarationADefinition())
      kernels.push_back(function);
  }
}

// Returns a kernel that takes each pointer as a buffer and an offset, and calls the given kernel.
std::string offsetWrapper(const FunctionDecl &kernel) {
  std::string parameters;
  std::string offsets;
  std::string arguments;
  for (const ParmVarDecl *parameter : kernel.parameters()) {
    QualType type = parameter->getType().getUnqualifiedType();
    std::string spelling = type.getAsString(kernel.getASTContext().getPrintingPolicy());
    std::string name = "cudajit_" + std::to_string(parameter->getFunctionScopeIndex());
    StringRef comma = arguments.empty() ? "" : ", ";
    if (kindOf(type) == CUDAJIT_KIND_POINTER) {
      bool constant = type->getPointeeType().getAddressSpace() == LangAS::opencl_constant;
      offsets += ", ulong " + name + "_at";
      arguments += (comma + "(" + spelling + ")(" + name + " + " + name + "_at)").str();
      spelling = constant ? "__constant char *" : "__global char *";
    } else {
      arguments += comma.str() + name;
    }
    parameters += (comma + spelling + " " + name).str();
  }
  return ("\n__kernel void " CJ_WRAPPER_PREFIX + kernel.getName() + "(" + parameters + offsets +
          ") {\n  " + kernel.getQualifiedNameAsString() + "(" + arguments + ");\n}\n")
      .str();
}

class Describer : public ASTConsumer {
public:
  Describer(const cj_bridge_job &job, CompilerInstance &compiler,
            std::optional<OpenClProgram> &result)
      : job(job), compiler(compiler), result(result) {
    auto made = std::make_unique<Includes>(compiler.getSourceManager());
    includes = made.get();
    compiler.getPreprocessor().addPPCallbacks(std::move(made));
  }

  void HandleTranslationUnit(ASTContext &context) override {
    if (compiler.getDiagnostics().hasErrorOccurred() || cancelled(job)) return;
    std::vector<const FunctionDecl *> kernels;
    findKernels(*context.getTranslationUnitDecl(), kernels);
    std::string wrappers;
    for (const FunctionDecl *kernel : kernels) {
      describeKernel(job, *kernel, kernel->getName());
      if (llvm::any_of(kernel->parameters(), [](const ParmVarDecl *parameter) {
            QualType type = parameter->getType();
            if (type->isPointerType()) type = type->getPointeeType();
            return holdsPointers(type) || StringRef(type.getAsString()).contains(CJ_POINTERS_TYPE);
          }))
        record(job, CJ_RECORD_FOLLOWS_POINTERS);
      wrappers += offsetWrapper(*kernel);
    }
    bool hasWarps = compiler.getPreprocessor().isMacroDefined(CJ_WARPS_MACRO);
    result = {includes->join(compiler, Includes::fullPaths), wrappers, "", hasWarps};
  }

private:
  const cj_bridge_job &job;
  CompilerInstance &compiler;
  std::optional<OpenClProgram> &result;
  Includes *includes;
};

} // namespace

std::optional<OpenClProgram> describeOpenCl(const cj_bridge_job &job,
                                            const cj_bridge_source &source) {
  std::optional<OpenClProgram> result;
  runClang(job, source, {[&](CompilerInstance &compiler) {
             return std::make_unique<Describer>(job, compiler, result);
           }});
  if (result) result->buildOptions = source.build_options;
  return result;
}

} // namespace cj
