// Turns the markers into calls of the device. Each access is given the bounds of the object that
// its pointer came from, so that the usual case needs only a comparison.
#include "bridge/support/rewriting.h"
#include "bridge/targets/cpu/checks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cj {
namespace {

bool isReadOnly(const GlobalVariable &variable) {
  return variable.isConstant() || variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_CONST;
}

class Sites {
public:
  Constant *of(Instruction &instruction) {
    std::string text;
    for (const DILocation *line = instruction.getDebugLoc(); line; line = line->getInlinedAt())
      if (line->getLine() && !line->getFilename().starts_with(CJ_EMBEDDED))
        text += ((text.empty() ? "" : "\n") + line->getFilename() + ":" + Twine(line->getLine()) +
                 "\t" + line->getScope()->getSubprogram()->getName())
                    .str();
    if (text.empty()) text = "an unknown line";
    Constant *&found = strings[text];
    if (!found) found = IRBuilder<>(&instruction).CreateGlobalString(text);
    return found;
  }

private:
  StringMap<Constant *> strings;
};

// The two halves of a cj_cpu_bounds.
struct Bounds {
  Value *start, *size;
  bool lookedUp;
};

class BoundsFinder {
public:
  BoundsFinder(Function &function, unsigned kinds)
      : function(function), kinds(kinds), builder(function.getContext()) {}

  Bounds of(Value *address, bool writes) {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(address, objects, nullptr, /*MaxLookup=*/0);
    Value *base = objects.size() == 1 ? const_cast<Value *>(objects[0])
                                      : getUnderlyingObject(address, /*MaxLookup=*/0);
    // Only for a constant do the bounds of a write differ from those of a read.
    Key key{base, writes && isa<GlobalVariable, PHINode, SelectInst>(base)};
    if (auto found = known.find(key); found != known.end()) return found->second;
    Bounds bounds = isa<PHINode>(base) ? ofPhi(*cast<PHINode>(base), key) : ofObject(*base, writes);
    return known[key] = bounds;
  }

private:
  using Key = std::pair<Value *, unsigned>;

  Bounds fixed(Value &object, uint64_t size, bool watched) {
    return {builder.CreateAddrSpaceCast(&object, builder.getPtrTy()),
            builder.getInt64(watched ? ~size : size), false};
  }

  Bounds ask(StringRef name, Value &pointer, bool lookedUp) {
    Type *both = StructType::get(builder.getPtrTy(), builder.getInt64Ty());
    CallInst *call = builder.CreateCall(
        function.getParent()->getOrInsertFunction(name, both, builder.getPtrTy()),
        builder.CreateAddrSpaceCast(&pointer, builder.getPtrTy()));
    call->addFnAttr(Attribute::get(builder.getContext(), oncePerGroup));
    return {builder.CreateExtractValue(call, 0), builder.CreateExtractValue(call, 1), lookedUp};
  }

  Bounds ofPhi(PHINode &phi, Key key) {
    builder.SetInsertPoint(&phi);
    PHINode *start = builder.CreatePHI(builder.getPtrTy(), phi.getNumIncomingValues());
    PHINode *size = builder.CreatePHI(builder.getInt64Ty(), phi.getNumIncomingValues());
    known[key] = {start, size, true};
    for (auto [value, block] : zip(phi.incoming_values(), phi.blocks())) {
      Bounds incoming = of(value, key.second);
      start->addIncoming(incoming.start, block);
      size->addIncoming(incoming.size, block);
    }
    return {start, size, true};
  }

