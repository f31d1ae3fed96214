// Chooses each invocation's path: together they take every edge that can be taken, and go round
// loops no, one and many times.
#include "emit/program/evaluator.hpp"
#include "emit/program/lost_edges.hpp"

namespace cfgsmith {
namespace {

constexpr std::uint32_t kInvocations = 64;
constexpr std::uint32_t kMostInvocations = 1024;
// Well within the buffer size that Vulkan guarantees, and the offsets that Amber reads exactly.
constexpr std::size_t kMostWords = 1 << 21;
// Ballots name an invocation by one bit of a word.
constexpr std::uint32_t kBallotWorkgroup = 32;

// What the planner knows of one function.
struct Map {
  Adjacency backwards;
  std::vector<bool> repeats;  // Whether going there can stay in a loop.
  std::vector<std::pair<BlockId, std::uint32_t>> edgesToTake;
  int attemptsMade = 0;  // At the last of `edgesToTake`.
  BlockList calls;
  std::vector<BlockId> toGoal;  // Empty if the goal cannot be reached from this function.

  Map(const Function& function, Adjacency& timesTaken) {
    const Graph& graph = function.graph;
    const Adjacency open = function.openEdges();
    backwards = reversed(open);
    timesTaken.resize(graph.size());
    BlockList latches;
    std::vector<bool> passed(graph.size());
    const BlockList order = reversePostorder(open, graph.entry);
    for (const BlockId id : order) {
      passed[id] = true;
      timesTaken[id].resize(graph[id].succ.size());
      if (!function.plans[id].callees.empty()) calls.push_back(id);
      for (std::uint32_t slot = 0; slot < graph[id].succ.size(); ++slot) {
        const BlockId to = graph[id].succ[slot];
        if (passed[to]) latches.push_back(id);
        if (function.plans[id].isSteerable() && function.toReturn[to] != kNoBlock)
          edgesToTake.emplace_back(id, slot);
      }
    }
    for (const BlockId distance : distancesFrom(backwards, latches))
      repeats.push_back(distance != kNoBlock);
    for (const BlockId id : order) {
      if (graph[id].kind == Kind::Loop) repeats[graph[id].merge] = false;
    }
  }
};

class Planner {
 public:
  Planner(const Program& program, std::uint64_t seed)
      : program_(program), evaluator_(program), random_(seed, 100) {
    timesTaken.reserve(program.functions.size());
    maps_.reserve(program.functions.size());
    for (const Function& function : program.functions)
      maps_.emplace_back(function, timesTaken.emplace_back());
    evaluator_.onFork = [this](const Fork& fork) {
      ++timesTaken[fork.function][fork.block][fork.slot];
    };
    evaluator_.decide = std::bind_front(&Planner::decision, this);
  }

  // Follows `given`, or plans a path of its own without it. Returns the choices made.
  Choices walk(const Choices* given, std::uint32_t input) {
    constexpr std::array<std::uint32_t, 8> kWhims{0, 2, 4, 6, 8, 12, 16, 24};
    given_ = given;
    made_.clear();
    decisions.clear();
    whims_ = given != nullptr ? 0 : random_.pick(kWhims);
    lingers_ = random_.oneIn(2);
    aiming_ = given == nullptr && aim();
    evaluator_.run(0, input);
    decisions.resize(program_.isHashed() ? 1 : evaluator_.position);
    return made_;
  }

