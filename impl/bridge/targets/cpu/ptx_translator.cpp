// Turns an asm statement into IR: its operands, registers, predicates and branches. The library in
// embedded_headers/cpu/ computes most instructions.
#include "bridge/targets/cpu/ptx.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace cj::ptx {
namespace {

#define AS_TEXT(word) #word,
constexpr StringLiteral modifiers[] = {CJ_PTX_MODIFIERS(AS_TEXT)};
#undef AS_TEXT
constexpr unsigned mostSources = 4, mostResults = 2;
constexpr uint64_t sharedWindow = 1 << 20; // more than any block has

// clang-format off
constexpr StringLiteral wordRegisters[] = {
    "tid.x", "tid.y", "tid.z", "ntid.x", "ntid.y", "ntid.z", "ctaid.x", "ctaid.y", "ctaid.z",
    "nctaid.x", "nctaid.y", "nctaid.z", "laneid", "warpid", "nwarpid", "smid", "nsmid",
    "lanemask_eq", "lanemask_lt", "lanemask_le", "lanemask_gt", "lanemask_ge",
    "clock", "clock_hi", "globaltimer_lo", "globaltimer_hi", "envreg1", "envreg2"};
// clang-format on
constexpr StringLiteral longRegisters[] = {"clock64", "globaltimer"};

unsigned bitsOfConstraint(StringRef code) {
  constexpr std::pair<StringLiteral, unsigned> sizes[] = {{"b", 1},  {"c", 16}, {"h", 16},
                                                          {"r", 32}, {"f", 32}, {"l", 64},
                                                          {"d", 64}, {"N", 64}, {"q", 128}};
  for (auto [letter, bits] : sizes)
    if (code == letter) return bits;
  return 0;
}

// Undoes LLVM's escapes, and puts each operand's name or number in its place.
std::string expand(StringRef text, ArrayRef<std::string> names) {
  std::string result;
  while (!text.empty()) {
    size_t index = 0;
    if (text.consume_front("$$")) result += '$';
    else if (text.consume_front("${:uid}")) result += '0';
    else if (!text.consume_front("$")) result += text.front(), text = text.drop_front();
    else if (!text.consumeInteger(10, index) && index < names.size()) result += names[index];
    else result += '%';
  }
  return result;
}

unsigned sizeOf(const AllocaInst *variable) {
  return variable->getAllocatedType()->getIntegerBitWidth();
}

// Returns nothing if a number of this kind does not suit the type.
std::optional<APInt> bitsOfNumber(const Operand &number, Scalar type) {
  const unsigned bits = bitsOf(type);
  if (number.kind == Operand::integer)
    return isReal(type) ? std::nullopt
           : bits == 1  ? std::optional(APInt(1, number.bits != 0))
                        : APInt(64, number.bits).sextOrTrunc(bits);
  const bool wide = number.kind != Operand::floatBits;
  if (type == Scalar::f32 && wide)
    return APInt::floatToBits(static_cast<float>(bit_cast<double>(number.bits)));
  if (wide ? type == Scalar::f64 || type == Scalar::b64
           : type == Scalar::f32 || type == Scalar::b32)
    return APInt(bits, number.bits);
  return {};
}

Scalar typeOfLetter(char letter, const Statement &instruction) {
  if (letter == 'W') return bitsOf(instruction.type()) == 16 ? Scalar::b32 : Scalar::b64;
  if (letter >= 'T' && letter <= 'V') return instruction.type(static_cast<size_t>(letter - 'T'));
  return letter == 'r' ? Scalar::u32 : letter == 'l' ? Scalar::u64 : Scalar::pred;
}

} // namespace

void Translator::refuse(const Twine &what) {
  if (refusal.empty()) refusal = what.str();
}

void Translator::refuse(const Operand &operand) {
  refuse("the operand '" + operand.text + "' of the PTX instruction '" + current->text + "'");
}

