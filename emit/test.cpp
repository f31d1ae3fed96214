#include "emit/test.hpp"

#include "emit/module_writer.hpp"
#include "emit/program/convergence.hpp"
#include "emit/program/evaluator.hpp"

namespace cfgsmith {
namespace {

// A feature that no block ended up with must not ask anything of the device.
void dropUnusedFeatures(Program& program) {
  Features used;
  for (const Function& function : program.functions) {
    for (BlockId id = 0; id < function.graph.size(); ++id) {
      const BlockPlan& plan = function.plans[id];
      if (plan.wideSelector) used.set(Feature::WideLiterals);
      if (plan.demotes) used.set(Feature::Demote);
      if (plan.ending == Ending::Terminate && function.graph[id].succ.empty())
        used.set(Feature::Terminate);
    }
  }
  for (const Feature feature : {Feature::WideLiterals, Feature::Demote, Feature::Terminate}) {
    program.features.set(feature, used.has(feature));
  }
}

std::uint32_t worstNesting(const Graph& graph) {
  const DominatorTree tree(structuralEdges(graph), graph.entry);
  std::vector<std::uint32_t> depth(graph.size());
  for (const BlockId block : std::span(tree.order).subspan(1)) {
    const Block& parent = graph[tree.parent[block]];
    const std::size_t levels =
        parent.kind == Kind::Switch ? parent.succ.size() + 1 : parent.structuralDegree() / 2;
    depth[block] = depth[tree.parent[block]] + static_cast<std::uint32_t>(levels);
  }
  return std::ranges::max(depth);
}

bool alwaysEnds(const Function& function) {
  return std::ranges::all_of(reversePostorder(branchEdges(function.graph), function.graph.entry),
                             [&](BlockId block) { return function.toReturn[block] != kNoBlock; });
}

}  // namespace

Program makeProgram(const Recipe& recipe) {
  Program program = instrument(recipe);
  dropUnusedFeatures(program);
  planPaths(recipe, program);
  Random random(recipe.seed, 102);
  if (program.features.has(Feature::Barriers)) placeBarriers(program, random);
  if (program.features.has(Feature::Ballots)) program.tangles = placeBallots(program, random);
  return program;
}

Test makeTest(const Program& program) {
  Test test{ModuleWriter::write(program),
            program.features,
            program.invocations(),
            program.workgroupSize,
            program.stride,
            program.specialization,
            program.decisions};
  test.input.insert(test.input.end(), program.uniforms.begin(), program.uniforms.end());
  test.input.insert(test.input.end(), program.tangles.begin(), program.tangles.end());
  test.alwaysEnds = std::ranges::all_of(program.functions, alwaysEnds);
  for (const Function& function : program.functions) test.nesting += worstNesting(function.graph);

  // All nines, so that it stands out from the blocks' codes.
  const Function& last = program.functions.back();
  for (test.filler = 99; test.filler < last.firstCode + last.graph.size();)
    test.filler = test.filler * 10 + 9;
  const std::uint32_t homes =
      program.functions[0].storage != Storage::Buffer ? 0 : program.registerCount();
  test.expected.assign(program.homeOffset(homes), test.filler);
  for (std::uint32_t invocation = 0; invocation < test.invocations; ++invocation) {
    const Registers registers = evaluate(program, invocation, [&](const Step& step) {
      if (step.recorded) test.expected[step.registers[0]] = step.word;
    });
    for (std::uint32_t which = 0; which < homes; ++which) {
      test.expected[program.homeOffset(which) + invocation] = registers[which];
    }
  }
  return test;
}

}  // namespace cfgsmith
