#include "harness/reduce/reducer.hpp"

#include <absl/container/flat_hash_set.h>

#include "harness/reduce/removal.hpp"
#include "model/canonical.hpp"

namespace cfgsmith {
namespace {

constexpr int kOtherSeeds = 2;
constexpr int kOtherSeedsForPlainData = 12;

// Tries to remove runs of a list in halving lengths, keeping at least one element.
template <class Size, class Remove>
void removeRuns(Size size, Remove remove) {
  for (std::ptrdiff_t length = size() / 2; length > 0; length /= 2) {
    for (std::ptrdiff_t start = 0; start + length <= size() && length < size();) {
      if (!remove(start, start + length)) start += length;
    }
  }
}

class Reducer {
 public:
  Reducer(Case failing, Reduction& reduction)
      : best_(std::move(failing)), allowed_(CaseTags::of(best_)), reduction_(reduction) {}

  Case run() {
    best_.recipe.routes.clear();
    pinBlockStreams(best_.recipe);
    unhash();
    partEqualLabels();
    shrinkList([](Case& c) -> auto& { return c.passes; });
    // A smaller graph may need fewer features, and the other way round.
    while (!spent()) {
      bool progress = simplifyTest();
      for (std::size_t index = 0; index < best_.recipe.functions.size(); ++index)
        progress |= shrinkFunction(index);
      if (!progress && (reseeding_ || !dependsOnSeed())) break;
      reseeding_ = !progress;
    }
    reseeding_ = false;
    if (reduction_.hasTest && omitParts()) simplifyTest();
    shrinkList([](Case& c) -> auto& { return c.passes; });
    if (reduction_.hasTest && !spent()) shrinkPaths();
    return std::move(best_);
  }

 private:
  [[nodiscard]] bool spent() const {
    return reduction_.attemptsLeft == 0 || reduction_.deadline.passed();
  }

  template <class Change>
  bool attempt(Change change, int otherSeeds = kOtherSeeds) {
    Case candidate = best_;
    change(candidate);
    if (!candidate.recipe.isConsistent()) return false;
    for (int tries = reseeding_ ? otherSeeds : 1; tries > 0 && !spent(); --tries) {
      if (reseeding_) candidate.recipe.seed = random_.next();
      if (!CaseTags::of(candidate).within(allowed_)) continue;
      --reduction_.attemptsLeft;
      if (!reduction_.stillFails(candidate)) continue;
      best_ = std::move(candidate);
      return true;
    }
    return false;
  }

  // A full trace says where a test went wrong, so it is worth a try even with no time left.
  void unhash() {
    Case traced = best_;
    traced.recipe.features.set(Feature::HashedPath, false);
    if (traced == best_) return;
    // Its position may have phis where the hash had none.
    const CaseTags tags = CaseTags::of(traced);
    if (!reduction_.stillFails(traced)) return;
    best_ = std::move(traced);
    allowed_ = tags;
  }

  // SPIR-V 1.6 forbids them, so a bug is more welcome without, even if that costs a block.
  void partEqualLabels() {
    static const CaseTags kEqualLabels = CaseTags::named({"equal-labels"});
    if (!kEqualLabels.within(allowed_)) return;
    for (const Case& parted :
         without(best_, kEqualLabels, reduction_.admissible, reduction_.deadline)) {
      if (attempt([&](Case& c) { c = parted; })) allowed_ = allowed_ - kEqualLabels;
    }
  }

  [[nodiscard]] bool dependsOnSeed() const {
    return best_.recipe.features.without({Feature::Phi, Feature::Fragment, Feature::HashedPath}) !=
           Features();
  }

  template <class ListOf>
  void shrinkList(ListOf listOf) {
    removeRuns([&] { return std::ssize(listOf(best_)); },
               [&](std::ptrdiff_t start, std::ptrdiff_t end) {
                 return attempt([&](Case& c) {
                   listOf(c).erase(listOf(c).begin() + start, listOf(c).begin() + end);
                 });
               });
  }

