#include <map>
#include "model/canonical.hpp"
#include "solver/simulator.hpp"
#include "solver/symmetry.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

constexpr std::size_t kWidestInVerdicts = 6;

std::map<BlockId, std::vector<AlloyVerdict>> canonicalVerdictsBySize() {
  std::map<BlockId, std::vector<AlloyVerdict>> bySize;
  for (const auto& [graph, names] : alloyVerdicts())
    bySize[graph.size()].push_back({canonical(graph), names});
  return bySize;
}

// Fixes each graph by assumptions, and reads every predicate from Z3's model.
void compareZ3WithAlloy(BlockId smallest, BlockId largest) {
  const PredicateSet asked = RuleSet::model().named();
  for (const auto& [size, verdicts] : canonicalVerdictsBySize()) {
    if (size < smallest || size > largest) continue;
    Circuit circuit;
    Encoding encoding(circuit, Space::of(size, kWidestInVerdicts));
    SatSolver solver(circuit, 0);
    solver.require(encoding.wellFormed());
    std::map<PredicateId, Bit> outputs;
    for (PredicateId id = 0; id < asked.size(); ++id) {
      if (asked[id]) solver.require(iff(outputs[id] = circuit.variable(), holds(encoding, id)));
    }
    for (const auto& [graph, falsePredicates] : verdicts) {
      std::vector<Bit> fixed;
      for (BlockId id = 0; id < size; ++id) {
        encoding.forEachChoice(id, graph[id], [&](Bit choice) { fixed.push_back(choice); });
        encoding.slot(id, graph[id].succ.size()).forEach([&](BlockId, Bit more) {
          fixed.push_back(!more);
        });
      }
      INFO(toJson(graph));
      REQUIRE(solver.solve(fixed) == Answer::Satisfiable);
      PredicateSet failed;
      for (const auto& [id, output] : outputs) failed[id] = !solver.value(output);
      REQUIRE(names(failed) == falsePredicates);
    }
  }
}

}  // namespace

TEST_CASE("Z3 agrees with Alloy on fixed graphs of up to 6 blocks", "[solver]") {
  compareZ3WithAlloy(1, 6);
}
TEST_CASE("Z3 agrees with Alloy on larger fixed graphs", "[.][exhaustive]") {
  compareZ3WithAlloy(7, kMaxBlocks);
}

TEST_CASE("The circuit of every predicate agrees with the checker", "[solver]") {
  for (const auto& [size, verdicts] : canonicalVerdictsBySize()) {
    std::vector<Graph> graphs;
    for (const AlloyVerdict& verdict : verdicts) graphs.push_back(verdict.graph);
    for (PredicateId id = 0; id < predicates().size(); ++id) {
      const Simulator simulator(size, kWidestInVerdicts,
                                [&](Encoding& any) { return any.wellFormed() && holds(any, id); });
      for (std::size_t first = 0; first < graphs.size(); first += Simulator::kLanes) {
        const auto batch =
            std::span(graphs).subspan(first, std::min(Simulator::kLanes, graphs.size() - first));
        Simulator::Lanes expected;
        for (std::size_t lane = 0; lane < batch.size(); ++lane)
          expected[lane] = matches(batch[lane], PredicateSet().set(id));
        INFO(predicates()[id].name << " at " << size << " blocks");
        REQUIRE(((simulator.run(batch) ^ expected) << (Simulator::kLanes - batch.size())).none());
      }
    }
  }
}

TEST_CASE("Every graph has a numbering that the solver admits", "[solver]") {
  Random random(5);
  const Simulator admits(6, 4,
                         [](Encoding& any) { return any.wellFormed() && isInQueueOrder(any); });
  for (int round = 0; round < 20; ++round) {
    std::vector<Graph> graphs(Simulator::kLanes);
    for (Graph& graph : graphs) graph = inQueueOrder(canonical(randomGraph(6, random)));
    REQUIRE(admits.run(graphs).all());
  }
}

TEST_CASE("Handing requirements over piecemeal changes no answer", "[solver]") {
  constexpr unsigned kVariables = 10;
  Random random(21);
  int satisfiable = 0;
  for (int round = 0; round < 150; ++round) {
    Circuit circuit;
    // Each bit comes with its truth table.
    using Table = std::bitset<1U << kVariables>;
    std::vector<std::pair<Bit, Table>> bits;
    for (unsigned variable = 0; variable < kVariables; ++variable) {
      Table& table = bits.emplace_back(circuit.variable(), Table()).second;
      for (std::size_t row = 0; row < table.size(); ++row) table[row] = (row >> variable & 1) != 0;
    }
    for (int gate = 0; gate < 1500; ++gate) {
      const auto [a, inA] = random.pick(bits);
      const auto [b, inB] = random.pick(bits);
      const auto [c, inC] = random.pick(bits);
      bits.emplace_back(choose(a, !b, c), (inA & ~inB) | (~inA & inC));
    }
    SatSolver solver(circuit, 0);
    Table rows = ~Table();
    for (int step = 0; step < 12; ++step) {
      const auto& [a, inA] = random.pick(bits);
      const auto& [b, inB] = random.pick(bits);
      if (step % 2 == 0) solver.require(a);
      if (step % 2 == 1) solver.requireAny(std::array{a, b});
      rows &= step % 2 == 0 ? inA : inA | inB;
      REQUIRE((solver.solve() == Answer::Satisfiable) == rows.any());
      if (rows.none()) break;
      std::size_t row = 0;
      for (unsigned v = 0; v < kVariables; ++v) row |= solver.value(bits[v].first) ? 1U << v : 0;
      REQUIRE(rows[row]);
      ++satisfiable;
    }
  }
  REQUIRE(satisfiable > 500);
}

TEST_CASE("Running out of allowance is not a proof", "[solver]") {
  const RuleSet model = RuleSet::model();
  const PredicateSet impossible = model.meaningOf("ContinueTargetStructurallyDominatesBackEdge");
  const PredicateSet rest = (model.rules() | model.meaningOf("AllReachable")) & ~impossible;
  GraphSolver solver(
      Space::of(6, 4, rest), [&](Encoding& any) { return matches(any, rest, impossible); }, 0);
  REQUIRE(solver.solve(1, {}) == Answer::Undecided);
  REQUIRE(solver.solve(kAnyWork, {}) == Answer::Unsatisfiable);
}

}  // namespace cfgsmith::test
