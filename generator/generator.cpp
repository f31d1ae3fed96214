#include "generator/generator.hpp"

#include <tbb/parallel_for.h>

#include "generator/sketch.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

// Room enough to break any rule by chance, and still quick to search.
constexpr BlockId kRoomySize = 12;

// Rounds start small, so that the first graph comes at once.
std::size_t ramp(std::size_t round, std::size_t limit) {
  return std::min(std::size_t{1} << std::min<std::size_t>(round, 20), limit);
}

}  // namespace

Generator::Generator(BlockId size, Constraint constraint, const Search& search)
    : judge_(size, std::move(constraint)),
      search_(search),
      random_(search.seed, size),
      sampler_(size, styleFor(judge_.constraint())),
      seen_(search.all ? ~std::size_t{0} : SeenSet::kExactLimit) {
  if ((judge_.constraint().hold & judge_.constraint().fail).any()) {
    state_ = State::Exhausted;
  } else if (search.all && size > kLargestCensus) {
    throw InputError("--all is limited to {} blocks", kLargestCensus);
  } else if (search.engine == Engine::Z3 && size > kLargestSketch) {
    throw InputError("--engine z3 is limited to {} blocks", kLargestSketch);
  }
  // Chance edits seldom break just the right rules in a large graph.
  const bool needsCores = size > kRoomySize || judge_.constraint().unlikely.any();
  if (needsCores && styleFor(judge_.constraint()).brokenRules) rescuesDue_ = 1;
}

Generator::~Generator() = default;

std::vector<Graph> Generator::step(const Deadline& deadline) {
  std::vector<Graph> fresh;
  if (state_ != State::Searching) return fresh;
  if (search_.all) {
    advanceCensus(deadline, fresh);
    if (censusAbandoned_) state_ = State::Stuck;
  } else if (search_.engine == Engine::Z3 || rescuesDue_ > 0) {
    rescue(deadline, fresh);
  } else {
    sample(fresh);
  }
  return fresh;
}

bool Generator::admit(Found& found, std::vector<Graph>& fresh) {
  if (!seen_.insert(found.fingerprint)) return false;
  // When graphs are plentiful, copying each into the pool would only cost time.
  if (fresh.size() < 512) sampler_.found.add(found.graph, random_);
  fresh.push_back(std::move(found.graph));
  return true;
}

// How many candidates cost about as much as one attempt by other means.
std::size_t Generator::patience() const {
  const std::size_t size = judge_.size();
  if (size > kRoomySize)
    return 1 + 8'000'000 / (size * size * (judge_.constraint().formula ? 1 : 4));
  return size * size * size * (judge_.constraint().formula ? 256 : 32);
}

void Generator::sample(std::vector<Graph>& fresh) {
  constexpr std::size_t kMostTasks = 32;
  constexpr std::size_t kFirstBatch = 8;
  constexpr std::size_t kStarvedBelowOneIn = 400;
  struct Task {
    std::vector<Sampler::Method> methods;
    std::vector<std::pair<Sampler::Method, Found>> accepted;
  };
  const std::size_t batch =
      rounds_ == 0 ? std::min(kFirstBatch, judge_.batchSize()) : judge_.batchSize();
  std::vector<Task> tasks(ramp(rounds_++ / 2, kMostTasks));
  const std::uint64_t seed = random_.next();
  tbb::parallel_for(std::size_t{0}, tasks.size(), [&](std::size_t index) {
    Random random(seed, index);
    Task& task = tasks[index];
    std::vector<Graph> candidates(batch);
    for (Graph& candidate : candidates) {
      candidate =
          sampler_.propose(task.methods.emplace_back(sampler_.chooseMethod(random)), random);
    }
    judge_.select(candidates, std::bind_front(&SeenSet::contains, &seen_),
                  [&](std::size_t which, Found found) {
                    task.accepted.emplace_back(task.methods[which], std::move(found));
                  });
  });
  for (Task& task : tasks) {
    for (const Sampler::Method method : task.methods) sampler_.record(method, 1, 0);
    for (auto& [method, found] : task.accepted)
      sampler_.record(method, 0, admit(found, fresh) ? 1 : 0);
  }

  triedLately_ += tasks.size() * batch;
  paidLately_ += fresh.size();
  if (triedLately_ < patience()) return;
  const bool starved = paidLately_ * kStarvedBelowOneIn < triedLately_;
  rescuesDue_ = starved ? ramp(starvedInARow_, 16) : 0;
  starvedInARow_ = starved ? starvedInARow_ + 1 : 0;
  triedLately_ = paidLately_ = 0;
}

