// Translates calls. The user's functions get their object and their extra variables as arguments.
// CUDA's functions are translated by the table in embedded_headers/translate/builtins.txt.
#include "bridge/targets/opencl/translate/translator.h"

#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace cj {
namespace {

bool hasNothingToDo(const CXXConstructorDecl &constructor) {
  const auto *definition = cast_or_null<CXXConstructorDecl>(constructor.getDefinition());
  return constructor.isTrivial() ||
         (definition && definition->hasTrivialBody() && !definition->getNumCtorInitializers());
}

// Returns the name under which builtins.txt would list the function, or "".
std::string keyOf(const FunctionDecl &function) {
  if (isa<CXXConversionDecl>(function))
    return cast<CXXMethodDecl>(function).getParent()->getName().str() + "::operator";
  if (isa<CXXConstructorDecl>(function)) return function.getNameAsString();
  const auto *space = dyn_cast<NamespaceDecl>(function.getDeclContext()->getRedeclContext());
  bool unary = function.isOverloadedOperator() && function.getNumParams() < 2;
  if (isa<CXXMethodDecl>(function) || unary ||
      (space && !function.isInStdNamespace() && !space->getName().starts_with("__cudajit")))
    return "";
  std::string name = function.getNameAsString();
  StringRef key = name;
  key.consume_front("__builtin_");
  // OpenCL's atomics have one scope, the device's.
  if (key.starts_with("atomic")) key.consume_back("_block");
  return key.str();
}

// The type that tells a built-in function's overloads apart.
QualType subjectOf(const FunctionDecl &function) {
  QualType first = function.param_empty()
                       ? QualType()
                       : function.getParamDecl(0)->getType().getNonReferenceType();
  QualType result = function.getReturnType().getNonReferenceType();
  if (first.isNull()) return result;
  return first->isPointerType()                            ? first->getPointeeType()
         : result->isVoidType() || result->isBooleanType() ? first
                                                           : result;
}

} // namespace

// Joins the parts with commas, and keeps the line breaks and comments that came before each. Each
// part comes with the index of its first token.
std::string Writer::separated(ArrayRef<std::pair<int, std::string>> parts) {
  std::string joined;
  for (const auto &[first, part] : parts) {
    bool listed = joined.empty()
                      ? source.is(first - 1, tok::l_paren) || source.is(first - 1, tok::l_brace)
                      : source.is(first - 1, tok::comma);
    std::string gap = listed ? source.gapBefore(first) : "";
    joined += joined.empty() ? (StringRef(gap).contains('\n') ? gap : "")
                             : "," + (gap.empty() ? " " : gap);
    joined += part;
  }
  return joined;
}

std::string Writer::arguments(const Call &call,
                              llvm::function_ref<std::string(const Expr *, size_t)> each) {
  std::vector<std::pair<int, std::string>> parts;
  for (auto [index, value] : llvm::enumerate(call.arguments))
    parts.emplace_back(spanOf(value).first, each(value, index));
  return separated(parts);
}

std::string Writer::usersCall(const Expr &expression, const Call &call) {
  SourceLocation at = expression.getExprLoc();
  const FunctionDecl &function = *call.function;
  if (!function.hasBody())
    return all.fail(at, "'" + function.getNameAsString() + "', which has no definition here,");
  if (function.isVariadic()) return all.fail(at, "a function with a variable number of arguments");
  Item &callee = all.function(all.spaces.called(instance, call, true));
  if (!callee.done) return all.fail(at, "recursion");
  bool copies = all.spaces.takesCopies(function);
  SmallVector<std::string> parts;
  if (call.object && isa<CXXThisExpr>(unwrap(call.object)))
    parts.emplace_back(copies == ownsSelf() ? "self" : copies ? "*self" : "&self");
  else if (call.object && call.object->getType()->isPointerType())
    parts.push_back(copies ? "*" + afterPrefix(text(call.object)) : text(call.object));
  else if (call.object) parts.push_back(copies ? text(call.object) : address(call.object));
  if (!call.arguments.empty())
    parts.push_back(arguments(call, [&](const Expr *value, size_t index) {
      return all.spaces.isCopied(*function.getParamDecl(static_cast<unsigned>(index)))
                 ? text(value)
                 : address(value);
    }));
  for (const VarDecl *variable : callee.extras) {
    bool own = variable && isKernel() && storageOf(*variable) == 'l' &&
               !variable->getType()->isArrayType();
    parts.push_back((own ? "&" : "") + extra(variable));
  }
  return callee.name + "(" + llvm::join(parts, ", ") + ")";
}

