// Chooses names for the translation. C has one scope for all functions and no overloads, and OpenCL
// reserves many common names.
#include "bridge/targets/opencl/translate/translator.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace cj {
namespace {

bool inWord(char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || (c & 0x80); }

// Returns the position after the brackets that open at `at`.
size_t pastGroup(StringRef text, size_t at) {
  int depth = 0;
  do depth += StringRef("([{").contains(text[at]) - StringRef(")]}").contains(text[at]);
  while (++at < text.size() && depth);
  return at;
}

bool isPostfixExpression(StringRef text) {
  if (text.empty() || text.contains('"') || text.contains('\'')) return false;
  size_t at = text[0] == '(' ? pastGroup(text, 0) : 0;
  if (at && at < text.size() && !StringRef("[.-").contains(text[at])) return false; // a cast
  while (at < text.size())
    if (text[at] == '(' || text[at] == '[') at = pastGroup(text, at);
    else if (text.substr(at).starts_with("->")) at += 2;
    else if (inWord(text[at]) || text[at] == '.') at++;
    else return false;
  return true;
}

std::string operatorName(const FunctionDecl &function) {
  static constexpr llvm::StringLiteral names[] = {
      "",
#define OVERLOADED_OPERATOR(name, ...) #name,
#include <clang/Basic/OperatorKinds.def>
  };
  std::string name = llvm::convertToSnakeFromCamelCase(names[function.getOverloadedOperator()]);
  StringRef rest = name;
  if (rest.consume_front("star")) return "times" + rest.str();
  if (rest.consume_front("slash")) return "over" + rest.str();
  return name == "equal" ? "assign" : name;
}

std::string templateSuffix(ArrayRef<TemplateArgument> arguments, const PrintingPolicy &policy) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  for (const TemplateArgument &argument : arguments) argument.print(policy, stream << " ", false);
  return text;
}

// Returns the name with its scopes and template arguments. It is not yet a valid identifier.
std::string fullName(const NamedDecl &declaration) {
  const auto *function = dyn_cast<FunctionDecl>(&declaration);
  const auto *tag = dyn_cast<TagDecl>(&declaration);
  PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  std::string name = declaration.getNameAsString();
  if (tag && tag->getTypedefNameForAnonDecl()) name = tag->getTypedefNameForAnonDecl()->getName();
  else if (tag && name.empty())
    name = isa<RecordDecl>(tag) && cast<RecordDecl>(tag)->isLambda() ? "lambda" : "unnamed";
  else if (isa<CXXConstructorDecl>(declaration)) name = "make";
  else if (const auto *conversion = dyn_cast<CXXConversionDecl>(&declaration))
    name = "to " + conversion->getReturnType().getAsString(policy);
  else if (function && function->isOverloadedOperator()) name = operatorName(*function);
  if (function && function->getTemplateSpecializationArgs())
    name += templateSuffix(function->getTemplateSpecializationArgs()->asArray(), policy);
  if (const auto *special = dyn_cast<ClassTemplateSpecializationDecl>(&declaration))
    name += templateSuffix(special->getTemplateArgs().asArray(), policy);
  const auto *scope = dyn_cast<NamedDecl>(declaration.getDeclContext()->getRedeclContext());
  const auto *space = dyn_cast_or_null<NamespaceDecl>(scope);
  return scope && !(space && space->isAnonymousNamespace()) ? fullName(*scope) + " " + name : name;
}

} // namespace

void forEachWord(StringRef text, llvm::function_ref<void(StringRef)> take) {
  while (!(text = text.drop_until(inWord)).empty()) {
    take(text.take_while(inWord));
    text = text.drop_while(inWord);
  }
}

std::string beforePostfix(const std::string &expression) {
  return isPostfixExpression(expression) ? expression : "(" + expression + ")";
}

std::string afterPrefix(const std::string &expression) {
  return isPostfixExpression(StringRef(expression).ltrim("*&")) ? expression
                                                                : "(" + expression + ")";
}

Table::Table(StringRef file) {
  auto addWords = [](StringRef line, llvm::StringSet<> &set) {
    forEachWord(line, [&](StringRef word) { set.insert(word); });
  };
  while (!file.empty()) {
    auto [line, rest] = file.split('\n');
    if (line.consume_front("@ ")) {
      size_t end = rest.find("\n@ ");
      helpers.emplace_back(line, rest.take_front(end).rtrim());
      rest = rest.substr(end).drop_while([](char c) { return c == '\n'; });
    } else if (line.consume_front("keywords:")) {
      addWords(line, keywords);
    } else if (line.consume_front("functions:")) {
      addWords(line, functions);
    } else if (!line.starts_with("#") && line.contains(" = ")) {
      auto [keys, pattern] = line.split(" = ");
      for (StringRef key : llvm::split(keys, ' ')) patterns[key] = pattern;
    }
    file = rest;
  }
}