  bool simplifyTest() {
    bool progress = false;
    const Recipe& recipe = best_.recipe;
    if (recipe.version.minor > 0 && !recipe.features.has(Feature::Ballots))
      progress |= attempt([](Case& c) { c.recipe.version = {}; });
    if (!reduction_.hasTest) return progress;
    for (std::size_t index = recipe.functions.size(); index-- > 0 && recipe.functions.size() > 1;) {
      progress |= attempt([&](Case& c) {
        const auto place = static_cast<std::ptrdiff_t>(index);
        c.recipe.functions.erase(c.recipe.functions.begin() + place);
        c.recipe.tags.erase(c.recipe.tags.begin() + place);
        if (c.recipe.functions.size() == 1)
          c.recipe.features = c.recipe.features.less(Feature::Calls);
      });
    }
    const auto without = [&](const Features& unwanted, int otherSeeds = kOtherSeeds) {
      const Features rest = remaining(recipe.features, unwanted);
      return rest != recipe.features &&
             attempt([&](Case& c) { c.recipe.features = rest; }, otherSeeds);
    };
    if (without(recipe.features)) return true;
    progress |= without(recipe.features.without({Feature::HashedPath}));
    progress |= without(kDataFlow);
    // If any phi will do, the position's are the simplest.
    if (recipe.features.has(Feature::SparseVariables) && allowed_.features().has(Feature::Phi) &&
        !recipe.features.has(Feature::Phi)) {
      progress |= attempt([](Case& c) {
        c.recipe.features = remaining(c.recipe.features | Features{Feature::Phi}, kDataFlow);
      });
    }
    // Which kind of variable is in the right places is mostly chance.
    progress |= without(kDataFlow.without({Feature::SparseVariables}), kOtherSeedsForPlainData);
    for (std::size_t index = kFeatures.size(); index-- > 0;)
      progress |= without({static_cast<Feature>(index)});
    return progress;
  }

  // Leaves out variables and statements, in halving runs.
  bool omitParts() {
    bool progress = false;
    Words parts = makeProgram(best_.recipe).parts;
    for (auto length = std::ssize(parts); length > 0; length /= 2) {
      for (auto start = parts.begin(); start != parts.end();) {
        const auto end = start + std::min(length, parts.end() - start);
        const bool omitted =
            attempt([&](Case& c) { c.recipe.omitted.insert(c.recipe.omitted.end(), start, end); });
        if (!omitted) {
          start = end;
          continue;
        }
        progress = true;
        // A variable's statements have gone with it.
        const auto done = start - parts.begin();
        parts = makeProgram(best_.recipe).parts;
        start = parts.begin() + std::min(done, std::ssize(parts));
      }
    }
    return progress;
  }

  bool shrinkFunction(std::size_t index) {
    bool progress = false;
    while (stepDown(index, false) || stepDown(index, true)) progress = true;
    return progress;
  }

  // The way to a smaller graph may lead through one with a trait that is not allowed.
  void mend(Shrunk& candidate) const {
    for (std::size_t trait = 0; trait < traitNames().size(); ++trait) {
      if (allowed_.traits()[trait] || !traitsOf(candidate.graph)[trait]) continue;
      candidate = withoutTrait(candidate, trait, reduction_.admissible, reduction_.deadline)
                      .value_or(candidate);
    }
  }

