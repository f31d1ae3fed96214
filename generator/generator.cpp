#include "generator/generator.hpp"

#include "generator/census.hpp"
#include "generator/cores.hpp"
#include "generator/pinned.hpp"
#include "generator/sampling.hpp"
#include "generator/sketch.hpp"
#include "support/error.hpp"

namespace cfgsmith {

Generator::Generator(BlockId size, Constraint constraint, const Search& search)
    : judge_(size, std::move(constraint)),
      random_(search.seed, size),
      sampler_(size, styleFor(judge_.constraint())),
      seen_(search.all ? ~std::size_t{0} : SeenSet::kExactLimit) {
  if (judge_.constraint().isContradictory()) {
    proofs_.emplace_back();
  } else {
    addMethods(search);
  }
}

void Generator::addMethods(const Search& search) {
  // What chance finds at all, it mostly finds soon. So what can also prove gets most of the time.
  constexpr unsigned kCompleteShare = 8;
  // A census remembers all that it lists, so it ends unless that is the job.
  constexpr std::size_t kMostListed = 2'000'000;
  const Constraint& constraint = judge_.constraint();
  const bool solverAlone = search.engine == Engine::Z3;
  Work wait = 0;
  if (auto pinned = PinnedGraphs::of(constraint, size())) {
    proofs_.push_back({&scheduler_.add(std::move(pinned), kCompleteShare)});
    wait = Sketching::kSketchWork;
  } else if (search.all && size() > kLargestCensus) {
    throw InputError("--all is limited to {} blocks", kLargestCensus);
  } else if (solverAlone && size() > kLargestSketch) {
    throw InputError("--engine z3 is limited to {} blocks", kLargestSketch);
  }
  if (!search.all && !solverAlone) {
    scheduler_.add(std::make_unique<Sampling>(sampler_, judge_, seen_, random_.next()), 1, wait);
    if (search.engine == Engine::Sampling) return;
    if (auto cores = CoreSearch::of(sampler_, judge_, search.cores, random_.next())) {
      scheduler_.add(std::move(cores), kCompleteShare / 2, wait);
    }
  }
  if (!search.all && size() <= kLargestSketch) {
    scheduler_.add(std::make_unique<Sketching>(sampler_, constraint, random_.next()), 1,
                   wait + Sketching::kSketchWork);
  }
  if (size() > kLargestCensus) return;
  auto& censuses = proofs_.emplace_back();
  for (const Part& part : Part::of(constraint)) {
    auto census = std::make_unique<Census>(
        judge_, part, solverAlone, search.all ? ~std::size_t{0} : kMostListed, random_.next());
    censuses.push_back(&scheduler_.add(std::move(census), kCompleteShare,
                                       wait + Census::setupWork(size()) * (part.allHold ? 1 : 4)));
  }
}

Generator::State Generator::state() const {
  constexpr Work kPatience = 30'000'000;
  bool proofPossible = false;
  for (const auto& methods : proofs_) {
    if (std::ranges::count(methods, Method::State::Complete, &Method::state) ==
        std::ssize(methods)) {
      return seen_.isExact() ? State::Exhausted : State::Stuck;
    }
    proofPossible |= std::ranges::count(methods, Method::State::Searching, &Method::state) > 0;
  }
  const bool hopeful = scheduler_.hasWork() && spent_ - spentAtLastGraph_ < kPatience;
  return proofPossible || hopeful ? State::Searching : State::Stuck;
}

std::vector<Found> Generator::step(const Deadline& deadline) {
  // When graphs are plentiful, copying each into the pool would only cost time.
  constexpr std::size_t kMostPooled = 512;
  std::vector<Found> fresh;
  if (state() != State::Searching) return fresh;
  const auto admit = [&](Found& found) {
    if (!seen_.insert(found.fingerprint)) return false;
    if (fresh.size() < kMostPooled) sampler_.found.add(found.graph, random_);
    fresh.push_back(std::move(found));
    return true;
  };
  spent_ += scheduler_.round(admit, deadline);
  if (!fresh.empty()) spentAtLastGraph_ = spent_;
  return fresh;
}

}  // namespace cfgsmith