bool Table::isKeyword(StringRef name) const {
  StringRef stem = name.rtrim("0123456789");
  bool isVector =
      llvm::is_contained({"2", "3", "4", "8", "16"}, name.substr(stem.size())) &&
      llvm::is_contained({"char", "short", "int", "long", "float", "double", "half", "bool"},
                         stem.ltrim('u'));
  return isVector || keywords.contains(name) || name.starts_with("CLK_") || name.starts_with("cl_");
}

bool Table::isReserved(StringRef name) const {
  auto begins = [&](StringRef start) { return name.starts_with(start); };
  return isKeyword(name) || functions.contains(name) ||
         llvm::any_of(ArrayRef<StringRef>{"convert_", "as_", "vload", "vstore", "atomic_", "atom_",
                                          "native_", "half_", "get_global_", "get_local_",
                                          "get_image_", "sub_group_", "work_group_", "cuda_"},
                      begins);
}

std::string Translator::asWord(StringRef text) {
  std::string word;
  for (char c : text)
    if (inWord(c)) word += c;
    else if (c == '-') word += "minus";
    else if (!word.empty() && word.back() != '_') word += '_';
  return inWord(text.empty() ? '_' : text.back()) ? word : StringRef(word).rtrim('_').str();
}

std::string Translator::fresh(std::string name) {
  constexpr size_t longest = 120;
  name.resize(std::min(name.size(), longest));
  if (table.isReserved(name)) name = table.isReserved(name + "_") ? "own_" + name : name + "_";
  std::string stem = StringRef(name).rtrim('_').str() + "_";
  for (int number = 2; source.identifiers.contains(name) || !taken.insert(name).second; number++)
    name = stem + std::to_string(number);
  return name;
}

std::string Translator::nameOf(const NamedDecl &declaration, const std::string &suffix) {
  // Only functions have several instances.
  std::string &known = names[&declaration];
  if (!known.empty() && !isa<FunctionDecl>(declaration)) return known;
  std::string name = asWord(fullName(declaration));
  const auto *tag = dyn_cast<TagDecl>(&declaration);
  bool own = name == declaration.getNameAsString() ||
             (tag && tag->getTypedefNameForAnonDecl() &&
              name == tag->getTypedefNameForAnonDecl()->getName());
  if (own && !table.isReserved(name) && taken.insert(name).second) return known = name;
  return known = fresh(taken.contains(name) ? asWord(name + " " + suffix) : name);
}

std::string Translator::localName(const NamedDecl &declaration) {
  std::string &known = names[&declaration];
  if (!known.empty()) return known;
  if (calledNames.empty()) {
    calledNames.insert("self");
    for (const auto &entry : table.patterns) {
      StringRef key = entry.first().split(':').first;
      if (source.identifiers.contains(key.str() + "f")) calledNames.insert(key);
      if (source.identifiers.contains(key) || source.identifiers.contains(key.str() + "f"))
        forEachWord(entry.second, [&](StringRef word) {
          if (table.functions.contains(word)) calledNames.insert(word);
        });
    }
  }
  std::string name = declaration.getNameAsString();
  if (const auto *type = dyn_cast<CXXRecordDecl>(declaration.getDeclContext());
      type && type->isLambda())
    return known = "captured" + std::to_string(cast<FieldDecl>(declaration).getFieldIndex());
  // The parameters of a pack share a name.
  const auto *function = dyn_cast<FunctionDecl>(declaration.getDeclContext());
  auto isNamedSo = [&](const ParmVarDecl *other) { return other->getName() == name; };
  if (name.empty() || (function && llvm::count_if(function->parameters(), isNamedSo) > 1))
    return known = fresh(name.empty() ? "unnamed" : name);
  if (!table.isKeyword(name) && !calledNames.contains(name) &&
      !source.qualifiedGlobals.contains(name))
    return known = name;
  do name += '_';
  while (source.identifiers.contains(name));
  return known = table.isKeyword(name) ? "own_" + name : name;
}

} // namespace cj
