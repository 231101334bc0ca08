// Reads the text of inline PTX, and finds the form of each instruction.
#include "bridge/targets/cpu/ptx_forms.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace cj::ptx {
namespace {

constexpr unsigned deepestNesting = 64, mostNumberedRegisters = 4096;

Scalar typeNamed(StringRef word) {
#define AS_CASE(name, bits, flags) .Case(#name, Scalar::name)
  return StringSwitch<Scalar>(word) CJ_PTX_TYPES(AS_CASE).Default(Scalar::none);
#undef AS_CASE
}

// Each function that reads something returns false if the text is not of that kind.
class Parser {
public:
  Parser(StringRef text, std::vector<Statement> &statements) : rest(text), statements(statements) {}

  StringRef run() {
    while (peek()) {
      StringRef start = rest;
      if (!statement()) return start.take_front(1 + start.drop_front().take_until(endsLine).size());
    }
    return rest;
  }

private:
  static bool endsLine(char letter) { return letter == ';' || letter == '\n'; }
  static bool isInName(char letter) { return isAlnum(letter) || letter == '_' || letter == '$'; }

  // Skips spaces and comments, and returns the next character, or 0 at the end.
  char peek() {
    for (;;) {
      rest = rest.ltrim();
      if (rest.starts_with("//")) rest = rest.split('\n').second;
      else if (rest.starts_with("/*")) rest = rest.drop_front(2).split("*/").second;
      else return rest.empty() ? '\0' : rest.front();
    }
  }

  bool take(StringRef token) { return peek() && rest.consume_front(token); }
  [[nodiscard]] StringRef since(StringRef start) const {
    return start.drop_back(rest.size()).rtrim();
  }

  // A name includes its dots, as in %tid.x or ld.shared::cta.u32.
  StringRef name() {
    peek();
    StringRef start = rest;
    rest.consume_front("%");
    do rest = rest.drop_while(isInName);
    while (rest.consume_front(".") || rest.consume_front("::"));
    return since(start);
  }

  bool factor(uint64_t &value, unsigned depth) {
    if (depth > deepestNesting) return false;
    if (take("(")) return expression(value, 0, depth + 1) && take(")");
    for (StringRef sign : {"-", "~", "+"})
      if (take(sign)) {
        if (!factor(value, depth + 1)) return false;
        value = sign == "-" ? 0 - value : sign == "~" ? ~value : value;
        return true;
      }
    StringRef digits = name();
    value = 32;
    digits.consume_back("U");
    return digits == "WARP_SZ" || !digits.getAsInteger(0, value);
  }

  // These are the operators whose result does not depend on the signs of the operands, from the
  // loosest to the tightest.
  bool expression(uint64_t &value, size_t level, unsigned depth) {
    static constexpr StringLiteral operators[] = {"|", "^", "&", "<<", "+", "*"};
    if (level == std::size(operators)) return factor(value, depth);
    if (!expression(value, level + 1, depth)) return false;
    const char sign = operators[level].front();
    // A minus stays in the text, to negate the next factor.
    while (take(operators[level]) || (sign == '+' && peek() == '-')) {
      uint64_t other = 0;
      if (!expression(other, level + 1, depth) || (sign == '<' && other > 63)) return false;
      value = sign == '|'   ? value | other
              : sign == '^' ? value ^ other
              : sign == '&' ? value & other
              : sign == '<' ? value << other
              : sign == '+' ? value + other
                            : value * other;
    }
    return true;
  }

  bool real(Operand &operand) {
    const bool negative = take("-");
    peek();
    StringRef start = rest;
    StringRef digits = name();
    const bool single = digits.starts_with_insensitive("0f");
    if (single || digits.starts_with_insensitive("0d")) {
      operand.kind = single ? Operand::floatBits : Operand::doubleBits;
      if (digits.size() != (single ? 10 : 18) ||
          digits.drop_front(2).getAsInteger(16, operand.bits))
        return false;
      operand.bits ^= uint64_t{negative} << (single ? 31 : 63);
      return true;
    }
    if (digits.starts_with_insensitive("0x") || digits.find_first_of(".eE") == StringRef::npos)
      return false;
    if (digits.ends_with_insensitive("e") && (take("-") || take("+"))) name();
    double value = 0;
    if (since(start).getAsDouble(value)) return false;
    operand.kind = Operand::decimal;
    operand.bits = bit_cast<uint64_t>(negative ? -value : value);
    return true;
  }