  Bounds ofObject(Value &object, bool writes) {
    const DataLayout &layout = function.getDataLayout();
    if (auto *select = dyn_cast<SelectInst>(&object)) {
      Bounds yes = of(select->getTrueValue(), writes);
      Bounds no = of(select->getFalseValue(), writes);
      builder.SetInsertPoint(select);
      return {builder.CreateSelect(select->getCondition(), yes.start, no.start),
              builder.CreateSelect(select->getCondition(), yes.size, no.size), true};
    }
    auto *instruction = dyn_cast<Instruction>(&object);
    builder.SetInsertPoint(instruction ? instruction->getNextNode()
                                       : &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation({});
    if (auto *local = dyn_cast<AllocaInst>(&object))
      return fixed(object, local->getAllocationSize(layout).value_or(TypeSize::getZero()), false);
    if (auto *argument = dyn_cast<Argument>(&object); argument && argument->hasByValAttr())
      return fixed(object, layout.getTypeAllocSize(argument->getParamByValType()), false);
    auto *variable = dyn_cast<GlobalVariable>(&object);
    if (variable && variable->isDeclaration() && isShared(object))
      return ask("cj_cpu_dynamic_bounds", object, false);
    if (variable && !variable->isDeclaration() && !(writes && isReadOnly(*variable)))
      return fixed(object, layout.getTypeAllocSize(variable->getValueType()),
                   isShared(object) ? kinds & CJ_CHECK_WATCH_SHARED
                                    : kinds & CJ_CHECK_GLOBAL_RACE && !isReadOnly(*variable));
    if (!isa<Constant>(object)) return ask("cj_cpu_bounds_of", object, true);
    return {isa<UndefValue>(object) ? Constant::getNullValue(builder.getPtrTy())
                                    : builder.CreateAddrSpaceCast(&object, builder.getPtrTy()),
            ConstantInt::getSigned(builder.getInt64Ty(), CJ_CPU_LOOK_UP), true};
  }

  Function &function;
  unsigned kinds;
  IRBuilder<> builder;
  DenseMap<Key, Bounds> known;
};

bool alwaysPasses(const CallInst &marker, const Bounds &bounds) {
  const DataLayout &layout = marker.getDataLayout();
  const auto *size = dyn_cast<ConstantInt>(bounds.size);
  const auto *bytes = dyn_cast<ConstantInt>(marker.getOperand(markedBytes));
  if (!size || !bytes || size->isNegative()) return false;
  APInt offset(64, 0);
  const Value *base =
      marker.getOperand(markedAddress)->stripAndAccumulateConstantOffsets(layout, offset, true);
  unsigned alignment = alignmentIn(flagsOf(marker));
  if (flagsOf(marker) & CJ_CPU_BY_OFFSET) {
    const auto *cast = dyn_cast<ConstantExpr>(base);
    const auto *number = cast ? dyn_cast<ConstantInt>(cast->getOperand(0)) : nullptr;
    if (number) offset += number->getZExtValue();
    else if (!isa<ConstantPointerNull>(base)) return false;
  } else if (base != bounds.start->stripPointerCasts() ||
             base->getPointerAlignment(layout) < alignment) {
    return false;
  }
  return offset.ule(size->getValue()) && bytes->getValue().ule(size->getValue() - offset) &&
         !offset.urem(alignment);
}

// A plain read that only prepares a compare-and-swap, or decides whether to take a minimum, cannot
// be harmed by other atomic operations. So it counts as atomic itself.
void findPeeks(Function &function, ArrayRef<CallInst *> markers) {
  DenseMap<const Value *, SmallVector<CallInst *, 2>> updates;
  // With -G each use of a pointer loads it anew, so any two addresses may be the same.
  bool areAlike = function.getParent()->getModuleFlag(variablesFlag);
  auto addressOf = [&](CallInst *marker) {
    return areAlike ? nullptr : marker->getOperand(markedAddress)->stripPointerCasts();
  };
  for (CallInst *marker : markers)
    if (flagsOf(*marker) & followsPeek) updates[addressOf(marker)].push_back(marker);
  if (updates.empty()) return;
  DominatorTree dominators(function);
  for (CallInst *marker : markers)
    if (!(flagsOf(*marker) & CJ_CPU_WRITES) &&
        any_of(updates.lookup(addressOf(marker)),
               [&](CallInst *update) { return dominators.dominates(marker, update); }))
      marker->setOperand(markedFlags,
                         IRBuilder<>(marker).getInt32(flagsOf(*marker) | CJ_CPU_SYNCHRONIZED));
}

// Whether a thread may wait for a flag. It cannot if no branch depends on a volatile or atomic
// read.
bool mayWaitForFlags(Function &function) {
  if (!isKernel(function)) return true;
  SetVector<Instruction *> carriers;
  for (Instruction &instruction : instructions(function)) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    if (call && !call->isInlineAsm() && (!callee || !callee->isDeclaration())) return true;
    if (instruction.isVolatile() || instruction.isAtomic()) carriers.insert(&instruction);
  }
  for (size_t next = 0; next < carriers.size(); next++)
    for (User *user : carriers[next]->users()) {
      auto *reader = cast<Instruction>(user);
      const auto *store = dyn_cast<StoreInst>(reader);
      if (reader->isTerminator() ||
          (store && isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand()))))
        return true;
      carriers.insert(reader);
    }
  return false;
}

// Without flags, `volatile` can only show that a warp runs in lockstep. It does not order two
// warps.
void demoteVolatiles(ArrayRef<CallInst *> markers) {
  for (CallInst *marker : markers)
    if (flagsOf(*marker) & CJ_CPU_VOLATILE)
      marker->setOperand(markedFlags, IRBuilder<>(marker).getInt32(flagsOf(*marker) &
                                                                   ~unsigned{CJ_CPU_SYNCHRONIZED}));
}

