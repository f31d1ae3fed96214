// Decides how each block of a test takes part in the control flow.
#include "emit/program/layout.hpp"
#include "emit/program/program.hpp"
#include "emit/program/termination.hpp"

namespace cfgsmith {
namespace {

class Outliner {
 public:
  Outliner(const Recipe& recipe, Function& function, std::size_t index)
      : recipe_(recipe),
        index_(index),
        function_(function),
        graph_(function.graph),
        plans_(function.plans) {}

  // `calls` are the recipe's own. With `callsNext` it also finds places to call the next function.
  void run(const std::vector<Call>& calls, bool callsNext) {
    plans_.resize(graph_.size());
    function_.layout = has(Feature::AnyBlockOrder) ? randomLayout() : sourceLayout(graph_);
    if (has(Feature::ControlMasks))
      function_.control = streamOf(graph_.entry, Feature::ControlMasks).next() % 3;
    chooseDeciders();
    // A real call graph may be deep, and counts in its callers would multiply.
    if (has(Feature::CountedLoops) && std::ranges::count(calls, index_, &Call::caller) == 0)
      countLoops();
    keepReturnsInReach(function_);
    const BlockList open = reversePostorder(function_.openEdges(), graph_.entry);
    for (const Call& call : calls) {
      if (call.caller == index_) plans_[call.block].callees.push_back(call.callee);
    }
    if (callsNext) placeCalls(open);
    for (BlockId id = 0; id < graph_.size(); ++id) {
      BlockPlan& plan = plans_[id];
      encodeBranch(id);
      plan.silent = sometimes(id, Feature::SilentBlocks, 2) && mayBeSilent(id);
      plan.trivialPhi = sometimes(id, Feature::Phi, 6).has_value();
      if (has(Feature::DeadArms)) plan.ending = Ending::Unreachable;
    }
    if (has(Feature::RegularLoops)) clearLoopControls();
    for (const BlockId id : open) {
      plans_[id].ending = sometimes(id, Feature::Kill, 3)        ? Ending::Kill
                          : sometimes(id, Feature::Terminate, 3) ? Ending::Terminate
                                                                 : Ending::Return;
    }
  }

 private:
  [[nodiscard]] bool has(Feature feature) const { return recipe_.features.has(feature); }
  [[nodiscard]] Random streamOf(BlockId id, Feature feature) const {
    return recipe_.streamOf(index_, id, feature);
  }
  [[nodiscard]] std::optional<Random> sometimes(BlockId id, Feature feature,
                                                std::uint32_t odds) const {
    return recipe_.sometimes(index_, id, feature, odds);
  }

  [[nodiscard]] bool mayBeSilent(BlockId id) const {
    return !plans_[id].readsDecision() && plans_[id].callees.empty() && id != graph_.entry;
  }

  // In a source program, nothing else happens in the blocks that work a `for` loop, or between two.
  // The trace ties each block to the one before, so half of the functions do without it as well.
  void clearLoopControls() {
    const bool tracesOnlyExits = streamOf(graph_.entry, Feature::RegularLoops).oneIn(2);
    const auto clear = [&](BlockId id) {
      if (mayBeSilent(id)) plans_[id].silent = plans_[id].isBare = true;
    };
    for (BlockId id = 0; id < graph_.size(); ++id) {
      BlockPlan& plan = plans_[id];
      plan.silent |= tracesOnlyExits && mayBeSilent(id) && !graph_[id].succ.empty();
      if (plan.decider != Decider::Counted) continue;
      const Block& header = graph_[plan.countedLoop];
      const auto& next = graph_[header.merge].succ;
      if (next.size() == 1 && graph_[next[0]].kind == Kind::Loop) clear(header.merge);
      clear(id);
      clear(plan.countedLoop);
      // A loop whose blocks were merged has its body there.
      if (std::ranges::count(header.succ, header.continueTarget) == 0) clear(header.continueTarget);
    }
  }

  [[nodiscard]] BlockList randomLayout() const {
    std::vector<std::uint64_t> ranks(graph_.size());
    for (BlockId id = 0; id < graph_.size(); ++id)
      ranks[id] = streamOf(id, Feature::AnyBlockOrder).next();
    return layoutByRank(graph_, ranks);
  }

  void chooseDeciders() {
    constexpr std::array kFixed{std::pair{Feature::UniformConditions, Decider::Uniform},
                                std::pair{Feature::SpecConstants, Decider::SpecConstant},
                                std::pair{Feature::Constants, Decider::Constant}};
    for (BlockId id = 0; id < graph_.size(); ++id) {
      if (graph_[id].succ.size() < 2 && !endsInSwitch(graph_[id])) continue;
      const bool computes =
          has(Feature::ComputedConditions) && !sometimes(id, Feature::ComputedConditions, 3);
      plans_[id].decider = computes ? Decider::Computed : Decider::Steered;
      for (const auto& [feature, decider] : kFixed) {
        if (auto random = sometimes(id, feature, 3))
          plans_[id] = {decider, random->below(graph_[id].succ.size())};
      }
    }
  }

  // Where unconditional branches from the block lead, until they reach `stop`, a header or a fork.
  [[nodiscard]] BlockId endOfChain(BlockId id, BlockId stop) const {
    while (id != stop && !graph_[id].isHeader() && graph_[id].succ.size() == 1)
      id = graph_[id].succ[0];
    return id;
  }

