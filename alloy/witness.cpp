#include "alloy/witness.hpp"

#include <nlohmann/json.hpp>

#include "alloy/evaluator.hpp"
#include "solver/sat_solver.hpp"

namespace cfgsmith::alloy {
namespace {

constexpr std::size_t kStepsPerMicrosecond = 40;

// Tries atoms one after another while that is quick, and otherwise asks Z3.
class WitnessSearch {
 public:
  WitnessSearch(const Formula& formula, const World& world, BlockId size)
      : formula_(formula), world_(world), size_(size) {}

  // With `keeps`, describe() can follow a success.
  bool run(const Naming& naming, bool keeps) {
    constexpr std::size_t kUnrollingBudget = 400'000;
    if (naming.empty() && !formula_.leavesChoices(*formula_.root) && !formula_.helpers) {
      const bool shallow = formula_.prenex.nesting < 3 && !keeps;
      start(shallow ? ~std::size_t{0} : kUnrollingBudget);
      try {
        return keeps ? backtrack(0) : evaluator_->truth(*formula_.root).isTrue();
      } catch (const Evaluator::OverBudget&) {
        otherWork_ += kUnrollingBudget / kStepsPerMicrosecond;
      }
    }
    start(~std::size_t{0});
    const Bit goal = formula_.withChosenWitnesses(*evaluator_, atomsOf(naming));
    if (goal.isFalse()) return false;
    if (keeps) shown_ = shownValues();
    solver_.emplace(choices_, 0).require(goal);
    const bool found = solver_->solve() == Answer::Satisfiable;
    otherWork_ += solver_->work();
    return found;
  }

  [[nodiscard]] std::size_t work() const {
    return otherWork_ + evaluator_->work() / kStepsPerMicrosecond;
  }

  std::string describe() {
    auto object = nlohmann::ordered_json::object();
    for (const Shown& shown : solver_ ? shown_ : shownValues()) {
      std::vector<Tuple> present;
      shown.value.forEach([&](Tuple tuple, Bit bit) {
        if (!solver_ || solver_->value(bit)) present.push_back(renumbered(tuple, shown.arity));
      });
      std::ranges::sort(present);
      auto tuples = nlohmann::json::array();
      for (const Tuple tuple : present) tuples.push_back(describe(tuple, shown.arity));
      std::string name = shown.name;
      while (object.contains(name)) name += '\'';
      object[name] = shown.isAtom ? tuples.at(0) : tuples;
    }
    return object.dump();
  }

 private:
  struct Shown {
    std::string name;
    Relation value;
    unsigned arity;
    bool isAtom;
  };

  void start(std::size_t budget) { evaluator_.emplace(formula_, world_, choices_, budget); }

  [[nodiscard]] absl::flat_hash_map<const Term*, Tuple> atomsOf(const Naming& naming) const {
    std::vector<Tuple> atomOfBlock(naming.empty() ? 0 : size_);
    for (BlockId atom = 0; atom < atomOfBlock.size(); ++atom)
      atomOfBlock[world_.block(atom)] = atom;
    absl::flat_hash_map<const Term*, Tuple> atoms;
    for (const auto& [variable, block] : naming) atoms[variable] = atomOfBlock[block];
    return atoms;
  }

  // Each conjunct is judged as soon as its last variable, which has its highest slot, is bound.
  bool backtrack(std::size_t bound) {
    const auto& variables = formula_.prenex.variables;
    for (const Term* conjunct : formula_.prenex.conjuncts) {
      const auto& slots = conjunct->freeSlots;
      const bool due = bound == 0
                           ? slots.empty()
                           : !slots.empty() && slots.back() == variables[bound - 1].term->value;
      if (due && evaluator_->truth(*conjunct).isFalse()) return false;
    }
    if (bound == variables.size()) return true;
    const Prenex::Variable& next = variables[bound];
    const auto succeeds = [&](Relation value) {
      evaluator_->bind(*next.term, std::move(value));
      return backtrack(bound + 1);
    };
    const Relation domain = evaluator_->value(*next.domain);
    if (next.binder == Op::Let) return succeeds(domain);
    return domain.any([&](Tuple atom) { return succeeds(Relation::only(atom)); }).isTrue();
  }

  std::vector<Shown> shownValues() {
    std::vector<Shown> values;
    if (formula_.helpers) {
      for (const auto& [name, term] : formula_.helpers->shown) {
        values.push_back({name, evaluator_->value(*term), term->arity, false});
      }
    }
    for (const Prenex::Variable& variable : formula_.prenex.variables) {
      if (variable.binder == Op::Let || variable.name.empty()) continue;
      values.push_back({variable.name, evaluator_->value(*variable.term), variable.term->arity,
                        variable.binder == Op::Exists});
    }
    return values;
  }

  [[nodiscard]] Tuple renumbered(Tuple tuple, unsigned arity) const {
    if (arity == 0) return 0;
    const auto atom = static_cast<BlockId>(lastAtom(tuple));
    return concatenated(renumbered(tuple >> kAtomBits, arity - 1),
                        atom < kMaxBlocks ? world_.block(atom) : atom);
  }

  [[nodiscard]] nlohmann::json describe(Tuple tuple, unsigned arity) const {
    if (arity > 1) {
      auto columns = nlohmann::json::array();
      for (; arity > 0; --arity) columns.push_back(describe(lastAtom(firstAtom(tuple, arity)), 1));
      return columns;
    }
    const auto atom = static_cast<std::uint32_t>(tuple);
    if (isInteger(atom)) return integerValue(atom);
    if (atom < kMaxBlocks) return atom;
    return formula_.helpers->atomNames[atom - kFirstHelperAtom];
  }

  const Formula& formula_;
  const World& world_;
  BlockId size_;
  Circuit choices_;
  std::optional<Evaluator> evaluator_;
  std::optional<SatSolver> solver_;
  std::vector<Shown> shown_;
  std::size_t otherWork_ = 0;
};

}  // namespace

bool holdsFor(const Formula& formula, const Graph& graph, const Naming& naming, std::size_t& work) {
  return withWorldOf(graph, [&](const World& world) {
    WitnessSearch search(formula, world, graph.size());
    const bool holds = search.run(naming, false);
    work += search.work();
    return holds;
  });
}

bool holdsFor(const Formula& formula, const Graph& graph, const Naming& naming) {
  std::size_t work = 0;
  return holdsFor(formula, graph, naming, work);
}

std::optional<std::string> witnessFor(const Formula& formula, const Graph& graph,
                                      const Naming& naming) {
  std::optional<std::string> described;
  withWorldOf(graph, [&](const World& world) {
    WitnessSearch search(formula, world, graph.size());
    if (search.run(naming, true)) described = search.describe();
    return described.has_value();
  });
  return described;
}

}  // namespace cfgsmith::alloy
