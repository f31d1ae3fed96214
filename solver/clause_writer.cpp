#include "solver/clause_writer.hpp"

namespace cfgsmith {

ClauseWriter::ClauseWriter(const Circuit& circuit, ClauseSolver& solver,
                           std::span<const Clause> expected)
    : circuit_(circuit), solver_(solver), states_(circuit.gates().size()) {
  const auto read = [&](Code code) {
    if (states_[code / 2].readers < 2) ++states_[code / 2].readers;
  };
  for (const Clause& clause : expected) std::ranges::for_each(clause, read);
  for (std::size_t index = states_.size(); index-- > 0;) {
    const Circuit::Gate gate = circuit.gates()[index];
    if (states_[index].readers == 0 || gate.isVariable()) continue;
    read(gate.left);
    read(gate.right);
  }
}

bool ClauseWriter::isPrivateGate(Code code) const {
  return !circuit_.gates()[code / 2].isVariable() && states_[code / 2].readers == 1;
}

// A chain of gates that nothing else reads is one wide gate, which saves a variable per link.
ClauseWriter::Clause ClauseWriter::conjunctsOf(Code code) const {
  Clause inputs;
  for (Clause open{code & ~1U}; !open.empty();) {
    const Code input = open.back();
    open.pop_back();
    if (input / 2 == code / 2 || (input % 2 == 0 && isPrivateGate(input))) {
      const Circuit::Gate gate = circuit_.gates()[input / 2];
      open.insert(open.end(), {gate.right, gate.left});
    } else {
      inputs.push_back(input);
    }
  }
  return inputs;
}

ClauseSolver::Literal ClauseWriter::named(Code code) {
  if (states_[code / 2].literal == kNoLiteral) {
    states_[code / 2].literal = solver_.variable();
    if (circuit_.gates()[code / 2].isVariable()) variables_.push_back(code & ~1U);
  }
  return literalOf(code);
}

ClauseSolver::Literal ClauseWriter::define(Code root) {
  states_.resize(circuit_.gates().size());
  for (Clause open{root}; !open.empty();) {
    const Code code = open.back();
    open.pop_back();
    if (circuit_.gates()[code / 2].isVariable() ||
        std::exchange(states_[code / 2].defined[code % 2], true)) {
      continue;
    }
    const ClauseSolver::Literal unless = named(code ^ 1);
    Clause inputs = conjunctsOf(code);
    gatesWritten_ += inputs.size() - 1;
    for (Code& input : inputs) input = named(open.emplace_back(input ^ code % 2));
    if (code % 2 == 0) {
      for (const Code input : inputs) solver_.add(std::array{unless, input});
    } else {
      inputs.push_back(unless);
      solver_.add(inputs);
    }
  }
  return named(root);
}

void ClauseWriter::write(Clause clause) {
  states_.resize(circuit_.gates().size());
  if (clause.size() == 1 && clause[0] % 2 == 1 && isPrivateGate(clause[0])) {
    clause = conjunctsOf(clause[0]);
    for (Code& code : clause) code ^= 1;
  }
  for (Code& code : clause) code = define(code);
  solver_.add(clause);
}

bool ClauseWriter::costsAtMost(const Clause& clause, std::size_t gates) {
  states_.resize(circuit_.gates().size());
  std::size_t missing = 0;
  ++visit_;
  for (Clause open = clause; !open.empty() && missing <= gates;) {
    const Circuit::Gate gate = circuit_.gates()[open.back() / 2];
    GateState& state = states_[open.back() / 2];
    open.pop_back();
    if (gate.isVariable() || state.literal != kNoLiteral ||
        std::exchange(state.lastVisit, visit_) == visit_) {
      continue;
    }
    ++missing;
    open.insert(open.end(), {gate.left, gate.right});
  }
  gatesVisited_ += missing;
  return missing <= gates;
}

}  // namespace cfgsmith
