#include "harness/campaign/packing.hpp"

#include <cmath>
#include <numeric>

namespace cfgsmith {
namespace {

constexpr std::uint32_t kUsualPack = 24;

std::uint32_t weightOf(const Case& test) {
  constexpr std::uint32_t kWeightOfDataFlow = 3;
  const Recipe& recipe = test.recipe;
  return recipe.blockCount() *
         (recipe.features.has(Feature::SparseVariables) ? kWeightOfDataFlow : 1);
}

class Splitter {
 public:
  using Places = std::vector<std::size_t>;

  Splitter(Oracle& oracle, const TargetInfo& target, std::span<const Case* const> tests,
           const PatienceByPlace& patience)
      : fates(tests.size()), oracle_(oracle), target_(target), tests_(tests), patience_(patience) {}

  void run(const Places& places) {
    using enum Fault::Circumstance;
    if (places.size() == 1) return runAlone(places[0]);
    const Case pack = packOf(places);
    PreparedCase prepared(pack);
    Fate fate = fateOf(prepared, oracle_.glanceAtPack(target_, prepared));
    const auto giveToAll = [&](const Verdict& verdict) {
      for (const std::size_t place : places) fates[place] = {verdict};
    };
    if (settles(fate.verdict)) {
      giveToAll(fate.verdict);
      if (fate.verdict.passed()) fates[places[0]].pack = pack;
      return;
    }
    if (hasCircumstance(fate.verdict, DeviceLost)) {
      giveToAll(Skip{"its pack lost the device"});
    } else if (split(places, prepared, fate.verdict) || !isTrouble(fate.verdict)) {
      return;
    }
    // A test that was slow may yet pass, and explains only a slow pack.
    const auto hadTrouble = [&](std::size_t place) {
      const Verdict& verdict = fates[place].verdict;
      return isTrouble(verdict) && !hasCircumstance(verdict, ShortWait);
    };
    const auto wasCutShort = [&](std::size_t place) { return fates[place].verdict.wasCutShort(); };
    // If the campaign ends in mid-split, the pack is all that is known of the failure.
    auto bearer = std::ranges::find_if(places, wasCutShort);
    if (bearer == places.end()) {
      // It may have had a second cause, besides any that has been found.
      Places rest = places;
      std::erase_if(rest, hadTrouble);
      if (rest.empty()) return;
      if (rest.size() < places.size()) return run(rest);
      if (hasCircumstance(fate.verdict, ShortWait)) {
        Fate patient = fateOf(prepared, oracle_.look(target_, prepared));
        if (patient.verdict.passed()) return;
        if (patient.verdict.ran()) fate = std::move(patient);
      }
      bearer = std::ranges::min_element(
          places, {}, [&](std::size_t place) { return isTrouble(fates[place].verdict); });
    }
    fate.pack = pack;
    fates[*bearer] = std::move(fate);
  }

  std::vector<Fate> fates;

 private:
  static bool isTrouble(const Verdict& verdict) { return verdict.ran() && !verdict.passed(); }
  static bool hasCircumstance(const Verdict& verdict, Fault::Circumstance circumstance) {
    return verdict.fault() != nullptr && verdict.fault()->circumstance == circumstance;
  }

  // One test may have kept a driver from running the rest.
  [[nodiscard]] bool settles(const Verdict& verdict) const {
    return verdict.wasCutShort() || verdict.rulesOut(FaultKind::WrongResult) ||
           (verdict.passed() && target_.description.role == TargetRole::Compiler);
  }

  [[nodiscard]] Case packOf(const Places& places) const {
    std::vector<Recipe> members;
    members.reserve(places.size());
    for (const std::size_t place : places) members.push_back(tests_[place]->recipe);
    return Case::packOf(std::move(members), tests_[0]->passes);
  }

  Fate fateOf(PreparedCase& prepared, Verdict verdict) {
    Fate fate{std::move(verdict)};
    if (const Fault* fault = fate.verdict.fault()) {
      fate.failure = prepared.findingOn(target_, *fault);
      fate.failure->earlier = oracle_.takeJobsBeforeDeath(target_);
    }
    return fate;
  }

  void runAlone(std::size_t place) {
    if (fates[place].ranAlone) return;
    PreparedCase prepared(*tests_[place]);
    fates[place] = fateOf(prepared, oracle_.look(target_, prepared, patience_(place)));
    fates[place].ranAlone = true;
  }

