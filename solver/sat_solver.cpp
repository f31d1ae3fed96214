#include "solver/sat_solver.hpp"

#include <absl/container/flat_hash_set.h>
#include <z3++.h>

#include <optional>

namespace cfgsmith {

class SatSolver::Z3 {
 public:
  Z3(const Circuit& circuit, std::uint64_t seed) : circuit_(circuit) {
    z3::params options(context);
    options.set("random_seed", static_cast<unsigned>(seed));
    options.set("ctrl_c", false);
    solver.set(options);
  }

  // Builds the terms that `roots` need, inputs first. A chain of gates that nothing else reads
  // becomes one wide term, which saves Z3 a variable per link.
  void translate(std::span<const Bit> roots) {
    const auto gates = circuit_.gates();
    terms_.resize(gates.size());
    readers_.resize(gates.size());
    std::vector<std::uint32_t> needed;
    const auto read = [&](std::uint32_t code, bool absorbable) {
      if (terms_[code / 2] != nullptr) return;
      if (readers_[code / 2] == 0) needed.push_back(code / 2);
      readers_[code / 2] = readers_[code / 2] == 0 && absorbable ? 1 : 2;
    };
    for (const Bit root : roots) read(root.code(), false);
    // The list grows as it is read.
    for (std::size_t next = 0; next < needed.size();) {
      const Circuit::Gate gate = gates[needed[next++]];
      if (gate.isVariable()) continue;
      for (const std::uint32_t input : {gate.left, gate.right}) {
        read(input, input % 2 == 0 && !gates[input / 2].isVariable());
      }
    }
    std::ranges::sort(needed);
    for (const std::uint32_t index : needed) {
      if (std::exchange(readers_[index], 0) > 1) terms_[index] = keep(build(index));
    }
  }

  z3::expr term(std::uint32_t code) {
    z3::expr positive(context, terms_[code / 2]);
    if (code % 2 == 0) return positive;
    return positive.is_not() ? positive.arg(0) : !positive;
  }

  [[nodiscard]] bool translated(Bit bit) const {
    return bit.code() / 2 < terms_.size() && terms_[bit.code() / 2] != nullptr;
  }

  z3::expr_vector terms(std::span<const Bit> bits) {
    translate(bits);
    z3::expr_vector result(context);
    for (const Bit bit : bits) result.push_back(term(bit.code()));
    return result;
  }

  z3::context context;
  z3::solver solver{context, "QF_FD"};
  std::vector<Bit> pending;
  std::optional<z3::model> model;
  absl::flat_hash_set<unsigned> core;

 private:
  z3::expr build(std::uint32_t index) {
    const auto gates = circuit_.gates();
    if (index == 0) return context.bool_val(false);
    if (gates[index].isVariable()) {
      return context.constant(context.int_symbol(static_cast<int>(index)), context.bool_sort());
    }
    // Z3 rewrites conjunctions as negated disjunctions, so give it those.
    z3::expr_vector negatedInputs(context);
    for (std::vector<std::uint32_t> open{2 * index}; !open.empty();) {
      const std::uint32_t code = open.back();
      open.pop_back();
      if (terms_[code / 2] != nullptr) {
        negatedInputs.push_back(term(code ^ 1));
      } else {
        open.insert(open.end(), {gates[code / 2].right, gates[code / 2].left});
      }
    }
    return !z3::mk_or(negatedInputs);
  }

  Z3_ast keep(const z3::expr& built) {
    kept_.push_back(built);
    return built;
  }

  const Circuit& circuit_;
  z3::expr_vector kept_{context};
  std::vector<Z3_ast> terms_;
  std::vector<std::uint8_t> readers_;  // During translate(): 1 to absorb a gate, 2 to build it.
};

std::string solverVersion() { return std::string("Z3 ") + Z3_get_full_version(); }

SatSolver::SatSolver(const Circuit& circuit, std::uint64_t seed)
    : z3_(std::make_unique<Z3>(circuit, seed)) {}

SatSolver::~SatSolver() = default;

void SatSolver::require(Bit bit) { z3_->pending.push_back(bit); }

void SatSolver::requireAny(std::span<const Bit> bits) {
  std::vector<Bit> open;
  for (const Bit bit : bits) {
    if (bit.isTrue()) return;
    if (!bit.isFalse()) open.push_back(bit);
  }
  z3_->solver.add(z3::mk_or(z3_->terms(open)));
}

Answer SatSolver::solve(std::span<const Bit> assumptions, unsigned conflictLimit,
                        const Deadline& deadline) {
  if (!z3_->pending.empty()) z3_->solver.add(z3::mk_and(z3_->terms(z3_->pending)));
  z3_->pending.clear();
  z3::params limits(z3_->context);
  limits.set("max_conflicts", conflictLimit);
  limits.set("timeout", static_cast<unsigned>(std::max(deadline.millisecondsLeft(), 1)));
  z3_->solver.set(limits);
  switch (z3_->solver.check(z3_->terms(assumptions))) {
    case z3::sat: z3_->model = z3_->solver.get_model(); return Answer::Satisfiable;
    case z3::unsat:
      z3_->core.clear();
      for (const z3::expr& member : z3_->solver.unsat_core()) z3_->core.insert(member.id());
      return Answer::Unsatisfiable;
    default: return Answer::Undecided;
  }
}

bool SatSolver::value(Bit bit) const {
  bool positive = false;
  if (bit.code() > 1 && z3_->translated(bit)) {
    const z3::func_decl variable = z3_->term(bit.code() & ~1U).decl();
    positive = z3_->model->has_interp(variable) && z3_->model->get_const_interp(variable).is_true();
  }
  return positive != (bit.code() % 2 == 1);
}

bool SatSolver::blamed(Bit assumption) const {
  return z3_->core.contains(z3_->term(assumption.code()).id());
}

}  // namespace cfgsmith