  // Picks an edge that no path has taken. Each gets few attempts, as a counter or data may bar the
  // way.
  bool aim() {
    const int attempts = program_.uses.has(Feature::ComputedConditions) ? 4 : 1;
    for (goalFunction_ = 0; goalFunction_ < maps_.size(); ++goalFunction_) {
      Map& map = maps_[goalFunction_];
      while (!map.edgesToTake.empty()) {
        goal_ = map.edgesToTake.back();
        const bool isTaken = timesTaken[goalFunction_][goal_.first][goal_.second] > 0;
        if (isTaken || ++map.attemptsMade == attempts) {
          map.edgesToTake.pop_back();
          map.attemptsMade = 0;
        }
        if (isTaken) continue;
        chartGoal();
        stepsLeft_ = 16 + 2 * map.toGoal.size();
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool covered() const {
    for (std::size_t index = 0; index < maps_.size(); ++index) {
      for (const auto& [block, slot] : maps_[index].edgesToTake) {
        if (timesTaken[index][block][slot] == 0) return false;
      }
    }
    return true;
  }

  std::vector<Adjacency> timesTaken;  // By function, block and successor.
  Words decisions;                    // Of the last walk, by position.

 private:
  // A gated branch is left to its data whenever that leads the right way.
  std::uint32_t decision(std::uint32_t function, BlockId block, std::uint32_t position,
                         std::optional<std::uint32_t> dataSlot) {
    const BlockPlan& plan = program_.functions[function].plans[block];
    const std::uint32_t slot =
        plan.isSteerable() ? made_.emplace_back(choose(function, block)) : *dataSlot;
    const std::uint32_t word = slot == dataSlot ? plan.freeWord() : plan.decisions[slot];
    if (program_.isHashed()) {
      std::uint32_t rank = 0;
      while (rank * plan.spacing != word) ++rank;
      decisions.resize(1);
      decisions[0] |= rank << position;
      return word;
    }
    decisions.resize(position);
    return decisions.emplace_back(word);
  }

  // In a caller, the way to the goal leads to a call of a function from which there is one.
  void chartGoal() {
    for (std::size_t index = maps_.size(); index-- > 0;) {
      Map& map = maps_[index];
      BlockList ends;
      if (index == goalFunction_) ends.push_back(goal_.first);
      for (const BlockId id : map.calls) {
        if (std::ranges::any_of(program_.functions[index].plans[id].callees,
                                [&](std::uint32_t to) { return !maps_[to].toGoal.empty(); }))
          ends.push_back(id);
      }
      map.toGoal = ends.empty() ? std::vector<BlockId>() : distancesFrom(map.backwards, ends);
    }
  }

  std::uint32_t choose(std::uint32_t index, BlockId block) {
    const Function& function = program_.functions[index];
    const Map& map = maps_[index];
    const auto& succ = function.graph[block].succ;
    const auto cheapest = [&](auto cost) {
      std::uint32_t best = 0;
      std::uint64_t lowest = ~std::uint64_t{0};
      for (std::uint32_t slot = 0; slot < succ.size(); ++slot) {
        if (function.toReturn[succ[slot]] == kNoBlock) continue;
        if (const std::uint64_t price = cost(slot); price < lowest)
          std::tie(best, lowest) = std::pair(slot, price);
      }
      return best;
    };
    if (given_ != nullptr && made_.size() < given_->size()) {
      const std::uint32_t slot = (*given_)[made_.size()];
      if (slot < succ.size() && function.toReturn[succ[slot]] != kNoBlock) return slot;
    }
    aiming_ = aiming_ && stepsLeft_-- > 0;
    if (aiming_ && index == goalFunction_ && block == goal_.first) {
      aiming_ = false;
      return goal_.second;
    }
    if (aiming_ && !map.toGoal.empty())
      return cheapest([&](std::uint32_t slot) { return map.toGoal[succ[slot]]; });
    if (whims_ > 0) {
      --whims_;
      const bool stays = lingers_ && !random_.oneIn(6);
      return cheapest([&](std::uint32_t slot) {
        return random_.below(256) + (stays && !map.repeats[succ[slot]] ? 256 : 0);
      });
    }
    // On the way out of a large graph, new edges come free, and each can be new only once.
    return cheapest([&](std::uint32_t slot) -> std::uint64_t {
      return given_ == nullptr && timesTaken[index][block][slot] == 0
                 ? 0
                 : 1 + std::uint64_t{function.toReturn[succ[slot]]};
    });
  }

  const Program& program_;
  Evaluator evaluator_;
  Random random_;
  std::vector<Map> maps_;
  const Choices* given_ = nullptr;
  Choices made_;
  std::uint32_t whims_ = 0;
  bool lingers_ = false;
  bool aiming_ = false;
  std::size_t goalFunction_ = 0;
  std::pair<BlockId, std::uint32_t> goal_;
  std::size_t stepsLeft_ = 0;
};

std::uint32_t workgroupSizeFor(const Recipe& recipe, std::size_t givenRoutes) {
  const std::uint32_t largest =
      recipe.features.has(Feature::Ballots) ? kBallotWorkgroup : kInvocations;
  if (givenRoutes > 0) {
    const auto count = static_cast<std::uint32_t>(givenRoutes);
    std::uint32_t size = std::min(count, largest);
    while (count % size != 0) --size;
    return size;
  }
  if (recipe.features.has(Feature::Lockstep)) return 4;
  constexpr std::array<std::uint32_t, 6> kSizes{1, 3, 8, 13, 32, 128};
  const std::uint32_t drawn = Random(recipe.seed, 101).pick(kSizes);
  if (!recipe.features.has(Feature::Workgroups)) return largest;
  return recipe.features.has(Feature::Ballots) ? std::min(drawn, largest) : drawn;
}

// Now and then one with few bits set, or few clear.
std::uint32_t drawInput(Random& random) {
  const std::uint64_t bits = random.next();
  const auto word = static_cast<std::uint32_t>(bits);
  const auto other = static_cast<std::uint32_t>(bits >> 32);
  return random.pick(std::array{word, word, word, word, word & other, word | other});
}

void walkAll(const Recipe& recipe, const std::vector<Route>& given, Program& program,
             Planner& planner) {
  const bool lockstep = recipe.features.has(Feature::Lockstep);
  const std::uint32_t fewest = kInvocations * (recipe.features.has(Feature::Workgroups) ? 3 : 1);
  program.workgroupSize = workgroupSizeFor(recipe, given.size());
  program.routes.clear();
  program.stride = 1;
  Random inputs(recipe.seed, 103);
  program.routes.reserve(fewest);
  Words words;                    // The rows, end to end.
  std::vector<std::size_t> rows;  // Their lengths.
  const auto enough = [&] {
    if (!given.empty()) return rows.size() == given.size();
    if (program.isHashed()) return rows.size() == kInvocations;
    return rows.size() >= fewest && rows.size() % program.workgroupSize == 0 &&
           (rows.size() >= kMostInvocations || rows.size() * program.stride > kMostWords ||
            planner.covered());
  };
  while (!enough()) {
    const bool follows = lockstep && rows.size() % program.workgroupSize != 0;
    const Route* route = follows         ? &program.routes.back()
                         : given.empty() ? nullptr
                                         : &given[rows.size()];
    const std::uint32_t input = route != nullptr ? route->input : drawInput(inputs);
    program.routes.push_back(
        {planner.walk(route != nullptr ? &route->choices : nullptr, input), input});
    words.insert(words.end(), planner.decisions.begin(), planner.decisions.end());
    rows.push_back(planner.decisions.size());
    program.stride = std::max(program.stride, static_cast<std::uint32_t>(rows.back()) + 1);
  }
  if (program.isHashed()) program.stride = 1;
  program.decisions.assign(program.rowWords(), 0);
  for (std::size_t row = 0, start = 0; row < rows.size(); start += rows[row++])
    std::copy_n(words.data() + start, rows[row], &program.decisions[row * program.stride]);
}

// Each round opens the way to more branches.
void walkAndMend(const Recipe& recipe, Program& program) {
  constexpr int kRounds = 4;
  for (int round = 1;; ++round) {
    Planner planner(program, recipe.seed);
    walkAll(recipe, {}, program, planner);
    if (round > kRounds || !program.uses.has(Feature::ComputedConditions)) return;
    const std::vector<Adjacency>& times = planner.timesTaken;
    if ((round == kRounds || !mendOneSidedBranches(program, times)) &&
        !gateWaysToLostEdges(program, times))
      return;
    compose(recipe, program);
  }
}

}  // namespace

void planPaths(const Recipe& recipe, Program& program) {
  const auto canReturn = [](const Function& function) {
    return function.toReturn[function.graph.entry] != kNoBlock;
  };
  if (!std::ranges::all_of(program.functions, canReturn)) {
    program.decisions = {0};
    return;
  }
  // Given routes must find the same branches as the planned ones that they were cut from.
  if (recipe.routes.empty() || program.uses.has(Feature::ComputedConditions))
    walkAndMend(recipe, program);
  if (recipe.routes.empty()) return;
  Planner planner(program, recipe.seed);
  walkAll(recipe, recipe.routes, program, planner);
}

}  // namespace cfgsmith
