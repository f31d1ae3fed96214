// Reduction squeezes roles into few blocks, and which tags that leaves is partly chance. A tag goes
// when copies without it fail too. But a copy that has gained an ingredient may have set off
// another bug, so what its failure proves depends on what it has gained.
#include "harness/triage/trigger_search.hpp"

#include <map>

#include "harness/triage/near_copies.hpp"

namespace cfgsmith {
namespace {

constexpr BlockId kLargestVaried = 64;
constexpr int kCopiesPerTag = 12;

struct Quorum {
  int failures;
  int mostPasses;
};
constexpr Quorum kAll{16, 0};
constexpr Quorum kEvery{24, 0};
// A miscompiled block may happen not to run.
constexpr Quorum kNearlyAll{24, 2};
constexpr Quorum kMost{9, 3};

// The ways to write a two-way branch.
const CaseTags& spellings() {
  static const CaseTags kTags(traitsNamed(
      {"selection", "selection-in-loop", "single-block-loop", "conditional-back-edge",
       "conditional-exit", "loop-break-from-selection", "continue-from-selection", "two-roles"}));
  return kTags;
}

const CaseTags& constructs() {
  static const CaseTags kTags(traitsNamed({"loop", "selection", "switch"}));
  return kTags;
}

// What the failure of a copy says about the tags that it lacks.
enum class Support : std::uint8_t {
  None,
  Joint,  // They go once the failing copies have no gain in common.
  Sure,
};

class TriggerFinder {
 public:
  TriggerFinder(const Case& reduced, const std::vector<NearCopy>& copies, TriggerSearch search,
                TryCase tryCase)
      : reduced_(reduced),
        search_(std::move(search)),
        tryCase_(std::move(tryCase)),
        present_(CaseTags::of(reduced)),
        needed_(present_),
        copies_(copies),
        reactions_(copies.size()) {}

  Trigger run() {
    dropTags(
        [&](const NearCopy& copy) { return isRespelled(copy) ? Support::Sure : Support::None; });
    dropTagsWhileTheRestSuffices();
    dropTraitsIfFeaturesSuffice();
    if (!hasPassedWith(needed_) && nearlyAllFail(needed_, kAll))
      return {needed_, present_, Trigger::Extent::Complete};
    // No set of tags describes this bug. A telling symptom is then better evidence than they are;
    // without one, several unrelated ways round a tag are likelier one bug than several.
    dropTags([&](const NearCopy& copy) {
      if (!search_.vagueSymptom) return Support::Sure;
      const bool keepsCore = needed_.meets(copy.tags) && !losesAFeature(copy);
      return keepsCore ? Support::Joint : Support::None;
    });
    dropTagsIfSizeSuffices();
    // An optimiser's signature names the guilty pass, which other steps run as well.
    if (!search_.vagueSymptom) needed_ = needed_ - CaseTags({}, {}, reduced_.passes);
    return {needed_, present_, Trigger::Extent::Partial};
  }

 private:
  // The rarer ones come last among the tags, and are the likelier to be there by chance.
  [[nodiscard]] std::vector<CaseTags> tagsInTurn() const {
    std::vector<CaseTags> tags = needed_.singles();
    std::ranges::reverse(tags);
    return tags;
  }

  [[nodiscard]] bool hasAnotherTrigger(const NearCopy& copy) const {
    return std::ranges::any_of(search_.known, [&](const CaseTags& trigger) {
      return trigger.within(copy.tags) && !trigger.within(present_);
    });
  }

  [[nodiscard]] bool losesAFeature(const NearCopy& copy) const {
    return (needed_ - copy.tags).features() != Features();
  }

  // It has gained nothing, or has only had a branch written another way.
  [[nodiscard]] bool isRespelled(const NearCopy& copy) const {
    const CaseTags gained = copy.tags - present_;
    const CaseTags lost = needed_ - copy.tags;
    const CaseTags minor = spellings() - constructs();
    return gained.empty() || (gained | lost).within(spellings()) || lost.within(minor) ||
           (gained.within(minor) && !losesAFeature(copy) && !lost.meets(constructs()));
  }

  Reaction reactionTo(const NearCopy& copy) {
    const Reaction reaction = search_.deadline.passed() ? Reaction::Unclear : tryCase_(copy.source);
    if (reaction == Reaction::Passes) search_.passing.push_back(copy.tags);
    return reaction;
  }

  bool fails(std::size_t copy) {
    if (!reactions_[copy]) reactions_[copy] = reactionTo(copies_[copy]);
    return reactions_[copy] == Reaction::Fails;
  }

  // Copies that lack the same needed tags mostly fare alike, so a few of each kind come first.
  [[nodiscard]] std::vector<std::size_t> copiesInTurn() const {
    constexpr int kAlike = 3;
    std::map<std::string, int> seen;
    std::vector<int> rounds;
    std::vector<std::size_t> order;
    for (const NearCopy& copy : copies_) {
      order.push_back(rounds.size());
      rounds.push_back(seen[(needed_ - copy.tags).text()]++ / kAlike);
    }
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return rounds[index]; });
    return order;
  }

  template <class Weigh>
  void dropTags(Weigh weigh) {
    CaseTags kept;
    for (const CaseTags& tag : tagsInTurn()) {
      std::optional<CaseTags> commonGain;
      CaseTags keptByAny;
      int tries = 0;
      for (const std::size_t index : copiesInTurn()) {
        if (!tag.within(needed_)) break;
        const NearCopy& copy = copies_[index];
        const CaseTags gained = copy.tags - present_;
        // It would pass for lack of a tag that has proved to be needed.
        if (tag.within(copy.tags) || !kept.within(copy.tags)) continue;
        const Support support = hasAnotherTrigger(copy) ? Support::None : weigh(copy);
        if (support == Support::None || (commonGain && commonGain->within(gained))) continue;
        if (++tries > kCopiesPerTag) break;
        if (!fails(index) || !isInnocent(gained)) continue;
        commonGain = commonGain.value_or(gained) & gained;
        keptByAny = keptByAny | copy.tags;
        tries = 0;
        if (support == Support::Sure || commonGain->empty())
          needed_ = needed_ & (support == Support::Sure ? copy.tags : keptByAny);
      }
      kept = kept | (tag & needed_);
    }
  }

