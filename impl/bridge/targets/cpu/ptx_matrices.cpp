// The tensor cores' instructions, and the intrinsics behind <mma.h>.
//
// A warp holds a matrix in tiles. The lane 4 g + t has line g of each tile, where a line is a row
// of the first factor or of the sum, or a column of the second factor. Of a factor's line it has
// register t out of four; of a row of the sum it has the elements 2 t and 2 t + 1.
#include "bridge/support/rewriting.h"
#include "bridge/targets/cpu/ptx.h"

using namespace llvm;

namespace cj::ptx {
namespace {

using Values = SmallVector<Value *, 16>;

// The numbers of tiles along m and n, and the length of the sum along k.
struct Shape {
  explicit Shape(const Statement &instruction) {
    for (StringRef word : instruction.words)
      if (word.consume_front("m") && !word.consumeInteger(10, rows) && word.consume_front("n") &&
          !word.consumeInteger(10, columns) && word.consume_front("k"))
        word.consumeInteger(10, depth);
    rows /= 8, columns /= 8;
  }
  unsigned rows = 0, columns = 0, depth = 0;
};

unsigned perRegister(Scalar type) { return 32 / std::clamp(bitsOf(type), 1U, 32U); }
Scalar registerFor(Scalar type) { return type == Scalar::f64 ? Scalar::b64 : Scalar::b32; }

class Warp {
public:
  explicit Warp(Translator &translator)
      : translator(translator), builder(translator.builder),
        lane(builder.CreateAnd(translator.call("__cpu_thread", builder.getInt32Ty()), 31)),
        line(builder.CreateLShr(lane, 2)), quarter(builder.CreateAnd(lane, 3)) {}

  // The types are those of d, a, b and c in d = a b + c.
  Values multiply(const Statement &instruction, ArrayRef<Scalar> types, ArrayRef<Value *> a,
                  ArrayRef<Value *> b, ArrayRef<Value *> c) {
    const Shape shape(instruction);
    const unsigned steps = tilesAlong(shape, types[1]);
    Values addends;
    for (Value *each : c) append_range(addends, numbersIn(each, types[3]));
    // Integer products are added up first, so that the sum saturates only once.
    SmallVector<AllocaInst *, 8> sums;
    for (Value *addend : addends) {
      sums.push_back(translator.variable(addend->getType()));
      builder.CreateStore(isReal(types[0]) ? addend : builder.getInt32(0), sums.back());
    }
    forEachQuarter([&](Value *t) {
      for (unsigned step = 0; step < steps; step++) {
        SmallVector<Values, 4> rows;
        for (unsigned row = 0; row < shape.rows; row++)
          rows.push_back(numbersIn(from(a[row + shape.rows * step], line, t), types[1]));
        for (unsigned column = 0; column < 2 * shape.columns; column++) {
          Value *own = scaled(quarter, 2, column % 2);
          Values others = numbersIn(from(b[step + steps * (column / 2)], own, t), types[2]);
          for (unsigned row = 0; row < shape.rows; row++)
            accumulate(instruction, sums[column % 2 + 2 * (row + shape.rows * (column / 2))],
                       rows[row], others);
        }
      }
    });
    Values results;
    for (auto [sum, addend] : zip(sums, addends)) {
      Value *value = builder.CreateLoad(addend->getType(), sum);
      if (types[0] == Scalar::f16) value = builder.CreateFPTrunc(value, builder.getHalfTy());
      else if (instruction.has("satfinite"))
        value = builder.CreateBinaryIntrinsic(Intrinsic::sadd_sat, value, addend);
      else if (types[0] == Scalar::s32) value = builder.CreateAdd(value, addend);
      results.push_back(builder.CreateBitCast(value, builder.getIntNTy(bitsOf(types[0]))));
    }
    return packed(results);
  }

  static unsigned tilesAlong(const Shape &shape, Scalar type) {
    return shape.depth / 4 / perRegister(type);
  }

