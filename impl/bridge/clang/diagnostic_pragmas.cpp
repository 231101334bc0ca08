// NVRTC's pragmas for diagnostics, such as `#pragma nv_diag_suppress 1215`. They act on the
// warnings of Clang's that mean the same. Clang has no warning for most other numbers.
#include "bridge/clang/internal.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace cj {
namespace {

struct Warning {
  const char *number, *tag;
  const char *group; // Clang's
};

constexpr Warning warnings[] = {
    {"39", "divide_by_zero", "division-by-zero"},
    {"47", "bad_macro_redef", "macro-redefined"},
    {"61", "integer_overflow", "integer-overflow"},
    {"62", "negative_shift_count", "shift-count-negative"},
    {"63", "shift_count_too_large", "shift-count-overflow"},
    {"68", "integer_sign_change", "constant-conversion"},
    {"69", "integer_truncated", "constant-conversion"},
    {"117", "no_value_returned_in_non_void_function", "return-mismatch"},
    {"174", "expr_has_no_effect", "unused-value"},
    {"177", "declared_but_not_referenced", "unused-variable"},
    {"179", "mod_by_zero", "division-by-zero"},
    {"181", "printf_arg_mismatch", "format"},
    {"187", "assign_where_compare_meant", "parentheses"},
    {"224", "too_few_printf_args", "format-insufficient-args"},
    {"225", "too_many_printf_args", "format-extra-args"},
    {"554", "conversion_function_not_usable", "class-conversion"},
    {"836", "returning_ref_to_local_variable", "return-stack-address"},
    {"940", "implicit_return_from_non_void_function", "return-type"},
    {"1056", "returning_ptr_to_local_variable", "return-stack-address"},
    {"1105", "warning_directive", "#warnings"},
    {"1215", "deprecated_entity", "deprecated-declarations"},
    {"1427", "offset_in_non_POD_nonstandard", "invalid-offsetof"},
    {"1444", "deprecated_entity_with_custom_message", "deprecated-declarations"},
    {"2464", "deprecated_string_conv", "writable-strings"},
    {"2809", "nodiscard_routine", "unused-result"},
    {"20200", "20200", "#pragma-messages"},
};

// Returns Clang's warnings for one of NVRTC's, or for all of them if the name is empty. A group
// also holds warnings that are off by default, and we leave out all but one of those. Of the group
// about parentheses, NVRTC has only one warning.
SmallVector<diag::kind> warningsFor(const DiagnosticIDs &ids, StringRef name) {
  SmallVector<diag::kind> all;
  for (const Warning &warning : warnings) {
    if (!name.empty() && name != warning.number && name != warning.tag) continue;
    if (StringRef(warning.group) == "parentheses")
      all.push_back(diag::warn_condition_is_assignment);
    else ids.getDiagnosticsInGroup(diag::Flavor::WarningOrError, warning.group, all);
  }
  llvm::erase_if(all, [&](diag::kind id) {
    return ids.getDefaultMapping(id).getSeverity() == diag::Severity::Ignored &&
           id != diag::warn_unused_variable;
  });
  return all;
}

void setSeverity(DiagnosticsEngine &engine, StringRef name, diag::Severity severity,
                 SourceLocation from) {
  if (name.empty()) return;
  for (diag::kind id : warningsFor(*engine.getDiagnosticIDs(), name))
    engine.setSeverity(id, severity, from);
}

std::vector<diag::kind> warningsThatNvrtcLacks(const DiagnosticIDs &ids) {
  SmallVector<diag::kind> kept = warningsFor(ids, "");
  std::vector<diag::kind> all;
  DiagnosticIDs::getAllDiagnostics(diag::Flavor::WarningOrError, all);
  llvm::erase_if(all, [&](diag::kind id) {
    return !ids.isWarningOrExtension(id) ||
           ids.getDefaultMapping(id).getSeverity() != diag::Severity::Warning ||
           llvm::is_contained(kept, id);
  });
  return all;
}

// Hosts show any log to their users, or treat it as a failure.
void keepOnlyNvrtcsWarnings(DiagnosticsEngine &engine) {
  static const std::vector<diag::kind> others = warningsThatNvrtcLacks(*engine.getDiagnosticIDs());
  engine.setSeverity(diag::warn_unused_variable, diag::Severity::Warning, {});
  for (diag::kind id : others) engine.setSeverity(id, diag::Severity::Ignored, {});
}

class SetSeverity : public PragmaHandler {
public:
  SetSeverity(StringRef name, diag::Severity severity) : PragmaHandler(name), severity(severity) {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer, Token &token) override {
    SourceLocation from = token.getLocation();
    for (preprocessor.Lex(token); token.isNot(tok::eod); preprocessor.Lex(token))
      setSeverity(preprocessor.getDiagnostics(), preprocessor.getSpelling(token), severity, from);
  }

private:
  diag::Severity severity;
};

class PushOrPop : public PragmaHandler {
public:
  PushOrPop() : PragmaHandler("nv_diagnostic") {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer, Token &token) override {
    SourceLocation from = token.getLocation();
    preprocessor.LexUnexpandedToken(token);
    std::string word = preprocessor.getSpelling(token);
    if (word == "push") preprocessor.getDiagnostics().pushMappings(from);
    if (word == "pop") preprocessor.getDiagnostics().popMappings(from);
  }
};

} // namespace

void chooseWarnings(DiagnosticsEngine &engine, const cj_bridge_job &job,
                    const cj_bridge_source &source) {
  if (job.lowering.as_nvrtc) keepOnlyNvrtcsWarnings(engine);
  // Clang refuses a < b > c, which is how it first reads a call that lacks the keyword `template`.
  engine.setSeverity(diag::warn_consecutive_comparison, diag::Severity::Ignored, {});
  for (StringRef option : llvm::split(source.severities ? source.severities : "", '\n')) {
    auto [action, names] = option.split('=');
    diag::Severity severity = action == "--diag-error"  ? diag::Severity::Error
                              : action == "--diag-warn" ? diag::Severity::Warning
                                                        : diag::Severity::Ignored;
    for (StringRef name : llvm::split(names, ',')) setSeverity(engine, name.trim(), severity, {});
  }
}

void offerDiagnosticPragmas(Preprocessor &preprocessor) {
  preprocessor.AddPragmaHandler(new SetSeverity("nv_diag_suppress", diag::Severity::Ignored));
  preprocessor.AddPragmaHandler(new SetSeverity("nv_diag_default", diag::Severity::Warning));
  preprocessor.AddPragmaHandler(new SetSeverity("nv_diag_warning", diag::Severity::Warning));
  preprocessor.AddPragmaHandler(new SetSeverity("nv_diag_error", diag::Severity::Error));
  preprocessor.AddPragmaHandler(new PushOrPop);
}

} // namespace cj
