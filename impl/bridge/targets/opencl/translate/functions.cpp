// Translates functions and kernels. OpenCL C 1.2 allows only constants at program scope, and local
// memory only at the top of a kernel. So a function gets the other global and shared variables that
// it uses as extra parameters.
#include "bridge/targets/opencl/opencl.h"
#include "bridge/targets/opencl/translate/translator.h"

#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace cj {
namespace {

bool holdsBool(QualType type) {
  const Type *element = type->getBaseElementTypeUnsafe();
  const RecordDecl *record = element->getAsRecordDecl();
  return element->isBooleanType() ||
         (record &&
          llvm::any_of(storedBases(*record),
                       [](const CXXRecordDecl *base) {
                         return holdsBool(base->getASTContext().getCanonicalTagType(base));
                       })) ||
         (record && llvm::any_of(record->fields(), [](const FieldDecl *field) {
            return holdsBool(field->getType());
          }));
}

// Returns a suffix that tells an instance from the function's other instances, or a function from
// its overloads.
std::string suffixOf(Translator &all, Instance &instance, bool bySpaces) {
  std::string suffix;
  auto addSpaces = [&](const Decl &holder) {
    for (char space : all.spaces.held(instance, holder)) suffix += " " + nameOfSpace(space).str();
  };
  const auto *method = dyn_cast<CXXMethodDecl>(instance.function);
  if (bySpaces && method) addSpaces(*method);
  for (const ParmVarDecl *parameter : instance.function->parameters()) {
    const Type *type = parameter->getType().getNonReferenceType()->getPointeeOrArrayElementType();
    if (bySpaces) addSpaces(*parameter);
    else
      suffix += " " + QualType(type->getUnqualifiedDesugaredType(), 0)
                          .getAsString(all.context.getPrintingPolicy());
  }
  return suffix;
}

} // namespace

std::vector<const VarDecl *> hiddenParameters(const Item &kernel) {
  std::vector<const VarDecl *> hidden;
  llvm::copy_if(kernel.extras, std::back_inserter(hidden),
                [](const VarDecl *each) { return each && storageOf(*each) != 'l'; });
  if (llvm::any_of(kernel.extras, [](const VarDecl *each) { return each && isDynamic(*each); }))
    hidden.push_back(nullptr);
  return hidden;
}

Item &Translator::function(Instance &instance) {
  return need(&instance, instance.function->getLocation(), [&](Item &item) {
    item.name =
        nameOf(*instance.function, suffixOf(*this, instance, names.contains(instance.function)));
    Writer(*this, instance, item).writeFunction();
  });
}

Item &Translator::fixed(const VarDecl &given) {
  const VarDecl *variable = nullptr;
  const Expr *initializer = given.getAnyInitializer(variable);
  return need(variable, variable->getLocation(), [&](Item &item) {
    Instance none;
    Writer writer(*this, none, item);
    item.name = nameOf(*variable);
    std::string value = writer.constant(initializer, Writer::initialize);
    Span span = source.span(*variable);
    int first = source.index(initializer->getBeginLoc());
    std::string equals = source.is(first - 1, tok::equal) ? " =" + source.gapBefore(first) : " = ";
    bool isFirst = !isa_and_nonnull<VarDecl>(variable->getPreviousDecl()) &&
                   !source.is(source.index(variable->getLocation()) - 1, tok::comma);
    item.text = isFirst ? source.commentBefore(source.location(span.first)) : "";
    item.text += isEnumerator(*variable)
                     ? "enum { " + item.name + " = " +
                           (initializer->IgnoreImplicit()->getType()->isIntegralOrEnumerationType()
                                ? value
                                : "(int)" + afterPrefix(value)) +
                           " };"
                     : declare(variable->getType(), item.name, "c", variable->getLocation(),
                               writer.written(*variable), 'c')
                               .whole() +
                           alignmentOf(*variable) + equals + value + ";";
    item.text += source.commentAfter(variable->getEndLoc());
  });
}

