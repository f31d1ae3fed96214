// Decides what each block of a test does. Each block draws for each feature from a stream of its
// own, so that the reducer can take away one block or feature without disturbing the rest.
#include "emit/program/layout.hpp"
#include "emit/program/program.hpp"
#include "spirv/builder.hpp"

namespace cfgsmith {
namespace {

using enum Feature;

// The seed's lower streams belong to the recipe and the paths.
constexpr std::uint32_t kFirstStream = 256;

class Instrumenter {
 public:
  Instrumenter(const Recipe& recipe, Program& program, std::size_t index)
      : recipe_(recipe),
        index_(index),
        program_(program),
        function_(program.functions[index]),
        graph_(function_.graph),
        plans_(function_.plans),
        dominators_(branchEdges(graph_), graph_.entry) {}

  // `calls` are the recipe's own. With `callsNext` it also finds places to call the next function.
  void run(const std::vector<Call>& calls, bool callsNext) {
    plans_.resize(graph_.size());
    hasGivenCalls_ = std::ranges::count(calls, index_, &Call::caller) > 0;
    function_.layout = has(AnyBlockOrder) ? randomLayout() : sourceLayout(graph_);
    if (has(ControlMasks)) function_.control = streamOf(graph_.entry, ControlMasks).next() % 3;
    chooseDeciders();
    keepReturnsInReach();
    const BlockList open = reversePostorder(function_.openEdges(), graph_.entry);
    for (const Call& call : calls) {
      if (call.caller == index_) plans_[call.block].callees.push_back(call.callee);
    }
    if (callsNext) placeCalls(open);
    for (BlockId id = 0; id < graph_.size(); ++id) {
      encodeBranch(id);
      addDataFlow(id);
      if (graph_[id].succ.empty())
        plans_[id].ending = has(DeadArms) ? Ending::Unreachable : Ending::Return;
    }
    for (const BlockId id : open) {
      chooseEnding(id);
      useAfterLoop(id);
    }
  }

 private:
  [[nodiscard]] bool has(Feature feature) const { return program_.features.has(feature); }
  [[nodiscard]] Random streamOf(BlockId id, Feature feature) const {
    return {recipe_.seed, std::uint64_t{recipe_.tagOf(index_, id)} << 32 | kFirstStream |
                              static_cast<std::uint32_t>(feature)};
  }
  // The rest of the stream, if the block gets the feature.
  [[nodiscard]] std::optional<Random> sometimes(BlockId id, Feature feature,
                                                std::uint32_t odds) const {
    if (!has(feature)) return std::nullopt;
    Random random = streamOf(id, feature);
    return random.oneIn(odds) ? std::optional(random) : std::nullopt;
  }

  [[nodiscard]] BlockList randomLayout() const {
    std::vector<std::uint64_t> ranks(graph_.size());
    for (BlockId id = 0; id < graph_.size(); ++id) ranks[id] = streamOf(id, AnyBlockOrder).next();
    return layoutByRank(graph_, ranks);
  }

  void chooseDeciders() {
    constexpr std::array kFixed{std::pair{UniformConditions, Decider::Uniform},
                                std::pair{SpecConstants, Decider::SpecConstant},
                                std::pair{Constants, Decider::Constant}};
    for (BlockId id = 0; id < graph_.size(); ++id) {
      if (graph_[id].succ.size() < 2 && !endsInSwitch(graph_[id])) continue;
      plans_[id].decider = Decider::Steered;
      for (const auto& [feature, decider] : kFixed) {
        if (auto random = sometimes(id, feature, 3))
          plans_[id] = {decider, {}, random->below(graph_[id].succ.size())};
      }
    }
    // A real call graph may be deep, and counts in its callers would multiply.
    if (has(CountedLoops) && !hasGivenCalls_) countLoops();
  }

  // The header or the back-edge block compares the iteration with a constant. Nested counts
  // multiply a path's length, so only a few loops get one.
  void countLoops() {
    int loopsLeft = 3;
    std::vector<bool> passed(graph_.size());
    for (const BlockId id : dominators_.order) {
      passed[id] = true;
      const Block& block = graph_[id];
      if (block.succ.size() != 2 || block.succ[0] == block.succ[1] || block.kind > Kind::Loop)
        continue;
      for (const std::uint32_t exit : {0U, 1U}) {
        const BlockId other = block.succ[1 - exit];
        const BlockId loop = block.kind == Kind::Loop ? id : other;
        if (graph_[loop].kind != Kind::Loop || graph_[loop].merge != block.succ[exit]) continue;
        Random random = streamOf(id, CountedLoops);
        if (!passed[loop] || loopsLeft == 0 || random.oneIn(4)) continue;
        --loopsLeft;
        plans_[id] = {Decider::Counted, {}, exit, random.below(5), loop};
      }
    }
  }

  // A counted loop is taken to leave at once, since in the end it must.
  void measureDistances() {
    Adjacency edges = function_.openEdges();
    BlockList returns;
    for (BlockId id = 0; id < graph_.size(); ++id) {
      if (graph_[id].succ.empty()) returns.push_back(id);
      if (plans_[id].decider == Decider::Counted)
        edges[id] = {graph_[id].succ[plans_[id].fixedSlot]};
    }
    function_.toReturn = distancesFrom(reversed(edges), returns);
  }