std::string Writer::construction(const CXXConstructExpr &made, const Call &call, Use use) {
  const CXXConstructorDecl &constructor = *made.getConstructor();
  QualType type = made.getType();
  SourceLocation at = made.getExprLoc();
  if (constructor.isCopyOrMoveConstructor() && (constructor.isTrivial() || made.isElidable()))
    return text(made.getArg(0), use == initialize ? load : use);
  if (hasNothingToDo(constructor) && call.arguments.empty()) return aggregate(type, "", use, at);
  if (type->isArrayType()) return all.fail(at, "an array whose elements have a constructor");
  if (all.spaces.isUsers(call)) return usersCall(made, call);
  if (constructor.getParent()->getNumFields() > 1 &&
      constructor.getParent()->getNumFields() == call.arguments.size())
    return aggregate(type, arguments(call, [&](const Expr *value, size_t) { return text(value); }),
                     use, at);
  return builtin(made, call, use);
}

Writer::Rewritten Writer::call(const Expr &expression, const Call &call, Use use) {
  if (unwrap(&expression) != &expression) return afterPrefix(text(unwrap(&expression)));
  if (const auto *made = dyn_cast<CXXConstructExpr>(&expression))
    return construction(*made, call, use);
  bool assigns = call.function->isTrivial() && call.function->getOverloadedOperator() == OO_Equal &&
                 isa<CXXOperatorCallExpr>(expression);
  // An empty base shares its byte with a member.
  if (assigns && expression.getType()->getAsCXXRecordDecl()->isEmpty())
    return "(" + text(call.arguments[0]) + ", " + text(call.object) + ")";
  if (assigns)
    return splice(&expression, [&](const Stmt *part) {
      return part == call.object || part == call.arguments[0] ? rewrite(part) : Rewritten();
    });
  return all.spaces.isUsers(call) ? usersCall(expression, call) : builtin(expression, call, use);
}

// OpenCL's printf spells every 64-bit integer with l, and has no ll, z, j or t.
std::string Writer::print(const Call &call) {
  const auto *format = dyn_cast<StringLiteral>(call.arguments[0]->IgnoreParenImpCasts());
  if (!format)
    return all.fail(call.arguments[0]->getExprLoc(), "a format that is not a string literal");
  std::string changed;
  for (StringRef rest = format->getString(); !rest.empty();) {
    size_t size = std::min(
        rest.find_first_not_of("-+ #0123456789.", std::min(rest.find('%'), rest.size()) + 1),
        rest.size());
    changed += rest.take_front(size);
    rest = rest.drop_front(size);
    if (rest.starts_with("*")) all.fail(format->getBeginLoc(), "a * in a format");
    StringRef kind = rest.ltrim("lzjt");
    if (kind.size() < rest.size() && !kind.empty() && StringRef("diouxX").contains(kind[0]))
      changed += 'l';
    changed += kind.take_front();
    rest = kind.substr(1);
  }
  return "printf(" +
         arguments(call,
                   [&](const Expr *value, size_t index) {
                     return index || changed == format->getString() ? text(value) : quoted(changed);
                   }) +
         ")";
}

