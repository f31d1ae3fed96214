#include "emit/test.hpp"

#include "emit/module_writer.hpp"
#include "emit/program/convergence.hpp"
#include "emit/program/evaluator.hpp"
#include "emit/program/features_used.hpp"
#include "emit/program/termination.hpp"

namespace cfgsmith {
namespace {

void findUnreadStarts(Program& program) {
  Evaluator evaluator(program);
  for (std::uint32_t invocation = 0; invocation < program.invocations(); ++invocation)
    evaluator.run(invocation);
  for (const Evaluator::Slot& slot : evaluator.variables)
    program.startIsUnread.push_back(!slot.startWasRead);
}

// Fills in the expected result. Returns, by invocation, the bits of the blocks that it never
// visits.
Words runAll(const Program& program, Test& test) {
  test.expected.assign(program.traceWords() + test.stageOutputs(), test.filler);
  const auto output = std::ranges::find(program.variables, Home::Output, &TestVariable::home);
  Words absences;
  absences.reserve(test.invocations);
  Evaluator evaluator(program);
  std::uint32_t steps = 0;
  evaluator.onStep = [&](const Step& step) {
    ++steps;
    if (step.recorded) test.expected[step.position] = step.word;
    absences.back() &= ~(1U << absenceBit(program.functions[step.function].firstCode + step.block));
  };
  for (std::uint32_t invocation = 0; invocation < test.invocations; ++invocation) {
    absences.push_back(~0U);
    evaluator.run(invocation);
    if (program.isHashed()) {
      test.expected[invocation] = evaluator.result;
      test.longestPath = std::max(test.longestPath, std::exchange(steps, 0));
    }
    for (std::size_t cell = 0; cell < program.cells.size(); ++cell) {
      const std::uint32_t column = program.cells[cell].isShared ? 0 : invocation;
      test.expected[program.cellOffset(cell) + column] += evaluator.cells[cell] - test.filler;
    }
    if (output == program.variables.end()) continue;
    const Datum& colour =
        evaluator.variables[static_cast<std::size_t>(output - program.variables.begin())].datum;
    test.expected[test.traceWords() + invocation] =
        evaluator.killed || evaluator.demoted ? 0 : colour.word();
  }
  return absences;
}

Test withoutModule(const Program& program) {
  Test test{{},
            program.features,
            program.invocations(),
            program.workgroupSize,
            program.stride,
            program.specialization,
            program.decisions,
            program.filler};
  Words absences = runAll(program, test);
  const auto append = [&](const Words& words, std::uint32_t end) {
    test.input.insert(test.input.end(), words.begin(), words.end());
    test.input.resize(end);
  };
  Words inputs;
  for (const Route& route : program.routes) inputs.push_back(route.input);
  append(program.uniforms, program.inputOffset());
  append(inputs, program.absenceOffset());
  append(absences, program.tangleOffset());
  test.input.insert(test.input.end(), program.tangles.begin(), program.tangles.end());
  test.alwaysEnds = std::ranges::all_of(program.functions, alwaysEnds);
  for (const Function& function : program.functions) test.nesting += worstNesting(function.graph);
  return test;
}

}  // namespace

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

// What is learnt from the paths is composed into the program again, and changes none of them.
Program makeProgram(const Recipe& recipe) {
  constexpr SpirvVersion kFirstWithSubgroupsAndPointers{3};
  const Features& features = recipe.features;
  Program program = outline(recipe);
  compose(recipe, program);
  planPaths(recipe, program);
  const bool needsUniformity =
      features.has(Feature::Barriers) || features.has(Feature::Derivatives);
  if (needsUniformity) findUniformBlocks(program);
  if (features.has(Feature::Ballots)) findCertainTangles(program);
  if (needsUniformity || features.has(Feature::Ballots)) compose(recipe, program);
  if (features.has(Feature::Undef)) {
    findUnreadStarts(program);
    compose(recipe, program);
  }
  // A feature that no block ended up with must not ask anything of the device.
  program.features = featuresUsed(program);
  if (program.uses.has(Feature::SubgroupOperations) || program.uses.has(Feature::PointerPhis))
    program.version = std::max(program.version, kFirstWithSubgroupsAndPointers);
  return program;
}

Test makeTest(std::span<const Program> programs) {
  Test pack = withoutModule(programs[0]);
  for (const Program& program : programs.subspan(1)) {
    const Test test = withoutModule(program);
    for (const auto words : {&Test::specialization, &Test::input, &Test::expected})
      (pack.*words).insert((pack.*words).end(), (test.*words).begin(), (test.*words).end());
    pack.features = pack.features | test.features;
    pack.invocations = std::min(pack.invocations, test.invocations);
    pack.nesting = std::max(pack.nesting, test.nesting);
    pack.alwaysEnds &= test.alwaysEnds;
    pack.longestPath += test.longestPath;
  }
  pack.module = ModuleWriter::write(programs);
  return pack;
}

}  // namespace cfgsmith
