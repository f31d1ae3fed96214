#pragma once

#include <memory>
#include <span>
#include <string>

#include "solver/circuit.hpp"
#include "support/deadline.hpp"

namespace cfgsmith {

enum class Answer : std::uint8_t { Satisfiable, Unsatisfiable, Undecided };

std::string solverVersion();

// Z3, incrementally, over one circuit, which must outlive it.
class SatSolver {
 public:
  SatSolver(const Circuit& circuit, std::uint64_t seed);
  ~SatSolver();

  // Gates are shared only among the bits required before the first solve().
  void require(Bit bit);
  void requireAny(std::span<const Bit> bits);

  // Assumptions are variables or their negations. Unlike the deadline, the limit on conflicts
  // stops at the same point in every run.
  Answer solve(std::span<const Bit> assumptions = {}, unsigned conflictLimit = ~0U,
               const Deadline& deadline = {});

  // After Satisfiable: the value of a constant, a variable or its negation.
  [[nodiscard]] bool value(Bit bit) const;
  // After Unsatisfiable: whether an assumption took part in the proof.
  [[nodiscard]] bool blamed(Bit assumption) const;

 private:
  class Z3;
  std::unique_ptr<Z3> z3_;
};

}  // namespace cfgsmith