bool Translator::expectOperands(size_t least, size_t most) {
  const size_t count = current->operands.size();
  if (count >= least && count <= most) return true;
  refuse("the PTX instruction '" + current->text + "' with " + Twine(count) +
         (count == 1 ? " operand" : " operands"));
  return false;
}

Value *Translator::call(const Twine &name, Type *result, ArrayRef<Value *> operands) {
  SmallVector<Type *> types;
  for (Value *operand : operands) types.push_back(operand->getType());
  return builder.CreateCall(function.getParent()->getOrInsertFunction(
                                name.str(), FunctionType::get(result, types, false)),
                            operands);
}

AllocaInst *Translator::variable(Type *type) {
  IRBuilder<> entry(&function.getEntryBlock(), function.getEntryBlock().begin());
  variables.push_back(entry.CreateAlloca(type));
  entry.CreateStore(Constant::getNullValue(type), variables.back());
  return variables.back();
}

void Translator::finish() {
  if (variables.empty()) return;
  DominatorTree dominators(function);
  PromoteMemToReg(variables, dominators);
}

void Translator::when(Value *condition, function_ref<void()> emit) {
  Instruction *next = &*builder.GetInsertPoint();
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, next, /*Unreachable=*/false));
  emit();
  builder.SetInsertPoint(next);
}

// ---- Operands

Translator::Register *Translator::find(StringRef name) {
  if (auto found = given.find(name); found != given.end()) return &found->second;
  for (StringMap<Register> &scope : reverse(scopes))
    if (auto found = scope.find(name); found != scope.end()) return &found->second;
  return nullptr;
}

unsigned Translator::widthOf(const Operand &operand) {
  const Register *found = find(operand.text);
  return found && !found->constant ? sizeOf(found->value) : 0;
}

Value *Translator::special(StringRef name) {
  if (!name.consume_front("%")) return nullptr;
  const bool wide = is_contained(longRegisters, name);
  if (!wide && !is_contained(wordRegisters, name)) return nullptr;
  Statement reading;
  reading.addWords(name);
  return builder.CreateTrunc(invoke("thread_register", reading, {}),
                             builder.getIntNTy(wide ? 64 : 32));
}

Value *Translator::read(const Operand &operand, Scalar type, bool wider) {
  const unsigned bits = bitsOf(type);
  Type *result = builder.getIntNTy(bits);
  if (operand.kind == Operand::name) {
    const Register *found = find(operand.text);
    Value *value = found ? builder.CreateLoad(found->value->getAllocatedType(), found->value)
                         : special(operand.text);
    const unsigned size = value ? value->getType()->getIntegerBitWidth() : 0;
    if (found && found->constant && !isReal(type) && !operand.negated)
      return bits == 1 ? builder.CreateIsNotNull(value) : builder.CreateSExtOrTrunc(value, result);
    if (size == bits && bits == 1) return operand.negated ? builder.CreateNot(value) : value;
    if (!operand.negated && (size == bits || (wider && size > bits)) && !(found && found->constant))
      return builder.CreateTrunc(value, result);
  } else if (operand.kind <= Operand::decimal) {
    if (std::optional<APInt> number = bitsOfNumber(operand, type)) return builder.getInt(*number);
  }
  refuse(operand);
  return Constant::getNullValue(result);
}

void Translator::write(const Operand &operand, Scalar type, Value *value, bool wider) {
  if (operand.text == "_") return;
  const unsigned size = widthOf(operand);
  if (operand.negated || size < bitsOf(type) || (size > bitsOf(type) && !wider))
    return refuse(operand);

  builder.CreateStore(
      builder.CreateIntCast(builder.CreateTrunc(value, builder.getIntNTy(bitsOf(type))),
                            builder.getIntNTy(size), isSigned(type)),
      find(operand.text)->value);
}

ArrayRef<Operand> Translator::elements(const Operand &operand, size_t count) {
  if (operand.kind == Operand::vector && operand.parts.size() == count) return operand.parts;
  if (count == 1) return operand;
  refuse(operand);
  return {};
}

