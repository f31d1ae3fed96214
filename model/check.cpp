#include "model/check.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include "model/analysis.hpp"
#include "model/catalogue.hpp"

namespace cfgsmith {
namespace {

constexpr auto kPredicates = [] {
  const auto& entries = kCatalogue<Structure<SmallGraph>>;
  std::array<Predicate, entries.size()> result{};
  std::ranges::transform(entries, result.begin(),
                         [](const auto& entry) { return entry.predicate; });
  return result;
}();
static_assert(kPredicates.size() <= PredicateSet().size());

template <class G>
bool evaluate(G& structure, PredicateId id) {
  structure.culprits.clear();
  return kCatalogue<G>[id].holds(structure);
}

// The same word-sized set serves for predicates and for blocks.
BitSet members(const PredicateSet& set) { return BitSet(set.to_ullong()); }

std::string sentence(PredicateId id, const std::vector<BlockId>& blocks,
                     std::span<const std::string> names) {
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const BlockId block : blocks)
    arguments.push_back(names.empty() ? std::to_string(block) : names[block]);
  return fmt::vformat(kPredicates[id].failure, arguments);
}

}  // namespace

std::span<const Predicate> predicates() { return kPredicates; }

bool holds(Structure<SmallGraph>& structure, PredicateId predicate) {
  return evaluate(structure, predicate);
}

bool holds(Structure<LargeGraph>& structure, PredicateId predicate) {
  return evaluate(structure, predicate);
}

PredicateSet failing(const Graph& graph, const PredicateSet& asked) {
  return analyse(graph, [&](auto& structure, auto) {
    PredicateSet result;
    members(asked).forEach([&](PredicateId id, bool) { result[id] = !holds(structure, id); });
    return result;
  });
}

bool matches(const Graph& graph, const PredicateSet& hold, const PredicateSet& fail) {
  if ((hold | fail).none()) return true;
  return analyse(graph, [&](auto& structure, auto) {
    return !members(fail).any([&](PredicateId id) { return holds(structure, id); }) &&
           !members(hold).any([&](PredicateId id) { return !holds(structure, id); });
  });
}

std::vector<Failure> explain(const Graph& graph, const PredicateSet& asked,
                             std::span<const std::string> blockNames) {
  return analyse(graph, [&](auto& structure, auto originalId) {
    std::vector<Failure> failures;
    members(asked).forEach([&](PredicateId id, bool) {
      if (holds(structure, id)) return;
      std::vector<BlockId> blocks(structure.culprits.rbegin(), structure.culprits.rend());
      std::ranges::transform(blocks, blocks.begin(), originalId);
      failures.push_back({id, blocks, sentence(id, blocks, blockNames)});
    });
    return failures;
  });
}

Validity check(const Graph& graph, const RuleSet& rules) {
  static const PredicateSet kShapes = withRole(Role::Shape);
  const PredicateSet failed = failing(graph, rules.valid() | kShapes);
  const PredicateSet broken = failed & rules.rules();
  return {broken, broken.none() ? failed & rules.doubts() : PredicateSet(), failed & kShapes};
}

}  // namespace cfgsmith
