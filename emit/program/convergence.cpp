#include "emit/program/convergence.hpp"

#include <map>

#include "emit/program/evaluator.hpp"
#include "model/analysis.hpp"

namespace cfgsmith {

// In lockstep a workgroup never diverges. Otherwise control flow is uniform at the entry, and
// again at the merge block of an outermost construct that every invocation leaves by it.
void placeBarriers(Program& program, Random& random) {
  Function& main = program.functions.front();
  if (program.features.has(Feature::Lockstep)) {
    for (BlockPlan& plan : main.plans) plan.exchanges = random.oneIn(3);
    return;
  }
  std::vector<std::uint32_t> visitors(main.graph.size());
  for (std::uint32_t invocation = 0; invocation < program.invocations(); ++invocation) {
    evaluate(program, invocation, [&](const Step& step) {
      if (step.function == 0 && visitors[step.block] == invocation) ++visitors[step.block];
    });
  }
  for (BlockId id = main.graph.entry; visitors[id] == program.invocations() && visitors[id] > 0;) {
    const Block& block = main.graph[id];
    main.plans[id].exchanges = block.kind != Kind::Loop && !random.oneIn(4);
    if (!block.isHeader() && block.succ.size() != 1) break;
    id = block.isHeader() ? block.merge : block.succ[0];
  }
}

// Under maximal reconvergence, invocations run a block together exactly when they are in the same
// iteration of each loop around it. Inside a switch that is left open, so no ballot goes there.
Words placeBallots(Program& program, Random& random) {
  Function& main = program.functions.front();
  for (BlockPlan& plan : main.plans) plan.ballots = !plan.silent && !plan.calls && !random.oneIn(4);
  analyse(main.graph, [&](auto& g, auto originalId) {
    g.switches
        .gather([&](BlockId header) { return g.selectionConstructs()[header] - g.only(header); })
        .forEach([&](BlockId block, bool) { main.plans[originalId(block)].ballots = false; });
  });

  // The positions of the ballots at each workgroup's each label.
  std::map<Words, Words> meetings;
  for (std::uint32_t invocation = 0; invocation < program.invocations(); ++invocation) {
    evaluate(program, invocation, [&](const Step& step) {
      if (step.function != 0 || !main.plans[step.block].ballots) return;
      Words where{invocation / program.workgroupSize, step.block};
      where.insert(where.end(), step.iterations.begin(), step.iterations.end());
      meetings[where].push_back(step.registers[0]);
    });
  }
  Words tangles(program.rowWords());
  for (const auto& [where, positions] : meetings) {
    std::uint32_t together = 0;
    for (const std::uint32_t position : positions)
      together |= 1U << position / program.stride % program.workgroupSize;
    for (const std::uint32_t position : positions) tangles[position] = together;
  }
  return tangles;
}

}  // namespace cfgsmith
