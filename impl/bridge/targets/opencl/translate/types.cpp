// Translates types. They keep the layout that the host knows.
#include "bridge/targets/opencl/translate/translator.h"

#include <clang/AST/RecordLayout.h>

using namespace clang;

namespace cj {
namespace {

std::string qualifierOf(char space) {
  return space == 'p' ? "" : ("__" + nameOfSpace(space) + " ").str();
}

bool isPlainWord(StringRef word) {
  return llvm::is_contained({"const", "volatile", "unsigned", "signed", "char", "short", "int",
                             "long", "float", "double", "bool", "void"},
                            word);
}

// Whether this is a plain struct from our CUDA headers, such as float3 or __half.
bool isCudas(const RecordDecl &record) {
  StringRef name = record.getName();
  return record.getDeclContext()->isTranslationUnit() &&
         (name.starts_with("__half") || name == "cudaPitchedPtr" || name == "cudaExtent" ||
          (!record.field_empty() && record.field_begin()->getName() == "x"));
}

} // namespace

bool Translator::isVector(QualType type) const {
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record || includes.isUsers(record->getLocation()) || !isCudas(*record) ||
      record->getName().starts_with("__"))
    return false;
  return llvm::is_contained({2U, 4U}, record->getNumFields()) &&
         context.getTypeSize(type) == context.getTypeAlign(type);
}

std::string Translator::typeName(QualType type, SourceLocation at) {
  if (const auto *alias = type->getAs<TypedefType>()) {
    const TypedefNameDecl &named = *alias->getDecl();
    QualType meant = named.getUnderlyingType();
    const TagDecl *tag = meant->getAsTagDecl();
    bool namesTag =
        tag && (tag->getTypedefNameForAnonDecl() == &named || tag->getName() == named.getName());
    if (namesTag || !includes.isUsers(named.getLocation()) ||
        !named.getDeclContext()->isFileContext() || meant.hasQualifiers())
      return typeName(alias->desugar(), at);
    return need(&named, named.getLocation(),
                [&](Item &item) {
                  item.name = nameOf(named);
                  item.text = source.commentBefore(named.getBeginLoc()) + "typedef " +
                              typeName(meant, at) + " " + item.name + ";" +
                              source.commentAfter(named.getEndLoc());
                })
        .name;
  }
  if (const EnumDecl *list = type->getAsEnumDecl())
    return includes.isUsers(list->getLocation()) ? enumeration(*list).name
                                                 : typeName(list->getIntegerType(), at);
  if (const RecordDecl *declaration = type->getAsRecordDecl())
    return isVector(type) ? typeName(declaration->field_begin()->getType(), at) +
                                std::to_string(declaration->getNumFields())
                          : record(*declaration, at);
  if (type->isVoidType()) return "void";
  if (type->isBooleanType()) return "bool";
  uint64_t bits = type->isArithmeticType() ? context.getTypeSize(type) : 0;
  if (type->isIntegerType() && bits <= 64) {
    static constexpr llvm::StringLiteral bySize[] = {"char", "short", "int", "long"};
    return (type->isSignedIntegerType() ? "" : "u") + bySize[llvm::Log2_64(bits / 8)].str();
  }
  if (type->isRealFloatingType() && (bits == 32 || bits == 64)) {
    usesDouble |= bits == 64;
    return bits == 32 ? "float" : "double";
  }
  return fail(at, type->isFunctionType() ? "a pointer to a function"
                                         : "the type '" + type.getAsString() + "'");
}

