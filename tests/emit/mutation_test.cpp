// The mutation benchmark: how many miscompilations of each kind change a test's result.
#include "emit/module_writer.hpp"
#include "emit/program/evaluator.hpp"
#include "emit/test.hpp"
#include "harness/oracle/output_verdict.hpp"
#include "spirv/graphs.hpp"
#include "tests/emit/recipes.hpp"

namespace cfgsmith::test {
namespace {

using Role = OperationKind::Role;

// An operation that some invocation runs.
struct Site {
  std::uint32_t function;
  BlockId block;
  ValueId value;
};

template <class Suits>
std::optional<Site> pickSite(const Program& program, Random& random, Suits suits) {
  std::set<std::pair<std::uint32_t, BlockId>> visited;
  Evaluator evaluator(program);
  evaluator.onStep = [&](const Step& step) { visited.emplace(step.function, step.block); };
  for (std::uint32_t invocation = 0; invocation < program.invocations(); ++invocation)
    evaluator.run(invocation);
  std::vector<Site> sites;
  for (const auto& [function, block] : visited) {
    for (const ValueId value : program.functions[function].bodies[block].operations) {
      if (suits(program.operations[value])) sites.push_back({function, block, value});
    }
  }
  return sites.empty() ? std::nullopt : std::optional(random.pick(sites));
}

// Faults in the position would be too easy to see.
bool accessesData(const Program& program, const Operation& operation, Role role) {
  return operation.kind->role == role && program.variables[operation.subject].name != "position" &&
         program.variables[operation.subject].type != kPointer;
}

std::optional<Words> dropStore(Program program, Random& random) {
  const auto site = pickSite(program, random, [&](const Operation& operation) {
    return accessesData(program, operation, Role::Writes);
  });
  if (!site) return std::nullopt;
  std::erase(program.functions[site->function].bodies[site->block].operations, site->value);
  return ModuleWriter::write({&program, 1});
}

// To the start of the block that dominates its own, such as the one before a loop.
std::optional<Words> hoistLoad(Program program, Random& random) {
  const auto site = pickSite(program, random, [&](const Operation& operation) {
    return accessesData(program, operation, Role::Reads);
  });
  if (!site) return std::nullopt;
  Function& function = program.functions[site->function];
  const BlockId above =
      DominatorTree(branchEdges(function.graph), function.graph.entry).parent[site->block];
  if (above == kNoBlock) return std::nullopt;
  std::erase(function.bodies[site->block].operations, site->value);
  std::vector<ValueId>& operations = function.bodies[above].operations;
  operations.insert(operations.begin(), site->value);
  return ModuleWriter::write({&program, 1});
}

// An integer counter starts one step on.
std::optional<Words> skipTrip(Program program, Random& random) {
  std::vector<Operation>& operations = program.operations;
  const auto writesCounter = [&](const Operation& operation) {
    return operation.kind->role == Role::Writes &&
           program.variables[operation.subject].name == "i0";
  };
  const auto site = pickSite(program, random, [&](const Operation& operation) {
    return writesCounter(operation) && operations[operation.inputs[0]].kind->role != Role::Constant;
  });
  if (!site) return std::nullopt;
  const Operation& store = operations[site->value];
  const Operation& step = operations[store.inputs[0]];
  if (step.type == kFloat) return std::nullopt;
  const std::uint64_t size = operations[step.inputs[1]].literal;
  for (const Operation& reset : std::span(operations).subspan(1)) {
    Operation& start = operations[reset.inputs[0]];
    if (writesCounter(reset) && reset.subject == store.subject &&
        start.kind->role == Role::Constant)
      start.literal =
          truncated(start.literal + (step.subject == spv::OpIAdd ? size : -size), step.type.scalar);
  }
  return ModuleWriter::write({&program, 1});
}

std::optional<Words> swapPhiOperands(const Program& program, Random& random) {
  Words module = ModuleWriter::write({&program, 1});
  std::vector<std::size_t> places;
  for (const auto& [op, operands] : instructionsOf(module)) {
    if (op == spv::OpPhi && operands.size() >= 6 && operands[2] != operands[4])
      places.push_back(static_cast<std::size_t>(operands.data() - module.data()) + 2);
  }
  if (places.empty()) return std::nullopt;
  const std::size_t word = random.pick(places);
  std::swap(module[word], module[word + 2]);
  return module;
}

// Whether other decisions and inputs tell the two apart. If none do, the change is taken to be
// harmless, like that of a store which is always overwritten.
bool differsOnOtherInputs(const Program& program, Test test, const Words& mutant, Random& random) {
  constexpr int kTries = 10;
  const Words original = test.module;
  const Words words(program.decisions);
  for (int attempt = 0; attempt < kTries; ++attempt) {
    for (std::size_t at = 0; at < words.size(); ++at) {
      const std::size_t row = random.below(test.invocations);
      if (at % test.stride + 1 < test.stride && random.oneIn(3))
        test.input[at] =
            random.oneIn(2) ? random.below(3) : words[row * test.stride + at % test.stride];
    }
    for (std::size_t at = program.inputOffset(); at < program.absenceOffset(); ++at)
      test.input[at] = static_cast<std::uint32_t>(random.next());
    test.module = original;
    const Verdict before = verdictOfInterpreter(test);
    if (before.fault() != nullptr && before.fault()->trace.empty()) continue;
    Test other = test;
    other.module = mutant;
    if (before.fault() != nullptr) other.expected = before.fault()->trace;
    if (!verdictOfInterpreter(other).passed()) return true;
  }
  return false;
}

}  // namespace

TEST_CASE("The expected result catches retargeted edges", "[emit][mutation]") {
  Random random(17);
  int changes = 0;
  int caught = 0;
  while (changes < 1000) {
    const Program program = makeProgram(anyRecipe(random, true));
    const Function& main = program.functions[0];
    Test test = makeTest(program);
    const Words labels = graphsOf(test.module).at(0).labels;
    // The words that hold an edge where some path goes.
    std::vector<std::size_t> places;
    const std::vector<BlockId> fromEntry =
        distancesFrom(branchEdges(main.graph), {&main.graph.entry, 1});
    const auto runs = [&](std::uint32_t label) {
      const BlockId block =
          main.layout[static_cast<std::size_t>(std::ranges::find(labels, label) - labels.begin())];
      return fromEntry[block] != kNoBlock && main.toReturn[block] != kNoBlock;
    };
    bool running = false;
    for (const auto& [op, operands] : instructionsOf(test.module)) {
      if (op == spv::OpLabel) running = runs(operands[0]);
      const std::size_t edge = op == spv::OpBranch              ? 0
                               : op == spv::OpBranchConditional ? random.between(1, 2)
                                                                : operands.size() - 1;
      if (running && op >= spv::OpBranch && op <= spv::OpSwitch && runs(operands[edge]))
        places.push_back(static_cast<std::size_t>(operands.data() - test.module.data()) + edge);
    }
    if (places.empty()) continue;
    const std::uint32_t label = random.pick(labels);
    if (std::exchange(test.module[random.pick(places)], label) == label) continue;
    ++changes;
    caught += verdictOfInterpreter(test).passed() ? 0 : 1;
  }
  WARN("retargeted edges: caught " << caught << " of " << changes);
  REQUIRE(caught > changes * 95 / 100);
}

TEST_CASE("The expected result catches faults in values", "[emit][mutation]") {
  using Mutate = std::function<std::optional<Words>(const Program&, Random&)>;
  const std::vector<std::pair<const char*, Mutate>> kinds{{"swapped phi operands", swapPhiOperands},
                                                          {"a dropped store", dropStore},
                                                          {"a hoisted load", hoistLoad},
                                                          {"one trip too few", skipTrip}};
  Random random(18);
  for (const auto& [name, mutate] : kinds) {
    int caught = 0;
    int missed = 0;
    int harmless = 0;
    while (caught + missed < 200) {
      // The running values would give easy catches, and other inputs do not suit the rest.
      Recipe recipe = dataFlowRecipe(random);
      recipe.features = recipe.features.less(Feature::Values)
                            .without({Feature::Phi, Feature::Ballots, Feature::SubgroupOperations,
                                      Feature::Derivatives});
      recipe.functions = {recipe.subject()};
      const Program program = makeProgram(recipe);
      const std::optional<Words> mutant = mutate(program, random);
      if (!mutant) continue;
      const Test test = makeTest(program);
      Test changed = test;
      changed.module = *mutant;
      ++(!verdictOfInterpreter(changed).passed()                ? caught
         : differsOnOtherInputs(program, test, *mutant, random) ? missed
                                                                : harmless);
    }
    WARN(name << ": caught " << caught << ", missed " << missed << ", harmless " << harmless);
    CHECK(caught * 100 >= (caught + missed) * 95);
  }
}

TEST_CASE("No wrong value takes a test out of bounds, or round a loop for ever", "[emit]") {
  Random random(19);
  for (int round = 0; round < 400;) {
    Program program = makeProgram(dataFlowRecipe(random, {Feature::LoopGuards}));
    Test test = makeTest(program);
    if (!test.alwaysEnds || test.features.has(Feature::Barriers)) continue;
    ++round;
    for (Function& function : program.functions) {
      for (BlockBody& body : function.bodies) {
        std::erase_if(body.operations, [&](ValueId value) {
          return accessesData(program, program.operations[value], Role::Writes) && random.oneIn(2);
        });
      }
    }
    test.module = ModuleWriter::write({&program, 1});
    for (std::size_t at = program.inputOffset(); at < program.absenceOffset(); ++at)
      test.input[at] = static_cast<std::uint32_t>(random.next());
    const Verdict verdict = verdictOfInterpreter(test);
    INFO(verdict.summary());
    REQUIRE((verdict.passed() || !verdict.fault()->trace.empty()));
  }
}

}  // namespace cfgsmith::test