  Values loadFactor(const Statement &load, Value *address, Value *stride) {
    const Shape shape(load);
    const Scalar type = load.type();
    const bool first = load.has("a");
    const unsigned steps = tilesAlong(shape, type);
    const unsigned count = perRegister(type);
    Values values;
    meet();
    for (unsigned i = 0; i < steps * (first ? shape.rows : shape.columns); i++) {
      Value *across = scaled(line, 1, 8 * (first ? i % shape.rows : i / steps));
      const unsigned start = 4 * count * (first ? i / shape.rows : i % steps);
      if (first == load.has("row"))
        values.push_back(get(registerFor(type),
                             at(address, type, across, stride, scaled(quarter, count, start))));
      else
        for (unsigned k = start; k < start + count; k++)
          values.push_back(get(type, at(address, type, scaled(quarter, count, k), stride, across)));
    }
    return packed(values);
  }

  // Stores the registers, or loads and returns them if there are none.
  Values moveSum(const Statement &move, Value *address, Value *stride, ArrayRef<Value *> stored) {
    const Shape shape(move);
    const Scalar type = move.type();
    Values values;
    for (Value *each : stored) append_range(values, partsOf(each, type));
    meet();
    for (unsigned i = 0; i < 2 * shape.rows * shape.columns; i++) {
      Value *row = scaled(line, 1, 8 * (i / 2 % shape.rows));
      Value *column = scaled(quarter, 2, 8 * (i / 2 / shape.rows) + i % 2);
      if (move.has("col")) std::swap(row, column);
      Value *place = at(address, type, row, stride, column);
      if (stored.empty()) values.push_back(get(type, place));
      else builder.CreateStore(values[i], place);
    }
    meet();
    return packed(values);
  }

  // ldmatrix and stmatrix. The lanes from 8 i on give the addresses of the rows of tile i.
  void moveTiles(const Statement &move) {
    const bool stores = move.opcode == "stmatrix";
    const unsigned count = move.has("x4") ? 4 : move.has("x2") ? 2 : 1;
    const unsigned parts = move.has("trans") ? 2 : 1;
    const Scalar type = parts == 2 ? Scalar::b16 : Scalar::b32;
    Value *base = translator.sharedMemory();
    Value *offset = builder.CreateTrunc(
        builder.CreatePtrDiff(builder.getInt8Ty(),
                              translator.address(move.operands[!stores], spaceOf(move)), base),
        builder.getInt32Ty());
    meet();
    for (auto [i, own] : enumerate(translator.elements(move.operands[stores], count))) {
      Values values = stores ? partsOf(translator.read(own, Scalar::b32), type) : Values();
      for (unsigned j = 0; j < parts; j++) {
        const unsigned tile = 8 * static_cast<unsigned>(i);
        Value *row =
            permute(offset, parts == 2 ? scaled(quarter, 2, tile + j) : scaled(line, 1, tile));
        row = builder.CreateAdd(row, parts == 2 ? scaled(line, 2, 0) : scaled(quarter, 4, 0));
        Value *place = builder.CreatePtrAdd(base, builder.CreateSExt(row, builder.getInt64Ty()));
        if (stores) builder.CreateStore(values[j], place);
        else values.push_back(get(type, place));
      }
      if (!stores) translator.write(own, Scalar::b32, packed(values)[0]);
    }
    meet();
  }

  Value *transpose(Value *tile) {
    Values halves;
    for (unsigned j = 0; j < 2; j++) {
      Value *pair = from(tile, scaled(quarter, 2, j), builder.CreateLShr(line, 1));
      halves.push_back(
          builder.CreateTrunc(builder.CreateLShr(pair, scaled(builder.CreateAnd(line, 1), 16, 0)),
                              builder.getInt16Ty()));
    }
    return packed(halves)[0];
  }

private:
  Value *scaled(Value *value, unsigned factor, unsigned offset) {
    return builder.CreateAdd(builder.CreateMul(value, builder.getInt32(factor)),
                             builder.getInt32(offset));
  }

  Value *at(Value *address, Scalar type, Value *major, Value *stride, Value *minor) {
    auto wide = [&](Value *value) { return builder.CreateZExt(value, builder.getInt64Ty()); };
    Value *index = builder.CreateAdd(builder.CreateMul(wide(major), wide(stride)), wide(minor));
    if (bitsOf(type) < 8)
      return builder.CreatePtrAdd(address, builder.CreateLShr(index, Log2_32(8 / bitsOf(type))));
    return builder.CreateGEP(builder.getIntNTy(bitsOf(type)), address, index);
  }

  Value *get(Scalar type, Value *address) {
    return builder.CreateLoad(builder.getIntNTy(bitsOf(type)), address);
  }

