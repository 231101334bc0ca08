// Finds the kernels, translates them and all that they need, and describes the result.
#include "bridge/targets/opencl/opencl.h"
#include "bridge/targets/opencl/translate/translator.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace cj {

StringRef embeddedFile(const cj_bridge_job &job, const char *path) {
  cj_bridge_file file{};
  job.host.open(job.host.context, path, &file);
  return {file.text, file.size};
}

void forEachDeclaration(const Includes &includes, const DeclContext &scope,
                        llvm::function_ref<void(const Decl &)> take) {
  for (const Decl *declaration : scope.noload_decls()) {
    if (!includes.isUsers(declaration->getLocation())) continue;
    if (const auto *befriended = dyn_cast<FriendDecl>(declaration);
        befriended && befriended->getFriendDecl())
      declaration = befriended->getFriendDecl();
    if (const auto *generic = dyn_cast<TemplateDecl>(declaration);
        generic && generic->getTemplatedDecl())
      declaration = generic->getTemplatedDecl();
    take(*declaration);
    if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(declaration))
      forEachDeclaration(includes, *cast<DeclContext>(declaration), take);
  }
}

Translator::Translator(const cj_bridge_job &job, CompilerInstance &compiler, Includes &includes,
                       SourceText &source, StringRef tableText)
    : job(job), context(compiler.getASTContext()), includes(includes), source(source),
      table(tableText), spaces(includes), divergence(spaces), engine(compiler.getDiagnostics()),
      heading(source.heading()) {
  source.isReserved = [this](StringRef name) { return table.isReserved(name) || name == "self"; };
  source.onMacroKept = [this](StringRef, const MacroInfo &macro) {
    const SourceManager &sources = context.getSourceManager();
    SourceLocation at = macro.getDefinitionLoc();
    need(&macro, at, [&](Item &item) {
      StringRef text =
          Lexer::getSourceText(CharSourceRange::getTokenRange(at, macro.getDefinitionEndLoc()),
                               sources, context.getLangOpts());
      SourceLocation line =
          at.getLocWithOffset(1 - static_cast<int>(sources.getSpellingColumnNumber(at)));
      const char *end = text.end();
      StringRef after = StringRef(end, std::strcspn(end, "\r\n"));
      item.text = this->source.commentBefore(line) + "#define " + text.str() +
                  (after.ltrim().starts_with("//") ? after.str() : "");
      llvm::erase(item.text, '\r');
    });
  };
}

std::string Translator::fail(SourceLocation at, const Twine &what) {
  if (reported.insert(at).second)
    engine.Report(
        at, engine.getCustomDiagID(DiagnosticsEngine::Error, "%0 cannot be translated to OpenCL"))
        << what.str();
  return "0";
}

void Translator::warn(SourceLocation at, const Twine &what) {
  auto level = engine.getWarningsAsErrors() ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning;
  if (!engine.getIgnoreAllWarnings() && reported.insert(at).second)
    engine.Report(at, engine.getDiagnosticIDs()->getCustomDiagID(
                          static_cast<DiagnosticIDs::Level>(level), "%0"))
        << what.str();
}

Item &Translator::need(const void *key, SourceLocation at, llvm::function_ref<void(Item &)> make) {
  Item *item = byKey.lookup(key);
  if (!item) {
    item = byKey[key] = &items.emplace_back();
    item->at = at;
    Item *outer = std::exchange(current, item);
    make(*item);
    item->done = true;
    current = outer;
  }
  if (current && item->done) current->needs.insert(item);
  return *item;
}

Item &Translator::needOurs(StringRef name, llvm::function_ref<std::string()> make) {
  return need(&*ours.insert(name).first, {}, [&](Item &item) { item.text = make(); });
}

void Translator::write(Item &item, bool withLines, std::string &text) {
  if (std::exchange(item.written, true)) return;
  for (Item *needed : item.needs) write(*needed, withLines, text);
  // One-line definitions get no blank line between them.
  bool isShort = !StringRef(item.text).contains('\n');
  if (!StringRef(text).ends_with("\n\n") && !text.empty() && !isShort) text += '\n';
  if (withLines && item.at.isValid()) {
    const SourceManager &sources = context.getSourceManager();
    PresumedLoc place = sources.getPresumedLoc(item.at);
    size_t before =
        StringRef(item.text)
            .take_front(item.text.find(
                item.name + (item.extras.empty() && item.text.back() == ';' ? " " : "(")))
            .count('\n');
    text += lineDirective(
        {place.getFilename(),
         {},
         place.getLine() > before ? place.getLine() - static_cast<unsigned>(before) : 1,
         1,
         {}});
  }
  for (StringRef line : llvm::split(StringRef(item.text).rtrim(), '\n')) {
    std::string kept = line.rtrim().str();
    llvm::erase(kept, removed);
    if (withLines || !line.contains(removed) || !StringRef(kept).trim().empty())
      text += kept + "\n";
  }
  if (!isShort) text += '\n';
}

