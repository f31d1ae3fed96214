#pragma once

#include <array>

#include "solver/circuit.hpp"
#include "solver/clause_solver.hpp"

namespace cfgsmith {

// Gives a solver the parts of a circuit that it needs, each once. A gate gets only the clauses for
// the direction in which it is used.
class ClauseWriter {
 public:
  using Code = std::uint32_t;  // Of a Bit that is not constant.
  using Clause = std::vector<Code>;

  // `expected` are the clauses that may come, which tell it what gates are shared.
  ClauseWriter(const Circuit& circuit, ClauseSolver& solver, std::span<const Clause> expected);

  void write(Clause clause);
  // A literal that implies the bit.
  ClauseSolver::Literal define(Code root);
  // Whether writing the clause would add at most so many gates.
  bool costsAtMost(const Clause& clause, std::size_t gates);

  // The circuit's variables that the solver has.
  [[nodiscard]] std::span<const Code> variables() const { return variables_; }
  // Of a bit that has been defined.
  [[nodiscard]] ClauseSolver::Literal literalOf(Code code) const {
    return states_[code / 2].literal + code % 2;
  }
  [[nodiscard]] std::size_t gatesWritten() const { return gatesWritten_; }
  [[nodiscard]] std::size_t gatesVisited() const { return gatesVisited_; }

 private:
  static constexpr ClauseSolver::Literal kNoLiteral = ~0U;
  struct GateState {
    ClauseSolver::Literal literal = kNoLiteral;
    std::uint32_t lastVisit = 0;
    std::uint8_t readers = 0;  // Two stands for more.
    std::array<bool, 2> defined{};
  };

  [[nodiscard]] bool isPrivateGate(Code code) const;
  [[nodiscard]] Clause conjunctsOf(Code code) const;
  ClauseSolver::Literal named(Code code);

  const Circuit& circuit_;
  ClauseSolver& solver_;
  std::vector<GateState> states_;
  std::vector<Code> variables_;
  std::uint32_t visit_ = 0;
  std::size_t gatesWritten_ = 0;
  std::size_t gatesVisited_ = 0;
};

}  // namespace cfgsmith
