#include "harness/reducer.hpp"

#include <absl/container/flat_hash_set.h>

#include "harness/shrink.hpp"
#include "model/canonical.hpp"

namespace cfgsmith {
namespace {

class Reducer {
 public:
  Reducer(Case failing, Reduction& reduction) : best_(std::move(failing)), reduction_(reduction) {}

  Case run() {
    best_.recipe.choices.clear();
    shrinkList([](Case & c) -> auto& { return c.passes; });
    // A change of graph moves where features land, so each may open the way for the other.
    for (bool progress = true; progress && !spent();) {
      progress = simplifyTest();
      for (std::size_t index = 0; index < best_.recipe.functions.size(); ++index)
        progress |= shrinkFunction(index);
    }
    shrinkList([](Case & c) -> auto& { return c.passes; });
    if (reduction_.hasTest && !spent()) shrinkPaths();
    return std::move(best_);
  }

 private:
  // Features are placed by the seed, so a smaller case may need another to show the same fault.
  static constexpr int kSeedsToTry = 3;

  [[nodiscard]] bool spent() const {
    return reduction_.attemptsLeft == 0 || reduction_.deadline.passed();
  }

  template <class Change>
  bool attempt(Change change, int seeds = 1) {
    Case candidate = best_;
    change(candidate);
    Recipe& recipe = candidate.recipe;
    if (recipe.features.has(Feature::Ballots) &&
        !std::ranges::all_of(recipe.functions, allowsMaximalReconvergence))
      return false;
    for (; seeds > 0 && !spent(); --seeds, recipe.seed = random_.next()) {
      --reduction_.attemptsLeft;
      if (!reduction_.stillFails(candidate)) continue;
      best_ = std::move(candidate);
      return true;
    }
    return false;
  }

  [[nodiscard]] int seedsWorthTrying() const {
    return best_.recipe.features.without({Feature::Phi, Feature::Fragment}).bits().any()
               ? kSeedsToTry
               : 1;
  }

  // Removes runs of a list in halving lengths, keeping at least one element.
  template <class ListOf>
  void shrinkList(ListOf listOf) {
    for (auto length = std::ssize(listOf(best_)) / 2; length > 0; length /= 2) {
      for (std::ptrdiff_t start = 0;
           start + length <= std::ssize(listOf(best_)) && length < std::ssize(listOf(best_));) {
        const bool removed = attempt([&](Case& c) {
          listOf(c).erase(listOf(c).begin() + start, listOf(c).begin() + start + length);
        });
        if (!removed) start += length;
      }
    }
  }

  bool simplifyTest() {
    bool progress = false;
    const Recipe& recipe = best_.recipe;
    if (recipe.version.minor > 0 && !recipe.features.has(Feature::Ballots))
      progress |= attempt([](Case& c) { c.recipe.version = {}; });
    if (!reduction_.hasTest) return progress;
    for (std::size_t index = recipe.functions.size(); index-- > 0 && recipe.functions.size() > 1;) {
      progress |= attempt(
          [&](Case& c) {
            c.recipe.functions.erase(c.recipe.functions.begin() +
                                     static_cast<std::ptrdiff_t>(index));
            c.recipe.features.set(Feature::Calls, c.recipe.functions.size() > 1);
          },
          kSeedsToTry);
    }
    const auto without = [&](Features unwanted, int seeds) {
      unwanted.set(Feature::Calls, false);
      const Features rest = recipe.features.without(unwanted).consistent();
      return rest != recipe.features && attempt([&](Case& c) { c.recipe.features = rest; }, seeds);
    };
    if (without(recipe.features, 1)) return true;
    for (std::size_t index = kFeatures.size(); index-- > 0;)
      progress |= without({static_cast<Feature>(index)}, kSeedsToTry);
    return progress;
  }

  // Bold steps come first. After a few fail, it moves on to more modest ones.
  bool shrinkFunction(std::size_t index) {
    bool progress = false;
    for (int seeds = 1; seeds <= seedsWorthTrying() && !spent();) {
      std::vector<Graph> candidates = shrunk(best_.recipe.functions[index], random_);
      std::erase_if(candidates, [&](const Graph& graph) {
        return rejected_.contains(keyOf(graph, index, seeds)) || !reduction_.admissible(graph);
      });
      bool stepped = false;
      for (std::size_t stride = 1 + candidates.size() / 12, turn = 0; turn < stride && !stepped;
           ++turn) {
        for (std::size_t next = turn; next < candidates.size() && !stepped; next += stride) {
          stepped = attempt([&](Case& c) { c.recipe.functions[index] = candidates[next]; }, seeds);
          rejected_.insert(keyOf(candidates[next], index, seeds));
        }
      }
      progress |= stepped;
      seeds = stepped ? 1 : seeds * kSeedsToTry;
    }
    return progress;
  }

  [[nodiscard]] std::uint64_t keyOf(const Graph& graph, std::size_t index, int seeds) const {
    return fingerprint(graph) + Random(best_.recipe.features.bits().to_ullong(),
                                       index * 16 + static_cast<std::size_t>(seeds))
                                    .next();
  }

  void shrinkPaths() {
    const std::vector<Choices> planned = makeProgram(best_.recipe).choices;
    if (planned.empty() || !attempt([&](Case& c) { c.recipe.choices = planned; })) return;
    shrinkList([](Case & c) -> auto& { return c.recipe.choices; });
    for (std::size_t invocation = 0; invocation < best_.recipe.choices.size(); ++invocation) {
      shrinkList([&](Case & c) -> auto& { return c.recipe.choices[invocation]; });
    }
  }

  Case best_;
  Reduction& reduction_;
  Random random_{1};
  absl::flat_hash_set<std::uint64_t> rejected_;
};

}  // namespace

Case reduce(Case failing, Reduction& reduction) {
  return Reducer(std::move(failing), reduction).run();
}

}  // namespace cfgsmith