  // Bold steps come first. After a few fail, it moves on to more modest ones.
  bool stepDown(std::size_t index, bool mending) {
    constexpr BlockId kLargestMended = 16;
    if (spent() || (mending && best_.recipe.functions[index].size() > kLargestMended)) return false;
    std::vector<Shrunk> candidates;
    for (Shrunk& candidate : shrunk(best_.recipe.functions[index], random_)) {
      const auto isAllowed = [&] {
        return (traitsOf(candidate.graph) & ~allowed_.traits()).none();
      };
      if (reduction_.deadline.passed() || !reduction_.admissible(candidate.graph)) continue;
      if (mending && !isAllowed()) mend(candidate);
      if (isAllowed()) candidates.push_back(std::move(candidate));
    }
    std::erase_if(candidates,
                  [&](const Shrunk& c) { return tried_.contains(keyOf(c.graph, index)); });
    for (std::size_t stride = 1 + candidates.size() / 12, turn = 0; turn < stride; ++turn) {
      for (std::size_t next = turn; next < candidates.size(); next += stride) {
        const Shrunk& candidate = candidates[next];
        if (!tried_.insert(keyOf(candidate.graph, index)).second) continue;
        if (attempt([&](Case& c) { replaceFunction(c.recipe, index, candidate); })) return true;
      }
    }
    return false;
  }

  [[nodiscard]] std::uint64_t keyOf(const Graph& graph, std::size_t index) const {
    return fingerprint(graph) +
           Random(best_.recipe.features.bits().to_ullong(), 2 * index + (reseeding_ ? 1 : 0))
               .next();
  }

  void shrinkPaths() {
    const std::vector<Route> planned = makeProgram(best_.recipe).routes;
    // A fault in compiling needs no more than the shortest path.
    if (planned.empty() || attempt([&](Case& c) { c.recipe.routes = {{{}, planned[0].input}}; }))
      return;
    if (!attempt([&](Case& c) { c.recipe.routes = planned; })) return;
    shrinkList([](Case& c) -> auto& { return c.recipe.routes; });
    for (std::size_t invocation = 0; invocation < best_.recipe.routes.size(); ++invocation) {
      shrinkList([&](Case& c) -> auto& { return c.recipe.routes[invocation].choices; });
    }
  }

  Case best_;
  // A new ingredient could set off another bug, and the first would be lost in it.
  CaseTags allowed_;
  Reduction& reduction_;
  Random random_{1};
  absl::flat_hash_set<std::uint64_t> tried_;
  // Once nothing more goes, a smaller case may still fail with its features placed otherwise.
  bool reseeding_ = false;
};

// Leaves out tests, and then reduces each of the rest in its place.
Case reducePack(Case pack, Reduction& reduction) {
  const auto keepsFailing = [&](std::vector<Recipe> members, std::vector<std::string> passes) {
    Case candidate = Case::packOf(std::move(members), std::move(passes));
    if (reduction.deadline.passed() || !reduction.stillFails(candidate)) return false;
    pack = std::move(candidate);
    return true;
  };
  removeRuns([&] { return std::ssize(pack.packed) + 1; },
             [&](std::ptrdiff_t start, std::ptrdiff_t end) {
               std::vector<Recipe> members = pack.members();
               members.erase(members.begin() + start, members.begin() + end);
               return keepsFailing(std::move(members), pack.passes);
             });
  if (!pack.isPack()) return Reducer(std::move(pack), reduction).run();
  for (std::size_t place = 0; place <= pack.packed.size(); ++place) {
    Reduction ofMember = reduction;
    ofMember.attemptsLeft /= pack.packed.size() + 1;
    ofMember.stillFails = [&](const Case& alone) {
      if (!alone.recipe.features.has(Feature::HashedPath) || !alone.recipe.routes.empty())
        return false;
      std::vector<Recipe> members = pack.members();
      members[place] = alone.recipe;
      members[0].version = alone.recipe.version;
      return keepsFailing(std::move(members), alone.passes);
    };
    Reducer({pack.members()[place], pack.passes}, ofMember).run();
  }
  return pack;
}

}  // namespace

Features remaining(const Features& features, Features unwanted) {
  unwanted.set(Feature::Calls, false);
  return features.without(unwanted).consistent();
}

Case reduce(Case failing, Reduction& reduction) {
  return failing.isPack() ? reducePack(std::move(failing), reduction)
                          : Reducer(std::move(failing), reduction).run();
}

}  // namespace cfgsmith