Declared Translator::declare(QualType type, std::string name, const Chain &chain, SourceLocation at,
                             Written written, char space) {
  if (StringRef(chain).contains('!'))
    fail(at, "a pointer that is not always into one kind of memory (global, shared, constant or a "
             "thread's own)");
  size_t level = 0;
  for (size_t bound = 0;;) {
    if (const ArrayType *array = context.getAsArrayType(type)) {
      const auto *sized = dyn_cast<ConstantArrayType>(array);
      if (isa<VariableArrayType>(array)) fail(at, "an array whose size is not a constant");
      if (StringRef(name).starts_with("*")) name.insert(0, "(") += ")";
      name += "[" +
              (bound < written.bounds.size() ? written.bounds[bound++]
               : sized                       ? std::to_string(sized->getZExtSize())
                                             : "") +
              "]";
      type = array->getElementType();
    } else if (type->isPointerType() || type->isReferenceType()) {
      name.insert(0, "*" + qualifierOf(space) + (type.isConstQualified() ? "const " : "") +
                         (type.isVolatileQualified() ? "volatile " : "") +
                         (type.isRestrictQualified() ? "restrict " : ""));
      space = level < chain.size() ? chain[level] : '?';
      level++;
      type = type->getPointeeType();
    } else {
      break;
    }
  }
  std::string base = typeName(type, at);
  // A struct gets the attribute at its definition instead.
  if (level && !type->isRecordType() &&
      overlapping.contains(type.getCanonicalType().getTypePtr())) {
    std::string plain = typeName(type.getCanonicalType(), at);
    base = "cuda_any_" + plain;
    needOurs(base, [&] {
      return "typedef " + typeName(type.getCanonicalType(), at) + " __attribute__((may_alias)) " +
             base + ";";
    });
    written.specifier = -1;
  }
  std::string specifier = (type.isConstQualified() && space != 'c' ? "const " : "") +
                          std::string(type.isVolatileQualified() ? "volatile " : "") + base;
  Span words{written.specifier, written.specifier - 1};
  int longs = 0;
  bool named = false;
  for (std::string word; words.first >= 0; words.last++) {
    word = source.spelling(words.last + 1);
    if (!isPlainWord(word) &&
        (named || (word != base && (word != "size_t" || !written.keepsSizeT))))
      break;
    longs += word == "long";
    named |= word != "const" && word != "volatile";
  }
  // What follows must be the declarator, and not more of the type. OpenCL's char is always signed.
  if (named && !type->isSpecificBuiltinType(BuiltinType::Char_U) && longs < 2 &&
      !source.is(words.last + 1, tok::less) && !source.is(words.last + 1, tok::coloncolon) &&
      source.pastAttribute(words.last + 1) == words.last + 1)
    specifier = source.render(words);
  return {qualifierOf(space) + specifier, StringRef(name).rtrim().str()};
}

std::string Translator::alignmentOf(const Decl &declaration) {
  uint64_t bytes = declaration.getMaxAlignment() / 8;
  // We raise the alignment of aggregates, as passes/align_for_accesses.cpp does for the other
  // targets.
  if (const auto *variable = dyn_cast<VarDecl>(&declaration);
      widensPointers && variable && variable->getType()->isAggregateType() &&
      !variable->getType()->isIncompleteType()) {
    TypeInfoChars layout = context.getTypeInfoInChars(variable->getType());
    auto widest =
        std::min<uint64_t>(16, llvm::bit_floor(static_cast<uint64_t>(layout.Width.getQuantity())));
    if (widest > static_cast<uint64_t>(layout.Align.getQuantity())) bytes = std::max(bytes, widest);
  }
  return std::string(declaration.hasAttr<PackedAttr>() ? " __attribute__((packed))" : "") +
         (bytes ? " __attribute__((aligned(" + std::to_string(bytes) + ")))" : "");
}

std::string Translator::fields(const RecordDecl &record) {
  Instance none;
  Writer writer(*this, none, *current);
  std::string text;
  std::string specifier;
  SourceLocation start;
  SourceLocation end;
  auto close = [&] { text += text.empty() ? "" : ";" + source.commentAfter(end) + "\n"; };
  for (const FieldDecl *field : record.fields()) {
    SourceLocation at = field->getLocation();
    if (field->isBitField()) fail(at, "a bit-field");
    Written written = record.isLambda() ? Written() : writer.written(*field);
    written.keepsSizeT = false;
    Declared made = declare(field->getType().getUnqualifiedType(), localName(*field),
                            spaces.held(none, *field), at, written);
    // C cannot assign a struct that has a const member, so we drop the const.
    if (!field->getType()->isPointerOrReferenceType() &&
        StringRef(made.specifier).contains("const "))
      made.specifier.erase(made.specifier.find("const "), 6);
    if (std::exchange(start, field->getBeginLoc()) == start && specifier == made.specifier &&
        !text.empty()) {
      text += ", ";
    } else {
      close();
      text += (field->isAnonymousStructOrUnion() || record.isLambda()
                   ? ""
                   : source.commentBefore(source.location(source.span(*field).first))) +
              "  " + made.specifier + " ";
    }
    text += made.declarator + alignmentOf(*field);
    specifier = made.specifier;
    end = field->getEndLoc();
  }
  close();
  return text;
}