// Returns the name under which this function reaches a global or shared variable. The variable
// keeps its own name unless the function uses that name for something else.
std::string Writer::extra(const VarDecl *variable) {
  if (variable && isInPlace(*variable)) return all.localName(*variable);
  if (!instance.function)
    return all.fail(variable ? variable->getLocation() : SourceLocation(),
                    "a constant that depends on a variable");
  if (!item.extras.insert(variable)) return extraNames[variable];
  if (!variable) return extraNames[variable] = "cuda_lanes";
  const VarDecl &latest = *variable->getMostRecentDecl();
  if (storageOf(*variable) != 'l' && !latest.hasAttr<CUDADeviceAttr>() &&
      !latest.hasAttr<CUDAConstantAttr>() && !variable->isStaticLocal())
    all.fail(variable->getLocation(), "a variable of the host's that device code uses");
  if (latest.hasAttr<AnnotateAttr>()) all.fail(variable->getLocation(), "a __managed__ variable");
  std::string name = all.localName(*variable);
  auto isOther = [&](const Decl *other) {
    const auto *named = dyn_cast_or_null<NamedDecl>(other);
    return named && named->getCanonicalDecl() != variable &&
           named->getDeclName() == variable->getDeclName();
  };
  bool clashes = llvm::any_of(instance.function->parameters(), isOther) ||
                 llvm::is_contained(llvm::make_second_range(extraNames), name) ||
                 llvm::any_of(partsOf(*instance.function), [&](const Stmt *body) {
                   return anyWithin(body, [&](const Stmt *part) {
                     const auto *group = dyn_cast<DeclStmt>(part);
                     const auto *reference = dyn_cast<DeclRefExpr>(part);
                     return (group && llvm::any_of(group->decls(), isOther)) ||
                            (reference && isOther(reference->getDecl()));
                   });
                 });
  return extraNames[variable] = clashes ? all.fresh(name) : name;
}

std::string Writer::extraParameter(const VarDecl *variable) {
  if (!variable) return "__local uint *" + extra(variable);
  QualType type = variable->getMostRecentDecl()->getType();
  return all
      .declare(type->isArrayType() ? all.context.getArrayDecayedType(type)
                                   : all.context.getPointerType(type),
               extra(variable), storageOf(*variable) + all.spaces.held(instance, *variable),
               variable->getLocation())
      .whole();
}

void Writer::takeKernelExtras(std::vector<std::string> &parameters,
                              std::vector<std::string> &prologue) {
  for (const VarDecl *variable : hiddenParameters(item)) {
    QualType type = variable ? variable->getMostRecentDecl()->getType() : QualType();
    if (!variable || !holdsPointers(type)) {
      parameters.push_back(variable ? extraParameter(variable) : "__local uint4 *cuda_shared");
      continue;
    }
    // See kernelParameter.
    all.needOurs(CJ_POINTERS_TYPE, [] { return "typedef uchar " CJ_POINTERS_TYPE ";"; });
    std::string bytes = all.fresh(extra(variable) + "_bytes");
    std::string space = "__" + nameOfSpace(storageOf(*variable)).str();
    parameters.push_back((Twine(space) + " " CJ_POINTERS_TYPE " *" + bytes).str());
    prologue.push_back(
        (Twine(extraParameter(variable)) + " = (" + space + " void *)" + bytes + ";").str());
  }
  for (const VarDecl *variable : item.extras.getArrayRef().vec()) {
    if (!variable) {
      prologue.emplace_back("__local uint cuda_lanes[1024];");
    } else if (isDynamic(*variable)) {
      if (!variable->getType()->isArrayType())
        all.fail(variable->getLocation(), "dynamic shared memory that is not an array");
      prologue.push_back(extraParameter(variable) + " = " +
                         castTo(all.context.getAdjustedParameterType(variable->getType()),
                                "l" + all.spaces.held(instance, *variable),
                                variable->getLocation()) +
                         "cuda_shared;");
    } else if (storageOf(*variable) == 'l') {
      prologue.push_back(all.declare(variable->getType(), extra(variable),
                                     all.spaces.held(instance, *variable), variable->getLocation(),
                                     {}, 'l')
                             .whole() +
                         all.alignmentOf(*variable) + ";");
    }
  }
}