// The remedies for a starved sampler, cheapest first. The last two are also the Z3 engine.
void Generator::rescue(const Deadline& deadline, std::vector<Graph>& fresh) {
  constexpr std::size_t kSketchesBeforeCensus = 6;
  constexpr std::size_t kRescuesBeforeGivingUp = 400;
  rescuesDue_ -= std::min<std::size_t>(rescuesDue_, 1);
  if (search_.engine == Engine::Default && findCores(deadline)) return;
  const bool sketchesFail =
      barrenSketches_ >= kSketchesBeforeCensus * std::max(judge_.size() / 4, 1U);
  if (censusPossible() && (judge_.size() < 7 || censusStepsDue_ > 0 || sketchesFail)) {
    // Once the census is under way its steps are cheap, so it keeps the turn while it progresses.
    const std::size_t before = census_ ? census_->listed() : 0;
    const bool sketchesHadExamples = !sampler_.found.empty();
    advanceCensus(deadline, fresh);
    const bool progressed = census_ && census_->listed() > before;
    censusStepsDue_ = progressed && sketchesHadExamples ? 8 : censusStepsDue_ / 2;
    barrenSketches_ = 0;
  } else if (judge_.size() <= kLargestSketch) {
    solveSketches(deadline, fresh);
  }
  barrenRescues_ = fresh.empty() && (starvedInARow_ > 0 || search_.engine == Engine::Z3)
                       ? barrenRescues_ + 1
                       : 0;
  if (!censusPossible() && barrenRescues_ > kRescuesBeforeGivingUp) state_ = State::Stuck;
}

// Whether it found the first cores, which the sampler should try before anything dearer.
bool Generator::findCores(const Deadline& deadline) {
  constexpr std::size_t kEnoughCores = 16;
  const Constraint& constraint = judge_.constraint();
  // A file's own rules make a large circuit. The built-in rules of the same names find much the
  // same graphs far sooner.
  const bool guided = constraint.unlikely.any();
  // In a cramped graph there are few ways to break a rule, so look where there is more room, once.
  const bool cramped = !guided && judge_.size() < kRoomySize;
  if (!sampler_.cores.empty() || (!guided && judge_.size() == kRoomySize)) return false;
  if (cramped && (coreGenerator_ || judge_.size() < 8 || !styleFor(constraint).brokenRules))
    return false;
  if (!coreGenerator_) {
    const Constraint guide{
        .hold = (constraint.likely | RuleSet::model().facts()) & ~constraint.unlikely,
        .fail = constraint.unlikely,
        .maxSuccessors = constraint.maxSuccessors};
    coreGenerator_ = guided ? std::make_unique<Generator>(judge_.size(), guide, search_)
                            : std::make_unique<Generator>(kRoomySize, constraint, search_);
  }
  for (int steps = cramped ? 20 : 48;
       steps > 0 && sampler_.cores.size() < kEnoughCores && !deadline.passed(); --steps) {
    if (cramped) coreGenerator_->rescuesDue_ = 0;
    for (const Graph& core : coreGenerator_->step(deadline)) sampler_.cores.add(core, random_);
  }
  if (sampler_.cores.empty()) return false;
  coreGenerator_.reset();
  rescuesDue_ = 0;
  return true;
}

void Generator::solveSketches(const Deadline& deadline, std::vector<Graph>& fresh) {
  constexpr std::size_t kMostSketches = 4;
  constexpr std::size_t kMostPerSketch = 32;
  const bool anyFound = !sampler_.found.empty();
  std::vector<std::vector<Found>> results(anyFound ? kMostSketches : 1);
  const std::uint64_t seed = random_.next();
  tbb::parallel_for(std::size_t{0}, results.size(), [&](std::size_t index) {
    Random random(seed, index);
    try {
      results[index] = solveSketch(sampler_, judge_.constraint(), anyFound ? kMostPerSketch : 1,
                                   random, deadline);
    } catch (const CircuitTooLarge&) {
      results[index].clear();
    }
  });
  for (std::vector<Found>& result : results) {
    const std::size_t before = fresh.size();
    for (Found& found : result) admit(found, fresh);
    barrenSketches_ = fresh.size() > before + result.size() / 4 ? 0 : barrenSketches_ + 1;
  }
}

bool Generator::censusPossible() const {
  return judge_.size() <= kLargestCensus && !censusAbandoned_;
}

void Generator::advanceCensus(const Deadline& deadline, std::vector<Graph>& fresh) {
  // A census remembers all that it lists, so it ends unless that is the job.
  constexpr std::size_t kMostListed = 2'000'000;
  try {
    if (!census_)
      census_ = std::make_unique<Census>(judge_, search_.engine == Engine::Z3, random_.next());
  } catch (const CircuitTooLarge&) {
    censusAbandoned_ = true;
    return;
  }
  for (Found& found : census_->step(deadline)) admit(found, fresh);
  if (census_->complete()) state_ = seen_.isExact() ? State::Exhausted : State::Stuck;
  if (!search_.all && census_->listed() > kMostListed) {
    census_.reset();
    censusAbandoned_ = true;
  }
}

}  // namespace cfgsmith