std::string Translator::assemble(bool withLines) {
  std::string text = heading;
  if (usesDouble)
    text += "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n\n";
  if (job.lowering.never_fuse) text += "#pragma OPENCL FP_CONTRACT OFF\n\n";
  const SourceManager &sources = context.getSourceManager();
  std::vector<std::pair<Item *, size_t>> placed;
  for (Item &item : items) item.written = false;
  for (Item &item : items)
    if (item.at.isInvalid()) write(item, withLines, text);
    else placed.emplace_back(&item, placed.size());
  auto refuseIf = [&](StringRef condition, SourceLocation at, const Twine &why) {
    PresumedLoc place = sources.getPresumedLoc(at);
    llvm::raw_string_ostream stream(text);
    (stream << "#if " << condition << "\n#error \"").write_escaped(place.getFilename());
    stream << ":" << place.getLine() << " " << why << "\"\n#endif\n\n";
  };
  for (SourceLocation at : needWarps)
    refuseIf("!" CJ_WARPS_MACRO, at,
             "exchanges within a warp apart from its block, which needs sub-groups of 32");
  for (auto [at, what] : needCudasThreads)
    refuseIf("!defined(__CUDAJIT__) && !defined(cl_nv_pragma_unroll)", at,
             what + ", which needs an NVIDIA GPU or cudajit's CPU device");
  llvm::sort(placed, [&](auto a, auto b) {
    return a.first->at == b.first->at ? a.second < b.second
                                      : sources.isBeforeInTranslationUnit(a.first->at, b.first->at);
  });
  for (Item *item : llvm::make_first_range(placed)) write(*item, withLines, text);
  return withoutTrigraphs(StringRef(text).rtrim().str() + "\n");
}

namespace {

class Consumer : public ASTConsumer {
public:
  Consumer(const cj_bridge_job &job, const cj_bridge_source &input, CompilerInstance &compiler,
           const std::vector<Token> &tokens, std::optional<Translation> &result)
      : job(job), input(input), compiler(compiler), tokens(tokens), result(result),
        includes(new Includes(compiler.getSourceManager())),
        source(new SourceText(compiler.getPreprocessor(), *includes)) {
    compiler.getPreprocessor().addPPCallbacks(std::unique_ptr<PPCallbacks>(includes));
    compiler.getPreprocessor().addPPCallbacks(std::unique_ptr<PPCallbacks>(source));
    compiler.getFrontendOpts().SkipFunctionBodies = hasHostCode();
    if (tookOlderStandard()) job.host.shortcut(job.host.context);
  }

  bool shouldSkipFunctionBody(Decl *function) override {
    return !includes->isUsers(function->getLocation());
  }

  void HandleTranslationUnit(ASTContext &context) override {
    if (failed()) return;
    if (tookOlderStandard() && source->dependsOnStandard)
      return reportBare(job.host, "the source must be read by its own standard");
    source->take(tokens);
    Translator all(job, compiler, *includes, *source,
                   embeddedFile(job, CJ_EMBEDDED "translate/builtins.txt"));
    forEachDeclaration(*includes, *context.getTranslationUnitDecl(), [&](const Decl &each) {
      take(each);
      if (const auto *function = dyn_cast<FunctionDecl>(&each);
          function &&
          !context.getSourceManager().getFilename(each.getLocation()).starts_with(CJ_EMBEDDED))
        all.widensPointers |= castsToWiderPointer(*function);
    });
    all.spaces.solve(functions.getArrayRef());
    all.findOverlappingTypes();
    all.divergence.solve(functions.getArrayRef());
    for (const Expr *load : findLockstep(all.spaces, all.divergence, functions.getArrayRef()))
      all.needCudasThreads.insert(
          {load->getExprLoc(), "counts on a warp's threads running in step"});
    if (hasHostCode())
      all.assertionFlag = context.getTranslationUnitDecl()
                              ->lookup(&context.Idents.get("cuda_assertion_failed"))
                              .find_first<VarDecl>();
    std::vector<Kernel> kernels;
    for (const FunctionDecl *function : functions) {
      kernels.push_back({function, &all.function(all.spaces.ofKernel(*function))});
      for (const VarDecl *variable : hiddenParameters(*kernels.back().item))
        if (variable) globals.insert(variable);
    }
    if (failed()) return;
    Translation made;
    made.textWithLines = all.assemble(true);
    made.text = all.assemble(false);
    made.buildOptions = input.build_options;
    // OpenCL's option may flush doubles too, which CUDA never does.
    if (job.lowering.flush_denormals && !all.usesDouble)
      made.buildOptions += "-cl-denorms-are-zero ";
    const char *exact = "-cl-fp32-correctly-rounded-divide-sqrt ";
    if (all.usesExactDivision && !StringRef(made.buildOptions).contains(exact))
      made.buildOptions += exact;
    if (hasHostCode())
      made.hostSource = writeHostSource(all, compiler, kernels, made.text, made.buildOptions);
    describe(all, kernels);
    if (!failed()) result = std::move(made);
  }

private:
  [[nodiscard]] bool hasHostCode() const { return !compiler.getLangOpts().CUDAIsDevice; }
  // Whether we parsed the source with an older C++ standard as a shortcut; see cj_host_code_flags.
  [[nodiscard]] bool tookOlderStandard() const { return hasHostCode() && input.take_shortcuts; }
  [[nodiscard]] bool failed() const {
    return compiler.getDiagnostics().hasErrorOccurred() || cancelled(job);
  }

