// Gives an OpenCL module the form that the later stages know from CUDA: every pointer is generic,
// and only variables have an address space.
#include "bridge/clang/declarations.h"
#include "bridge/clang/opencl/opencl.h"
#include "bridge/support/rewriting.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

using namespace llvm;

namespace cj {
namespace {

struct TargetWithOneSpace : clang::TargetInfo {
  static void apply(clang::TargetInfo &target) {
    static constexpr clang::LangASMap allGeneric{};
    target.*&TargetWithOneSpace::AddrSpaceMap = &allGeneric;
  }
};

// We recognise __local variables by their undefined initial value, which Clang gives to no others.
void placeVariables(Module &module) {
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    if (variable.getAddressSpace() || variable.getName().starts_with("llvm.")) continue;
    bool local = variable.hasInitializer() && isa<UndefValue>(variable.getInitializer());
    moveVariable(variable, local ? NVPTXAS::ADDRESS_SPACE_SHARED : NVPTXAS::ADDRESS_SPACE_GLOBAL);
  }
}

// Clang makes a null __local pointer by casting a generic one. With one address space, it makes
// every null pointer that way, and the cast is not valid.
void useGenericNull(Module &module) {
  Constant *null = ConstantPointerNull::get(PointerType::get(module.getContext(), 0));
  Constant *cast = ConstantExpr::getCast(Instruction::AddrSpaceCast, null, null->getType());
  if (cast != null) cast->replaceAllUsesWith(null);
}

Constant *dynamicSharedMemory(Module &module) {
  Type *type = ArrayType::get(Type::getInt8Ty(module.getContext()), 0);
  GlobalVariable *memory = module.getOrInsertGlobal("__local_arguments", type, [&] {
    return new GlobalVariable(module, type, false, GlobalValue::ExternalLinkage, nullptr,
                              "__local_arguments", nullptr, GlobalValue::NotThreadLocal,
                              NVPTXAS::ADDRESS_SPACE_SHARED);
  });
  memory->setAlignment(Align(CJ_LOCAL_ALIGNMENT));
  return ConstantExpr::getAddrSpaceCast(memory, PointerType::get(module.getContext(), 0));
}

// A __local pointer is passed as an offset into dynamic shared memory, and a sampler as its bits.
// Both become integer parameters, because pointers would be mistaken for global addresses.
void takeNumbers(Function &kernel, const clang::FunctionDecl &declaration) {
  SmallVector<Type *> types(kernel.getFunctionType()->params());
  auto kindAt = [&](unsigned i) { return kindOf(declaration.getParamDecl(i)->getType()); };
  for (unsigned i = 0; i < types.size(); i++)
    if (kindAt(i) == CUDAJIT_KIND_LOCAL || kindAt(i) == CUDAJIT_KIND_SAMPLER)
      types[i] = Type::getInt64Ty(kernel.getContext());
  Module &module = *kernel.getParent();
  retypeParameters(kernel, types, [&](IRBuilder<> &builder, Argument &number) {
    return kindAt(number.getArgNo()) == CUDAJIT_KIND_LOCAL
               ? builder.CreateInBoundsPtrAdd(dynamicSharedMemory(module), &number)
               : builder.CreateIntToPtr(&number, builder.getPtrTy());
  });
}

} // namespace

void makePointersGeneric(clang::TargetInfo &target) { TargetWithOneSpace::apply(target); }

void lowerOpenCl(const cj_bridge_job &job, Module &module, clang::CodeGenerator &generator,
                 const Reporter &reporter) {
  if (module.getNamedGlobal("llvm.global_ctors"))
    reporter.error({}, "a variable at program scope must have a constant initialiser");
  useGenericNull(module);
  lowerPrintf(module, reporter);
  placeVariables(module);
  for (Function &function : make_early_inc_range(module)) {
    // Clang emits a kernel as a stub that calls its body, so that other kernels can call the body
    // too. It marks the body as noinline, which we undo.
    if (function.getName().contains("__clang_ocl_kern_imp_") && !function.hasOptNone()) {
      function.removeFnAttr(Attribute::NoInline);
      function.addFnAttr(Attribute::AlwaysInline);
    }
    const auto *declaration =
        dyn_cast_or_null<clang::FunctionDecl>(generator.GetDeclForMangledName(function.getName()));
    if (function.isDeclaration() || function.getCallingConv() != CallingConv::PTX_Kernel ||
        !declaration)
      continue;
    if (auto block = requiredBlock(*declaration); block[0])
      function.addFnAttr("nvvm.maxntid", std::to_string(uint64_t{block[0]} * block[1] * block[2]));
    takeNumbers(function, *declaration);
  }
  std::unique_ptr<Module> library =
      openLibrary(job, CJ_OPENCL_LIBRARY_PATH, module.getContext(), reporter);
  if (library) defineBuiltins(module, *library, generator);
  linkLibrary(module, std::move(library));
  verify(job, module, "lowerOpenCl");
}

} // namespace cj
