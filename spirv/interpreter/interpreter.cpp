// Lays a dispatch out as groups of invocations, and gives each its built-in inputs.
#include "spirv/interpreter/interpreter.hpp"

#include <algorithm>
#include <memory>
#include <spirv/unified1/spirv.hpp>

#include "spirv/interpreter/auditor.hpp"
#include "spirv/interpreter/tangles.hpp"

namespace cfgsmith {
namespace interpreter {
namespace {

// An invocation's place. In a quad, bit 0 of `member` gives the column and bit 1 the row.
struct Seat {
  std::uint32_t group;
  std::uint32_t member;
  std::uint32_t column;
  std::uint32_t row;
};

class Launch {
 public:
  Launch(const Words& module, const Dispatch& dispatch, Audit* audit)
      : dispatch_(dispatch),
        executable_(decode(module, dispatch, audit != nullptr)),
        subgroupSize_(dispatch.subgroupSize),
        groupSize_(executable_.workgroupSize > 0 ? executable_.workgroupSize : subgroupSize_),
        hasQuads_(executable_.isFragment && (executable_.hasDerivatives || audit != nullptr)),
        seats_(hasQuads_ ? (dispatch.invocations + 1) / 2 * 4 : dispatch.invocations),
        groups_((seats_ + groupSize_ - 1) / groupSize_),
        workgroupMemory_(executable_.workgroupMemory),
        input_(dispatch.input.begin(), dispatch.input.end()),
        output_(dispatch.output.begin(), dispatch.output.end()),
        image_(std::size_t{dispatch.invocations} * dispatch.imageRows),
        memory_{{{}, {}, workgroupMemory_, input_, image_, output_}},
        cells_(executable_.cooperates ? std::min(groupSize_, seats_) : 1, executable_.cells),
        stageOutputs_(dispatch.stageOutputs ? dispatch.invocations : 0) {
    if (dispatch.ownBuffers.size() > kMostOwnBuffers) throw Unsupported{spv::OpVariable};
    std::span<Cell> rest = output_;
    for (std::size_t index = 0; index < dispatch.ownBuffers.size(); ++index) {
      const std::size_t words = dispatch.ownBuffers[index].words;
      memory_[static_cast<std::size_t>(ownBufferSpace(index))] = rest.first(words);
      rest = rest.subspan(words);
    }
    if (audit == nullptr) return;
    Dispatch flipped = dispatch;
    flipped.undefined = ~dispatch.undefined;
    auditor_ =
        std::make_unique<Auditor>(executable_, decode(module, flipped, false), memory_, *audit);
  }

  Words run() {
    for (std::uint32_t turn = 0; turn < groups_; ++turn) {
      const std::uint32_t group = inOrder(turn, groups_);
      const std::uint32_t members = std::min(groupSize_, seats_ - group * groupSize_);
      std::ranges::copy(executable_.workgroupMemory, workgroupMemory_.begin());
      if (auditor_) auditor_->startGroup();
      executable_.cooperates ? runAtOnce(group, members) : runInTurn(group, members);
      if (auditor_) auditor_->endGroup();
    }
    if (auditor_) auditor_->finish();
    Words result(output_.begin(), output_.end());
    result.insert(result.end(), stageOutputs_.begin(), stageOutputs_.end());
    return result;
  }

 private:
  [[nodiscard]] std::uint32_t inOrder(std::uint32_t turn, std::uint32_t turns) const {
    return dispatch_.backwards ? turns - 1 - turn : turn;
  }

  void runInTurn(std::uint32_t group, std::uint32_t members) {
    for (std::uint32_t turn = 0; turn < members; ++turn) {
      const Seat seat = seatOf(group, inOrder(turn, members));
      Invocation invocation = start(seat, cells_[0]);
      advance(executable_, invocation, memory_);
      finish(seat, invocation);
    }
  }

  void runAtOnce(std::uint32_t group, std::uint32_t members) {
    std::vector<Invocation> invocations(members);
    for (std::uint32_t member = 0; member < members; ++member)
      invocations[member] = start(seatOf(group, member), cells_[member]);
    runTogether(executable_, invocations, memory_, dispatch_.backwards);
    for (std::uint32_t member = 0; member < members; ++member)
      finish(seatOf(group, member), invocations[member]);
  }

  [[nodiscard]] Seat seatOf(std::uint32_t group, std::uint32_t member) const {
    const std::uint32_t index = group * groupSize_ + member;
    if (!hasQuads_) return {group, member, index, 0};
    return {group, member, index / 4 * 2 + index % 2, index / 2 % 2};
  }

