#pragma once

#include <memory>
#include <span>
#include <string>

#include "support/deadline.hpp"

namespace cfgsmith {

enum class Answer : std::uint8_t { Satisfiable, Unsatisfiable, Undecided };

// Rough microseconds, counted from what was done and not from a clock, so alike in every run.
using Work = std::size_t;
inline constexpr Work kAnyWork = ~Work{0};

std::string solverVersion();

// Z3, incrementally, on clauses alone. A literal is twice a variable's number, plus one if negated.
class ClauseSolver {
 public:
  using Literal = std::uint32_t;

  explicit ClauseSolver(std::uint64_t seed);
  ~ClauseSolver();

  Literal variable() { return static_cast<Literal>(2 * variables_++); }
  void add(std::span<const Literal> clause);
  Answer solve(std::span<const Literal> assumptions, Work allowance, const Deadline& deadline);

  // After Satisfiable.
  [[nodiscard]] bool isTrue(Literal literal) const;
  // After Unsatisfiable.
  [[nodiscard]] bool blamed(Literal assumption) const;

  [[nodiscard]] Work work() const { return work_; }

 private:
  [[nodiscard]] unsigned conflictsWithin(Work allowance) const;

  struct Z3;
  std::unique_ptr<Z3> z3_;
  std::size_t variables_ = 0;
  std::uint32_t propagations_ = 0;  // It wraps, as Z3's counts do.
  std::size_t conflicts_ = 0;
  Work searching_ = 0;
  Work work_ = 500;
};

}  // namespace cfgsmith
