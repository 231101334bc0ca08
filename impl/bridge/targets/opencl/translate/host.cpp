// Writes the host side of a whole program. The result is the runtime API from
// embedded_headers/translate/, followed by the user's text, in which each kernel has become a
// function that launches it.
#include "bridge/targets/opencl/translate/translator.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace cj {
namespace {

template <class Attribute> bool isWritten(const Decl &declaration) {
  return llvm::any_of(declaration.specific_attrs<Attribute>(),
                      [](const Attr *each) { return !each->isImplicit(); });
}

std::string quoted(StringRef text) {
  std::string literal = "\"";
  llvm::raw_string_ostream(literal).write_escaped(text);
  return literal + "\"";
}

class HostWriter {
public:
  HostWriter(Translator &all, ArrayRef<Kernel> kernels)
      : all(all), sources(all.context.getSourceManager()), kernels(kernels),
        policy(all.context.getPrintingPolicy()) {
    policy.SuppressUnwrittenScope = policy.FullyQualifiedName = policy.PrintAsCanonical = true;
  }

  // This works on raw tokens, so that it also reaches macros and the #if branches that were not
  // parsed.
  void rewriteLaunches(FileID file) {
    Lexer lexer(file, sources.getBufferOrFake(file), sources, all.context.getLangOpts());
    std::vector<Token> tokens;
    do lexer.LexFromRawLexer(tokens.emplace_back());
    while (tokens.back().isNot(tok::eof));
    tokens.insert(tokens.end(), 2, Token(tokens.back()));
    auto isWord = [](const Token &token, StringRef word) {
      return token.is(tok::raw_identifier) && token.getRawIdentifier() == word;
    };
    bool launching = false;
    bool instantiating = false;
    for (const Token *token = tokens.data(); token->isNot(tok::eof); token++) {
      instantiating |= isWord(token[0], "template") && isWord(token[1], "__global__");
      if (token->is(tok::lesslessless) &&
          !(token != tokens.data() && isWord(token[-1], "operator"))) {
        replace(token->getLocation(), token->getEndLoc(), "(cuda_launch(");
        launching = true;
      } else if (launching && token->is(tok::greatergreatergreater) && token[1].is(tok::l_paren)) {
        replace(token->getLocation(), token[1].getEndLoc(),
                token[2].is(tok::r_paren) ? ")" : "), ");
        launching = false;
      } else if (token->is(tok::l_paren) && std::exchange(instantiating, false)) {
        replace(token->getLocation(), token->getEndLoc(),
                token[1].is(tok::r_paren) ? "(cuda_launch" : "(cuda_launch, ");
      }
    }
  }

  void take(const Decl &declaration) {
    const auto *function = dyn_cast<FunctionDecl>(&declaration);
    if (!function || function->isImplicit()) return;
    if (function->hasAttr<CUDAGlobalAttr>()) return makeStub(*function);
    if (!isWritten<CUDADeviceAttr>(*function) || isWritten<CUDAHostAttr>(*function)) return;
    Span span = all.source.span(*function);
    span.last += all.source.is(span.last + 1, tok::semi);
    CharSourceRange range = inFile(span, *function);
    if (range.isInvalid()) return;
    // We remove the device function together with its comment and its line break.
    auto [file, offset] = sources.getDecomposedLoc(range.getBegin());
    StringRef before = sources.getBufferData(file).take_front(offset).rtrim(" \t");
    while (before.ends_with("\n") &&
           before.drop_back().substr(before.drop_back().rfind('\n') + 1).ltrim().starts_with("//"))
      before = before.take_front(before.drop_back().rfind('\n') + 1);
    StringRef after = sources.getBufferData(file).substr(sources.getFileOffset(range.getEnd()));
    size_t blank = before.empty() || before.ends_with("\n")
                       ? after.take_while(llvm::isSpace).rfind('\n') + 1
                       : 0;
    replace(sources.getComposedLoc(file, static_cast<unsigned>(before.size())),
            range.getEnd().getLocWithOffset(static_cast<int>(blank)), "");
  }

  std::string table(StringRef buildOptions) {
    std::string text =
        "\nstatic cuda_program &cuda_kernels() {\n  static cuda_program cuda_all(cuda_opencl, " +
        quoted(buildOptions) + ", {\n";
    for (auto [function, item] : kernels) {
      text += "      {" + keyOf(*function, item->name) + ", " + quoted(item->name) + ", {";
      for (const VarDecl *variable : hiddenParameters(*item)) {
        if (variable && variable->isStaticLocal())
          all.fail(variable->getLocation(), "a static variable in a function of a whole program");
        std::string name;
        llvm::raw_string_ostream stream(name);
        if (variable) variable->getNameForDiagnostic(stream, policy, true);
        text += (text.back() == '{' ? "" : ", ") +
                (variable ? "cuda_symbol(::" + name + ")" : "cuda_variable()");
      }
      text += "}},\n";
    }
    return text + "  });\n  return cuda_all;\n}\n";
  }

private:
  void replace(SourceLocation begin, SourceLocation end, std::string text) {
    all.includes.replace(CharSourceRange::getCharRange(begin, end), std::move(text));
  }