  // A counter is tested by a block that every iteration runs once: the first that forks, or the
  // back edge's. Nested counts multiply a path's length, so only a few loops get one.
  void countLoops() {
    const bool isRegular = has(Feature::RegularLoops);
    int loopsLeft = isRegular && recipe_.functions.size() == 1 ? 4 : 3;
    const Adjacency edges = branchEdges(graph_);
    const Adjacency predecessors = reversed(edges);
    std::vector<bool> passed(graph_.size());
    std::vector<BlockId> opens(graph_.size(), kNoBlock);  // The loop that it is at the top of.
    for (const BlockId id : reversePostorder(edges, graph_.entry)) {
      passed[id] = true;
      const Block& block = graph_[id];
      if (block.kind == Kind::Loop) opens[id] = id;
      if (block.succ.size() == 1 && predecessors[block.succ[0]].size() == 1)
        opens[block.succ[0]] = opens[id];
      if (block.succ.size() != 2 || block.succ[0] == block.succ[1] || block.kind == Kind::Switch)
        continue;
      for (const std::uint32_t exit : {0U, 1U}) {
        const BlockId other = block.succ[1 - exit];
        const BlockId loop = opens[id] != kNoBlock ? opens[id] : other;
        if (graph_[loop].kind != Kind::Loop || !passed[loop]) continue;
        const BlockId merge = graph_[loop].merge;
        if (endOfChain(block.succ[exit], merge) != merge || loopsLeft == 0 ||
            (streamOf(id, Feature::CountedLoops).oneIn(4) && !isRegular))
          continue;
        --loopsLeft;
        plans_[id] = {Decider::Counted, exit, loop, has(Feature::LoopGuards)};
        break;
      }
    }
  }

  // Loops and continue constructs are where inlining goes wrong, so they are favoured.
  void placeCalls(const BlockList& open) {
    std::vector<std::uint32_t> weights(graph_.size(), 1);
    for (const BlockId id : open) {
      if (graph_[id].kind != Kind::Loop) continue;
      weights[id] = weights[graph_[id].continueTarget] = 4;
      for (const BlockId next : graph_[id].succ) weights[next] = std::max(weights[next], 2U);
    }
    std::vector<std::pair<std::uint64_t, BlockId>> bids;
    for (const BlockId id : open)
      bids.emplace_back(streamOf(id, Feature::Calls).next() / weights[id], id);
    std::ranges::sort(bids);
    const auto next = static_cast<std::uint32_t>(index_ + 1);
    plans_[bids[0].second].callees.push_back(next);
    if (bids.size() > 1 && bids[1].first % 2 == 0) plans_[bids[1].second].callees.push_back(next);
  }

  void encodeBranch(BlockId id) {
    const Block& block = graph_[id];
    BlockPlan& plan = plans_[id];
    if (has(Feature::ControlMasks)) plan.control = streamOf(id, Feature::ControlMasks).below(3);
    if (plan.decider == Decider::None) return;
    if (auto random = sometimes(id, Feature::BranchWeights, 2))
      plan.weights = {random->below(100), random->between(1, 100)};
    // An odd spacing keeps the literals distinct. The first draw is the selector's sign.
    if (auto random = sometimes(id, Feature::SparseLiterals, 1); random && endsInSwitch(block)) {
      random->next();
      plan.spacing = random->oneIn(2) ? ~0U : static_cast<std::uint32_t>(random->next()) | 1;
    }
    const auto* const escape = plan.decider == Decider::Counted
                                   ? &block.succ[plan.fixedSlot]
                                   : std::ranges::min_element(block.succ, {}, [&](BlockId to) {
                                       return function_.toReturn[to];
                                     });
    std::uint32_t literal = 0;
    for (const BlockId& target : block.succ)
      plan.decisions.push_back(&target == escape ? 0 : literal += plan.spacing);
  }

  const Recipe& recipe_;
  std::size_t index_;
  Function& function_;
  const Graph& graph_;
  std::vector<BlockPlan>& plans_;
};

}  // namespace

Adjacency Function::openEdges() const {
  Adjacency edges = branchEdges(graph);
  for (BlockId id = 0; id < graph.size(); ++id) {
    if (plans[id].isFixed()) edges[id] = {graph[id].succ[plans[id].fixedSlot]};
  }
  return edges;
}

Program outline(const Recipe& recipe) {
  Program program{recipe.features, recipe.version};
  const std::vector<Call> calls = recipe.givenCalls();
  std::uint32_t nextCode = 0;
  for (const Graph& graph : recipe.functions) {
    Function& function = program.functions.emplace_back(Function{graph});
    function.firstCode = nextCode;
    nextCode += graph.size();
    const std::size_t next = program.functions.size();
    Outliner(recipe, function, next - 1)
        .run(calls,
             next < recipe.functions.size() && std::ranges::count(calls, next, &Call::callee) == 0);
  }
  // All nines, so that it stands out from the blocks' codes. Hashed tests store no codes, and
  // those of a pack must agree on it.
  for (program.filler = 99; program.filler < nextCode && !program.isHashed();)
    program.filler = program.filler * 10 + 9;
  return program;
}

}  // namespace cfgsmith
