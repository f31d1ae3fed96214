#include "generator/cores.hpp"

namespace cfgsmith {

std::unique_ptr<CoreSearch> CoreSearch::of(Sampler& sampler, const Judge& judge,
                                           std::shared_ptr<Cores> cores, std::uint64_t seed) {
  // In the first Z3 is quick. The second has room to break any rule by chance.
  constexpr BlockId kSmall = 6;
  constexpr BlockId kRoomy = 12;
  const Constraint& asked = judge.constraint();
  if (!styleFor(asked).brokenRules || judge.size() <= kSmall) return nullptr;
  // The built-in rules find much the same graphs as a file's of the same names, and far sooner.
  const Constraint guide{.hold = asked.hold | asked.likely,
                         .fail = asked.fail | asked.unlikely,
                         .maxSuccessors = asked.maxSuccessors};
  if (!cores) cores = std::make_shared<Cores>();
  if (cores->generators.empty() && cores->found.empty()) {
    cores->generators.push_back(
        std::make_unique<Generator>(kSmall, guide, Search{seed, Engine::Default, true}));
    cores->generators.push_back(
        std::make_unique<Generator>(kRoomy, guide, Search{seed, Engine::Sampling}));
  }
  return std::make_unique<CoreSearch>(sampler, std::move(cores), seed);
}

Work CoreSearch::step(Work allowance, const Deadline& deadline) {
  constexpr std::size_t kEnoughCores = 32;
  const auto spentBy = [](const auto& generator) { return generator->spent(); };
  auto& [generators, known] = *cores_;
  Work work = 0;
  while (work < allowance && known.size() == delivered_ && !generators.empty() &&
         !deadline.passed()) {
    const auto behind = std::ranges::min_element(generators, {}, spentBy);
    const Work before = spentBy(*behind);
    for (Found& core : (*behind)->step(deadline)) known.push_back(std::move(core.graph));
    work += spentBy(*behind) - before;
    if ((*behind)->state() != Generator::State::Searching) generators.erase(behind);
  }
  if (known.size() >= kEnoughCores) generators.clear();
  return work;
}

void CoreSearch::deliver(const Admit& /*admit*/) {
  while (delivered_ < cores_->found.size())
    sampler_.cores.add(cores_->found[delivered_++], random_);
  if (cores_->generators.empty()) state = State::GaveUp;
}

}  // namespace cfgsmith
