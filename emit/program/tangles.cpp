// A tangle is bounded from both sides. At least, it holds the invocations that have not diverged
// since the extension last made them reconverge. At most, it holds all that reach the block in the
// same iteration of each loop. Where the bounds agree, every implementation has the same tangle.
#include "emit/program/tangles.hpp"

#include <map>
#include <set>

#include "emit/program/evaluator.hpp"

namespace cfgsmith {
namespace {

// Names one execution of a block by invocations that must be together.
using InstanceId = std::uint32_t;
constexpr InstanceId kNoInstance = ~InstanceId{0};

class TangleFinder {
 public:
  explicit TangleFinder(const Program& program)
      : program_(program),
        evaluator_(program),
        main_(program.functions.front()),
        graph_(main_.graph),
        endsAnotherConstruct_(graph_.size()),
        certain_(graph_.size(), true),
        instanceAt_(program.rowWords(), kNoInstance) {
    for (BlockId id = 0; id < graph_.size(); ++id) {
      for (const BlockId declared : {graph_[id].merge, graph_[id].continueTarget}) {
        if (declared != kNoBlock && declared != id) endsAnotherConstruct_[declared] = true;
      }
    }
  }

  Tangles find() {
    for (std::uint32_t invocation = 0; invocation < program_.invocations(); ++invocation) {
      if (invocation % program_.workgroupSize == 0) {
        instances_.clear();
        labelsReached_.clear();
      }
      follow(invocation);
    }
    distrustLoopsWithUncertainHeaders();
    Tangles tangles{certain_};
    for (const InstanceId instance : instanceAt_)
      tangles.members.push_back(instance == kNoInstance ? 0 : members_[instance]);
    return tangles;
  }

 private:
  // Instances are the same if they are of one block and have one origin.
  struct Origin {
    InstanceId instance = kNoInstance;
    std::uint64_t selector = 0;  // Only equal selectors are sure to stay together in a switch.
  };

  void follow(std::uint32_t invocation) {
    rejoins_.assign(graph_.size(), kNoInstance);
    Origin origin;
    bool inCall = false;
    evaluator_.onStep = [&](const Step& step) {
      // Whoever makes a call together comes back from it together.
      const bool resumes = std::exchange(inCall, step.function != 0);
      if (inCall || resumes) return;
      origin = {arrive(step, origin)};
      members_[origin.instance] |= 1U << invocation % program_.workgroupSize;
      if (!main_.plans[step.block].silent) instanceAt_[step.position] = origin.instance;
    };
    evaluator_.onFork = [&](const Fork& fork) {
      if (fork.function == 0 && graph_[fork.block].kind == Kind::Switch)
        origin.selector = fork.operand;
    };
    evaluator_.run(invocation);
  }

  InstanceId arrive(const Step& step, Origin origin) {
    const BlockId id = step.block;
    const Block& block = graph_[id];
    const bool repeats = block.kind == Kind::Loop && step.iterations.back() > 0;
    // To the letter, a branch to an earlier header's merge block or continue target escapes
    // reconvergence even if it is a back edge.
    if (repeats && endsAnotherConstruct_[id]) rejoins_[id] = rejoins_[block.merge] = kNoInstance;
    // A loop that is its own continue target promises nothing to those who enter it.
    if (!repeats && !endsAnotherConstruct_[id]) rejoins_[id] = kNoInstance;
    if (const InstanceId header = std::exchange(rejoins_[id], kNoInstance); header != kNoInstance)
      origin = {header};

    const auto [entry, isNew] = instances_.try_emplace({id, origin.instance, origin.selector},
                                                       static_cast<InstanceId>(members_.size()));
    const InstanceId instance = entry->second;
    if (isNew) {
      members_.push_back(0);
      Words label(step.iterations.begin(), step.iterations.end());
      label.push_back(id);
      if (!labelsReached_.insert(std::move(label)).second) certain_[id] = false;
    }
    if (block.isHeader() && !repeats) rejoins_[block.merge] = instance;
    if (block.kind == Kind::Loop) rejoins_[block.continueTarget] = instance;
    return instance;
  }

  // Tangles that may unite at a loop header may do so when one is iterations ahead, so the upper
  // bound does not hold in that loop.
  void distrustLoopsWithUncertainHeaders() {
    const DominatorTree tree(structuralEdges(graph_), graph_.entry);
    std::vector<bool> inside(graph_.size());
    for (const BlockId id : std::span(tree.order).subspan(1)) {
      const BlockId parent = tree.parent[id];
      inside[id] = inside[parent] || (graph_[parent].kind == Kind::Loop && !certain_[parent] &&
                                      graph_[parent].merge != id);
      if (inside[id]) certain_[id] = false;
    }
  }

  const Program& program_;
  Evaluator evaluator_;
  const Function& main_;
  const Graph& graph_;
  std::vector<bool> endsAnotherConstruct_;  // As a merge block or continue target.
  std::vector<bool> certain_;
  std::vector<InstanceId> instanceAt_;  // By position.
  Words members_;                       // By instance.

  // Of the current workgroup. A label is a block with its iterations.
  std::map<std::tuple<BlockId, InstanceId, std::uint64_t>, InstanceId> instances_;
  std::set<Words> labelsReached_;

  // Of the current invocation, by block: the header's instance whose members reconverge there.
  std::vector<InstanceId> rejoins_;
};

}  // namespace

Tangles findTangles(const Program& program) { return TangleFinder(program).find(); }

}  // namespace cfgsmith