  // Whatever a failing copy has gained is not to blame if what it has kept is enough by itself.
  void dropTagsWhileTheRestSuffices() {
    for (CaseTags before; std::exchange(before, needed_) != needed_;) dropTagsOnce();
  }

  void dropTagsOnce() {
    for (const CaseTags& tag : tagsInTurn()) {
      int tries = 0;
      for (std::size_t index = 0; index < copies_.size() && tag.within(needed_); ++index) {
        const CaseTags rest = needed_ & copies_[index].tags;
        if (tag.within(rest) || rest.empty() || std::ranges::count(insufficient_, rest) > 0)
          continue;
        if (++tries > kCopiesPerTag) break;
        if (!fails(index)) continue;
        if (nearlyAllFail(rest, kNearlyAll)) {
          needed_ = rest;
        } else {
          insufficient_.push_back(rest);
        }
      }
    }
  }

  // A feature may have several ways into a test, of which no near copy shows another.
  void dropTraitsIfFeaturesSuffice() {
    const CaseTags rest = needed_ - CaseTags(needed_.traits());
    if (rest != needed_ && rest.features() != Features() && nearlyAllFail(rest, kEvery))
      needed_ = rest;
  }

  // A bug may need only enough of something. Then small cases with its tags pass, while large ones
  // fail without them.
  void dropTagsIfSizeSuffices() {
    // If a known bug is of that kind, large cases fail anyway.
    if (std::ranges::any_of(search_.known, &CaseTags::empty)) return;
    const BlockId blocks = reduced_.recipe.blockCount();
    const CaseTags rest = needed_ - CaseTags(needed_.traits());
    for (const CaseTags& tags :
         {CaseTags({}, {}, reduced_.passes) | (needed_ & CaseTags::packed()), rest}) {
      if (tags == needed_ || !tags.within(needed_) || !nearlyAllFail(tags, kMost, 4 * blocks))
        continue;
      if (isInnocent(needed_) || needed_ == tooRare_) needed_ = tags;
      return;
    }
  }

  [[nodiscard]] bool hasPassedWith(const CaseTags& tags) const {
    return std::ranges::any_of(search_.passing,
                               [&](const CaseTags& passed) { return tags.within(passed); });
  }

  Reaction reactionToAnyWith(const CaseTags& tags, bool withFeatures, BlockId leastBlocks = 1) {
    constexpr int kDraws = 6;
    for (int draw = 0; draw < kDraws && !search_.deadline.passed() && tags != tooRare_; ++draw) {
      const auto other =
          caseWith(tags, reduced_, withFeatures, leastBlocks, search_.admissible, random_);
      if (!other && std::exchange(seldom_, tags) == tags) tooRare_ = tags;
      if (other) seldom_.reset();
      if (other && !hasAnotherTrigger(*other)) return reactionTo(*other);
    }
    return Reaction::Unclear;
  }

  // Of unrelated cases with these tags.
  bool nearlyAllFail(const CaseTags& tags, Quorum quorum, BlockId leastBlocks = 1) {
    std::map<Reaction, int> seen;
    while (seen[Reaction::Fails] < quorum.failures && seen[Reaction::Passes] <= quorum.mostPasses &&
           seen[Reaction::Unclear] < 2 * quorum.failures)
      ++seen[reactionToAnyWith(tags, search_.hasTest && leastBlocks == 1, leastBlocks)];
    return seen[Reaction::Fails] == quorum.failures;
  }

  // Whether most unrelated cases with these tags pass, so that they set off no bug of their own.
  bool isInnocent(const CaseTags& gained) {
    constexpr int kMajority = 2;
    if (gained.empty()) return true;
    const auto [place, isNew] = innocent_.emplace(gained.text(), false);
    std::map<Reaction, int> seen;
    for (int draw = 0;
         isNew && draw < 4 * kMajority && !place->second && seen[Reaction::Fails] < kMajority;
         ++draw) {
      ++seen[reactionToAnyWith(gained, false)];
      place->second = seen[Reaction::Passes] == kMajority;
    }
    return place->second;
  }

  const Case& reduced_;
  TriggerSearch search_;
  TryCase tryCase_;
  CaseTags present_;
  CaseTags needed_;
  std::vector<CaseTags> insufficient_;
  // No case with these tags could be drawn: once, and twice in a row.
  std::optional<CaseTags> seldom_;
  std::optional<CaseTags> tooRare_;
  std::map<std::string, bool> innocent_;
  const std::vector<NearCopy>& copies_;
  std::vector<std::optional<Reaction>> reactions_;
  Random random_{1};
};

}  // namespace

Trigger findTrigger(const Case& reduced, const TriggerSearch& search) {
  const CaseTags present = CaseTags::of(reduced);
  Trigger trigger{present, present, Trigger::Extent::Partial};
  if (reduced.recipe.subject().size() > kLargestVaried || search.deadline.passed()) return trigger;
  const std::vector<NearCopy> copies = nearCopies(reduced, search.admissible);
  search.pursue([&](const TryCase& tryCase) {
    trigger = TriggerFinder(reduced, copies, search, tryCase).run();
  });
  return trigger;
}

}  // namespace cfgsmith
