// Blocks, branches, phis and calls.
#include "spirv/interpreter/decoder.hpp"
#include "spirv/opcodes.hpp"

namespace cfgsmith::interpreter {
namespace {

constexpr std::uint32_t kOpExtInstWithForwardRefs = 4433;  // Only for non-semantic sets.
constexpr std::uint32_t kNotPlaced = ~0U;

// A block or a function.
struct Destination {
  const Instruction* first = nullptr;
  const Instruction* merge = nullptr;
  const Instruction* terminator = nullptr;
  std::uint32_t start = kNotPlaced;
  Slot slot = 0;                   // Of its Scope, if it has one.
  std::uint32_t lastHandover = 0;  // Counting from 1.
  bool isOrdered = false;

  [[nodiscard]] bool isLoop() const { return merge != nullptr && merge->op == spv::OpLoopMerge; }
};

// A block's phis all read before any is written. So each has a second place, which a predecessor
// fills whichever way it then branches.
struct Handover {
  Slot to;
  std::uint32_t value;
  std::uint32_t previous;  // Of the same predecessor.
};

class Functions {
 public:
  explicit Functions(Decoder& decoder)
      : decoder_(decoder), executable_(decoder.executable), destinations_(decoder.values.size()) {}

  void decode(std::span<const Instruction> code) {
    for (const Instruction& instruction : code) survey(instruction);
    addCall(decoder_.entryPoint, {});
    decoder_.add({Action::End});
    executable_.scopeOfStep.resize(here(), Scope::kNone);
    for (const auto& [function, entry] : entries_) addFunction(function, entry);
    resolveTargets();
    if (decoder_.forAudit) executable_.origins.resize(here());
  }

 private:
  [[nodiscard]] std::uint32_t here() const {
    return static_cast<std::uint32_t>(executable_.steps.size());
  }

  // Gives everything a place first, as phis and calls refer forwards.
  void survey(const Instruction& instruction) {
    const auto& [op, operands] = instruction;
    executable_.cooperates |= isCooperative(op);
    if (resultFormOf(op).hasType) placeResult(op, operands);
    if (op == spv::OpFunction) {
      destinations_[operands[1]] = {.first = &instruction, .slot = decoder_.allocate(1)};
      entries_.emplace_back(operands[1], 0);
    } else if (op == spv::OpLabel) {
      block_ = &destinations_[operands[0]];
      block_->first = &instruction;
      if (entries_.back().second == 0) entries_.back().second = operands[0];
    } else if (isMerge(op)) {
      block_->merge = &instruction;
      if (block_->isLoop()) block_->slot = decoder_.allocate(1);
    } else if (isTerminator(op)) {
      block_->terminator = &instruction;
    }
  }

  // A function's own slot takes what it returns.
  void placeResult(std::uint32_t op, Ids operands) {
    const Type& type = decoder_.types[operands[0]];
    Value& value = decoder_.values[operands[1]];
    value = {operands[0], decoder_.allocate(op == spv::OpPhi ? 2 * type.cells : type.cells)};
    if (op == spv::OpVariable) {
      value.contents = decoder_.allocate(decoder_.types[type.element].cells);
      executable_.cells[value.slot] = pointerTo(Space::Own, value.contents);
    }
    for (std::size_t pair = 2; op == spv::OpPhi && pair < operands.size(); pair += 2) {
      std::uint32_t& last = destinations_[operands[pair + 1]].lastHandover;
      handovers_.push_back({value.slot + type.cells, operands[pair], last});
      last = static_cast<std::uint32_t>(handovers_.size());
    }
  }

  template <class Visit>
  void forEachCase(Ids operands, Visit visit) const {
    const std::uint8_t width = decoder_.typeOf(operands[0]).width;
    const std::size_t words = width > 32 ? 2 : 1;
    for (std::size_t at = 2; at < operands.size(); at += words + 1) {
      visit(SwitchCase{(operands[at] | Cell{operands[at + 1]} << 32) & lowBits(width),
                       operands[at + words]});
    }
  }

  template <class Visit>
  void forEachSuccessor(const Destination& block, Visit visit) const {
    const auto& [op, operands] = *block.terminator;
    if (!isBranch(op)) return;
    visit(operands[op == spv::OpBranch ? 0 : 1]);
    if (op == spv::OpBranchConditional) visit(operands[2]);
    if (op == spv::OpSwitch) forEachCase(operands, [&](SwitchCase way) { visit(way.target); });
  }