// A shared address is an offset into the block's memory, which wraps around at 32 bits. A GPU takes
// a generic address of shared memory as well, because it ignores the high bits.
Value *Translator::sharedAddress(const Operand &base) {
  Type *word = builder.getInt64Ty();
  Value *memory = sharedMemory();
  Value *offset = builder.CreateSExt(read(base, Scalar::u32, true), word);
  if (widthOf(base) == 64) {
    Value *within =
        builder.CreateSub(read(base, Scalar::u64), builder.CreatePtrToInt(memory, word));
    offset = builder.CreateSelect(builder.CreateICmpULT(within, builder.getInt64(sharedWindow)),
                                  within, offset);
  }
  return builder.CreatePtrAdd(memory, offset);
}

Value *Translator::address(const Operand &operand, StringRef space) {
  const bool shared = space == "shared";
  if (operand.kind != Operand::address || (!shared && widthOf(operand.parts[0]) != 64) ||
      (operand.parts.size() > 1 && widthOf(operand.parts[1]))) {
    refuse(operand);
    return sharedMemory();
  }
  Value *pointer =
      shared ? sharedAddress(operand.parts[0])
             : builder.CreateIntToPtr(read(operand.parts[0], Scalar::u64), builder.getPtrTy());
  if (operand.parts.size() == 1) return pointer;
  return builder.CreatePtrAdd(
      pointer, builder.CreateSExt(read(operand.parts[1], Scalar::s32), builder.getInt64Ty()));
}

// ---- Instructions

// Calls a function of the library, and returns its first result.
Value *Translator::invoke(const Twine &name, const Statement &statement,
                          ArrayRef<Value *> operands) {
  Type *word = builder.getInt64Ty();
  if (!in) {
    IRBuilder<> entry(&function.getEntryBlock(), function.getEntryBlock().begin());
    in = entry.CreateAlloca(ArrayType::get(word, mostSources));
    out = entry.CreateAlloca(ArrayType::get(word, mostResults));
  }
  for (unsigned i = 0; i < mostSources; i++)
    builder.CreateStore(i < operands.size() ? builder.CreateZExt(operands[i], word)
                                            : builder.getInt64(0),
                        builder.CreateConstInBoundsGEP1_32(word, in, i));
  APInt set(128, 0);
  for (auto [i, modifier] : enumerate(modifiers))
    set.setBitVal(static_cast<unsigned>(i), statement.has(modifier));
  auto type = [&](size_t i) { return builder.getInt32(to_underlying(statement.type(i))); };
  call("__cpu_ptx_" + name, builder.getVoidTy(),
       {builder.getInt(set), type(0), type(1), type(2), in, out});
  return builder.CreateLoad(word, out);
}

void Translator::callLibrary(const Form &form) {
  const auto [results, sources] = form.operands.split('=');
  const size_t count = !results.empty() + sources.size() - sources.count('c');
  if (!expectOperands(count, count)) return;
  const bool wider = current->opcode == "cvt";
  const Operand *next = current->operands.data() + !results.empty();
  SmallVector<Value *> operands;
  for (char letter : sources)
    operands.push_back(letter == 'c'   ? call(getCarry, builder.getInt1Ty())
                       : letter == 'a' ? builder.CreatePtrToInt(address(*next++, spaceOf(*current)),
                                                                builder.getInt64Ty())
                                       : read(*next++, typeOfLetter(letter, *current), wider));
  StringRef family = form.family == Family::integer ? "integer"
                     : form.family == Family::real  ? "real"
                                                    : "thread";
  Value *first = invoke(family + "_" + current->opcode, *current, operands);
  if (results.empty()) return;
  auto flag = [&] {
    Type *word = builder.getInt64Ty();
    return builder.CreateTrunc(
        builder.CreateLoad(word, builder.CreateConstInBoundsGEP1_32(word, out, 1)),
        builder.getInt1Ty());
  };
  const Operand &target = current->operands[0];
  const bool both = target.kind == Operand::pair && results.contains('|');
  write(both ? target.parts[0] : target, typeOfLetter(results[0], *current), first, wider);
  if (both) write(target.parts[1], Scalar::pred, flag());
  if (current->has("cc")) call(setCarry, builder.getVoidTy(), flag());
}