  void meet() { translator.call("__cpu_meet", builder.getVoidTy(), builder.getInt32(~0U)); }

  Value *permute(Value *value, Value *source) {
    Values words;
    for (Value *word : partsOf(value, Scalar::b32))
      words.push_back(translator.call("__cpu_permute", builder.getInt32Ty(),
                                      {builder.getInt32(~0U), word, source}));
    return joined(words);
  }

  Value *from(Value *value, Value *g, Value *t) {
    return permute(value, builder.CreateAdd(scaled(g, 4, 0), t));
  }

  Values partsOf(Value *whole, Scalar type) {
    Values parts;
    for (unsigned shift = 0; shift < whole->getType()->getIntegerBitWidth(); shift += bitsOf(type))
      parts.push_back(
          builder.CreateTrunc(builder.CreateLShr(whole, shift), builder.getIntNTy(bitsOf(type))));
    return parts;
  }

  Value *joined(ArrayRef<Value *> parts) {
    const unsigned bits = parts[0]->getType()->getIntegerBitWidth();
    Value *whole = builder.getIntN(bits * static_cast<unsigned>(parts.size()), 0);
    for (auto [i, part] : enumerate(parts))
      whole = builder.CreateOr(
          builder.CreateShl(builder.CreateZExt(part, whole->getType()), i * bits), whole);
    return whole;
  }

  Values packed(ArrayRef<Value *> parts) {
    const unsigned count = std::max(1U, 32 / parts[0]->getType()->getIntegerBitWidth());
    Values registers;
    for (; !parts.empty(); parts = parts.drop_front(count))
      registers.push_back(joined(parts.take_front(count)));
    return registers;
  }

  // Returns the elements of a register as floats, doubles or ints. Single bits stay in their word.
  Values numbersIn(Value *whole, Scalar type) {
    if (type == Scalar::b1) return {whole};
    // The tensor cores ignore the low bits of a float.
    if (type == Scalar::tf32) whole = builder.CreateAnd(whole, ~0x1fffU);
    Values numbers = partsOf(whole, type);
    for (Value *&each : numbers)
      if (type == Scalar::f16)
        each = builder.CreateFPExt(builder.CreateBitCast(each, builder.getHalfTy()),
                                   builder.getFloatTy());
      else if (type == Scalar::bf16)
        each = builder.CreateBitCast(joined({builder.getInt16(0), each}), builder.getFloatTy());
      else if (!isReal(type))
        each = builder.CreateIntCast(each, builder.getInt32Ty(), isSigned(type));
      else
        each = builder.CreateBitCast(each, type == Scalar::f64 ? builder.getDoubleTy()
                                                               : builder.getFloatTy());
    return numbers;
  }

  void accumulate(const Statement &instruction, AllocaInst *place, const Values &row,
                  const Values &column) {
    Value *sum = builder.CreateLoad(place->getAllocatedType(), place);
    for (auto [x, y] : zip(row, column))
      if (sum->getType()->isFloatingPointTy()) sum = builder.CreateFMA(x, y, sum);
      else if (!instruction.has("popc")) sum = builder.CreateAdd(sum, builder.CreateMul(x, y));
      else
        sum = builder.CreateAdd(
            sum, builder.CreateUnaryIntrinsic(Intrinsic::ctpop, instruction.has("xor")
                                                                    ? builder.CreateXor(x, y)
                                                                    : builder.CreateAnd(x, y)));
    builder.CreateStore(sum, place);
  }

