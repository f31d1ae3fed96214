// Z3 is given a requirement only once an answer of its own has broken it, and then the cheapest
// first. Most proofs need few of the rules, and most of a circuit serves rules that seldom bind, so
// Z3 works on a fraction of the whole. An answer stands when the whole circuit accepts it.
#include "solver/sat_solver.hpp"

namespace cfgsmith {

// A conjunction is split, so that its parts can be handed over singly.
void SatSolver::require(Bit bit) {
  const auto gates = circuit_.gates();
  required_.resize(2 * gates.size());
  values_.resize(gates.size());
  for (Clause open{bit.code()}; !open.empty();) {
    const Code code = open.back();
    open.pop_back();
    if (code == 1 || required_[code]) continue;
    required_[code] = true;
    contradicted_ |= code == 0 || required_[code ^ 1];
    const Circuit::Gate gate = gates[code / 2];
    if (gate.isVariable()) values_[code / 2] = code % 2 == 0 ? 1 : 0;
    if (gate.isVariable() || code % 2 == 1) {
      withheld_.push_back({code});
    } else {
      open.insert(open.end(), {gate.right, gate.left});
    }
  }
}

void SatSolver::requireAny(std::span<const Bit> bits) {
  Clause clause;
  for (const Bit bit : bits) {
    if (bit.isTrue() || isRequired(bit.code())) return;
    if (!bit.isFalse() && !isRequired(bit.code() ^ 1)) clause.push_back(bit.code());
  }
  contradicted_ |= clause.empty();
  // Such a clause is there to rule out an answer, which Z3 would only give again.
  if (writer_ && !contradicted_) return writer_->write(clause);
  withheld_.push_back(std::move(clause));
}

bool SatSolver::isMet(const Clause& clause) const {
  return std::ranges::any_of(clause, [&](Code code) { return valueOf(code); });
}

// Whether the values of the variables meet all that Z3 has not been told.
bool SatSolver::simulate() {
  const auto gates = circuit_.gates();
  values_.resize(gates.size());
  for (std::size_t index = 1; index < gates.size(); ++index) {
    const Circuit::Gate gate = gates[index];
    if (!gate.isVariable()) values_[index] = levelOf(gate.left) & levelOf(gate.right);
  }
  gatesSimulated_ += gates.size();
  return std::ranges::all_of(withheld_, [&](const Clause& clause) { return isMet(clause); });
}

// Z3's part grows by half at a time. What costs next to nothing goes along, broken or not.
void SatSolver::handOverBroken() {
  constexpr std::size_t kFirstBudget = 3000;
  constexpr std::size_t kNextToNothing = 100;
  bool handedOver = false;
  for (std::size_t budget = kFirstBudget + writer_->gatesWritten() / 2; !handedOver; budget *= 2) {
    const std::size_t end = writer_->gatesWritten() + budget;
    std::erase_if(withheld_, [&](const Clause& clause) {
      const bool broken = !isMet(clause);
      const std::size_t left = end - std::min(end, writer_->gatesWritten());
      if (!writer_->costsAtMost(clause, std::max(kNextToNothing, broken ? left : 0))) return false;
      writer_->write(clause);
      handedOver |= broken;
      return true;
    });
  }
}

Answer SatSolver::solve(std::span<const Bit> assumptions, Work allowance,
                        const Deadline& deadline) {
  if (contradicted_) return Answer::Unsatisfiable;
  const Work before = work();
  if (!z3_) {
    const bool met = simulate();
    if (met && assumptions.empty()) return Answer::Satisfiable;
    writer_.emplace(circuit_, z3_.emplace(seed_), withheld_);
    if (!met) handOverBroken();
  }
  Clause assumed;
  for (const Bit assumption : assumptions) assumed.push_back(writer_->define(assumption.code()));
  do {
    const Answer answer =
        z3_->solve(assumed, allowance - std::min(allowance, work() - before), deadline);
    if (answer != Answer::Satisfiable) return answer;
    values_.resize(circuit_.gates().size());
    for (const Code variable : writer_->variables()) {
      values_[variable / 2] = z3_->isTrue(writer_->literalOf(variable)) ? 1 : 0;
    }
    if (simulate()) return Answer::Satisfiable;
    handOverBroken();
  } while (work() - before < allowance);
  return Answer::Undecided;
}

bool SatSolver::blamed(Bit assumption) const {
  return !contradicted_ && z3_->blamed(writer_->literalOf(assumption.code()));
}

Work SatSolver::work() const {
  const std::size_t own = circuit_.gates().size() / 10 + gatesSimulated_ / 300;
  return own + (z3_ ? z3_->work() + writer_->gatesVisited() / 100 : 0);
}

}  // namespace cfgsmith
