#include "spirv/interpreter/interpreter.hpp"

#include <bit>
#include <map>

#include "spirv/interpreter/values.hpp"

namespace cfgsmith {
namespace {

using namespace interpreter;

class SpirvInterpreter : Values {
  using Operands = std::span<const std::uint32_t>;

 public:
  SpirvInterpreter(const Words& module, const Dispatch& dispatch)
      : Values(module[3], dispatch.undefined),
        dispatch_(dispatch),
        code_(instructionsOf(module)),
        place_(values.size()),
        memory_(values.size()) {
    for (std::size_t index = 0; index < code_.size(); ++index) load(index);
  }

  Words run() {
    for (std::uint32_t invocation = 0; invocation < dispatch_.invocations; ++invocation) {
      for (const auto& [variable, builtIn] : builtIns_) {
        const bool isCoordinate = builtIn == spv::BuiltInFragCoord;
        if (!isCoordinate && builtIn != spv::BuiltInGlobalInvocationId) continue;
        memory_[variable] = {
            isCoordinate ? std::bit_cast<std::uint32_t>(static_cast<float>(invocation) + 0.5F)
                         : invocation,
            0, 0, 0};
      }
      for (const Operands variable : privates_) allocate(variable);
      // Far more than the intended path takes, however a tool has spread it out.
      stepsLeft_ = 100 * (dispatch_.longestPath + code_.size());
      demoted_ = false;
      call(entryPoint_, {});
      killed_ = false;
    }
    return output_ == 0 ? dispatch_.output
                        : Words(memory_[output_].begin(), memory_[output_].end());
  }

 private:
  void load(std::size_t index) {
    const auto& [op, operands] = code_[index];
    bool hasResult = false;
    bool hasType = false;
    spv::HasResultAndType(static_cast<spv::Op>(op), &hasResult, &hasType);
    if (hasResult) place_[operands[hasType ? 1 : 0]] = index;
    if (hasType) typeOf[operands[1]] = operands[0];
    inFunctions_ |= op == spv::OpFunction;
    if (op == spv::OpEntryPoint) entryPoint_ = operands[1];
    if (op == spv::OpDecorate && operands.size() == 3) {
      if (operands[1] == spv::DecorationBuiltIn) builtIns_[operands[0]] = operands[2];
      if (operands[1] == spv::DecorationBinding || operands[1] == spv::DecorationSpecId)
        slots_[operands[0]] = operands[2];
    }
    if (inFunctions_ || declareType(code_[index]) || !hasType) return;
    if (op == spv::OpVariable) return declareGlobal(operands);
    compute(op, operands);
    if (const auto slot = slots_.find(operands[1]);
        slot != slots_.end() && slot->second < dispatch_.specialization.size()) {
      values[operands[1]][0] = dispatch_.specialization[slot->second];
    }
  }

  void declareGlobal(Operands variable) {
    const std::uint32_t id = variable[1];
    if (variable[2] == spv::StorageClassWorkgroup) throw Unsupported{spv::OpVariable};
    allocate(variable);
    if (variable[2] == spv::StorageClassPrivate) privates_.push_back(variable);
    const auto binding = slots_.find(id);
    if (binding == slots_.end()) return;
    if (binding->second == 0)
      return memory_[id].assign(dispatch_.input.begin(), dispatch_.input.end());
    output_ = id;
    memory_[id].assign(dispatch_.output.begin(), dispatch_.output.end());
  }

  void allocate(Operands variable) {
    const Type& pointee = types[types[variable[0]].element];
    values[variable[1]] = {variable[1], 0};
    memory_[variable[1]].assign(pointee.scalars,
                                undefined & ~std::uint64_t{0} >> (64 - pointee.width));
    if (variable.size() > 3)
      std::copy_n(values[variable[3]].begin(), pointee.scalars, memory_[variable[1]].begin());
  }

  std::span<std::uint64_t> pointee(std::uint32_t pointer) {
    const std::uint64_t variable = values[pointer][0];
    const std::uint64_t offset = values[pointer][1];
    const std::uint32_t scalars = types[types[typeOf[pointer]].element].scalars;
    if (variable >= memory_.size() || offset + scalars > memory_[variable].size())
      throw Misbehaviour{"it accesses memory out of bounds"};
    return std::span(memory_[variable]).subspan(offset, scalars);
  }

  void accessChain(Operands operands) {
    Value pointer = values[operands[2]];
    std::uint32_t type = types[typeOf[operands[2]]].element;
    for (const std::uint32_t index : operands.subspan(3)) {
      type = types[type].element;
      pointer[1] += values[index][0] * types[type].scalars;
    }
    values[operands[1]] = pointer;
  }

