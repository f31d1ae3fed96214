// The reference semantics of a test program, one block at a time.
#pragma once

#include "emit/program/program.hpp"

namespace cfgsmith {

// One visit to a block, or the return to it from a call.
struct Step {
  std::uint32_t function;
  BlockId block;
  std::span<const std::uint32_t>
      iterations;  // Of each enclosing loop, callers' too, outermost first.
  const Registers& registers;
  bool recorded;  // If so, `word` goes into the trace at the position in `registers`.
  std::uint32_t word;
};

// `b7[2,0]`, or `f1.b7[2,0]` in the first callee.
std::string labelOf(std::uint32_t function, BlockId block,
                    std::span<const std::uint32_t> iterations = {});

// What an invocation offers its neighbour at a barrier.
constexpr std::uint32_t exchangedValue(std::uint32_t localIndex, std::uint32_t code) {
  return localIndex + code;
}

// Runs one invocation. The host has onStep(step), and decision(function, block, position), which
// gives the word that a steered branch reads.
template <class Host>
class Evaluator {
 public:
  Evaluator(const Program& program, std::uint32_t invocation, Host& host)
      : program_(program), invocation_(invocation), host_(host) {}

  Registers run() { return call(0, invocation_ * program_.stride, invocation_); }

 private:
  Registers call(std::uint32_t index, std::uint32_t position, std::uint32_t argument) {
    const Function& function = program_.functions[index];
    Registers registers{position, argument, kFirstY, kFirstZ};
    BlockList lastX(program_.features.has(Feature::DominatingUses) ? function.graph.size() : 0);
    const std::size_t callerDepth = loops_.size();
    for (BlockId id = function.graph.entry;;) {
      const Block& block = function.graph[id];
      const BlockPlan& plan = function.plans[id];
      trackLoops(function.graph, id, callerDepth);
      update(function.firstCode + id, plan, lastX, registers);
      if (!lastX.empty()) lastX[id] = registers[1];
      visit(index, id, registers);
      for (const std::uint32_t callee : plan.callees) {
        const Registers result = call(callee, registers[0], registers[1]);
        if (killed_) return result;
        std::copy_n(result.begin(), 2, registers.begin());
        visit(index, id, registers);
      }
      demoted_ |= plan.demotes;
      if (block.succ.empty()) {
        killed_ = plan.ending != Ending::Return;
        loops_.resize(callerDepth);
        iterations_.resize(callerDepth);
        return registers;
      }
      id = block.succ[slotTaken(index, id, registers[0] - 1)];
    }
  }

  // A valid graph leaves one loop at a time, through its merge block.
  void trackLoops(const Graph& graph, BlockId id, std::size_t callerDepth) {
    if (loops_.size() > callerDepth && graph[loops_.back()].merge == id) {
      loops_.pop_back();
      iterations_.pop_back();
    }
    if (graph[id].kind != Kind::Loop) return;
    if (loops_.size() > callerDepth && loops_.back() == id) {
      ++iterations_.back();
    } else {
      loops_.push_back(id);
      iterations_.push_back(0);
    }
  }

  void update(std::uint32_t code, const BlockPlan& plan, const BlockList& lastX,
              Registers& registers) const {
    const auto& [fromX, fromY, fromZ] = kRotations[plan.rotation];
    registers = {registers[0], registers[fromX], registers[fromY], registers[fromZ]};
    std::uint32_t& x = registers[1];
    if (plan.updates) x = x * (2 * code + 3) + registers[2];
    if (plan.reuses != kNoBlock) x += lastX[plan.reuses];
    if (plan.exchanges) x += exchangedValue((invocation_ + 1) % program_.workgroupSize, code);
  }

  void visit(std::uint32_t index, BlockId id, Registers& registers) {
    const Function& function = program_.functions[index];
    const bool silent = function.plans[id].silent;
    const std::uint32_t shown =
        program_.features.has(Feature::Values) ? registers[1] << kCodeBits : 0;
    host_.onStep(Step{index, id, iterations_, registers, !silent && !demoted_,
                      shown + function.firstCode + id});
    if (!silent) ++registers[0];
  }

  std::size_t slotTaken(std::uint32_t index, BlockId id, std::uint32_t position) {
    const BlockPlan& plan = program_.functions[index].plans[id];
    if (plan.decider == Decider::None) return 0;
    if (plan.decider == Decider::Counted) {
      return iterations_.back() < plan.trips ? 1 - plan.fixedSlot : plan.fixedSlot;
    }
    if (plan.isFixed()) return plan.fixedSlot;
    const auto* const slot = std::ranges::find(plan.decisions, host_.decision(index, id, position));
    return slot == plan.decisions.end() ? 0
                                        : static_cast<std::size_t>(slot - plan.decisions.begin());
  }

  const Program& program_;
  std::uint32_t invocation_;
  Host& host_;
  BlockList loops_;
  BlockList iterations_;
  bool demoted_ = false;
  bool killed_ = false;
};

// Runs one invocation on the program's own decisions.
template <class OnStep>
Registers evaluate(const Program& program, std::uint32_t invocation, OnStep onStep) {
  struct Host {
    const Words& decisions;
    OnStep onStep;
    [[nodiscard]] std::uint32_t decision(std::uint32_t, BlockId, std::uint32_t position) const {
      return decisions[position];
    }
  } host{program.decisions, onStep};
  return Evaluator(program, invocation, host).run();
}

}  // namespace cfgsmith
