// Writes the host side of a whole program. The result has the declarations of CUDA's run-time API,
// followed by the user's text, in which each kernel has become a function that launches it.
#include "bridge/targets/opencl/translate/translator.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace cj {
namespace {

template <class Attribute> bool isWritten(const Decl &declaration) {
  return llvm::any_of(declaration.specific_attrs<Attribute>(),
                      [](const Attr *each) { return !each->isImplicit(); });
}

// Appends one of our headers, with those that it includes. We leave out the ones for C and for
// Clang.
void appendHeader(const cj_bridge_job &job, StringRef path, llvm::StringSet<> &seen,
                  std::string &text) {
  llvm::SmallString<128> plain(path);
  llvm::sys::path::remove_dots(plain, true);
  if (plain.ends_with("/c_names.h") || plain.ends_with("/qualifiers.h") ||
      !seen.insert(plain).second)
    return;
  for (StringRef line : llvm::split(embeddedFile(job, plain.c_str()).rtrim(), '\n'))
    if (line.consume_front("#include \""))
      appendHeader(job, (llvm::sys::path::parent_path(plain) + "/" + line.drop_back()).str(), seen,
                   text);
    else if (line.consume_front("#include <prelude/"))
      appendHeader(job, (CJ_EMBEDDED "prelude/" + line.drop_back()).str(), seen, text);
    else if (!line.starts_with("#pragma")) text += line.str() + "\n";
}

// The archive exports only names that start with cudajit_, so each call is sent to such a name.
std::string redirections(StringRef headers) {
  llvm::SetVector<StringRef> names;
  StringRef rest = headers;
  while (!(rest = rest.split("extern \"C\" {").second).empty())
    forEachWord(rest.split("\n}\n").first, [&](StringRef word) {
      if (word.ltrim('_').starts_with("cuda") && *word.end() == '(') names.insert(word);
    });
  std::string text;
  for (StringRef name : names)
    text += ("#pragma redefine_extname " + name + " cudajit_translated_" + name + "\n").str();
  return text;
}

class HostWriter {
public:
  HostWriter(Translator &all, ArrayRef<Kernel> kernels)
      : all(all), sources(all.context.getSourceManager()), kernels(kernels),
        policy(all.context.getPrintingPolicy()) {
    policy.SuppressUnwrittenScope = policy.FullyQualifiedName = policy.PrintAsCanonical = true;
  }