  [[nodiscard]] Invocation start(const Seat& seat, std::span<Cell> cells) const {
    cells[kHelperSlot] = seat.row > 0 || seat.column >= dispatch_.invocations ? 1 : 0;
    cells[kLaneSlot] = seat.member % subgroupSize_;
    for (const auto& [builtIn, slot] : executable_.builtIns)
      setBuiltIn(builtIn, seat, cells.subspan(slot));
    // Far more than the intended path takes, however a tool has spread it out.
    Invocation invocation{cells, 0, 30 * (dispatch_.longestPath + executable_.steps.size())};
    if (auditor_) auditor_->start(invocation, seat.column);
    return invocation;
  }

  // Components that it leaves alone are 0.
  void setBuiltIn(std::uint32_t builtIn, const Seat& seat, std::span<Cell> value) const {
    const std::uint32_t lane = seat.member % subgroupSize_;
    switch (builtIn) {
      case spv::BuiltInFragCoord:
        value[0] = floatBits(seat.column + 0.5, 32);
        value[1] = floatBits(seat.row + 0.5, 32);
        value[3] = floatBits(1, 32);
        break;
      case spv::BuiltInNumWorkgroups:
        value[0] = groups_;
        value[1] = value[2] = 1;
        break;
      case spv::BuiltInGlobalInvocationId:
      case spv::BuiltInVertexIndex: value[0] = seat.column; break;
      case spv::BuiltInInstanceIndex: break;
      case spv::BuiltInLocalInvocationId:
      case spv::BuiltInLocalInvocationIndex: value[0] = seat.member; break;
      case spv::BuiltInWorkgroupId: value[0] = seat.group; break;
      case spv::BuiltInNumSubgroups: value[0] = (groupSize_ - 1) / subgroupSize_ + 1; break;
      case spv::BuiltInSubgroupId: value[0] = seat.member / subgroupSize_; break;
      case spv::BuiltInSubgroupSize: value[0] = subgroupSize_; break;
      case spv::BuiltInSubgroupLocalInvocationId: value[0] = lane; break;
      case spv::BuiltInSubgroupEqMask: value[0] = Cell{1} << lane; break;
      case spv::BuiltInSubgroupLtMask: value[0] = lowBits(lane); break;
      case spv::BuiltInSubgroupLeMask: value[0] = lowBits(lane + 1); break;
      case spv::BuiltInSubgroupGeMask: value[0] = lowBits(subgroupSize_) - lowBits(lane); break;
      case spv::BuiltInSubgroupGtMask: value[0] = lowBits(subgroupSize_) - lowBits(lane + 1); break;
      default: throw Unsupported{spv::OpVariable};
    }
  }

  void finish(const Seat& seat, const Invocation& invocation) {
    if (!dispatch_.stageOutputs || invocation.cells[kHelperSlot] != 0) return;
    if (auditor_)
      auditor_->requireSure(invocation, executable_.stageOutput, "its output is undefined");
    stageOutputs_[seat.column] =
        static_cast<std::uint32_t>(invocation.cells[executable_.stageOutput]);
  }

  const Dispatch& dispatch_;
  Executable executable_;
  std::uint32_t subgroupSize_;
  std::uint32_t groupSize_;
  bool hasQuads_;
  std::uint32_t seats_;
  std::uint32_t groups_;
  std::vector<Cell> workgroupMemory_;
  std::vector<Cell> input_;
  std::vector<Cell> output_;
  std::vector<Cell> image_;
  Memory memory_;
  std::vector<std::vector<Cell>> cells_;  // For each invocation that is under way at once.
  Words stageOutputs_;
  std::unique_ptr<Auditor> auditor_;
};

Interpretation launch(const Words& module, const Dispatch& dispatch, Audit* audit) {
  try {
    return Launch(module, dispatch, audit).run();
  } catch (const Misbehaviour& misbehaviour) {
    return misbehaviour;
  } catch (const Unsupported& instruction) {
    return instruction;
  }
}

}  // namespace
}  // namespace interpreter

Interpretation interpret(const Words& module, const Dispatch& dispatch) {
  return interpreter::launch(module, dispatch, nullptr);
}

Audit audit(const Words& module, const Dispatch& dispatch) {
  Audit found;
  found.wasExecuted.resize(instructionsOf(module).size());
  found.result = interpreter::launch(module, dispatch, &found);
  return found;
}

}  // namespace cfgsmith