  [[nodiscard]] std::uint32_t switchTarget(Operands operands) const {
    const bool wide = types[typeOf[operands[0]]].width > 32;
    for (std::size_t at = 2; at < operands.size(); at += wide ? 3 : 2) {
      const std::uint64_t literal =
          operands[at] | (wide ? std::uint64_t{operands[at + 1]} << 32 : 0);
      if (literal == values[operands[0]][0]) return operands[at + (wide ? 2 : 1)];
    }
    return operands[1];
  }

  // A block's phis all read before any is written. Returns the place of the last.
  std::size_t enter(std::uint32_t label, std::uint32_t from) {
    absl::InlinedVector<std::pair<std::uint32_t, Value>, 8> chosen;
    std::size_t at = place_[label];
    while (code_[at + 1].op == spv::OpPhi) {
      const Operands phi = code_[++at].operands;
      for (std::size_t pair = 2; pair < phi.size(); pair += 2) {
        if (phi[pair + 1] == from) chosen.emplace_back(phi[1], values[phi[pair]]);
      }
    }
    for (const auto& [id, value] : chosen) values[id] = value;
    return at;
  }

  Value call(std::uint32_t function, Operands arguments) {
    std::size_t at = place_[function];
    for (const std::uint32_t argument : arguments)
      values[code_[++at].operands[1]] = values[argument];
    std::uint32_t label = 0;
    const auto jump = [&](std::uint32_t target) {
      at = enter(target, std::exchange(label, target));
    };
    while (!killed_) {
      if (stepsLeft_-- == 0) throw Misbehaviour{"it never ends"};
      const auto& [op, operands] = code_[++at];
      switch (op) {
        case spv::OpLabel: label = operands[0]; break;
        case spv::OpBranch: jump(operands[0]); break;
        case spv::OpBranchConditional: jump(operands[values[operands[0]][0] != 0 ? 1 : 2]); break;
        case spv::OpSwitch: jump(switchTarget(operands)); break;
        case spv::OpReturn: return {};
        case spv::OpReturnValue: return values[operands[0]];
        case spv::OpUnreachable: throw Misbehaviour{"it executes OpUnreachable"};
        case spv::OpKill:
        case spv::OpTerminateInvocation: killed_ = true; break;
        case spv::OpDemoteToHelperInvocation: demoted_ = true; break;
        case spv::OpFunctionCall:
          values[operands[1]] = call(operands[2], operands.subspan(3));
          break;
        default: execute(op, operands);
      }
    }
    return {};
  }

  void execute(std::uint32_t op, Operands operands) {
    switch (op) {
      case spv::OpNop:
      case spv::OpLine:
      case spv::OpNoLine:
      case spv::OpLoopMerge:
      case spv::OpSelectionMerge: return;
      case spv::OpVariable: return allocate(operands);
      case spv::OpAccessChain:
      case spv::OpInBoundsAccessChain: return accessChain(operands);
      case spv::OpLoad:
        std::ranges::copy(pointee(operands[2]), values[operands[1]].begin());
        return;
      case spv::OpStore: {
        if (demoted_ && values[operands[0]][0] == output_) return;
        const auto target = pointee(operands[0]);
        std::copy_n(values[operands[1]].begin(), target.size(), target.begin());
        return;
      }
      default:
        if (operands.size() < 2 || operands[1] >= typeOf.size() ||
            typeOf[operands[1]] != operands[0])
          throw Unsupported{op};
        compute(op, operands);
    }
  }

  const Dispatch& dispatch_;
  std::vector<Instruction> code_;
  std::vector<std::size_t> place_;                  // Of each id's instruction.
  std::vector<std::vector<std::uint64_t>> memory_;  // By variable.
  std::map<std::uint32_t, std::uint32_t> builtIns_;
  std::map<std::uint32_t, std::uint32_t> slots_;  // Bindings and specialisation ids.
  std::vector<Operands> privates_;
  std::uint32_t entryPoint_ = 0;
  std::uint32_t output_ = 0;
  std::size_t stepsLeft_ = 0;
  bool inFunctions_ = false;
  bool demoted_ = false;
  bool killed_ = false;
};

}  // namespace

Interpretation interpret(const Words& module, const Dispatch& dispatch) {
  try {
    return SpirvInterpreter(module, dispatch).run();
  } catch (const Misbehaviour& misbehaviour) {
    return misbehaviour;
  } catch (const Unsupported& instruction) {
    return instruction;
  }
}

}  // namespace cfgsmith