void expandAccesses(Function &function, unsigned kinds, Sites &sites) {
  SmallVector<CallInst *> markers;
  for (Instruction &instruction : instructions(function))
    if (isCallOf(instruction, markerName)) markers.push_back(cast<CallInst>(&instruction));
  if (kinds & CJ_CHECK_RACES && !mayWaitForFlags(function)) demoteVolatiles(markers);
  if (kinds & CJ_CHECK_RACES) findPeeks(function, markers);
  BoundsFinder finder(function, kinds);
  SmallVector<WeakTrackingVH> loose;
  for (CallInst *marker : markers) {
    IRBuilder<> builder(marker);
    unsigned flags = flagsOf(*marker) & ~followsPeek;
    Value *address = marker->getOperand(markedAddress);
    Value *value = marker->getOperand(markedValue);
    loose.append({address, value});
    Bounds bounds = flags & CJ_CPU_BY_OFFSET ? Bounds{Constant::getNullValue(builder.getPtrTy()),
                                                      marker->getOperand(markedExtent), false}
                                             : finder.of(address, flags & CJ_CPU_WRITES);
    if (bounds.lookedUp) flags |= CJ_CPU_LOOKED_UP;
    // A kernel's pointer parameter is never shared memory.
    const auto *parameter = dyn_cast<Argument>(getUnderlyingObject(address));
    if (!(kinds & CJ_CHECK_GLOBAL_RACE) && isKernel(function) && parameter &&
        isGlobalInKernel(parameter) && !isShared(*parameter))
      value = builder.getInt64(0);
    if (!alwaysPasses(*marker, bounds))
      callDevice(builder, accessName,
                 {address, marker->getOperand(markedBytes), builder.getInt32(flags), bounds.start,
                  bounds.size, sites.of(*marker), value});
    marker->eraseFromParent();
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(loose);
}

// Whether the device must know the place of this call, for the reports of faults in the callee.
bool needsItsPlace(const CallInst &call) {
  const Function *callee = call.getCalledFunction();
  if (!callee || !callee->isDeclaration()) return !call.isInlineAsm();
  return is_contained({"vprintf", "malloc", "free", "__assertfail", "__cuda_syscall_aligned_malloc",
                       "cj_cpu_trap", "cj_cpu_texture", "cj_cpu_surface"},
                      callee->getName());
}

void giveSites(Function &function, bool hasFences, Sites &sites) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    StringRef name = call ? call->getCalledOperand()->getName() : "";
    if (is_contained(callsWithSites, name)) {
      call->setArgOperand(call->arg_size() - 1, sites.of(*call));
    } else if (name == "cj_cpu_acquire" && !hasFences) {
      call->eraseFromParent();
    } else if (call && needsItsPlace(*call)) {
      Attribute once = Attribute::get(function.getContext(), oncePerGroup);
      IRBuilder<> builder(call);
      callDevice(builder, "cj_cpu_enter", sites.of(*call))->addFnAttr(once);
      builder.SetInsertPoint(call->getParent(), std::next(call->getIterator()));
      call->setTailCall(false);
      callDevice(builder, "cj_cpu_leave", {})->addFnAttr(once);
    }
  }
}

// Defines the program's cj_cpu_checks.
void listSymbols(Module &module, unsigned kinds) {
  IRBuilder<> builder(module.getContext());
  Type *number = builder.getInt64Ty();
  auto *type = StructType::get(builder.getPtrTy(), number, number);
  SmallVector<Constant *> symbols;
  auto add = [&](GlobalValue &symbol, uint64_t size, unsigned kind) {
    symbols.push_back(ConstantStruct::get(
        type, ConstantExpr::getPointerBitCastOrAddrSpaceCast(&symbol, builder.getPtrTy()),
        builder.getInt64(size), builder.getInt64(kind)));
  };
  for (GlobalVariable &variable : module.globals())
    if (!variable.isDeclaration() && !isShared(variable) &&
        !variable.getName().starts_with("llvm."))
      add(variable, module.getDataLayout().getTypeAllocSize(variable.getValueType()),
          isReadOnly(variable) ? CJ_CPU_CONSTANT : CJ_CPU_VARIABLE);
  for (Function &function : module)
    if (!isKernel(function) && function.hasAddressTaken()) add(function, 0, CJ_CPU_FUNCTION);
  auto define = [&](Constant *value, GlobalValue::LinkageTypes linkage, StringRef name) {
    GlobalVariable *variable = module.getOrInsertGlobal(name, value->getType());
    variable->setInitializer(value);
    variable->setConstant(true);
    variable->setLinkage(linkage);
    return variable;
  };
  Constant *table = define(ConstantArray::get(ArrayType::get(type, symbols.size()), symbols),
                           GlobalValue::PrivateLinkage, "cudajit.symbols");
  define(
      ConstantStruct::getAnon({builder.getInt64(kinds), builder.getInt64(symbols.size()), table}),
      GlobalValue::ExternalLinkage, CJ_CPU_CHECKS_SYMBOL);
}

} // namespace

void expandMarkers(Module &module, unsigned kinds) {
  listSymbols(module, kinds);
  Sites sites;
  bool hasFences = module.getFunction("cj_cpu_release");
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    announceLocals(function);
    expandAccesses(function, kinds, sites);
    giveSites(function, hasFences, sites);
    moveProductsToSums(function);
  }
  // From here on, the device's functions read the thread's index from memory that the code writes.
  for (Function &function : module)
    if (function.getName().starts_with("cj_cpu_")) function.removeFnAttr(Attribute::Memory);
}

} // namespace cj
