// NVIDIA's assembler (seen in 13.0) keeps the negation or absolute value of a half or bfloat16 as a
// mark on the operand, and treats a negative constant in the same way. If such a value is packed
// into a pair, and another operand of the same instruction has its halves swapped, the mark is
// lost. A complex product is written just so, and NVRTC's code has that fault too.
//
// The assembler does not carry marks through prmt, so this file packs such pairs with it. It works
// on the text, because the code generator makes negations and pairs of its own.
#include "bridge/targets/ptx/ptx.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace cj {
namespace {

// An instruction that may make a marked value, or pass one on.
struct Step {
  StringRef line, opcode;
  SmallVector<StringRef, 2> results, sources;
};

std::optional<Step> parseStep(StringRef line) {
  auto [opcode, operands] = line.ltrim("\t {").split(' ');
  bool isMove = opcode == "mov.b16" || opcode == "mov.b32";
  bool isArithmetic = is_contained({"neg.", "abs.", "mul."}, opcode.take_front(4));
  if (!isMove && !(isArithmetic && opcode.contains("f16"))) return std::nullopt;
  operands = operands.ltrim();
  size_t end = operands.find(operands.starts_with("{") ? '}' : ',');
  Step step{line, opcode, {}, {}};
  SplitString(operands.substr(0, end), step.results, "{}, ");
  SplitString(operands.substr(end), step.sources, "{},; ");
  return step;
}

bool hasSignBit(StringRef constant) {
  int64_t bits = 0;
  return !constant.getAsInteger(0, bits) && bits & 0x80008000;
}

// A loop can carry a value to an earlier line, so this repeats until it finds no more.
DenseSet<StringRef> markedRegisters(ArrayRef<Step> steps) {
  DenseSet<StringRef> marked;
  auto isMarked = [&](StringRef source) { return marked.contains(source) || hasSignBit(source); };
  for (size_t before = SIZE_MAX; before != marked.size();) {
    before = marked.size();
    for (const Step &step : steps)
      if (step.opcode.starts_with("neg.") || step.opcode.starts_with("abs.") ||
          any_of(step.sources, isMarked))
        marked.insert_range(step.results);
  }
  return marked;
}

void writeFunction(StringRef text, raw_ostream &out) {
  std::vector<Step> steps;
  if (text.contains("f16x2"))
    for (StringRef line : split(text, '\n'))
      if (std::optional<Step> step = parseStep(line)) steps.push_back(std::move(*step));
  DenseSet<StringRef> marked = markedRegisters(steps);

  const char *written = text.begin();
  for (const Step &step : steps) {
    // The line must be one whole statement, as the code generator's are.
    bool packs = step.line.starts_with("\tmov.b32 \t%r") && step.line.ends_with("};") &&
                 step.sources.size() == 2 && step.sources[0] != step.sources[1];
    if (!packs || !marked.contains(step.results[0])) continue;
    out << StringRef(written, static_cast<size_t>(step.line.begin() - written))
        << formatv("\t{{ .reg .b32 %low, %high; mov.b32 %low, {{{1}, {1}}; "
                   "mov.b32 %high, {{{2}, {2}}; prmt.b32 {0}, %low, %high, 0x5410; }",
                   step.results[0], step.sources[0], step.sources[1]);
    written = step.line.end();
  }
  out << StringRef(written, static_cast<size_t>(text.end() - written));
}

} // namespace

std::string packSignedHalves(StringRef ptx) {
  // Each function numbers its registers anew, and one that packs halves declares these.
  constexpr StringLiteral declaration = "\t.reg .b16 \t%rs<";
  std::string result;
  result.reserve(ptx.size());
  raw_string_ostream out(result);
  interleave(
      split(ptx, declaration), [&](StringRef function) { writeFunction(function, out); },
      [&] { out << declaration; });
  return result;
}

} // namespace cj
