// Rewrites the few instructions that LLVM's code generator writes wrongly, or that NVIDIA's
// assembler gets wrong. LLVM has no way to choose them otherwise. The user's inline assembly is
// left as it is.
#include "bridge/targets/ptx/ptx.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace cj {
namespace {

// Returns the width of a register operand, or 0 for a constant.
unsigned registerBits(StringRef operand) {
  StringRef kind = operand.rtrim("0123456789");
  return kind == "%rd" ? 64 : kind == "%r" ? 32 : kind == "%rs" ? 16 : 0;
}

// LLVM's registers are untyped, and it stores the low part of one as "st.b32 [p], %rd1". If a
// floating-point instruction wrote that register, NVIDIA's assembler (seen in 13.0) stores its
// value converted to an integer instead of its low bits. An explicit truncation is assembled
// correctly. The store may also be a vector, as in "st.global.v2.b8 [p], {%rs1, %rs2};".
bool writeTruncating(StringRef line, raw_ostream &out) {
  StringRef statement = line.ltrim();
  unsigned bits = 0;
  if (!statement.starts_with("st.") || !statement.consume_back(";") ||
      statement.split(' ').first.rsplit(".b").second.getAsInteger(10, bits))
    return false;
  auto [target, list] = statement.split("], ");
  bool vector = list.consume_front("{") && list.consume_back("}");
  SmallVector<StringRef, 4> sources;
  list.split(sources, ", ");
  if (none_of(sources, [&](StringRef source) { return registerBits(source) > bits; })) return false;

  out << formatv("\t{{ .reg .b{0} %low<{1}>;", std::max(bits, 16U), sources.size());
  std::string truncated;
  for (auto [i, source] : enumerate(sources)) {
    bool wide = registerBits(source) > bits;
    if (wide) out << formatv(" cvt.u{0}.u{1} %low{2}, {3};", bits, registerBits(source), i, source);
    truncated += (i ? ", " : "") + (wide ? "%low" + std::to_string(i) : source.str());
  }
  out << ' ' << target << "], " << (vector ? "{" + truncated + "}" : truncated) << "; }";
  return true;
}

// LLVM applies --ftz to half and bfloat16 too, where NVRTC does not, and where PTX sometimes has no
// such instruction. PTX's ex2 on bfloat16 always flushes, and must say so.
bool writeWithoutFlushing(StringRef line, raw_ostream &out) {
  StringRef opcode = line.ltrim().split(' ').first;
  if (!opcode.contains(".ftz.") || !opcode.contains("f16") || opcode.starts_with("ex2.") ||
      !isLower(opcode[0]))
    return false;
  auto [before, after] = line.split(".ftz");
  out << before << after;
  return true;
}

// The assembler (seen in 13.0) negates 16 bits in a wider register and forgets to narrow the
// result, so that -(-32768) compares as positive (LLVM's report 160482).
bool writeAsProduct(StringRef line, raw_ostream &out) {
  StringRef operands = line.ltrim();
  if (!operands.consume_front("neg.s16 ") || !operands.consume_back(";")) return false;
  out << "\tmul.lo.s16 " << operands << ", -1;";
  return true;
}

// It makes the same mistake with an absolute value.
bool writeAsWideAbsolute(StringRef line, raw_ostream &out) {
  StringRef operands = line.ltrim();
  if (!operands.consume_front("abs.s16 ")) return false;
  auto [result, source] = operands.trim(" \t;").split(", ");
  out << formatv("\t{{ .reg .b32 %wide; cvt.s32.s16 %wide, {1}; abs.s32 %wide, %wide; "
                 "cvt.u16.u32 {0}, %wide; }",
                 result, source);
  return true;
}

// For sm_90, the assembler (seen in 13.0) merges a 16-bit minimum or maximum with a later test of
// whether the result equals the constant operand, and gets the test wrong.
bool writeAsSelection(StringRef line, raw_ostream &out) {
  auto [opcode, list] = line.ltrim().split(' ');
  if (!is_contained({"min.s16", "min.u16", "max.s16", "max.u16"}, opcode)) return false;
  auto [result, operands] = list.trim(" \t;").split(", ");
  out << formatv("\t{{ .reg .pred %first; setp.{0}{1} %first, {2}; selp.b16 {3}, {2}, %first; }",
                 opcode.starts_with("min") ? "lt" : "gt", opcode.take_back(4), operands, result);
  return true;
}

// An initial value can be an address with a negative offset, which PTX needs written as
// "generic(a)+-4".
bool writeAsSum(StringRef line, raw_ostream &out) {
  if (!line.starts_with(".") || !line.contains(" = ") || !line.contains(")-")) return false;
  interleave(split(line, ")-"), out, ")+-");
  return true;
}

} // namespace

std::string mendPtx(StringRef ptx) {
  std::string result;
  result.reserve(ptx.size());
  raw_string_ostream out(result);
  bool inAssembly = false;
  for (StringRef line : split(ptx.rtrim('\n'), '\n')) {
    if (line.ends_with(" inline asm")) inAssembly = line.contains("begin");
    bool mended = !inAssembly && (writeTruncating(line, out) || writeWithoutFlushing(line, out) ||
                                  writeAsProduct(line, out) || writeAsWideAbsolute(line, out) ||
                                  writeAsSelection(line, out) || writeAsSum(line, out));
    if (!mended) out << line;
    out << '\n';
  }
  return result;
}

} // namespace cj