// An OpenCL kernel cannot take a bool, a pointer to a pointer, or a struct that holds either. We
// pass those as bytes, in a type whose name tells our OpenCL device whether they hold pointers.
std::string Writer::kernelParameter(const ParmVarDecl &parameter,
                                    std::vector<std::string> &prologue) {
  QualType type = parameter.getType();
  SourceLocation at = parameter.getLocation();
  if (type->isReferenceType()) all.fail(at, "a kernel's parameter that is a reference");
  // With restrict, NVIDIA's OpenCL compiler misses what other lanes wrote before a __syncwarp.
  if (type->isPointerType() && !type->getPointeeType().isConstQualified())
    type.removeLocalRestrict();
  Written how = written(parameter);
  how.keepsSizeT = false;
  Chain chain = all.spaces.held(instance, parameter);
  std::string declared = all.declare(type, all.localName(parameter), chain, at, how).whole();
  bool pointer = type->isPointerType();
  if (pointer && chain.size() < 2) return declared;
  if (!pointer && !holdsPointers(type) && !holdsBool(type)) {
    if (!type->isRecordType() || onlyReads(*instance.function, parameter)) return declared;
    // PoCL lets all threads share one copy of a struct parameter.
    std::string given = all.fresh(all.localName(parameter) + "_given");
    prologue.push_back(declared + " = " + given + ";");
    return all.declare(type, given, chain, at, how).whole();
  }
  if (type->isBooleanType()) {
    std::string byte = all.fresh(all.localName(parameter) + "_byte");
    prologue.push_back(declared + " = " + byte + ";");
    return "uchar " + byte;
  }
  TypeInfoChars layout = all.context.getTypeInfoInChars(type);
  std::string size = std::to_string(layout.Width.getQuantity());
  std::string alignment = std::to_string(layout.Align.getQuantity());
  std::string bytes =
      (holdsPointers(type) ? CJ_POINTERS_TYPE : "cuda_bytes") + ("_" + size + "_" + alignment);
  all.needOurs(bytes, [&] {
    return "typedef struct {\n  uchar bytes[" + size + "];\n} __attribute__((aligned(" + alignment +
           "))) " + bytes + ";";
  });
  std::string name = all.fresh(all.localName(parameter) + "_bytes");
  prologue.push_back(declared + " = " +
                     (pointer ? castTo(type, chain, at)
                              : "*" + castTo(all.context.getPointerType(type), "p", at) + "&") +
                     name + ";");
  return pointer ? "__global " + bytes + " *" + name : bytes + " " + name;
}

void Writer::initializeMembers(std::vector<std::string> &prologue) {
  const auto &constructor = *cast<CXXConstructorDecl>(instance.function);
  SourceLocation at = constructor.getLocation();
  // A compiler-generated constructor starts from zeros, because value-initialisation expects them.
  prologue.push_back(all.typeName(constructor.getFunctionObjectParameterType(), at) +
                     (constructor.isUserProvided() ? " self;" : " self = {0};"));
  for (const CXXCtorInitializer *each : constructor.inits()) {
    const auto *made = dyn_cast<CXXConstructExpr>(each->getInit());
    if (made && made->getConstructor()->isTrivial() && !made->getNumArgs() &&
        !made->requiresZeroInitialization())
      continue;
    if (each->isBaseInitializer()) {
      const CXXRecordDecl *base = each->getBaseClass()->getAsCXXRecordDecl();
      auto stored = storedBases(*constructor.getParent());
      prologue.push_back((base->isEmpty()
                              ? "(void)"
                              : "self.cuda_base" +
                                    std::to_string(llvm::find(stored, base) - stored.begin()) +
                                    " = ") +
                         text(each->getInit()) + ";");
      continue;
    }
    const FieldDecl *field = each->getMember();
    if (!field && !each->isDelegatingInitializer())
      all.fail(each->getSourceLocation(), "this initialiser");
    std::string target = field ? "self." + all.localName(*field) : "self";
    if (field && field->getType()->isArrayType()) {
      QualType type = field->getType();
      std::string array = all.fresh(field->getNameAsString() + "_first");
      prologue.push_back(all.declare(type, array, all.spaces.held(instance, *field), at).whole() +
                         " = " + text(each->getInit(), initialize) + ";");
      prologue.push_back((llvm::Twine("for (uint i = 0; i < sizeof ") + array + "; i++) ((char *)" +
                          target + ")[i] = ((char *)" + array + ")[i];")
                             .str());
    } else {
      prologue.push_back(
          target + " = " +
          (isReferenceField(field) ? address(each->getInit()) : text(each->getInit())) + ";");
    }
  }
}