std::string Translator::record(const RecordDecl &given, SourceLocation at) {
  const RecordDecl &record = given.getDefinition() ? *given.getDefinition() : given;
  const auto *type = dyn_cast<CXXRecordDecl>(&record);
  bool users = includes.isUsers(record.getLocation());
  std::string keyword = record.isUnion() ? "union " : "struct ";
  if (type && type->isLambda() && llvm::any_of(type->captures(), [](const LambdaCapture &each) {
        return !each.capturesVariable();
      }))
    return fail(record.getLocation(), "a lambda that captures 'this'");
  if (!users && !isCudas(record))
    return fail(at, "the type '" + record.getQualifiedNameAsString() + "'");
  Item &made = need(&record, users ? record.getLocation() : SourceLocation(), [&](Item &item) {
    item.name = users ? nameOf(record) : "cuda_" + record.getName().ltrim('_').str();
    item.text = "typedef " + keyword + item.name;
    if (record.isCompleteDefinition()) {
      if (type && type->isDynamicClass())
        fail(record.getLocation(), "a class with a virtual base or virtual functions");
      if (type && !type->hasTrivialDestructor() &&
          !(type->getDestructor() && type->getDestructor()->hasTrivialBody() &&
            llvm::none_of(
                type->bases(),
                [](const CXXBaseSpecifier &base) { return base.getType().isDestructedType(); }) &&
            llvm::none_of(record.fields(), [](const FieldDecl *field) {
              return field->getType().isDestructedType();
            })))
        fail(record.getLocation(), "a class with a destructor");
      if (record.hasAttr<MaxFieldAlignmentAttr>()) fail(record.getLocation(), "#pragma pack");
      std::string members = type ? bases(*type) : "";
      members += fields(record);
      item.text +=
          " {\n" + (members.empty() ? "  char unused;\n" : members) + "}" + alignmentOf(record);
      if (overlapping.contains(context.getCanonicalTagType(&record).getTypePtr()))
        item.text += " __attribute__((may_alias))";
    }
    item.text += " " + item.name + ";";
    if (record.isLambda()) return;
    const CXXRecordDecl *pattern = type ? type->getTemplateInstantiationPattern() : nullptr;
    int first = source.span(pattern ? *pattern : record).first;
    item.text.insert(
        0, source.commentBefore(source.location(first - source.is(first - 1, tok::kw_typedef))));
  });
  // Inside its own definition the typedef does not exist yet, so the name needs its keyword.
  return made.done ? made.name : keyword + made.name;
}

Item &Translator::enumeration(const EnumDecl &list) {
  return need(list.getCanonicalDecl(), list.getLocation(), [&](Item &item) {
    // C++ promotes an unscoped enum to int wherever its values fit.
    QualType type = list.isScoped() || context.getTypeSize(list.getPromotionType()) !=
                                           context.getTypeSize(list.getIntegerType())
                        ? list.getIntegerType()
                        : list.getPromotionType();
    item.name = typeName(type, list.getLocation());
    item.text = source.commentBefore(list.getBeginLoc());
    if (list.hasNameForLinkage()) {
      item.text += "typedef " + item.name + " " + nameOf(list) + ";\n";
      item.name = nameOf(list);
    }
    std::string members;
    for (const EnumConstantDecl *constant : list.enumerators())
      if (constant->getInitVal().isRepresentableByInt64() &&
          llvm::isInt<32>(constant->getInitVal().getExtValue()))
        members += "  " + nameOf(*constant) + " = " +
                   std::to_string(constant->getInitVal().getExtValue()) + ",\n";
    if (!members.empty()) item.text += "enum {\n" + members + "};";
  });
}

std::string Translator::enumerator(const EnumConstantDecl &constant) {
  const auto &list = *cast<EnumDecl>(constant.getDeclContext());
  // In C an enumerator is always an int, so one of any other promoted type is written as a number.
  QualType type = list.isScoped() ? list.getIntegerType() : list.getPromotionType();
  if (!includes.isUsers(constant.getLocation()) ||
      (context.getTypeSize(type) >= 32 && !type->isSpecificBuiltinType(BuiltinType::Int)))
    return value(APValue(constant.getInitVal()), type, constant.getLocation());
  enumeration(list);
  return nameOf(constant);
}

} // namespace cj