// A vector on either side packs or unpacks, with its first element in the low bits.
void Translator::move() {
  if (!expectOperands(2, 2)) return;
  const Operand &to = current->operands[0];
  const Operand &from = current->operands[1];
  const Scalar type = current->type();
  const Operand &vector = to.kind == Operand::vector ? to : from;
  if (vector.kind != Operand::vector) return write(to, type, read(from, type));
  const auto count = static_cast<unsigned>(vector.parts.size());
  const unsigned size = bitsOf(type) / count;
  if (!isUntyped(type) || !is_contained({1U, 2U, 4U}, count) || size < 8) return refuse(vector);
  const auto part = static_cast<Scalar>(size | CJ_PTX_UNTYPED);
  Value *whole = &vector == &to ? read(from, type) : builder.getIntN(bitsOf(type), 0);
  for (auto [i, element] : enumerate(vector.parts))
    if (&vector == &to) write(element, part, builder.CreateLShr(whole, i * size));
    else
      whole = builder.CreateOr(
          builder.CreateShl(builder.CreateZExt(read(element, part), whole->getType()), i * size),
          whole);
  if (&vector == &from) write(to, type, whole);
}

void Translator::execute(const Form &form) {
  if (form.family <= Family::thread) callLibrary(form);
  else if (form.family == Family::move) move();
  else if (form.family == Family::memory) accessMemory(*this, *current);
  else if (form.family == Family::matrix) runMatrixInstruction(*this, *current);
  else if (current->opcode == "createpolicy" && expectOperands(1, 4))
    write(current->operands[0], Scalar::b64, builder.getInt64(0));
  else if (form.family == Family::branch && expectOperands(1, 1)) {
    BasicBlock *target = labels.lookup(current->operands[0].text);
    if (!target) return refuse(current->operands[0]);
    when(builder.getTrue(), [&] { builder.GetInsertPoint()->setSuccessor(0, target); });
  }
}

void Translator::run(const Statement &statement) {
  current = &statement;
  if (statement.kind == Statement::open) {
    scopes.emplace_back();
  } else if (statement.kind == Statement::close) {
    if (scopes.size() == 1) return refuse("inline PTX that closes a brace of another function");
    scopes.pop_back();
  } else if (statement.kind == Statement::declaration) {
    Type *type = builder.getIntNTy(bitsOf(statement.type()));
    if (!statement.count) scopes.back()[statement.text] = {variable(type)};
    for (unsigned i = 0; i < statement.count; i++)
      scopes.back()[(statement.text + Twine(i)).str()] = {variable(type)};
  } else if (statement.kind == Statement::label) {
    BasicBlock *block = labels.lookup(statement.text);
    if (!block->empty()) return refuse("inline PTX with two labels '" + statement.text + "'");
    Instruction *next = &*builder.GetInsertPoint();
    BasicBlock *before = next->getParent();
    BranchInst::Create(before->splitBasicBlock(next), block);
    before->getTerminator()->setSuccessor(0, block);
    builder.SetInsertPoint(next);
  } else if (const Form *form = formOf(statement); !form) {
    refuse("the PTX instruction '" + statement.text + "'");
  } else if (statement.guard) {
    when(read(*statement.guard, Scalar::pred), [&] { execute(*form); });
  } else {
    execute(*form);
  }
}

// ---- The asm statement