  CharSourceRange inFile(Span span, const Decl &declaration) {
    CharSourceRange range =
        Lexer::makeFileCharRange(CharSourceRange::getTokenRange(all.source.location(span.first),
                                                                all.source.location(span.last)),
                                 sources, all.context.getLangOpts());
    if (range.isInvalid())
      all.fail(declaration.getLocation(), "a function of a whole program that a macro makes");
    return range;
  }

  // Returns the key by which a launch stub identifies its kernel. A template's stub cannot spell
  // the name of its instance, so it uses a type that is built from the template arguments.
  std::string keyOf(const FunctionDecl &function, StringRef name) {
    const FunctionTemplateDecl *generic = function.getDescribedFunctionTemplate();
    bool instantiated = function.isTemplateInstantiation();
    if (!generic && !instantiated) return quoted(name);
    if (instantiated) generic = function.getPrimaryTemplate();
    std::string key =
        "cuda_instance<" +
        std::to_string(
            numbers.try_emplace(generic->getCanonicalDecl(), numbers.size()).first->second);
    llvm::raw_string_ostream stream(key);
    std::function<void(const TemplateArgument &)> add = [&](const TemplateArgument &argument) {
      if (argument.getKind() == TemplateArgument::Pack)
        llvm::for_each(argument.pack_elements(), add);
      else if (argument.getKind() == TemplateArgument::Integral)
        stream << ", cuda_value<"
               << static_cast<int64_t>(argument.getAsIntegral().extOrTrunc(64).getZExtValue())
               << ">";
      else argument.print(policy, stream << ", ", false);
    };
    if (instantiated) llvm::for_each(function.getTemplateSpecializationArgs()->asArray(), add);
    else
      for (const NamedDecl *parameter : *generic->getTemplateParameters()) {
        if (parameter->getName().empty() || isa<TemplateTemplateParmDecl>(parameter))
          all.fail(parameter->getLocation(),
                   "a kernel's template parameter that has no name or is a template");
        stream << (isa<TemplateTypeParmDecl>(parameter)
                       ? ", " + parameter->getName().str()
                       : ", cuda_value<(long long)" + parameter->getName().str() + ">")
               << (parameter->isParameterPack() ? "..." : "");
      }
    return key + ">::key";
  }

  void makeStub(const FunctionDecl &function) {
    FunctionTypeLoc type = function.getFunctionTypeLoc();
    Span parentheses = all.source.span(type ? type.getParensRange() : SourceRange());
    CharSourceRange open =
        inFile(function.param_empty() ? parentheses : Span{parentheses.first, parentheses.first},
               function);
    if (open.isInvalid()) return;
    replace(open.getBegin(), open.getEnd(),
            function.param_empty() ? "(cuda_launch cuda_grid)" : "(cuda_launch cuda_grid, ");
    if (!function.doesThisDeclarationHaveABody()) return;
    const auto *kernel =
        llvm::find_if(kernels, [&](Kernel each) { return each.declaration == &function; });
    std::string body = "{\n  cuda_grid.run(cuda_kernels(), " +
                       keyOf(function, kernel == kernels.end() ? "" : kernel->item->name);
    for (const ParmVarDecl *parameter : function.parameters())
      body += ", " +
              (parameter->getIdentifier()
                   ? parameter->getName().str()
                   : "cuda_unused<" + parameter->getType().getAsString(policy) + ">()") +
              (parameter->isParameterPack() ? "..." : "");
    if (CharSourceRange range =
            inFile(all.source.span(function.getBody()->getSourceRange()), function);
        range.isValid())
      replace(range.getBegin(), range.getEnd(), body + ");\n}");
  }

  Translator &all;
  const SourceManager &sources;
  ArrayRef<Kernel> kernels;
  PrintingPolicy policy;
  llvm::DenseMap<const Decl *, unsigned> numbers;
};

} // namespace

std::string writeHostSource(Translator &all, CompilerInstance &compiler, ArrayRef<Kernel> kernels,
                            StringRef opencl, StringRef buildOptions) {
  HostWriter writer(all, kernels);
  for (FileID file : all.includes.files) writer.rewriteLaunches(file);
  forEachDeclaration(all.includes, *all.context.getTranslationUnitDecl(),
                     [&](const Decl &each) { writer.take(each); });

  std::string text = "// Translated from CUDA by cudajit. It has three parts: the kernels in "
                     "OpenCL C, CUDA's run-time\n"
                     "// calls, and the program. Build it with cudajit.h and libcudajit.a; the "
                     "environment variable\n"
                     "// CUDAJIT_DEVICE chooses the device.\n\n// ---- The kernels\n\n";
  std::string delimiter = "OpenCL";
  for (int number = 0; opencl.contains(")" + delimiter + "\""); number++)
    delimiter = "OpenCL" + std::to_string(number);
  text += ("static const char cuda_opencl[] = R\"" + delimiter + "(\n" + opencl + ")" + delimiter +
           "\";\n\n// ---- CUDA's run-time calls\n")
              .str();
  for (const char *path :
       {CJ_EMBEDDED "translate/qualifiers.h", CJ_EMBEDDED "prelude/vector_types.h",
        CJ_EMBEDDED "translate/runtime.h", CJ_EMBEDDED "translate/runtime_definitions.h"}) {
    StringRef part = embeddedFile(all.job, path);
    part.consume_front("#pragma once\n");
    text += "\n" + part.str();
  }
  return text + "\n// ---- The program\n\n" + all.includes.join(compiler, false) +
         writer.table(buildOptions);
}

} // namespace cj
