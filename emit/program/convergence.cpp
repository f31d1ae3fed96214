#include "emit/program/convergence.hpp"

#include "emit/program/evaluator.hpp"
#include "emit/program/tangles.hpp"

namespace cfgsmith {
namespace {

// By function and block, how many runs of the function reach it.
std::vector<Words> countVisitors(const Program& program) {
  std::vector<Words> visitors;
  visitors.reserve(program.functions.size());
  for (const Function& function : program.functions) visitors.emplace_back(function.graph.size());
  std::vector<Words> lastVisitor = visitors;
  Words run(program.functions.size());
  std::uint32_t lastFunction = 0;
  Evaluator evaluator(program);
  evaluator.onStep = [&](const Step& step) {
    const std::uint32_t index = step.function;
    if (std::exchange(lastFunction, index) < index) ++run[index];
    if (std::exchange(lastVisitor[index][step.block], run[index]) != run[index])
      ++visitors[index][step.block];
  };
  for (std::uint32_t invocation = 0; invocation < program.invocations(); ++invocation) {
    lastFunction = 0;
    ++run[0];
    evaluator.run(invocation);
  }
  return visitors;
}

struct UniformPath {
  BlockList blocks;
  bool returnsUniformly = false;
};

// Control flow that is uniform at a function's entry is uniform again at the merge block of an
// outermost construct that every invocation leaves by it. Nothing says that a return reconverges,
// so a call outside any construct must itself end uniformly.
UniformPath uniformPath(const Function& function, const Words& visitors,
                        const std::vector<UniformPath>& paths) {
  const std::uint32_t runs = visitors[function.graph.entry];
  UniformPath path;
  for (BlockId id = function.graph.entry; runs > 0 && visitors[id] == runs;) {
    const Block& block = function.graph[id];
    path.blocks.push_back(id);
    if (!block.isHeader()) {
      const auto staysUniform = [&](std::uint32_t callee) {
        return paths[callee].returnsUniformly;
      };
      if (!std::ranges::all_of(function.plans[id].callees, staysUniform)) break;
      path.returnsUniformly = block.succ.empty();
      if (block.succ.size() != 1) break;
    }
    id = block.isHeader() ? block.merge : block.succ[0];
  }
  return path;
}

}  // namespace

void findUniformBlocks(Program& program) {
  Function& main = program.functions.front();
  // In lockstep a workgroup never diverges.
  if (program.features.has(Feature::Lockstep) && program.features.stage() == ShaderStage::Compute) {
    for (BlockPlan& plan : main.plans) plan.isUniform = true;
    return;
  }
  const std::vector<Words> visitors = countVisitors(program);
  std::vector<UniformPath> paths(program.functions.size());
  for (std::size_t index = program.functions.size(); index-- > 0;)
    paths[index] = uniformPath(program.functions[index], visitors[index], paths);
  for (const BlockId id : paths[0].blocks)
    main.plans[id].isUniform = main.graph[id].kind != Kind::Loop;
}

void findCertainTangles(Program& program) {
  Function& main = program.functions.front();
  Tangles tangles = findTangles(program);
  for (BlockId id = 0; id < main.graph.size(); ++id)
    main.plans[id].hasCertainTangle = tangles.certain[id];
  program.tangles = std::move(tangles.members);
}

}  // namespace cfgsmith
