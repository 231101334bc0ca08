// Clang declares OpenCL's thousands of built-in overloads. For each one that is called, this file
// generates a body that calls one of the functions in embedded_headers/opencl/library.cu.
#include "bridge/clang/opencl/opencl.h"
#include "embedded_headers/opencl/abi.h"

#include <clang/AST/ASTContext.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;
using clang::QualType;

namespace cj {
namespace {

constexpr unsigned mostElements = 16;

QualType pointedTo(QualType type) {
  return (type->isPointerType() ? type->getPointeeType() : type).getAtomicUnqualifiedType();
}

unsigned widthOf(QualType type) {
  const auto *vector = pointedTo(type)->getAs<clang::VectorType>();
  return vector ? vector->getNumElements() : 1;
}

QualType elementOf(QualType type) {
  const auto *vector = pointedTo(type)->getAs<clang::VectorType>();
  return vector ? vector->getElementType() : pointedTo(type);
}

std::string letterOf(const clang::ASTContext &context, QualType type) {
  type = elementOf(type);
  if (!type->isIntegerType() && !type->isRealFloatingType()) return "";
  StringRef letters = type->isRealFloatingType()    ? "?xfd"
                      : type->isSignedIntegerType() ? "csil"
                                                    : "htjm";
  return {letters[Log2_64(context.getTypeSize(type) / 8)]};
}

class Builtin {
public:
  Builtin(Function &function, const clang::FunctionDecl &declaration)
      : function(function), declaration(declaration), builder(function.getContext()) {}

  void define(const Module &library) {
    for (const clang::ParmVarDecl *parameter : declaration.parameters()) {
      const clang::Type &type = *parameter->getType();
      if (type.isImageType() && !type.isOCLImage2dROType() && !type.isOCLImage2dWOType()) return;
      arguments.emplace_back(function.getArg(parameter->getFunctionScopeIndex()),
                             parameter->getType());
    }
    std::string stem = readName();
    size_t subject = declaration.getName().starts_with("vload");
    std::string letter = arguments.empty() ? "" : letterOf(context(), arguments[subject].second);
    for (const std::string &ending : {(stem + Twine("_") + letter).str(), stem + "_"})
      for (StringRef form : {"__cl_each_", "__cl_whole_"})
        if (const Function *found = library.getFunction(form.str() + ending)) {
          part =
              function.getParent()->getOrInsertFunction(found->getName(), found->getFunctionType());
          function.setLinkage(GlobalValue::InternalLinkage);
          function.addFnAttr(Attribute::AlwaysInline);
          function.setMemoryEffects(MemoryEffects::unknown());
          builder.SetInsertPoint(BasicBlock::Create(function.getContext(), "", &function));
          builder.CreateRet(form == "__cl_each_" ? callEach() : callWhole());
          return;
        }
  }

private:
  [[nodiscard]] const clang::ASTContext &context() const { return declaration.getASTContext(); }

  // Moves the name's suffixes, such as _rte and _sat, into `mode`. Returns the stem of the name in
  // our library.
  std::string readName() {
    StringRef name = declaration.getName();
    mode = function.getReturnType()->isVectorTy() ? CJ_CL_VECTOR : CJ_CL_SCALAR;
    unsigned rounding = CJ_CL_NEAREST;
    for (StringRef ending : {"_rte", "_rtz", "_rtp", "_rtn"})
      mode |= name.consume_back(ending) * rounding++;
    name.consume_back("_explicit");
    if (name.starts_with("convert_")) {
      if (name.ends_with("_sat")) mode |= CJ_CL_SATURATE;
      return "convert_" + letterOf(context(), declaration.getReturnType());
    }
    if (name.starts_with("read_image")) {
      if (arguments.size() == 2)
        arguments.insert(arguments.begin() + 1,
                         {ConstantPointerNull::get(builder.getPtrTy()), context().OCLSamplerTy});
      return name.str() + "_" + letterOf(context(), arguments[2].second);
    }
    if (name.consume_front("atom_")) return "atomic_" + name.str();
    return (name.starts_with("v") ? name.rtrim("0123456789") : name).str();
  }

  Value *convert(Value *value, Type *type, bool isSigned) {
    if (!value->getType()->isIntegerTy()) return value;
    value = builder.CreateIntCast(value, builder.getIntNTy(type->getScalarSizeInBits()), isSigned);
    return builder.CreateBitCast(value, type);
  }

  Value *call(SmallVector<Value *> operands,
              function_ref<Value *(Value *, QualType, Type *)> pass) {
    for (auto [value, type] : arguments) {
      if (operands.size() == part.getFunctionType()->getNumParams()) break;
      Type *wanted = part.getFunctionType()->getParamType(static_cast<unsigned>(operands.size()));
      operands.push_back(
          convert(pass(value, type, wanted), wanted, elementOf(type)->isSignedIntegerType()));
    }
    operands.resize(part.getFunctionType()->getNumParams(), builder.getInt32(mode));
    return builder.CreateCall(part, operands);
  }

  Value *callEach() {
    Type *result = function.getReturnType();
    Value *all = result->isVoidTy() ? nullptr : PoisonValue::get(result);
    for (unsigned i = 0; i < widthOf(declaration.getReturnType()); i++) {
      Value *one = call({}, [&](Value *value, QualType type, Type *) -> Value * {
        if (type->isVectorType()) return builder.CreateExtractElement(value, i);
        if (!i || !type->isPointerType()) return value;
        return builder.CreatePtrAdd(
            value, builder.getInt64(i * context().getTypeSize(elementOf(type)) / 8));
      });
      if (!all) break;
      // True is -1 in a vector.
      one = convert(one, result->getScalarType(), result->isVectorTy());
      all = result->isVectorTy() ? builder.CreateInsertElement(all, one, i) : one;
    }
    return all;
  }

  Value *room(Type *type) {
    return builder.CreateAlloca(FixedVectorType::get(type->getScalarType(), mostElements));
  }

  Value *callWhole() {
    Type *result = function.getReturnType();
    Value *out = room(result->isVoidTy() ? builder.getInt8Ty() : result);
    call({out, builder.getInt32(widthOf(declaration.getReturnType())),
          builder.getInt32(arguments.empty() ? 0 : widthOf(arguments[0].second))},
         [&](Value *value, QualType, Type *wanted) {
           if (!wanted->isPointerTy() || value->getType()->isPointerTy()) return value;
           Value *copy = room(value->getType());
           builder.CreateStore(value, copy);
           return copy;
         });
    return result->isVoidTy() ? nullptr : builder.CreateLoad(result, out);
  }

  Function &function;
  const clang::FunctionDecl &declaration;
  IRBuilder<> builder;
  SmallVector<std::pair<Value *, QualType>> arguments;
  FunctionCallee part;
  unsigned mode = 0;
};

} // namespace

void defineBuiltins(Module &module, const Module &library, clang::CodeGenerator &generator) {
  for (Function &function : module) {
    const auto *declaration =
        dyn_cast_or_null<clang::FunctionDecl>(generator.GetDeclForMangledName(function.getName()));
    if (function.isDeclaration() && declaration && declaration->getFirstDecl()->isImplicit() &&
        declaration->getIdentifier() && declaration->getNumParams() == function.arg_size())
      Builtin(function, *declaration).define(library);
  }
}

} // namespace cj