  // Gives each test a fate from a smaller run. Returns whether those account for the pack's.
  bool split(const Places& places, const PreparedCase& pack, const Verdict& verdict) {
    const Fault* const fault = verdict.fault();
    const auto failsAlike = [&](std::size_t place) {
      return fault != nullptr && fates[place].verdict.failsLike(*fault);
    };
    if (Places wrong = fault != nullptr ? pack.wrongIn(fault->trace) : Places(); !wrong.empty()) {
      for (std::size_t& place : wrong) place = places[place];
      for (const std::size_t place : places) {
        if (std::ranges::count(wrong, place) > 0) {
          runAlone(place);
        } else if (!fates[place].ranAlone) {
          fates[place] = {Pass()};
        }
      }
      return std::ranges::all_of(wrong, failsAlike);
    }
    if (fault != nullptr && fault->kind == FaultKind::Hang) {
      // Halving would wait for it at every step.
      for (const std::size_t place : places) runAlone(place);
    } else {
      const auto middle = places.begin() + std::ssize(places) / 2;
      run({places.begin(), middle});
      run({middle, places.end()});
    }
    return std::ranges::any_of(places, failsAlike);
  }

  Oracle& oracle_;
  const TargetInfo& target_;
  std::span<const Case* const> tests_;
  const PatienceByPlace& patience_;
};

}  // namespace

// A real device does not last the resets that it would take to split a pack that loses it.
PackSizer::PackSizer(const TargetInfo& target, std::optional<std::uint32_t> asked)
    : mostTests_(asked.value_or(target.description.capabilities.packBlocks > 0 &&
                                        !target.description.hardware
                                    ? kUsualPack
                                    : 1)),
      mostBlocks_(asked ? ~0U : target.description.capabilities.packBlocks) {}

// A pack of n saves each test all but 1/n of a run's fixed cost. A failure costs about three times
// that for each halving, so the sum is least where n is about a quarter of the tests per failure.
std::uint32_t PackSizer::tests() const {
  constexpr double kTestsAssumedToPass = 32;
  const double testsPerFailure = (testsSeen_ + kTestsAssumedToPass) / (splitsSeen_ + 1);
  return static_cast<std::uint32_t>(std::clamp(
      testsPerFailure / 4, 1.0, static_cast<double>(tests_ < heldUntil_ ? heldSize_ : mostTests_)));
}

std::size_t PackSizer::nextPackOf(std::span<const Case* const> tests) const {
  double total = 0;
  for (const Case* test : tests) total += weightOf(*test);
  // Even packs leave no stray test at the end.
  const double share = total / std::ceil(total / mostBlocks_);
  std::size_t count = 1;
  for (double weight = weightOf(*tests[0]);
       count < tests.size() && weight + weightOf(*tests[count]) / 2.0 <= share; ++count)
    weight += weightOf(*tests[count]);
  return count;
}

void PackSizer::note(const Case& source, const Verdict& verdict) {
  constexpr std::uint64_t kShortestHold = 256;
  constexpr double kMemory = 1 - 1.0 / 256;
  const Fault* const fault = verdict.fault();
  // A wrong trace names its test at once.
  const bool splits = fault != nullptr && fault->trace.empty();
  testsSeen_ = kMemory * testsSeen_ + 1;
  splitsSeen_ = kMemory * splitsSeen_ + (splits ? 1 : 0);
  ++tests_;
  if (fault == nullptr || !source.isPack()) return;
  const auto half = static_cast<std::uint32_t>(source.packed.size() / 2 + 1);
  if (tests_ < heldUntil_) {
    heldSize_ = std::min(heldSize_, half);
    return;
  }
  // The hold grows if the failure soon comes back.
  hold_ = tests_ - heldUntil_ < hold_ ? 4 * hold_ : kShortestHold;
  heldUntil_ = tests_ + hold_;
  heldSize_ = half;
}

std::vector<Fate> runPack(Oracle& oracle, const TargetInfo& target,
                          std::span<const Case* const> tests, const PatienceByPlace& patience) {
  Splitter splitter(oracle, target, tests, patience);
  Splitter::Places places(tests.size());
  std::iota(places.begin(), places.end(), 0);
  splitter.run(places);
  return std::move(splitter.fates);
}

}  // namespace cfgsmith