  // Kernels have dozens of products in a row, so this stays a loop, which compiles far faster.
  void forEachQuarter(function_ref<void(Value *)> emit) {
    Instruction *next = &*builder.GetInsertPoint();
    BasicBlock *before = next->getParent();
    BasicBlock *body = before->splitBasicBlock(next);
    BasicBlock *after = body->splitBasicBlock(next);
    Instruction *end = body->getTerminator();
    builder.SetInsertPoint(end);
    PHINode *t = builder.CreatePHI(builder.getInt32Ty(), 2);
    emit(t);
    Value *following = scaled(t, 1, 1);
    t->addIncoming(builder.getInt32(0), before);
    t->addIncoming(following, body);
    LLVMContext &context = builder.getContext();
    MDNode *loop = MDNode::getDistinct(
        context,
        {nullptr, MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"))});
    loop->replaceOperandWith(0, loop);
    builder.CreateCondBr(builder.CreateICmpULT(following, builder.getInt32(4)), body, after)
        ->setMetadata(LLVMContext::MD_loop, loop);
    end->eraseFromParent();
    builder.SetInsertPoint(next);
  }

  Translator &translator;
  IRBuilder<> &builder;
  Value *lane, *line, *quarter;
};

// The number of registers of d, a, b or c.
unsigned registersOf(const Shape &shape, ArrayRef<Scalar> types, size_t which) {
  if (which == 0 || which == 3) return 2 * shape.rows * shape.columns / perRegister(types[which]);
  return Warp::tilesAlong(shape, types[which]) * (which == 1 ? shape.rows : shape.columns);
}

// The name of an intrinsic has the types of d and c if the factors are halves, and otherwise the
// type of the factors.
Values multiplyFragments(Warp &warp, const Statement &name, ArrayRef<Value *> operands) {
  const Scalar factor = name.types.size() == 2 ? Scalar::f16 : name.type();
  const Scalar sum = !isReal(factor) ? Scalar::s32 : factor == Scalar::f64 ? factor : Scalar::f32;
  const bool halves = factor == Scalar::f16;
  const Scalar types[] = {halves ? name.type() : sum, factor, factor, halves ? name.type(1) : sum};
  const Shape shape(name);
  return warp.multiply(name, types, operands,
                       operands.drop_front(halves ? 8 : registersOf(shape, types, 1)),
                       operands.take_back(registersOf(shape, types, 3)));
}

} // namespace

void runMatrixInstruction(Translator &translator, const Statement &instruction) {
  const bool moves = instruction.opcode.ends_with("matrix");
  if (!translator.expectOperands(moves ? 2 : 4, moves ? 2 : 4)) return;
  Warp warp(translator);
  const std::vector<Operand> &operands = instruction.operands;
  if (instruction.opcode == "movmatrix")
    return translator.write(operands[0], Scalar::b32,
                            warp.transpose(translator.read(operands[1], Scalar::b32)));
  if (moves) return warp.moveTiles(instruction);
  const Shape shape(instruction);
  const Scalar type = registerFor(instruction.type());
  ArrayRef<Operand> results;
  Values values[4];
  for (size_t i = 0; i < 4; i++) {
    ArrayRef<Operand> registers =
        translator.elements(operands[i], registersOf(shape, instruction.types, i));
    if (registers.empty()) return;
    if (!i) results = registers;
    else
      for (const Operand &each : registers) values[i].push_back(translator.read(each, type));
  }
  values[0] = warp.multiply(instruction, instruction.types, values[1], values[2], values[3]);
  for (auto [result, value] : zip(results, values[0])) translator.write(result, type, value);
}

void replaceWmma(Translator &translator, CallInst &call, StringRef name) {
  Statement words;
  words.addWords(name);
  const bool multiplies = words.has("mma");
  if (multiplies ? words.has("rz") || words.has("rm") || words.has("rp") ||
                       (words.has("satfinite") && isReal(words.type()))
                 : !words.has("stride"))
    return;
  IRBuilder<> &builder = translator.builder;
  builder.SetInsertPoint(&call);
  Values operands;
  for (Value *operand : call.args()) {
    auto bits = static_cast<unsigned>(operand->getType()->getPrimitiveSizeInBits());
    operands.push_back(bits ? builder.CreateBitCast(operand, builder.getIntNTy(bits)) : operand);
  }
  Warp warp(translator);
  Values results = multiplies ? multiplyFragments(warp, words, operands)
                   : words.has("a") || words.has("b")
                       ? warp.loadFactor(words, operands[0], operands[1])
                       : warp.moveSum(words, operands[0], operands.back(),
                                      ArrayRef(operands).drop_front().drop_back());
  Type *type = call.getType();
  if (type->isVoidTy()) return void(call.eraseFromParent());
  // A fragment of halves has eight registers, in which the values repeat.
  Value *all =
      type->isStructTy() ? PoisonValue::get(type) : builder.CreateBitCast(results[0], type);
  for (unsigned i = 0; type->isStructTy() && i < type->getStructNumElements(); i++)
    all = builder.CreateInsertValue(
        all, builder.CreateBitCast(results[i % results.size()], type->getStructElementType(i)), i);
  replace(call, all);
}

} // namespace cj::ptx