std::string Writer::body(const std::vector<std::string> &prologue, std::vector<Edit> edits) {
  Span span = instance.function->isDefaulted() ? Span() : spanOf(instance.function->getBody());
  bool constructs = isa<CXXConstructorDecl>(instance.function);
  std::string whole = span ? source.render(span, std::move(edits)) : "{}";
  if (!StringRef(whole).starts_with("{")) whole = "{ " + whole + " }"; // the body came from a macro
  // A member function moves out of its class, so its lines lose that indentation.
  StringRef last = StringRef(whole).rsplit('\n').second;
  std::string margin = "\n" + last.take_while(llvm::isSpace).str();
  for (size_t at = 0; margin.size() > 1 && (at = whole.find(margin, at)) != std::string::npos; at++)
    whole.erase(at + 1, margin.size() - 1);
  if (prologue.empty()) return whole;
  StringRef inside = StringRef(whole).drop_front().drop_back();
  StringRef lines = inside.drop_until([](char c) { return c == '\n'; }).ltrim('\n');
  std::string indent = "\n" + (lines.starts_with(" ") || lines.starts_with("\t")
                                   ? lines.take_front(lines.find_first_not_of(" \t")).str()
                                   : "  ");
  std::string result = "{";
  for (const std::string &line : prologue) result += indent + line;
  if (!inside.trim().empty())
    result +=
        inside.ltrim(" \t").starts_with("\n") ? inside.rtrim().str() : indent + inside.trim().str();
  return result + (constructs ? indent + "return self;" : "") + "\n}";
}

void Writer::writeFunction() {
  const FunctionDecl &function = *instance.function;
  SourceLocation at = function.getLocation();
  const auto *block = dyn_cast<CompoundStmt>(function.getBody());
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  bool constructs = isa<CXXConstructorDecl>(function);
  if (!block || (method && method->isDefaulted() && !constructs)) {
    all.fail(at, "this kind of function");
    return;
  }
  for (const Stmt *part : block->body())
    if (const auto *group = dyn_cast<DeclStmt>(part); group && isKernel())
      for (const Decl *each : group->decls())
        if (const auto *variable = dyn_cast<VarDecl>(each);
            variable && storageOf(*variable) == 'l' && !isDynamic(*variable))
          inPlace.insert(variable);

  std::vector<std::string> prologue;
  std::vector<std::pair<int, std::string>> parameters;
  if (constructs) initializeMembers(prologue);
  else if (method && !method->isStatic())
    parameters.emplace_back(-1, all.declare(ownsSelf() ? method->getFunctionObjectParameterType()
                                                       : method->getThisType(),
                                            "self", all.spaces.held(instance, function), at)
                                    .whole());
  for (const ParmVarDecl *parameter : function.parameters()) {
    QualType type = all.spaces.isCopied(*parameter) ? parameter->getType().getNonReferenceType()
                                                    : parameter->getType();
    // NVIDIA's OpenCL compiler applies a helper function's restrict beyond the call, and then moves
    // loads past barriers.
    if (!isKernel()) type.removeLocalRestrict();
    parameters.emplace_back(source.span(*parameter).first,
                            isKernel() ? kernelParameter(*parameter, prologue)
                                       : all.declare(type, all.localName(*parameter),
                                                     all.spaces.held(instance, *parameter),
                                                     parameter->getLocation(), written(*parameter))
                                             .whole());
  }
  std::vector<Edit> edits;
  ArrayRef<const Stmt *> region;
  if (auto found = all.divergence.regions.find(block); found != all.divergence.regions.end())
    region = found->second.statements;
  for (const Stmt *part : block->body())
    if (!llvm::is_contained(region, part)) edit(edits, part, rewrite(part, discard));
    else if (part == region.front()) edits.push_back(guardAfterReturns(region));

  prologue.insert(prologue.begin(), temporaries.begin(), temporaries.end());

  std::vector<std::string> extras;
  if (isKernel()) takeKernelExtras(extras, prologue);
  else
    for (const VarDecl *variable : item.extras.getArrayRef().vec())
      extras.push_back(extraParameter(variable));
  for (const std::string &each : extras) parameters.emplace_back(-1, each);

  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  std::string comment =
      function.isImplicit() || (method && method->getParent()->isLambda())
          ? ""
          : source.commentBefore(source.location(source.span(pattern ? *pattern : function).first));
  for (StringRef line : llvm::split(comment, '\n'))
    if (!line.empty())
      item.text += (method && line.ltrim().starts_with("//") ? line.ltrim() : line).str() + "\n";
  if (isKernel())
    item.text += item.extras.contains(nullptr) ? "__kernel CUDA_WARP_SIZE " : "__kernel ";
  QualType result =
      constructs ? method->getFunctionObjectParameterType() : function.getReturnType();
  item.text +=
      all.declare(result,
                  item.name + "(" + (parameters.empty() ? "void" : separated(parameters)) + ")",
                  instance.result, at)
          .whole();
  item.text +=
      StringRef(source.gapBefore(spanOf(block).first)).contains('\n') && !method ? "\n" : " ";
  item.text += body(prologue, std::move(edits)) + source.commentAfter(block->getRBracLoc());
}

} // namespace cj
