#include "generator/cores.hpp"

namespace cfgsmith {

std::unique_ptr<CoreSearch> CoreSearch::of(Sampler& sampler, const Judge& judge,
                                           std::uint64_t seed) {
  // In the first Z3 is quick. The second has room to break any rule by chance.
  constexpr BlockId kSmall = 6;
  constexpr BlockId kRoomy = 12;
  const Constraint& asked = judge.constraint();
  if (!styleFor(asked).brokenRules || judge.size() <= kSmall) return nullptr;
  // The built-in rules find much the same graphs as a file's of the same names, and far sooner.
  const Constraint guide{.hold = asked.hold | asked.likely,
                         .fail = asked.fail | asked.unlikely,
                         .maxSuccessors = asked.maxSuccessors};
  auto search = std::make_unique<CoreSearch>(sampler, seed);
  search->generators_.push_back(
      std::make_unique<Generator>(kSmall, guide, Search{seed, Engine::Default, true}));
  search->generators_.push_back(
      std::make_unique<Generator>(kRoomy, guide, Search{seed, Engine::Sampling}));
  return search;
}

Work CoreSearch::step(Work allowance, const Deadline& deadline) {
  const auto spentBy = [](const auto& generator) { return generator->spent(); };
  Work work = 0;
  while (work < allowance && found.empty() && !generators_.empty() && !deadline.passed()) {
    const auto behind = std::ranges::min_element(generators_, {}, spentBy);
    const Work before = spentBy(*behind);
    found = (*behind)->step(deadline);
    work += spentBy(*behind) - before;
    if ((*behind)->state() != Generator::State::Searching) generators_.erase(behind);
  }
  return work;
}

void CoreSearch::deliver(const Admit& /*admit*/) {
  constexpr std::size_t kEnoughCores = 32;
  for (const Found& core : std::exchange(found, {})) sampler_.cores.add(core.graph, random_);
  if (sampler_.cores.size() >= kEnoughCores) generators_.clear();
  if (generators_.empty()) state = State::GaveUp;
}

}  // namespace cfgsmith