  void take(const Decl &declaration) {
    const auto *variable = dyn_cast<VarDecl>(&declaration);
    if (variable && !variable->isTemplated() && variable->isThisDeclarationADefinition() &&
        !variable->hasAttr<CUDASharedAttr>() &&
        (isWritten<CUDADeviceAttr>(*variable) || isWritten<CUDAConstantAttr>(*variable)) &&
        variable->getDeclContext()->getRedeclContext()->isFileContext())
      variables.insert(variable->getCanonicalDecl());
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

  // Returns the function that describes the kernels and variables to the run-time library.
  std::string registration(StringRef buildOptions, int arch) {
    std::string entries;
    auto add = [&](StringRef kind, const std::string &address, const std::string &name = "nullptr",
                   const std::string &size = "0") {
      entries += "      {CUDAJIT_TRANSLATED_" + kind.str() + ", " + address + ", " + name + ", " +
                 size + "},\n";
    };
    auto addressOf = [&](const VarDecl &variable) {
      return "(const void *)__builtin_addressof(" + nameOf(variable) + ")";
    };
    for (auto [function, item] : kernels) {
      add("KERNEL", addressOfKernel(*function), quoted(item->name));
      for (const VarDecl *variable : hiddenParameters(*item)) {
        if (variable && variable->isStaticLocal())
          all.fail(variable->getLocation(), "a static variable in a function of a whole program");
        if (variable) variables.insert(variable);
        add(!variable                       ? "SHARED"
            : variable == all.assertionFlag ? "ASSERTIONS"
                                            : "ADDRESS",
            variable ? addressOf(*variable) : "nullptr");
      }
    }
    for (const VarDecl *variable : variables)
      add("VARIABLE", addressOf(*variable), "nullptr", "sizeof " + nameOf(*variable));
    add("END", "nullptr");
    return "\nstatic bool cuda_register() {\n  static const cudajit_translated_entry "
           "cuda_entries[] = {\n" +
           entries +
           "  };\n  static const cudajit_translation cuda_all = {cudajit_compile, cuda_opencl,\n   "
           "   " +
           quoted(("--build-options=--language=cl " + buildOptions).str()) + ", " +
           std::to_string(arch) +
           ", cuda_entries};\n  cudaRegisterTranslation(&cuda_all);\n  return true;\n}\n";
  }

private:
  // The directives in the range stay, because they may pair with others, or define macros for later
  // code.
  void replace(SourceLocation begin, SourceLocation end, std::string text) {
    auto [file, offset] = sources.getDecomposedLoc(begin);
    StringRef whole = sources.getBufferData(file);
    Lexer lexer(sources.getLocForStartOfFile(file), all.context.getLangOpts(), whole.begin(),
                whole.begin() + offset, whole.end());
    Token token;
    for (lexer.LexFromRawLexer(token); token.getLocation() < end;) {
      bool isDirective = token.is(tok::hash) && token.isAtStartOfLine();
      unsigned start = sources.getFileOffset(token.getLocation());
      unsigned stop;
      do {
        stop = sources.getFileOffset(token.getEndLoc());
        lexer.LexFromRawLexer(token);
      } while (isDirective && token.isNot(tok::eof) && !token.isAtStartOfLine());
      StringRef name = whole.slice(start + 1, stop).ltrim().take_while(llvm::isAlpha);
      if (isDirective && (name.starts_with("if") || name.starts_with("el") ||
                          llvm::is_contained({"endif", "define", "undef"}, name)))
        text +=
            (StringRef(text).ends_with("\n") ? "" : "\n") + whole.slice(start, stop).str() + "\n";
    }
    llvm::erase(text, '\r');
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

  [[nodiscard]] std::string nameOf(const NamedDecl &declaration) const {
    std::string name = "::";
    llvm::raw_string_ostream stream(name);
    declaration.getNameForDiagnostic(stream, policy, true);
    return name;
  }

  std::string addressOfKernel(const FunctionDecl &function) {
    std::string name = nameOf(function);
    if (StringRef(name).contains("(lambda"))
      all.fail(function.getPointOfInstantiation(), "a kernel that takes a lambda of the host's");
    auto namesakes = function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName());
    if (!function.getPrimaryTemplate() && namesakes.isSingleResult())
      return "(const void *)" + name;
    SmallVector<std::string> types;
    for (QualType type : function.getType()->castAs<FunctionProtoType>()->param_types())
      types.push_back(type.getCanonicalType().getAsString(policy));
    return "(const void *)(void (*)(" + llvm::join(types, ", ") + "))" + name;
  }

  // Returns the name by which a kernel can refer to itself. Template parameters that have no name
  // must come last, and are left to their defaults.
  std::string ownName(const FunctionDecl &function) {
    const FunctionTemplateDecl *generic = function.getDescribedFunctionTemplate();
    if (!generic) return nameOf(function);
    SmallVector<std::string> arguments;
    for (auto [index, parameter] : llvm::enumerate(*generic->getTemplateParameters()))
      if (parameter->getName().empty()) continue;
      else if (index > arguments.size())
        all.fail(parameter->getLocation(),
                 "a kernel's template parameter that follows one with no name");
      else
        arguments.push_back(parameter->getName().str() +
                            (parameter->isParameterPack() ? "..." : ""));
    // Another instance would have other arguments than the defaults.
    for (const FunctionDecl *instance : generic->specializations())
      for (const FunctionDecl *other : generic->specializations())
        if (instance != other && arguments.size() < generic->getTemplateParameters()->size() &&
            llvm::equal(
                instance->getTemplateSpecializationArgs()->asArray().take_front(arguments.size()),
                other->getTemplateSpecializationArgs()->asArray().take_front(arguments.size()),
                [](const TemplateArgument &a, const TemplateArgument &b) {
                  return a.structurallyEquals(b);
                }))
          all.fail(function.getLocation(),
                   "a kernel whose instances differ in a parameter with no name");
    return nameOf(function) + "<" + llvm::join(arguments, ", ") + ">";
  }

  void makeStub(const FunctionDecl &function) {
    if (!function.doesThisDeclarationHaveABody()) return;
    std::string body = "{\n  cuda_run(" + ownName(function);
    for (const ParmVarDecl *parameter : function.parameters())
      body +=
          ", " +
          (parameter->getIdentifier()
               ? parameter->getName().str()
               : "cuda_unused<" +
                     parameter->getType().getAsString(all.context.getPrintingPolicy()) + ">()") +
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
  llvm::SetVector<const VarDecl *> variables;
};

} // namespace

std::string writeHostSource(Translator &all, CompilerInstance &compiler, ArrayRef<Kernel> kernels,
                            StringRef opencl, StringRef buildOptions) {
  HostWriter writer(all, kernels);
  for (FileID file : all.includes.files) rewriteCudaTokens(all.includes, all.context, file);
  forEachDeclaration(all.includes, *all.context.getTranslationUnitDecl(),
                     [&](const Decl &each) { writer.take(each); });

  std::string text = "// Translated from CUDA by cudajit. It has three parts: the kernels in "
                     "OpenCL C, CUDA's run-time\n"
                     "// calls, and the program. Build it with cudajit.h and libcudajit.a; the "
                     "environment variable\n"
                     "// CUDAJIT_DEVICE chooses the device.\n\n// ---- The kernels\n\n";
  int arch = 0;
  for (StringRef macro : llvm::make_first_range(compiler.getPreprocessorOpts().Macros))
    if (macro.consume_front("__CUDA_ARCH__=")) macro.drop_back().getAsInteger(10, arch);
  std::string delimiter = "OpenCL";
  for (int number = 0; opencl.contains(")" + delimiter + "\""); number++)
    delimiter = "OpenCL" + std::to_string(number);
  std::string headers;
  llvm::StringSet<> seen;
  appendHeader(all.job, CJ_EMBEDDED "translate/host.h", seen, headers);
  text += ("static const char cuda_opencl[] = R\"" + delimiter + "(\n" + opencl + ")" + delimiter +
           "\";\n\n// ---- CUDA's run-time calls\n\n")
              .str();
  return text + redirections(headers) + "\n" + headers + "\n// ---- The program\n\n" +
         all.includes.join(compiler, all.source.dependsOnLines ? Includes::relativePaths
                                                               : Includes::noLines) +
         writer.registration(buildOptions, arch);
}

} // namespace cj