  // Visiting merge blocks first, and then continue targets, puts each after its construct.
  Words reverseStructuredOrder(std::uint32_t entry) {
    Words order;
    std::vector<std::pair<std::uint32_t, bool>> pending{{entry, false}};
    const auto visit = [&](std::uint32_t label) { pending.emplace_back(label, false); };
    while (!pending.empty()) {
      const auto [label, isFinished] = pending.back();
      pending.pop_back();
      Destination& block = destinations_[label];
      if (isFinished) order.push_back(label);
      if (std::exchange(block.isOrdered, true)) continue;
      pending.emplace_back(label, true);
      forEachSuccessor(block, visit);
      if (block.isLoop()) visit(block.merge->operands[1]);
      if (block.merge != nullptr) visit(block.merge->operands[0]);
    }
    return order;
  }

  void addFunction(std::uint32_t function, std::uint32_t entry) {
    function_ = function;
    std::uint32_t scope = Scope::kNone;
    const auto open = [&](const Destination& target) {
      executable_.scopes.push_back({scope, here(), target.slot});
      scope = static_cast<std::uint32_t>(executable_.scopes.size() - 1);
    };
    destinations_[function].start = here();
    open(destinations_[function]);
    Words loopMerges;
    for (Words order = reverseStructuredOrder(entry); !order.empty(); order.pop_back()) {
      Destination& block = destinations_[order.back()];
      if (!loopMerges.empty() && loopMerges.back() == order.back()) {
        loopMerges.pop_back();
        scope = executable_.scopes[scope].parent;
      }
      if (block.isLoop()) {
        loopMerges.push_back(block.merge->operands[0]);
        open(block);
      }
      addBlock(block);
      executable_.scopeOfStep.resize(here(), scope);
    }
  }

  void addBlock(Destination& block) {
    block.start = here();
    for (const Instruction& instruction : std::span(block.first + 1, block.terminator)) {
      if (decoder_.forAudit) executable_.origins.resize(here());
      addInstruction(instruction);
      if (decoder_.forAudit) noteOrigin(instruction);
    }
    for (std::uint32_t index = block.lastHandover; index != 0;) {
      const auto [to, value, previous] = handovers_[index - 1];
      decoder_.copy(to, decoder_.slotOf(value), decoder_.typeOf(value).cells);
      index = previous;
    }
    if (executable_.cooperates) countIterations(block);
    addTerminator(*block.terminator);
    if (!decoder_.forAudit || block.merge == nullptr) return;
    executable_.origins.resize(here());
    executable_.origins.back().merge = block.merge->operands[0];
  }

  void noteOrigin(const Instruction& instruction) {
    const Expression expression = decoder_.expressionOf(instruction);
    const Type& type = decoder_.types[expression.type];
    // The last operand of arithmetic is an id, and that of anything else does not matter.
    const Ids operands = expression.operands;
    const bool readsFloats = !operands.empty() && operands.back() < decoder_.values.size() &&
                             decoder_.typeOf(operands.back()).isFloat;
    const auto index = static_cast<std::uint32_t>(&instruction - decoder_.code.data());
    executable_.origins.resize(here(), {index, instruction.op, type.isFloat, readsFloats});
    if (type.cells == 1)
      executable_.scalars.emplace_back(instruction.operands[1], expression.result);
  }

  // If the branch goes another way, it is outside the loop and the count is not read.
  void countIterations(const Destination& block) {
    forEachSuccessor(block, [&](std::uint32_t label) {
      const Destination& header = destinations_[label];
      if (!header.isLoop()) return;
      if (header.start == kNotPlaced) return decoder_.copy(header.slot, kZeroSlot);
      decoder_.compute(header.slot, coreOperation(spv::OpIAdd), {header.slot, kOneSlot}, 64, 64);
    });
  }

