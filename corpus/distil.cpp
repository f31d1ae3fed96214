// Greedy set cover, smaller graphs first among equals. A graph's gain only falls, so a stale one at
// the top of the heap is recomputed and put back.
#include "corpus/distil.hpp"

#include <absl/container/flat_hash_map.h>

#include <queue>

#include "model/check.hpp"
#include "model/traits.hpp"

namespace cfgsmith {
namespace {

// What one graph covers: broken rules, or else traits.
struct Coverage {
  std::uint64_t broken;
  TraitSet traits;

  template <class Visit>
  void forEachItem(Visit visit) const {
    if (broken != 0) return visit(std::pair(broken, std::size_t{0}));
    visit(std::pair(broken, ~std::size_t{0}));
    for (std::size_t first = 0; first < traits.size(); ++first) {
      for (std::size_t second = first; traits[first] && second < traits.size(); ++second) {
        if (traits[second]) visit(std::pair(broken, first * traits.size() + second));
      }
    }
  }
};

}  // namespace

std::vector<std::size_t> distil(const std::vector<Graph>& graphs, std::size_t atLeast) {
  const PredicateSet rules = RuleSet::model().rules();
  std::vector<Coverage> coverage;
  coverage.reserve(graphs.size());
  for (const Graph& graph : graphs)
    coverage.push_back({failing(graph, rules).to_ullong(), traitsOf(graph)});

  absl::flat_hash_map<std::pair<std::uint64_t, std::size_t>, std::size_t> timesCovered;
  std::vector<bool> taken(graphs.size());
  std::vector<std::size_t> chosen;
  // Each round covers everything once more.
  for (std::size_t round = 1; round == 1 || chosen.size() < std::min(atLeast, graphs.size());
       ++round) {
    const auto entry = [&](std::size_t index) {
      std::size_t gain = 0;
      coverage[index].forEachItem([&](auto item) { gain += timesCovered[item] < round ? 1 : 0; });
      return std::tuple(gain, ~graphs[index].size(), ~index);
    };
    std::priority_queue<decltype(entry(0))> heap;
    for (std::size_t index = 0; index < graphs.size(); ++index) {
      if (!taken[index]) heap.push(entry(index));
    }
    while (!heap.empty() && std::get<0>(heap.top()) > 0 &&
           (round == 1 || chosen.size() < atLeast)) {
      const auto stale = heap.top();
      const std::size_t index = ~std::get<2>(stale);
      heap.pop();
      if (const auto fresh = entry(index); fresh != stale) {
        heap.push(fresh);
        continue;
      }
      taken[index] = true;
      chosen.push_back(index);
      coverage[index].forEachItem([&](auto item) { ++timesCovered[item]; });
    }
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace cfgsmith
