#pragma once

#include <optional>

#include "solver/clause_writer.hpp"

namespace cfgsmith {

// Finds values for the variables of a circuit, which must outlive it, that meet requirements.
class SatSolver {
 public:
  SatSolver(const Circuit& circuit, std::uint64_t seed) : circuit_(circuit), seed_(seed) {}

  void require(Bit bit);
  void requireAny(std::span<const Bit> bits);

  // Unlike the deadline, the allowance stops it at the same point in every run.
  Answer solve(std::span<const Bit> assumptions = {}, Work allowance = kAnyWork,
               const Deadline& deadline = {});

  // After Satisfiable, of a bit that was in the circuit by then.
  [[nodiscard]] bool value(Bit bit) const { return valueOf(bit.code()); }
  // After Unsatisfiable: whether an assumption took part in the proof.
  [[nodiscard]] bool blamed(Bit assumption) const;

  // Since the start, building the circuit included.
  [[nodiscard]] Work work() const;

 private:
  using Code = ClauseWriter::Code;
  using Clause = ClauseWriter::Clause;

  [[nodiscard]] std::uint8_t levelOf(Code code) const { return values_[code / 2] ^ code % 2; }
  [[nodiscard]] bool valueOf(Code code) const { return levelOf(code) != 0; }
  [[nodiscard]] bool isMet(const Clause& clause) const;
  [[nodiscard]] bool isRequired(Code code) const {
    return code < required_.size() && required_[code];
  }
  bool simulate();
  void handOverBroken();

  const Circuit& circuit_;
  std::uint64_t seed_;
  std::optional<ClauseSolver> z3_;
  std::optional<ClauseWriter> writer_;
  std::vector<Clause> withheld_;
  std::vector<std::uint8_t> values_;  // By gate.
  std::vector<bool> required_;        // By code.
  bool contradicted_ = false;
  std::size_t gatesSimulated_ = 0;
};

}  // namespace cfgsmith