  bool simple(Operand &operand) {
    operand.negated = take("!");
    const char first = peek();
    const StringRef start = rest;
    if (first == '%' || (isInName(first) && !isDigit(first) && !rest.starts_with("WARP_SZ"))) {
      operand.text = name();
      return true;
    }
    if (!real(operand)) {
      rest = start;
      operand.kind = Operand::integer;
      if (!expression(operand.bits, 0, 0)) return false;
    }
    operand.text = since(start);
    return !operand.negated;
  }

  bool compound(Operand &operand) {
    peek();
    const StringRef start = rest;
    auto part = [&] { return simple(operand.parts.emplace_back()); };
    if (take("{")) {
      operand.kind = Operand::vector;
      do
        if (!part()) return false;
      while (take(","));
      if (!take("}")) return false;
    } else if (take("[")) {
      operand.kind = Operand::address;
      if (!part() || ((take("+") || peek() == '-') && !part()) || !take("]")) return false;
    } else {
      if (!simple(operand)) return false;
      if (!take("|")) return true;
      Operand first = std::exchange(operand, {});
      operand.kind = Operand::pair;
      operand.parts.push_back(std::move(first));
      if (!part()) return false;
    }
    operand.text = since(start);
    return true;
  }

  bool declaration(Statement &next) {
    next.kind = Statement::declaration;
    if (next.words.size() != 2 || next.words[0] != "reg" || next.types.empty()) return false;
    do {
      next.text = name();
      uint64_t count = 0;
      if (take("<") && (!factor(count, 0) || count > mostNumberedRegisters || !take(">")))
        return false;
      if (next.text.empty()) return false;
      next.count = static_cast<unsigned>(count);
      statements.push_back(next);
    } while (take(","));
    return take(";");
  }

  bool statement() {
    Statement next;
    if (take(";")) return true;
    if (take(".pragma")) {
      rest = rest.drop_until(endsLine);
      return take(";");
    }
    if (peek() == '{' || peek() == '}') {
      next.kind = rest.front() == '{' ? Statement::open : Statement::close;
      rest = rest.drop_front();
      statements.push_back(next);
      return true;
    }
    if (take("@") && !simple(next.guard.emplace())) return false;
    peek();
    const StringRef start = rest;
    const auto [opcode, dotted] = name().split('.');
    next.opcode = opcode;
    next.addWords(dotted);
    while (peek() == '.') next.addWords(name());
    next.text = since(start);
    if (opcode.empty()) return !next.guard && declaration(next);
    if (!next.guard && take(":")) {
      next.kind = Statement::label;
    } else if (!take(";")) {
      do
        if (!compound(next.operands.emplace_back())) return false;
      while (take(","));
      if (!take(";")) return false;
    }
    statements.push_back(std::move(next));
    return true;
  }

  StringRef rest;
  std::vector<Statement> &statements;
};

bool isAmong(StringRef word, StringRef alternatives) {
  return is_contained(split(alternatives.rtrim('?'), '|'), word);
}

bool fits(const Statement &instruction, const Form &form) {
  SmallVector<StringRef, 12> groups;
  form.words.split(groups, ' ', -1, /*KeepEmpty=*/false);
  StringRef *lastType = groups.begin();
  for (StringRef word : instruction.words) {
    const bool isType = typeNamed(word) != Scalar::none;
    StringRef *group = std::find_if(isType ? lastType : groups.begin(), groups.end(),
                                    [&](StringRef each) { return isAmong(word, each); });
    // The layouts of a product's two factors are the only other words whose order matters.
    if (group == groups.end() || (word == "col" && is_contained(groups, "row"))) return false;
    if (isType) lastType = group;
    *group = "?";
  }
  return all_of(groups, [](StringRef group) { return group.ends_with("?"); });
}

} // namespace

void Statement::addWords(StringRef dotted) {
  for (StringRef word : split(dotted, '.')) {
    if (!word.empty()) words.push_back(word);
    if (Scalar named = typeNamed(word); named != Scalar::none) types.push_back(named);
  }
}

StringRef parse(StringRef text, std::vector<Statement> &statements) {
  return Parser(text, statements).run();
}

const Form *formOf(const Statement &instruction) {
  for (const Form &form : forms)
    if (isAmong(instruction.opcode, form.opcodes) && fits(instruction, form)) return &form;
  return nullptr;
}

} // namespace cj::ptx