// Gives each operand a register, or its number as its name.
bool Translator::bindOperands(CallInst &call, std::vector<std::string> &names) {
  const Use *next = call.arg_begin();
  for (const auto &constraint : cast<InlineAsm>(call.getCalledOperand())->ParseConstraints()) {
    if (constraint.Type == InlineAsm::isClobber) continue;
    const StringRef code = constraint.Codes.front();
    const bool isNumber = code == "n" || code == "i" || code == "X";
    size_t tied = 0;
    const bool isTied = !code.getAsInteger(10, tied);
    Value *value = constraint.hasArg() ? next++->get() : nullptr;
    Type *type = value ? value->getType() : call.getType();
    if (!value && type->isStructTy())
      type = type->getStructElementType(static_cast<unsigned>(names.size()));
    const bool resizesReal = type->isFloatingPointTy() && !isTied &&
                             type->getPrimitiveSizeInBits() != bitsOfConstraint(code);
    if (constraint.isIndirect || type->isAggregateType() || resizesReal ||
        !(isTied || bitsOfConstraint(code) || (isNumber && value && type->isIntegerTy()))) {
      refuse("an operand of inline PTX with the constraint '" + code + "' and this type");
      return false;
    }
    if (isNumber) value = builder.CreateIntCast(value, builder.getInt64Ty(), !type->isIntegerTy(1));
    if (isNumber && isa<ConstantInt>(value)) {
      names.push_back(itostr(cast<ConstantInt>(value)->getSExtValue()));
      continue;
    }
    names.push_back("%" + utostr(isTied ? tied : names.size()));
    Register &own = given[names.back()];
    if (!isTied)
      own = {variable(builder.getIntNTy(isNumber ? 64 : bitsOfConstraint(code))), isNumber};
    if (!value) continue;
    auto size = static_cast<unsigned>(call.getDataLayout().getTypeSizeInBits(value->getType()));
    builder.CreateStore(
        builder.CreateZExtOrTrunc(builder.CreateBitOrPointerCast(value, builder.getIntNTy(size)),
                                  own.value->getAllocatedType()),
        own.value);
  }
  return true;
}

void Translator::replaceResults(CallInst &call) {
  auto result = [&](unsigned index, Type *type) {
    AllocaInst *own = given["%" + utostr(index)].value;
    auto size = static_cast<unsigned>(call.getDataLayout().getTypeSizeInBits(type));
    return builder.CreateBitOrPointerCast(
        builder.CreateZExtOrTrunc(builder.CreateLoad(own->getAllocatedType(), own),
                                  builder.getIntNTy(size)),
        type);
  };
  Type *type = call.getType();
  if (type->isVoidTy()) return;
  Value *all = type->isStructTy() ? PoisonValue::get(type) : result(0, type);
  for (unsigned i = 0; type->isStructTy() && i < type->getStructNumElements(); i++)
    all = builder.CreateInsertValue(all, result(i, type->getStructElementType(i)), i);
  call.replaceAllUsesWith(all);
}

void Translator::translate(CallInst &call) {
  const auto *assembly = cast<InlineAsm>(call.getCalledOperand());
  given.clear(), labels.clear(), refusal.clear();
  builder.SetInsertPoint(&call);
  // This goes first, so that the optimiser cannot remove it along with half-translated code.
  auto *marker = cast<CallInst>(this->call("__cpu_unsupported", builder.getVoidTy()));
  std::vector<std::string> names;
  if (bindOperands(call, names)) {
    const std::string text = expand(assembly->getAsmString(), names);
    std::vector<Statement> statements;
    if (StringRef unread = parse(text, statements); !unread.empty())
      refuse("the inline PTX '" + unread.rtrim() + "'");
    for (const Statement &statement : statements)
      if (statement.kind == Statement::label && !labels.contains(statement.text))
        labels[statement.text] = BasicBlock::Create(function.getContext(), "", &function);
    for (const Statement &statement : statements) run(statement);
    current = nullptr;
    // A statement without instructions serves to keep the compiler from moving memory accesses.
    if (statements.empty() && assembly->getConstraintString().contains("~{memory}"))
      builder.CreateCall(
          InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), "", "~{memory}", true));
    replaceResults(call);
  } else if (!call.use_empty()) {
    call.replaceAllUsesWith(Constant::getNullValue(call.getType()));
  }
  call.eraseFromParent();
  if (refusal.empty()) marker->eraseFromParent();
  else marker->addFnAttr(Attribute::get(function.getContext(), refusalAttribute, refusal));
}

} // namespace cj::ptx
