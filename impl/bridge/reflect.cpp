// Places and describes the kernels and globals of a module by their declarations.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/stages.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace clang;

namespace cj {
namespace {

PrintingPolicy plainSpelling(const ASTContext &context) {
  PrintingPolicy policy = context.getPrintingPolicy();
  policy.AnonymousTagLocations = false; // they hold paths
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

constexpr unsigned globalSpace = 1;
constexpr unsigned constantSpace = 4;

size_t bytes(CharUnits units) { return static_cast<size_t>(units.getQuantity()); }

// The prelude spells the qualifiers that Clang lacks as annotations.
bool isManaged(const VarDecl &variable) {
  return llvm::any_of(variable.specific_attrs<AnnotateAttr>(),
                      [](const AnnotateAttr *note) { return note->getAnnotation() == "managed"; });
}

void markManaged(llvm::GlobalVariable &global) {
  llvm::LLVMContext &context = global.getContext();
  auto *yes = llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), 1);
  global.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(llvm::MDNode::get(context, {llvm::ConstantAsMetadata::get(&global),
                                               llvm::MDString::get(context, "managed"),
                                               llvm::ConstantAsMetadata::get(yes)}));
}

// An annotation named nvvm.X becomes the attribute of that name, with its numbers.
void applyAnnotations(const FunctionDecl &kernel, llvm::Function &function) {
  for (const AnnotateAttr *note : kernel.specific_attrs<AnnotateAttr>()) {
    if (!note->getAnnotation().starts_with("nvvm.") || !note->args_size()) continue;
    std::string numbers;
    for (const Expr *argument : note->args())
      if (auto number = argument->getIntegerConstantExpr(kernel.getASTContext()))
        numbers += (numbers.empty() ? "" : ",") + std::to_string(number->getLimitedValue());
    function.addFnAttr(note->getAnnotation(), numbers);
  }
}

template <class Attribute> bool isWritten(const Decl &declaration) {
  const auto *attribute = declaration.getAttr<Attribute>();
  return attribute && !attribute->isImplicit();
}

bool isUsersGlobal(const VarDecl &variable) {
  return variable.isFileVarDecl() && !variable.hasAttr<CUDASharedAttr>() &&
         (isWritten<CUDADeviceAttr>(variable) || isWritten<CUDAConstantAttr>(variable) ||
          variable.getType().getAddressSpace() == LangAS::opencl_global) &&
         !variable.getASTContext().getSourceManager().isInSystemHeader(variable.getLocation());
}

// Two relocatable objects may each have a static variable of one name. This suffix tells them
// apart, for no two objects of a link define the same set of symbols.
std::string suffixForStatics(const llvm::Module &module) {
  std::string symbols;
  for (const llvm::GlobalObject &object : module.global_objects())
    if (!object.isDeclaration() && !object.hasLocalLinkage())
      symbols += object.getName().str() + ' ';
  return "$" + llvm::utohexstr(llvm::xxh3_64bits(symbols), true);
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
  return element->isPointerType() || element->isReferenceType() ||
         (record && llvm::any_of(record->fields(), [](const FieldDecl *field) {
            return holdsPointers(field->getType());
          }));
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
  job.host.kernel(job.host.context, sourceName(kernel).c_str(), symbol.str().c_str());
  for (const ParmVarDecl *parameter : kernel.parameters()) {
    QualType type = parameter->getType().getUnqualifiedType();
    std::string name = job.lowering.strip ? "" : parameter->getNameAsString();
    std::string spelling = type.getAsString(plainSpelling(context));
    TypeInfoChars layout = context.getTypeInfoInChars(type);
    cudajit_param_info info{name.c_str(),        spelling.c_str(), bytes(layout.Width),
                            bytes(layout.Align), kindOf(type),     nullptr};
    job.host.param(job.host.context, &info);
  }
  if (auto [x, y, z] = requiredBlock(kernel); x)
    job.host.record(job.host.context, {CJ_RECORD_BOUND_BLOCK, {x, y, z}, {}, {}});
}

void describeGlobal(const cj_bridge_job &job, const VarDecl &variable, StringRef symbol,
                    bool constant) {
  const ASTContext &context = variable.getASTContext();
  std::string name = sourceName(variable);
  std::string terminated = symbol.str();
  std::string type = variable.getType().getAsString(plainSpelling(context));
  cudajit_global_info info{name.c_str(),
                           terminated.c_str(),
                           type.c_str(),
                           bytes(context.getTypeSizeInChars(variable.getType())),
                           bytes(context.getDeclAlign(&variable)),
                           constant              ? CUDAJIT_SPACE_CONSTANT
                           : isManaged(variable) ? CUDAJIT_SPACE_MANAGED
                                                 : CUDAJIT_SPACE_GLOBAL};
  job.host.global(job.host.context, &info);
}

const ValueDecl *namedBy(const FunctionDecl &function) {
  const auto *body = dyn_cast<CompoundStmt>(function.getBody());
  const auto *expression = body && body->size() == 1 ? dyn_cast<Expr>(body->body_front()) : nullptr;
  if (!expression) return nullptr;
  expression = expression->IgnoreParenCasts();
  if (const auto *address = dyn_cast<UnaryOperator>(expression))
    if (address->getOpcode() == UO_AddrOf) expression = address->getSubExpr()->IgnoreParens();
  const auto *reference = dyn_cast<DeclRefExpr>(expression);
  if (!reference) return nullptr;
  const ValueDecl *named = reference->getDecl();
  if (!function.getLangOpts().CUDA)
    return isa<FunctionDecl, VarDecl>(named) && !isa<CXXConstructorDecl>(named) ? named : nullptr;
  bool loadable = isa<VarDecl>(named)
                      ? !named->hasAttr<CUDASharedAttr>() &&
                            (named->hasAttr<CUDADeviceAttr>() || named->hasAttr<CUDAConstantAttr>())
                      : named->hasAttr<CUDAGlobalAttr>();
  return loadable ? named : nullptr;
}

void moveVariable(llvm::GlobalVariable &global, unsigned space) {
  auto *moved = new llvm::GlobalVariable(
      *global.getParent(), global.getValueType(), global.isConstant(), global.getLinkage(),
      global.hasInitializer() ? global.getInitializer() : nullptr, "", &global,
      llvm::GlobalValue::NotThreadLocal, space);
  moved->copyAttributesFrom(&global);
  moved->takeName(&global);
  global.replaceAllUsesWith(llvm::ConstantExpr::getAddrSpaceCast(moved, global.getType()));
  global.eraseFromParent();
}

void placeConstants(llvm::Module &module, CodeGenerator &generator) {
  for (llvm::GlobalVariable &global : llvm::make_early_inc_range(module.globals())) {
    if (global.getAddressSpace() != constantSpace || global.isDeclaration()) continue;
    const Decl *declaration = generator.GetDeclForMangledName(global.getName());
    if (declaration && isWritten<CUDAConstantAttr>(*declaration->getMostRecentDecl())) continue;
    moveVariable(global, globalSpace);
  }
}

void reflectPlainCode(const cj_bridge_job &job, llvm::Module &module, CodeGenerator &generator,
                      ArrayRef<const ValueDecl *> named) {
  for (llvm::GlobalObject &object : module.global_objects()) {
    const Decl *declaration = generator.GetDeclForMangledName(object.getName());
    if (object.isDeclaration() || !declaration) continue;
    if (llvm::any_of(named, [&](const ValueDecl *other) {
          return declaresSameEntity(other, declaration);
        })) {
      object.setComdat(nullptr);
      object.setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
    if (object.isDiscardableIfUnused()) continue;
    const auto *function = dyn_cast<FunctionDecl>(declaration);
    const auto *variable = dyn_cast<VarDecl>(declaration);
    if (function && !isNameFunction(*function))
      job.host.function(job.host.context, sourceName(*function).c_str(),
                        object.getName().str().c_str());
    if (variable && variable->getMostRecentDecl()->getType()->isObjectType() &&
        !variable->getMostRecentDecl()->getType()->isIncompleteType())
      describeGlobal(job, *variable->getMostRecentDecl(), object.getName(), false);
  }
}

void reportDynamicInitializers(const llvm::Module &module, const Reporter &reporter) {
  const llvm::GlobalVariable *annotations = module.getNamedGlobal("llvm.global.annotations");
  if (!annotations) return;
  // Each entry has the annotated variable, the text, the file and the line.
  for (const llvm::Value *entry : annotations->getInitializer()->operand_values()) {
    const auto &fields = *cast<llvm::User>(entry);
    StringRef note;
    StringRef file;
    if (!llvm::getConstantStringInfo(fields.getOperand(1), note) || note != dynamicInitializerNote)
      continue;
    llvm::getConstantStringInfo(fields.getOperand(2), file);
    auto line = cast<llvm::ConstantInt>(fields.getOperand(3))->getZExtValue();
    reporter.error(reporter.locate(file, static_cast<unsigned>(line), 1),
                   "dynamic initialization is not supported for a static variable in a device "
                   "function; give it a constant, or remove 'static'");
  }
}

llvm::StringSet<> reflect(const cj_bridge_job &job, llvm::Module &module, CodeGenerator &generator,
                          ArrayRef<const ValueDecl *> named) {
  if (auto *annotations = module.getNamedGlobal("llvm.global.annotations"))
    annotations->eraseFromParent();
  // Clang lists what host code may use, and takes our functions for that too.
  if (auto *usedByHost = module.getNamedGlobal("__clang_gpu_used_external")) {
    llvm::removeFromUsedLists(module, [&](llvm::Constant *each) { return each == usedByHost; });
    usedByHost->removeDeadConstantUsers();
    usedByHost->eraseFromParent();
  }
  llvm::StringSet<> exported;
  for (llvm::Function &function : module) {
    if (function.isDeclaration() || function.getCallingConv() != llvm::CallingConv::PTX_Kernel)
      continue;
    if (const auto *kernel =
            dyn_cast_or_null<FunctionDecl>(generator.GetDeclForMangledName(function.getName()))) {
      describeKernel(job, *kernel, function.getName());
      applyAnnotations(*kernel->getMostRecentDecl(), function);
      exported.insert(function.getName());
    }
  }
  std::string suffix = job.lowering.relocatable ? suffixForStatics(module) : "";
  SmallVector<llvm::GlobalValue *> kept;
  for (llvm::GlobalVariable &global : module.globals()) {
    const auto *variable =
        dyn_cast_or_null<VarDecl>(generator.GetDeclForMangledName(global.getName()));
    if (global.isDeclaration() || !variable) continue;
    if (const VarDecl *definition = variable->getDefinition()) variable = definition;
    auto isThis = [&](const ValueDecl *other) { return declaresSameEntity(other, variable); };
    if (isManaged(*variable)) markManaged(global);
    bool isNamed = llvm::any_of(named, isThis);
    bool isPrivate = job.lowering.relocatable && !variable->isExternallyVisible() && !isNamed;
    bool isWritable = !variable->getType().isConstant(variable->getASTContext());
    if (isPrivate) global.setLinkage(llvm::GlobalValue::InternalLinkage);
    if (!isNamed && (!isUsersGlobal(*variable) || (isPrivate && !isWritable))) continue;
    // The host may fill it, whatever its linkage in the source.
    if (isWritable) global.setExternallyInitialized(true);
    if (isPrivate) {
      global.setName(global.getName() + suffix);
      kept.push_back(&global);
    } else if (global.hasLocalLinkage()) {
      global.setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
    describeGlobal(job, *variable, global.getName(), global.getAddressSpace() == constantSpace);
    exported.insert(global.getName());
  }
  if (!kept.empty()) llvm::appendToCompilerUsed(module, kept);
  return exported;
}

} // namespace cj