  void take(const Decl &declaration) {
    const auto *variable = dyn_cast<VarDecl>(&declaration);
    if (variable && !variable->isTemplated() && !isFixed(*variable) &&
        variable->isThisDeclarationADefinition() &&
        (variable->hasAttr<CUDADeviceAttr>() || variable->hasAttr<CUDAConstantAttr>()) &&
        storageOf(*variable) != 'l')
      globals.insert(variable->getCanonicalDecl());
    const auto *function = dyn_cast<FunctionDecl>(&declaration);
    if (function && isNameFunction(*function) && function->doesThisDeclarationHaveABody())
      named.push_back(function);
    if (!function || !function->hasAttr<CUDAGlobalAttr>()) return;
    if (const FunctionTemplateDecl *generic = function->getDescribedFunctionTemplate()) {
      for (const FunctionDecl *instance : generic->specializations())
        if (instance->getDefinition()) functions.insert(instance->getDefinition());
    } else if (function->doesThisDeclarationHaveABody() && !function->isTemplated()) {
      functions.insert(function);
    }
  }

  void describe(Translator &all, ArrayRef<Kernel> kernels) {
    auto pointsToPointers = [](QualType type) {
      return holdsPointers(type->isPointerType() ? type->getPointeeType() : type);
    };
    for (const VarDecl *variable : globals) {
      if (variable->getMostRecentDecl()->getType()->isIncompleteType() ||
          !variable->hasDefinition())
        all.fail(variable->getLocation(), "a variable that is defined in another file");
      else
        describeGlobal(job, *variable->getMostRecentDecl(), all.nameOf(*variable),
                       storageOf(*variable) == 'c');
      if (std::string bytes = all.bytesOf(*variable); !bytes.empty())
        record(job, CJ_RECORD_INITIAL_VALUE, bytes);
    }
    for (auto [function, item] : kernels) {
      describeKernel(job, *function, item->name);
      bool follows = llvm::any_of(function->parameters(), [&](const ParmVarDecl *each) {
        return pointsToPointers(each->getType());
      });
      for (const VarDecl *variable : hiddenParameters(*item)) {
        record(job, CJ_RECORD_HIDDEN, variable ? all.nameOf(*variable) : "");
        follows |= variable && holdsPointers(variable->getType());
      }
      if (follows) record(job, CJ_RECORD_FOLLOWS_POINTERS);
    }
    for (auto [index, function] : llvm::enumerate(named)) {
      const ValueDecl *meant = namedBy(*function);
      const auto *kernel = llvm::find_if(
          kernels, [&](Kernel each) { return declaresSameEntity(each.declaration, meant); });
      const auto *variable = dyn_cast_or_null<VarDecl>(meant);
      if (kernel != kernels.end())
        job.host.name(job.host.context, index, kernel->item->name.c_str());
      else if (variable && globals.contains(variable->getCanonicalDecl()))
        job.host.name(job.host.context, index, all.nameOf(*variable->getCanonicalDecl()).c_str());
      else
        all.fail(function->getBodyRBrace(),
                 "a name expression that is no kernel or variable of the device's");
    }
  }

  const cj_bridge_job &job;
  const cj_bridge_source &input;
  CompilerInstance &compiler;
  const std::vector<Token> &tokens;
  std::optional<Translation> &result;
  Includes *includes; // the preprocessor owns these two
  SourceText *source;
  llvm::SetVector<const FunctionDecl *> functions;
  llvm::SetVector<const VarDecl *> globals;
  std::vector<const FunctionDecl *> named;
};

} // namespace

std::optional<Translation> translate(const cj_bridge_job &job, const cj_bridge_source &source) {
  std::vector<Token> tokens; // every token that the parser reads
  std::optional<Translation> result;
  auto makeConsumer = [&](CompilerInstance &compiler) {
    return std::make_unique<Consumer>(job, source, compiler, tokens, result);
  };
  runClang(job, source, {makeConsumer, [&](const Token &token) { tokens.push_back(token); }});
  return result;
}

} // namespace cj
