// Given anything but clauses, Z3 rewrites it first, which takes longer than most searches. Its
// solver for finite domains does so even with clauses, and the one for bit vectors does not.
#include "solver/clause_solver.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>
#include <z3++.h>

#include <mutex>
#include <optional>

namespace cfgsmith {

// A context takes milliseconds to make, and its variables more. So solvers hand them on.
struct SharedContext {
  z3::context z3;
  std::vector<z3::expr> literals;

  static std::unique_ptr<SharedContext> borrow() {
    const std::scoped_lock lock(spareMutex);
    if (spare.empty()) {
      // Compacting a model takes far longer than making it.
      z3::set_param("model.compact", false);
      return std::make_unique<SharedContext>();
    }
    std::unique_ptr<SharedContext> context = std::move(spare.back());
    spare.pop_back();
    return context;
  }
  static void giveBack(std::unique_ptr<SharedContext> context) {
    const std::scoped_lock lock(spareMutex);
    spare.push_back(std::move(context));
  }

  const z3::expr& literal(ClauseSolver::Literal index) {
    while (literals.size() <= index) {
      const auto name = z3.int_symbol(static_cast<int>(literals.size() / 2));
      literals.push_back(z3.constant(name, z3.bool_sort()));
      literals.push_back(!literals.back());
    }
    return literals[index];
  }

  static inline std::mutex spareMutex;
  // Never destroyed, as freeing it would only delay the exit.
  static inline auto& spare = *new std::vector<std::unique_ptr<SharedContext>>;
};

struct ClauseSolver::Z3 {
  std::unique_ptr<SharedContext, void (*)(SharedContext*)> context{
      SharedContext::borrow().release(),
      [](SharedContext* used) { SharedContext::giveBack(std::unique_ptr<SharedContext>(used)); }};
  z3::solver solver{context->z3, "QF_BV"};
  std::optional<z3::model> model;
  absl::flat_hash_set<Z3_ast> core;
  std::pair<unsigned, unsigned> limits;
};

std::string solverVersion() { return std::string("Z3 ") + Z3_get_full_version(); }

ClauseSolver::ClauseSolver(std::uint64_t seed) : z3_(std::make_unique<Z3>()) {
  z3::params options(z3_->context->z3);
  options.set("random_seed", static_cast<unsigned>(seed));
  options.set("ctrl_c", false);
  z3_->solver.set(options);
}

ClauseSolver::~ClauseSolver() = default;

void ClauseSolver::add(std::span<const Literal> clause) {
  SharedContext& context = *z3_->context;
  absl::InlinedVector<Z3_ast, 8> terms;
  for (const Literal literal : clause) terms.push_back(context.literal(literal));
  const auto size = static_cast<unsigned>(terms.size());
  z3_->solver.add({context.z3, size == 1 ? terms[0] : Z3_mk_or(context.z3, size, terms.data())});
  work_ += 2;
}

// A power of two, so that it seldom changes.
unsigned ClauseSolver::conflictsWithin(Work allowance) const {
  constexpr Work kFewest = 32;
  constexpr Work kGuessed = 100;  // Conflicts' worth of the guess that each costs by the variables.
  const Work each = 1 + (searching_ + kGuessed * variables_ / 50) / (conflicts_ + kGuessed);
  return static_cast<unsigned>(std::bit_floor(std::clamp<Work>(allowance / each, kFewest, ~0U)));
}

Answer ClauseSolver::solve(std::span<const Literal> assumptions, Work allowance,
                           const Deadline& deadline) {
  SharedContext& context = *z3_->context;
  // A timeout costs a thread, so there is none unless the deadline is within a day.
  constexpr int kDay = 86'400'000;
  const int left = std::max(deadline.millisecondsLeft(), 1);
  const std::pair limits{conflictsWithin(allowance),
                         left < kDay ? static_cast<unsigned>(left) : ~0U};
  if (std::exchange(z3_->limits, limits) != limits) {
    z3::params options(context.z3);
    // Straight to the incremental solver. Z3 forgets this whenever options are set.
    options.set("ignore_solver1", true);
    options.set("max_conflicts", limits.first);
    options.set("timeout", limits.second);
    z3_->solver.set(options);
  }
  z3::expr_vector assumed(context.z3);
  for (const Literal literal : assumptions) assumed.push_back(context.literal(literal));
  const z3::check_result result = z3_->solver.check(assumed);

  const z3::stats statistics = z3_->solver.statistics();
  const std::size_t conflictsBefore = conflicts_;
  const std::uint32_t before = std::exchange(propagations_, 0);
  for (unsigned index = 0; index < statistics.size(); ++index) {
    const std::string key = statistics.key(index);
    const std::uint32_t count = statistics.is_uint(index) ? statistics.uint_value(index) : 0;
    if (key.starts_with("sat propagations")) propagations_ += count;
    if (key == "sat conflicts") conflicts_ = count;
  }
  const Work propagating = (propagations_ - before) / 20;
  if (conflicts_ > conflictsBefore + 10) searching_ += propagating;
  work_ += 200 + propagating + variables_ / 6;

  if (result == z3::sat) z3_->model = z3_->solver.get_model();
  if (result != z3::unsat) return result == z3::sat ? Answer::Satisfiable : Answer::Undecided;
  z3_->core.clear();
  for (const z3::expr& member : z3_->solver.unsat_core()) z3_->core.insert(member);
  return Answer::Unsatisfiable;
}

bool ClauseSolver::isTrue(Literal literal) const {
  SharedContext& context = *z3_->context;
  Z3_ast value =
      Z3_model_get_const_interp(context.z3, *z3_->model, context.literal(literal & ~1U).decl());
  return (value != nullptr && Z3_get_bool_value(context.z3, value) == Z3_L_TRUE) !=
         (literal % 2 == 1);
}

bool ClauseSolver::blamed(Literal assumption) const {
  return z3_->core.contains(z3_->context->literal(assumption));
}

}  // namespace cfgsmith
