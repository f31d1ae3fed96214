// Decides what each block of a test does.
#include "emit/layout.hpp"
#include "emit/program.hpp"
#include "emit/spirv_builder.hpp"

namespace cfgsmith {
namespace {

using enum Feature;

class Instrumenter {
 public:
  Instrumenter(Program& program, Function& function, Random& random)
      : program_(program),
        function_(function),
        graph_(function.graph),
        plans_(function.plans),
        random_(random),
        dominators_(branchEdges(graph_), graph_.entry) {}

  void run(bool hasCallee) {
    plans_.resize(graph_.size());
    function_.layout = has(AnyBlockOrder) ? randomLayout(graph_, random_) : sourceLayout(graph_);
    if (has(ControlMasks)) function_.control = random_.below(3);
    chooseDeciders();
    keepReturnsInReach();
    const BlockList open = reversePostorder(function_.openEdges(), graph_.entry);
    if (hasCallee) placeCalls(open);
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
  bool sometimes(Feature feature, std::uint32_t odds) {
    return has(feature) && random_.oneIn(odds);
  }

  void chooseDeciders() {
    for (BlockId id = 0; id < graph_.size(); ++id) {
      if (graph_[id].succ.size() < 2 && !endsInSwitch(graph_[id])) continue;
      plans_[id].decider = sometimes(Constants, 3)           ? Decider::Constant
                           : sometimes(SpecConstants, 3)     ? Decider::SpecConstant
                           : sometimes(UniformConditions, 3) ? Decider::Uniform
                                                             : Decider::Steered;
      plans_[id].fixedSlot = random_.below(graph_[id].succ.size());
    }
    if (has(CountedLoops)) countLoops();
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
        if (!passed[loop] || loopsLeft == 0 || random_.oneIn(4)) continue;
        --loopsLeft;
        plans_[id] = {Decider::Counted, {}, exit, random_.below(5), loop};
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
    for (std::uint32_t calls = random_.between(1, 2); calls > 0; --calls) {
      BlockId site = random_.pick(open);
      for (int attempt = 0; attempt < 3 && graph_[site].kind != Kind::Loop; ++attempt)
        site = random_.pick(open);
      if (graph_[site].kind == Kind::Loop && !random_.oneIn(3)) {
        site = random_.oneIn(2) ? graph_[site].continueTarget : random_.pick(graph_[site].succ);
      }
      plans_[site].calls = true;
    }
  }

  void encodeBranch(BlockId id) {
    const Block& block = graph_[id];
    BlockPlan& plan = plans_[id];
    if (has(ControlMasks)) plan.control = random_.below(3);
    if (plan.decider == Decider::None) return;
    if (sometimes(BranchWeights, 2)) plan.weights = {random_.below(100), random_.between(1, 100)};
    // An odd step keeps the literals distinct.
    std::uint32_t step = 1;
    if (endsInSwitch(block)) {
      plan.signedSelector = sometimes(SparseLiterals, 2);
      plan.wideSelector = has(WideLiterals);
      if (has(SparseLiterals))
        step = random_.oneIn(2) ? ~0U : static_cast<std::uint32_t>(random_.next()) | 1;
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
    plan.silent = sometimes(SilentBlocks, 2) && plan.decider != Decider::Steered && !plan.calls &&
                  id != graph_.entry;
    plan.updates = has(Values) && !random_.oneIn(plan.silent ? 2 : 4);
    plan.trivialPhi = sometimes(Phi, 6);
    if (sometimes(Rotation, 2))
      plan.rotation = static_cast<std::uint8_t>(random_.below(kRotations.size()));
    if (sometimes(DominatingUses, 2)) {
      plan.reuses = dominators_.parent[id];
      while (plan.reuses != kNoBlock && plan.reuses != graph_.entry && random_.oneIn(2)) {
        plan.reuses = dominators_.parent[plan.reuses];
      }
    }
  }

  void chooseEnding(BlockId id) {
    plans_[id].ending = sometimes(Kill, 3)        ? Ending::Kill
                        : sometimes(Terminate, 3) ? Ending::Terminate
                                                  : Ending::Return;
    plans_[id].demotes = id != graph_.entry && sometimes(Demote, 6);
  }

  void useAfterLoop(BlockId id) {
    const Block& block = graph_[id];
    // A value from the header is then live across each of the loop's exits.
    if (has(DominatingUses) && block.kind == Kind::Loop &&
        dominators_.parent[block.merge] != kNoBlock && random_.oneIn(2)) {
      plans_[block.merge].reuses = id;
    }
  }

  Program& program_;
  Function& function_;
  const Graph& graph_;
  std::vector<BlockPlan>& plans_;
  Random& random_;
  DominatorTree dominators_;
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
  std::uint32_t nextCode = 0;
  for (const Graph& graph : recipe.functions) {
    Random random(recipe.seed, program.functions.size() + 1);
    Function& function = program.functions.emplace_back(Function{graph});
    const bool isEntry = program.functions.size() == 1;
    function.storage = recipe.features.has(Phi)                      ? Storage::Phi
                       : recipe.features.has(BufferState) && isEntry ? Storage::Buffer
                                                                     : Storage::Variables;
    function.firstCode = nextCode;
    nextCode += graph.size();
    Instrumenter(program, function, random).run(&graph != &recipe.functions.back());
  }
  return program;
}

}  // namespace cfgsmith
