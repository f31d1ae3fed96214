// Barriers, derivatives and subgroup operations. The last are all made of scans and shuffles.
#include <spirv/unified1/GLSL.std.450.h>

#include "spirv/interpreter/decoder.hpp"

namespace cfgsmith::interpreter {
namespace {

struct Reduction {
  Operation operation = nullptr;
  Cell identity = 0;
};

Reduction reductionOf(std::uint32_t op, std::uint8_t width) {
  switch (op) {
    case spv::OpGroupNonUniformIAdd: return {integerOperation(spv::OpIAdd), 0};
    case spv::OpGroupNonUniformIMul: return {integerOperation(spv::OpIMul), 1};
    case spv::OpGroupNonUniformSMin: return {integerFunction(GLSLstd450SMin), lowBits(width - 1)};
    case spv::OpGroupNonUniformSMax:
      return {integerFunction(GLSLstd450SMax), Cell{1} << (width - 1)};
    case spv::OpGroupNonUniformUMin: return {integerFunction(GLSLstd450UMin), lowBits(width)};
    case spv::OpGroupNonUniformUMax: return {integerFunction(GLSLstd450UMax), 0};
    case spv::OpGroupNonUniformBitwiseAnd:
    case spv::OpGroupNonUniformLogicalAnd:
      return {integerOperation(spv::OpBitwiseAnd), lowBits(width)};
    case spv::OpGroupNonUniformBitwiseOr:
    case spv::OpGroupNonUniformLogicalOr: return {integerOperation(spv::OpBitwiseOr), 0};
    case spv::OpGroupNonUniformBitwiseXor:
    case spv::OpGroupNonUniformLogicalXor: return {integerOperation(spv::OpBitwiseXor), 0};
    default: return {};
  }
}

class SubgroupOperation {
 public:
  // The first operand is the scope, which Vulkan fixes.
  SubgroupOperation(Decoder& decoder, const Expression& expression)
      : decoder_(decoder),
        op_(expression.op),
        operands_(expression.operands.subspan(1)),
        type_(decoder.types[expression.type]),
        result_(expression.result) {}

  bool decode() {
    switch (op_) {
      case spv::OpGroupNonUniformElect: return give(onLanes(spv::OpIEqual, kLaneSlot, firstLane()));
      case spv::OpGroupNonUniformAll:
        return give(reduced(spv::OpGroupNonUniformLogicalAnd, operand(0), 1));
      case spv::OpGroupNonUniformAny:
        return give(reduced(spv::OpGroupNonUniformLogicalOr, operand(0), 1));
      case spv::OpGroupNonUniformAllEqual: return give(allEqual());
      // A ballot's other components stay 0.
      case spv::OpGroupNonUniformBallot:
        return give(reduced(spv::OpGroupNonUniformBitwiseOr,
                            onLanes(spv::OpShiftLeftLogical, operand(0), kLaneSlot), 32));
      case spv::OpGroupNonUniformInverseBallot: return give(ballotBit(kLaneSlot));
      case spv::OpGroupNonUniformBallotBitExtract: return give(ballotBit(operand(1)));
      case spv::OpGroupNonUniformBallotBitCount: return give(ballotBitCount());
      case spv::OpGroupNonUniformBallotFindLSB: return findBallotBit(GLSLstd450FindILsb);
      case spv::OpGroupNonUniformBallotFindMSB: return findBallotBit(GLSLstd450FindUMsb);
      case spv::OpGroupNonUniformBroadcastFirst: return giveFrom(firstLane());
      case spv::OpGroupNonUniformBroadcast:
      case spv::OpGroupNonUniformShuffle: return giveFrom(operand(1));
      case spv::OpGroupNonUniformShuffleXor:
        return giveFrom(onLanes(spv::OpBitwiseXor, kLaneSlot, operand(1)));
      case spv::OpGroupNonUniformShuffleUp:
        return giveFrom(onLanes(spv::OpISub, kLaneSlot, operand(1)));
      case spv::OpGroupNonUniformShuffleDown:
        return giveFrom(onLanes(spv::OpIAdd, kLaneSlot, operand(1)));
      default: return arithmetic();
    }
  }

 private:
  [[nodiscard]] Slot operand(std::size_t index) const { return decoder_.slotOf(operands_[index]); }
  Slot onLanes(spv::Op op, Slot a, Slot b) { return decoder_.computed(op, {a, b}, 32); }

  bool give(Slot value) {
    decoder_.copy(result_, value);
    return true;
  }

  bool giveFrom(Slot lane) {
    for (std::uint32_t index = 0; index < type_.cells; ++index)
      decoder_.add({Action::Shuffle, result_ + index, {operand(0) + index, lane}, 1, type_.width});
    return true;
  }

  void addScan(Slot result, Reduction how, Slot value, std::uint8_t width, std::uint32_t kind,
               std::uint32_t clusterSize) {
    const std::array operands{value, decoder_.constant(how.identity), kind, clusterSize};
    decoder_.add({Action::Scan, result, operands, 1, width, width, how.operation});
  }