std::string Writer::fill(StringRef pattern, StringRef name, const Expr &expression,
                         const Call &call) {
  const FunctionDecl &function = *call.function;
  SourceLocation at = expression.getExprLoc();
  auto typeAt = [&](size_t index) {
    return index < function.getNumParams()
               ? function.getParamDecl(static_cast<unsigned>(index))->getType()
               : call.arguments[index]->getType();
  };
  std::string result;
  for (StringRef rest = pattern; !rest.empty();) {
    auto [plain, after] = rest.split('$');
    result += plain;
    if (after.empty()) break;
    bool asResult = after.consume_front("r");
    rest = after.drop_front();
    auto index = static_cast<size_t>(after[0] - '0');
    if (index < call.arguments.size()) {
      std::string value =
          exactly(call.arguments[index], asResult ? function.getReturnType() : typeAt(index));
      bool alone = (plain.ends_with("(") || plain.ends_with(", ")) &&
                   (rest.starts_with(")") || rest.starts_with(","));
      result += alone ? value : afterPrefix(value);
    } else if (after[0] == '*') {
      result += arguments(call, [&](const Expr *value, size_t i) {
        return exactly(value, asResult ? function.getReturnType() : typeAt(i));
      });
    } else if (StringRef("SUV").contains(after[0])) {
      result += nameOfSpace(
          all.spaces.chain(instance, call.arguments[StringRef("SUV").find(after[0])])[0]);
    } else if (after[0] == 'A') {
      result += all.typeName(typeAt(0).getCanonicalType(), at);
    } else if (after[0] == 'O') {
      result += text(call.object);
    } else if (after[0] == 'W') {
      result += extra(nullptr);
    } else if (after[0] == 'N') {
      result += name;
    } else {
      result += all.typeName(
          (after[0] == 'T' ? subjectOf(function) : function.getReturnType().getNonReferenceType())
              .getCanonicalType(),
          at);
    }
  }
  return result;
}

void Writer::needHelpers(StringRef code, const Expr &expression, const Call &call) {
  forEachWord(code, [&](StringRef word) {
    for (auto [names, helper] : all.table.helpers)
      if (word.starts_with("cuda_") && is_contained(llvm::split(names, ' '), word))
        all.needOurs(fill(names, "", expression, call), [&, helper = helper] {
          needHelpers(helper, expression, call);
          return fill(helper, "", expression, call);
        });
  });
}

std::string Writer::builtin(const Expr &expression, const Call &call, Use use) {
  SourceLocation at = expression.getExprLoc();
  std::string key = keyOf(*call.function);
  StringRef name = key;
  if (name == "printf") return print(call);
  if (name.starts_with("make_") && expression.getType()->isRecordType())
    return aggregate(expression.getType(),
                     arguments(call, [&](const Expr *value,
                                         size_t) { return exactly(value, value->getType()); }),
                     use, at);
  // The helpers may name these types, so they must be declared first.
  if (expression.getType()->isRecordType()) all.typeName(expression.getType(), at);
  for (const Expr *argument : call.arguments)
    if (const RecordDecl *type = argument->getType()->getAsRecordDecl();
        type && type->getName().starts_with("__half"))
      all.typeName(argument->getType(), at);
  QualType subject = subjectOf(*call.function).getCanonicalType();
  std::string typed =
      subject->isArithmeticType() || subject->isRecordType() ? ":" + all.typeName(subject, at) : "";
  StringRef pattern;
  for (StringRef tried : {name, name.drop_back(name.ends_with("f"))})
    for (const std::string &ending : {typed, std::string()})
      if (pattern.empty()) pattern = all.table.patterns.lookup((name = tried).str() + ending);
  if (pattern.empty())
    return expression.isEvaluatable(all.context) && expression.getType()->isArithmeticType()
               ? folded(expression)
               : all.fail(at, "'" + call.function->getQualifiedNameAsString() + "'");
  if (pattern.contains("$W") && !name.starts_with("__syncthreads") &&
      all.divergence.divergent.contains(&expression) && all.needWarps.insert(at))
    all.warn(at, "not all of a block's threads may get here, so the translation of '" + key +
                     "' needs a device with sub-groups of 32");
  if (name.starts_with("__syncthreads") && all.divergence.afterReturn.contains(&expression) &&
      all.needCudasThreads.insert({at, "has a barrier after some threads have returned"}).second)
    all.warn(at, "some threads may have returned before this barrier, so the translation needs an "
                 "NVIDIA GPU or cudajit's CPU device");

  all.usesExactDivision |= llvm::is_contained({"__fdiv_rn", "__frcp_rn", "__fsqrt_rn"}, name);
  std::string result = fill(pattern, name, expression, call);
  needHelpers(pattern, expression, call);
  if (all.assertionFlag && name == "__assert_fail")
    return "(" + result + ", (void)(*" + extra(all.assertionFlag) + " = 1))";
  return result;
}

} // namespace cj