  // A fixed branch that could strand an invocation is steered instead.
  void keepReturnsInReach() {
    measureDistances();
    bool changed = false;
    for (BlockId id = 0; id < graph_.size(); ++id) {
      const auto strands = [&](BlockId block) { return function_.toReturn[block] == kNoBlock; };
      BlockPlan& plan = plans_[id];
      if (plan.decider == Decider::Counted ? std::ranges::any_of(graph_[id].succ, strands)
                                           : plan.isFixed() && strands(id)) {
        plan.decider = Decider::Steered;
        changed = true;
      }
    }
    if (changed) measureDistances();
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
    for (const BlockId id : open) bids.emplace_back(streamOf(id, Calls).next() / weights[id], id);
    std::ranges::sort(bids);
    const auto next = static_cast<std::uint32_t>(index_ + 1);
    plans_[bids[0].second].callees.push_back(next);
    if (bids.size() > 1 && bids[1].first % 2 == 0) plans_[bids[1].second].callees.push_back(next);
  }

  void encodeBranch(BlockId id) {
    const Block& block = graph_[id];
    BlockPlan& plan = plans_[id];
    if (has(ControlMasks)) plan.control = streamOf(id, ControlMasks).below(3);
    if (plan.decider == Decider::None) return;
    if (auto random = sometimes(id, BranchWeights, 2))
      plan.weights = {random->below(100), random->between(1, 100)};
    // An odd step keeps the literals distinct.
    std::uint32_t step = 1;
    if (endsInSwitch(block)) {
      plan.wideSelector = has(WideLiterals);
      if (auto random = sometimes(id, SparseLiterals, 1)) {
        plan.signedSelector = random->oneIn(2);
        step = random->oneIn(2) ? ~0U : static_cast<std::uint32_t>(random->next()) | 1;
      }
    }
    const auto* const escape = std::ranges::min_element(
        block.succ, {}, [&](BlockId to) { return function_.toReturn[to]; });
    std::uint32_t literal = 0;
    for (const BlockId& target : block.succ)
      plan.decisions.push_back(&target == escape ? 0 : literal += step);
    if (plan.decider == Decider::Uniform || plan.decider == Decider::SpecConstant) {
      Words& inputs =
          plan.decider == Decider::Uniform ? program_.uniforms : program_.specialization;
      plan.inputIndex = static_cast<std::uint32_t>(inputs.size());
      inputs.push_back(plan.decisions[plan.fixedSlot]);
    }
  }

  void addDataFlow(BlockId id) {
    BlockPlan& plan = plans_[id];
    plan.silent = sometimes(id, SilentBlocks, 2) && plan.decider != Decider::Steered &&
                  plan.callees.empty() && id != graph_.entry;
    plan.updates = has(Values) && !sometimes(id, Values, plan.silent ? 2 : 4);
    plan.trivialPhi = sometimes(id, Phi, 6).has_value();
    if (auto random = sometimes(id, Rotation, 2))
      plan.rotation = static_cast<std::uint8_t>(random->below(kRotations.size()));
    if (auto random = sometimes(id, DominatingUses, 2)) {
      plan.reuses = dominators_.parent[id];
      while (plan.reuses != kNoBlock && plan.reuses != graph_.entry && random->oneIn(2)) {
        plan.reuses = dominators_.parent[plan.reuses];
      }
    }
  }

  void chooseEnding(BlockId id) {
    plans_[id].ending = sometimes(id, Kill, 3)        ? Ending::Kill
                        : sometimes(id, Terminate, 3) ? Ending::Terminate
                                                      : Ending::Return;
    plans_[id].demotes = id != graph_.entry && sometimes(id, Demote, 6);
  }

  void useAfterLoop(BlockId id) {
    const Block& block = graph_[id];
    // A value from the header is then live across each of the loop's exits.
    if (has(DominatingUses) && block.kind == Kind::Loop &&
        dominators_.parent[block.merge] != kNoBlock &&
        streamOf(id, DominatingUses).next() % 2 == 0) {
      plans_[block.merge].reuses = id;
    }
  }

  const Recipe& recipe_;
  std::size_t index_;
  Program& program_;
  Function& function_;
  const Graph& graph_;
  std::vector<BlockPlan>& plans_;
  DominatorTree dominators_;
  bool hasGivenCalls_ = false;
};

}  // namespace

Adjacency Function::openEdges() const {
  Adjacency edges = branchEdges(graph);
  for (BlockId id = 0; id < graph.size(); ++id) {
    if (plans[id].isFixed() && plans[id].decider != Decider::Counted)
      edges[id] = {graph[id].succ[plans[id].fixedSlot]};
  }
  return edges;
}

Program instrument(const Recipe& recipe) {
  Program program{recipe.features, recipe.version};
  const std::vector<Call> calls = recipe.givenCalls();
  std::uint32_t nextCode = 0;
  for (const Graph& graph : recipe.functions) {
    Function& function = program.functions.emplace_back(Function{graph});
    const bool isEntry = program.functions.size() == 1;
    function.storage = recipe.features.has(Phi)                      ? Storage::Phi
                       : recipe.features.has(BufferState) && isEntry ? Storage::Buffer
                                                                     : Storage::Variables;
    function.firstCode = nextCode;
    nextCode += graph.size();
    const std::size_t next = program.functions.size();
    Instrumenter(recipe, program, next - 1)
        .run(calls,
             next < recipe.functions.size() && std::ranges::count(calls, next, &Call::callee) == 0);
  }
  return program;
}

}  // namespace cfgsmith