  Slot reduced(spv::Op op, Slot value, std::uint8_t width) {
    const Slot result = decoder_.allocate(1);
    addScan(result, reductionOf(op, width), value, width, spv::GroupOperationReduce,
            kLargestSubgroup);
    return result;
  }

  Slot firstLane() { return reduced(spv::OpGroupNonUniformUMin, kLaneSlot, 32); }

  Slot allEqual() {
    const Type& type = decoder_.typeOf(operands_[0]);
    const Slot lane = firstLane();
    Slot same = kOneSlot;
    for (Slot own = operand(0); own < operand(0) + type.cells; ++own) {
      const Slot first = decoder_.allocate(1);
      decoder_.add({Action::Shuffle, first, {own, lane}, 1, type.width});
      const spv::Op equal = type.isFloat ? spv::OpFOrdEqual : spv::OpIEqual;
      same = onLanes(spv::OpLogicalAnd, same, decoder_.computed(equal, {own, first}, type.width));
    }
    return reduced(spv::OpGroupNonUniformLogicalAnd, same, 1);
  }

  Slot ballotBit(Slot lane) {
    return onLanes(spv::OpBitwiseAnd, onLanes(spv::OpShiftRightLogical, operand(0), lane),
                   kOneSlot);
  }

  Slot ballotBitCount() {
    const Slot lanes = operands_[0] == spv::GroupOperationReduce
                           ? decoder_.constant(decoder_.executable.subgroupSize)
                       : operands_[0] == spv::GroupOperationExclusiveScan
                           ? kLaneSlot
                           : onLanes(spv::OpIAdd, kLaneSlot, kOneSlot);
    const Slot bits =
        decoder_.computed(spv::OpBitFieldUExtract, {operand(1), kZeroSlot, lanes}, 32);
    return decoder_.computed(spv::OpBitCount, {bits}, 32);
  }

  bool findBallotBit(GLSLstd450 function) {
    decoder_.compute(result_, integerFunction(function), {operand(0)}, 32, type_.width);
    return true;
  }

  bool arithmetic() {
    const Reduction how = reductionOf(op_, type_.width);
    if (how.operation == nullptr || operands_[0] > spv::GroupOperationClusteredReduce) return false;
    const Cell size =
        operands_.size() > 2 ? decoder_.constantValue(operands_[2]) : kLargestSubgroup;
    for (std::uint32_t index = 0; index < type_.cells; ++index)
      addScan(result_ + index, how, operand(1) + index, type_.width, operands_[0],
              static_cast<std::uint32_t>(size));
    return true;
  }

  Decoder& decoder_;
  std::uint32_t op_;
  Ids operands_;
  const Type& type_;
  Slot result_;
};

bool isDerivative(std::uint32_t op) { return op >= spv::OpDPdx && op <= spv::OpFwidthCoarse; }

// The opcodes come in threes: x, y and the sum of both magnitudes.
void addDerivative(Decoder& decoder, const Expression& expression) {
  const Type& type = decoder.types[expression.type];
  const std::uint32_t form = (expression.op - spv::OpDPdx) % 3;
  const bool isCoarse = expression.op >= spv::OpDPdxCoarse;
  for (std::uint32_t index = 0; index < type.cells; ++index) {
    const auto along = [&](std::uint32_t axis) {
      const Slot slope = decoder.allocate(1);
      const Slot value = decoder.component(expression.operands[0], index);
      decoder.add(
          {Action::Derivative, slope, {value, axis, isCoarse ? 0 : 3 - axis}, 1, type.width});
      if (form == 2)
        decoder.compute(slope, floatFunction(GLSLstd450FAbs), {slope}, type.width, type.width);
      return slope;
    };
    decoder.copy(expression.result + index,
                 form < 2 ? along(form + 1)
                          : decoder.computed(spv::OpFAdd, {along(1), along(2)}, type.width));
  }
  decoder.executable.hasDerivatives = true;
}

}  // namespace

bool isCooperative(std::uint32_t op) {
  return op == spv::OpControlBarrier || isDerivative(op) ||
         (op >= spv::OpGroupNonUniformElect && op <= spv::OpGroupNonUniformQuadSwap);
}

bool decodeCooperation(Decoder& decoder, const Expression& expression) {
  if (!isCooperative(expression.op)) return false;
  if (expression.op == spv::OpControlBarrier) {
    const bool isWide = decoder.constantValue(expression.operands[0]) == spv::ScopeWorkgroup;
    decoder.add({isWide ? Action::Barrier : Action::Rendezvous});
    return true;
  }
  if (!isDerivative(expression.op)) return SubgroupOperation(decoder, expression).decode();
  addDerivative(decoder, expression);
  return true;
}

}  // namespace cfgsmith::interpreter
