#include "solver/circuit.hpp"

namespace cfgsmith {

Bit Bit::conjoin(Bit left, Bit right) {
  Circuit& circuit = *left.circuit_;
  // Absorption one level deep: `a && (a && b)` and its negated forms are common in the rules.
  const Circuit::Gate inner = circuit.gates_[right.code_ / 2];
  const bool positive = right.code_ % 2 == 0;
  if (positive && (inner.left == left.code_ || inner.right == left.code_)) return right;
  if ((inner.left ^ 1) == left.code_ || (inner.right ^ 1) == left.code_) {
    return positive ? Bit(false) : left;
  }
  const auto [place, added] = circuit.shared_.try_emplace({left.code_, right.code_});
  if (added) place->second = circuit.add({left.code_, right.code_});
  return {&circuit, place->second};
}

std::vector<Bit> Bit::inputs() const {
  if (code_ < 2 || code_ % 2 == 1 || circuit_->gates_[code_ / 2].isVariable()) return {};
  const Circuit::Gate gate = circuit_->gates_[code_ / 2];
  return {{circuit_, gate.left}, {circuit_, gate.right}};
}

std::uint32_t Circuit::add(Gate gate) {
  if (gates_.size() == maxGates_) throw CircuitTooLarge();
  gates_.push_back(gate);
  return static_cast<std::uint32_t>(2 * (gates_.size() - 1));
}

std::vector<Bit> tally(std::span<const Bit> bits, std::size_t limit) {
  std::vector<Bit> moreThan(limit);
  for (const Bit bit : bits) {
    for (std::size_t count = limit; count-- > 0;) {
      moreThan[count] = moreThan[count] || (count == 0 ? bit : bit && moreThan[count - 1]);
    }
  }
  return moreThan;
}

}  // namespace cfgsmith
