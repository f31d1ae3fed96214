#include "solver/simulator.hpp"

namespace cfgsmith {

// Keeps the gates that the output needs, and reuses each wire after its last reader, so that a
// circuit of a million gates runs within the processor's cache.
Simulator::Simulator(BlockId size, std::size_t maxSuccessors, const GraphSolver::Goal& goal)
    : encoding_(circuit_, Space::of(size, maxSuccessors)) {
  const std::uint32_t root = goal(encoding_).code();
  const auto gates = circuit_.gates();
  std::vector<std::uint32_t> readers(gates.size());
  readers[root / 2] = 1;
  wireOfGate_.resize(gates.size());
  for (std::size_t index = gates.size() - 1; index > 0; --index) {
    if (gates[index].isVariable()) {
      wireOfGate_[index] = wireCount_++;
    } else if (readers[index] > 0) {
      ++readers[gates[index].left / 2];
      ++readers[gates[index].right / 2];
    }
  }
  std::vector<std::uint32_t> spare;
  const auto read = [&](std::uint32_t code) {
    if (--readers[code / 2] == 0) spare.push_back(wireOfGate_[code / 2]);
    return 2 * wireOfGate_[code / 2] + code % 2;
  };
  for (std::size_t index = 1; index < gates.size(); ++index) {
    if (gates[index].isVariable() || readers[index] == 0) continue;
    Step step{read(gates[index].left), read(gates[index].right), 0};
    if (spare.empty()) spare.push_back(wireCount_++);
    step.result = wireOfGate_[index] = spare.back();
    spare.pop_back();
    steps_.push_back(step);
  }
  output_ = read(root);
}

Simulator::Lanes Simulator::run(std::span<const Graph> graphs) const {
  std::vector<Lanes> wires(wireCount_);
  for (std::size_t lane = 0; lane < graphs.size(); ++lane) {
    for (BlockId id = 0; id < encoding_.size; ++id) {
      encoding_.forEachChoice(id, graphs[lane][id], [&](Bit choice) {
        if (choice.code() > 1) wires[wireOfGate_[choice.code() / 2]][lane] = true;
      });
    }
  }
  const std::array<Lanes, 2> flips{Lanes(), ~Lanes()};
  const auto value = [&](std::uint32_t code) { return wires[code / 2] ^ flips[code % 2]; };
  for (const Step& step : steps_) wires[step.result] = value(step.left) & value(step.right);
  return value(output_);
}

}  // namespace cfgsmith