  void addInstruction(const Instruction& instruction) {
    const Expression expression = decoder_.expressionOf(instruction);
    const auto& [op, operands, type, result] = expression;
    const std::uint32_t cells = decoder_.types[type].cells;
    switch (op) {
      case spv::OpNop:
      case spv::OpLine:
      case spv::OpNoLine:
      case spv::OpLoopMerge:
      case spv::OpSelectionMerge:
      case kOpExtInstWithForwardRefs: return;
      case spv::OpPhi: return decoder_.copy(result, result + cells, cells);
      case spv::OpVariable: {
        const std::uint32_t pointee = decoder_.types[type].element;
        return decoder_.copy(
            decoder_.values[instruction.operands[1]].contents,
            operands.size() > 1 ? decoder_.slotOf(operands[1]) : decoder_.undefinedOf(pointee),
            decoder_.types[pointee].cells);
      }
      case spv::OpFunctionCall:
        addCall(operands[0], operands.subspan(1));
        return decoder_.copy(result, decoder_.slotOf(operands[0]), cells);
      case spv::OpDemoteToHelperInvocation: return decoder_.copy(kHelperSlot, kOneSlot);
      case spv::OpIsHelperInvocationEXT: return decoder_.copy(result, kHelperSlot);
      default:
        if (!decodeAccess(decoder_, expression) && !decodeArithmetic(decoder_, expression) &&
            !decodeComposite(decoder_, expression) && !decodeCooperation(decoder_, expression))
          decoder_.add({Action::Unsupported, 0, {op}});
    }
  }

  void addCall(std::uint32_t function, Ids arguments) {
    const Instruction* parameter = destinations_[function].first;
    for (const std::uint32_t argument : arguments) {
      do ++parameter;
      while (parameter->op != spv::OpFunctionParameter);
      decoder_.copy(decoder_.slotOf(parameter->operands[1]), decoder_.slotOf(argument),
                    decoder_.typeOf(argument).cells);
    }
    decoder_.add({Action::Call, destinations_[function].slot, {function}});
  }

  void addTerminator(const Instruction& terminator) {
    const auto& [op, operands] = terminator;
    switch (op) {
      case spv::OpBranch: return decoder_.add({Action::Jump, 0, {operands[0]}});
      case spv::OpBranchConditional:
        return decoder_.add(
            {Action::Branch, 0, {decoder_.slotOf(operands[0]), operands[1], operands[2]}});
      case spv::OpSwitch: return addSwitch(operands);
      case spv::OpReturnValue:
        decoder_.copy(decoder_.slotOf(function_), decoder_.slotOf(operands[0]),
                      decoder_.typeOf(function_).cells);
        [[fallthrough]];
      case spv::OpReturn: return decoder_.add({Action::Return, 0, {destinations_[function_].slot}});
      case spv::OpKill:
      case spv::OpTerminateInvocation:
        decoder_.copy(kHelperSlot, kOneSlot);
        return decoder_.add({Action::End});
      case spv::OpUnreachable: return decoder_.add({Action::Unreachable});
      default: return decoder_.add({Action::Unsupported, 0, {op}});
    }
  }

  void addSwitch(Ids operands) {
    std::vector<SwitchCase>& cases = executable_.cases;
    const auto first = static_cast<std::uint32_t>(cases.size());
    forEachCase(operands, [&](SwitchCase way) { cases.push_back(way); });
    const auto count = static_cast<std::uint32_t>(cases.size()) - first;
    decoder_.add({Action::Switch, 0, {decoder_.slotOf(operands[0]), operands[1], first}, count});
  }

  // Until now, steps have named their targets by id.
  void resolveTargets() {
    const auto resolve = [&](std::uint32_t& target) { target = destinations_[target].start; };
    for (SwitchCase& way : executable_.cases) resolve(way.target);
    for (Origin& origin : executable_.origins) {
      if (origin.merge != 0) resolve(origin.merge);
    }
    for (Step& step : executable_.steps) {
      if (step.action == Action::Jump || step.action == Action::Call) resolve(step.operands[0]);
      if (step.action == Action::Branch || step.action == Action::Switch) resolve(step.operands[1]);
      if (step.action == Action::Branch) resolve(step.operands[2]);
    }
  }

  Decoder& decoder_;
  Executable& executable_;
  std::vector<Destination> destinations_;  // By id.
  std::vector<Handover> handovers_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> entries_;  // Functions and first blocks.
  Destination* block_ = nullptr;
  std::uint32_t function_ = 0;
};

}  // namespace

void decodeFunctions(Decoder& decoder, std::span<const Instruction> code) {
  Functions(decoder).decode(code);
}

}  // namespace cfgsmith::interpreter
