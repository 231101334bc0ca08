// What the files that run inline PTX on the CPU share. docs/cpu-ptx.md explains how they work.
#ifndef CJ_BRIDGE_CPU_PTX_H
#define CJ_BRIDGE_CPU_PTX_H

#include "bridge/support/reporter.h"
#include "embedded_headers/cpu/ptx_words.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>

namespace cj::ptx {

// ptx_syntax.cpp

struct Operand {
  // A pair is d|p. An address has a register or a number, and perhaps an offset, as its parts.
  enum Kind : uint8_t { name, integer, floatBits, doubleBits, decimal, vector, pair, address };
  Kind kind = name;
  bool negated = false;
  llvm::StringRef text;
  uint64_t bits = 0; // of a number; a decimal is held as a double
  std::vector<Operand> parts;
};

struct Statement {
  // A declaration has one register in `text`.
  enum Kind : uint8_t { instruction, declaration, label, open, close };
  Kind kind = instruction;
  llvm::StringRef text;   // such as add.rn.f32
  llvm::StringRef opcode; // such as add
  llvm::SmallVector<llvm::StringRef, 6> words;
  llvm::SmallVector<Scalar, 4> types;
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  unsigned count = 0; // the N of a declaration of name<N>

  // Splits a name at its dots, and appends the words and types.
  void addWords(llvm::StringRef dotted);
  [[nodiscard]] bool has(llvm::StringRef word) const { return llvm::is_contained(words, word); }
  [[nodiscard]] Scalar type(size_t index = 0) const {
    return index < types.size() ? types[index] : Scalar::none;
  }
};

// Appends the statements, which point into `text`. Returns the text that it cannot read, or "".
llvm::StringRef parse(llvm::StringRef text, std::vector<Statement> &statements);

// The library implements the families up to `thread`, and the bridge implements the others.
enum class Family : uint8_t { integer, real, thread, hint, move, branch, memory, matrix };

// ptx_forms.h explains the fields.
struct Form {
  Family family;
  llvm::StringRef opcodes, words, operands = "";
};

// Returns null if the instruction cannot run on the CPU.
const Form *formOf(const Statement &instruction);

// ptx_translator.cpp

// Turns the inline PTX of one function into ordinary IR. Every value is an integer of its size.
class Translator {
public:
  explicit Translator(llvm::Function &function)
      : builder(function.getContext()), function(function) {}

  // Replaces an asm statement. They must come in the order of the source.
  void translate(llvm::CallInst &call);
  // Keeps the registers in SSA form from now on.
  void finish();

  // Makes the compile fail if the current asm statement survives optimisation.
  void refuse(const llvm::Twine &what);
  void refuse(const Operand &operand);
  // Refuses the instruction, and returns false, if it has too few or too many operands.
  bool expectOperands(size_t least, size_t most);

  // Loads, stores and conversions allow a register that is wider than the type.
  llvm::Value *read(const Operand &operand, Scalar type, bool wider = false);
  void write(const Operand &operand, Scalar type, llvm::Value *value, bool wider = false);
  // The elements of a vector, or the operand itself if `count` is 1.
  llvm::ArrayRef<Operand> elements(const Operand &operand, size_t count);
  // The size of a register, or 0 if the operand is none.
  unsigned widthOf(const Operand &operand);
  // A generic pointer for an address in a state space, which is "" for a generic address.
  llvm::Value *address(const Operand &operand, llvm::StringRef space);

  llvm::Value *call(const llvm::Twine &name, llvm::Type *result,
                    llvm::ArrayRef<llvm::Value *> operands = {});
  llvm::Value *sharedMemory() { return call("__cpu_shared", builder.getPtrTy()); }
  llvm::AllocaInst *variable(llvm::Type *type);
  void when(llvm::Value *condition, llvm::function_ref<void()> emit);

  llvm::IRBuilder<> builder;

private:
  struct Register {
    llvm::AllocaInst *value;
    bool constant = false; // an "n" operand that is not a number before inlining
  };

  Register *find(llvm::StringRef name);
  bool bindOperands(llvm::CallInst &call, std::vector<std::string> &names);
  void replaceResults(llvm::CallInst &call);
  void run(const Statement &statement);
  void execute(const Form &form);
  void callLibrary(const Form &form);
  llvm::Value *invoke(const llvm::Twine &name, const Statement &statement,
                      llvm::ArrayRef<llvm::Value *> operands);
  llvm::Value *special(llvm::StringRef name);
  llvm::Value *sharedAddress(const Operand &base);
  void move();

  llvm::Function &function;
  // The braces of one asm statement may be closed by a later one.
  std::vector<llvm::StringMap<Register>> scopes{1};
  llvm::StringMap<Register> given; // the operands of the asm statement
  llvm::StringMap<llvm::BasicBlock *> labels;
  std::vector<llvm::AllocaInst *> variables;
  llvm::AllocaInst *in = nullptr, *out = nullptr;
  const Statement *current = nullptr;
  std::string refusal;
};

// The attribute in which a call of __cpu_unsupported says what cannot run.
constexpr llvm::StringLiteral refusalAttribute = "cudajit-refusal";
// Calls of these stand for the carry flag until connectCarries runs.
constexpr llvm::StringLiteral getCarry = "__cpu_get_carry", setCarry = "__cpu_set_carry";

// ptx_memory.cpp
llvm::StringRef spaceOf(const Statement &instruction);
void accessMemory(Translator &translator, const Statement &instruction);

// ptx_matrices.cpp
void runMatrixInstruction(Translator &translator, const Statement &instruction);
// Replaces a call of llvm.nvvm.wmma.`name`, if the CPU has that operation.
void replaceWmma(Translator &translator, llvm::CallInst &call, llvm::StringRef name);

} // namespace cj::ptx

namespace cj {

// instructions.cpp
// Passes each carry to the instructions that read it. It runs after inlining, because the two are
// often in different functions.
void connectCarries(llvm::Function &function, const Reporter &reporter);

} // namespace cj

#endif
