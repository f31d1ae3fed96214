#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>
#include "model/analysis.hpp"
#include "model/traits.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

TEST_CASE("The model's rules agree with Alloy, predicate by predicate", "[model]") {
  for (const auto& [graph, falsePredicates] : alloyVerdicts()) {
    INFO(toJson(graph));
    const Validity verdict = check(graph, RuleSet::model());
    REQUIRE(names(verdict.broken | verdict.unmet) == falsePredicates);
  }
}

TEST_CASE("The back ends for small and large graphs agree", "[model]") {
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    const Graph graph = round % 3 == 0
                            ? randomGraph(random.between(1, 9), random)
                            : renamed(nearlyValidGraph(random.between(2, 40), random), random);
    INFO(toJson(graph));
    Structure<SmallGraph> small(graph);
    Structure<LargeGraph> large(graph);
    PredicateSet differing;
    for (PredicateId id = 0; id < predicates().size(); ++id)
      differing[id] = holds(small, id) != holds(large, id);
    REQUIRE(names(differing) == Names());
  }
}

TEST_CASE("The back ends blame the same blocks, in graphs whose constructs are runs", "[model]") {
  Random random(81);
  for (int round = 0; round < 1500; ++round) {
    const Graph drawn = nearlyValidGraph(random.between(20, BitSet::kCapacity), random);
    const Graph graph = reordered(drawn, dominatorPreorder(drawn));
    INFO(toJson(graph));
    Structure<SmallGraph> small(graph);
    Structure<LargeGraph> large(graph);
    // Otherwise the edge that closes a cycle depends on the order of the walk.
    const bool isReducible = matches(graph, RuleSet::model().meaningOf("StructurallyAcyclic"));
    for (PredicateId id = 0; id < predicates().size(); ++id) {
      if (holds(small, id) != holds(large, id) || (isReducible && small.culprits != large.culprits))
        FAIL(predicates()[id].name);
    }
  }
}

TEST_CASE("The dominator tree has the dominance that flooding finds", "[model]") {
  Random random(84);
  for (int round = 0; round < 2000; ++round) {
    const BlockId size = random.between(2, BitSet::kCapacity);
    const Graph graph = round % 2 == 0 ? randomGraph(size, random) : nearlyValidGraph(size, random);
    const DominatorTree tree(structuralEdges(graph), graph.entry);
    Table<BitSet> dominated(graph.size());
    for (const BlockId block : tree.order) {
      for (BlockId above = block; above != kNoBlock; above = tree.parent[above])
        dominated[above].append(block, true);
    }
    const SmallGraph flooded(graph);
    INFO(toJson(graph));
    REQUIRE(!flooded.blocks.any(
        [&](BlockId id) { return !same(dominated[id], flooded.dominated[id]); }));
  }
}

TEST_CASE("An indexed table answers as its rows do one by one", "[model]") {
  Random random(82);
  const auto blocksOf = [](const RangeSet& set) {
    std::vector<BlockId> blocks;
    set.forEach([&](BlockId block, bool) { blocks.push_back(block); });
    return blocks;
  };
  for (int round = 0; round < 300; ++round) {
    const BlockId size = random.between(1, 200);
    const auto runsNear = [&](BlockId centre, BlockId reach) {
      std::vector<BlockId> blocks;
      for (std::uint32_t runs = random.below(3); runs > 0; --runs) {
        const BlockId first = centre + random.below(reach);
        for (BlockId step = random.below(reach); step-- > 0;)
          blocks.push_back((first + step) % size);
      }
      return RangeSet::of(blocks);
    };
    Table<RangeSet> table(size);
    const BlockId reach = random.between(2, 30);
    for (BlockId block = 0; block < size; ++block) table[block] = runsNear(block, reach);
    const RangeSet asked = runsNear(0, size);
    const RangeSet other = runsNear(0, size);
    REQUIRE(blocksOf(asked & other) ==
            blocksOf(filter(asked, [&](BlockId block) { return other.has(block); })));
    REQUIRE(blocksOf(table(asked)) ==
            blocksOf(asked.gather([&](BlockId block) { return table[block]; })));
    REQUIRE(blocksOf(table.mayLeave(asked, other)) ==
            blocksOf(filter(asked, [&](BlockId block) { return !table[block].within(other); })));
    REQUIRE(blocksOf(table.mayMeet(asked, other)) ==
            blocksOf(filter(asked, [&](BlockId block) { return table[block].meets(other); })));
  }
}

TEST_CASE("Every failure has a sentence that names its blocks", "[model]") {
  PredicateSet all;
  for (PredicateId id = 0; id < predicates().size(); ++id) all.set(id);
  PredicateSet explained;
  Random random(2);
  for (int round = 0; round < 20'000; ++round) {
    const Graph graph = round % 2 == 0 ? randomGraph(6, random) : nearlyValidGraph(12, random);
    for (const Failure& failure : explain(graph, all)) explained.set(failure.predicate);
  }
  // Only a graph from the solver breaks this one.
  REQUIRE(
      (all & ~explained & ~RuleSet::model().meaningOf("InvalidBranchToOuterOpSwitchMerge")).none());

  const auto failures = explain(graphOf("e:a,b/Sm a:x,m/Sm x:m b:m m:"),
                                RuleSet::model().meaningOf("UniqueMergeBlock"));
  REQUIRE(failures.at(0).sentence == "headers 0 and 1 both merge at block 4");
}

TEST_CASE("A failure in a large graph is reported in the user's numbering", "[model]") {
  Graph graph{99, std::vector<Block>(100)};
  for (BlockId id = 1; id < 100; ++id) graph[id].succ = {id - 1};
  graph[7].succ.push_back(30);
  const auto failures = explain(graph, RuleSet::model().meaningOf("BackEdgesBranchToLoopHeader"));
  REQUIRE(failures.at(0).blocks == std::vector<BlockId>{30, 7});
}

TEST_CASE("The model and the specification differ where they are known to", "[model]") {
  const auto verdict = [](const char* notation, const RuleSet& rules) -> std::string {
    const Validity result = check(graphOf(notation), rules);
    return !result.valid() ? "invalid" : result.unclear.any() ? "unclear" : "valid";
  };
  const std::vector<std::array<const char*, 4>> cases{
      // The graph, then the model, SPIR-V 1.0 and SPIR-V 1.6.
      {"e:m,a,b/Wm a:p,b p:m b:m m:", "valid", "invalid", "invalid"},
      {"e:m,a,b/Wm a:p,b p:b b:m m:", "invalid", "invalid", "invalid"},
      {"e:m,a,b/Wm a:x,n/Sn x:b n:m b:m m:", "invalid", "unclear", "unclear"},
      {"e:a/Wm a:b/Wn b:n n:m m:", "invalid", "valid", "valid"},
      {"e:m,a,b,a/Wm a:m b:m m:", "invalid", "invalid", "invalid"},
      {"e:a,b/Sm a:x,b x:m b:m m:", "invalid", "invalid", "invalid"},
      {"e:h h:a,b/Lm,c a:c b:c c:h m:", "invalid", "invalid", "invalid"},
      {"e:h h:b,b/Lm,c b:c c:h m:", "invalid", "valid", "invalid"},
      {"e:h h:c/Lm,c c:h,h m:", "invalid", "valid", "invalid"},
      {"e:a,a/Sm a:m m:", "valid", "valid", "invalid"},
      {"e:h,q h:h,m/Lm,h m: q:", "invalid", "unclear", "unclear"},
      {"e:a,b/Sm a:b,m b:a,m m:", "invalid", "invalid", "invalid"},
      {"e:a,m/Sm a:x x:m m: u:x/Wv v:", "invalid", "valid", "valid"},
      {"e:h h:m/Lm,c c:c,n/Ln,c n:h m:", "valid", "valid", "valid"},
      {"e:a a: u:v/Lv,a v:", "valid", "unclear", "unclear"},
      {"e:h h:c,m/Lm,c c:h m: u:c", "valid", "unclear", "unclear"},
      {"e: u:v v:u", "valid", "invalid", "invalid"},
      {"e:a,m/Sm a:m m: u:m/Wm", "valid", "invalid", "invalid"}};
  for (const auto& [notation, model, oldest, newest] : cases) {
    INFO(notation);
    CHECK(verdict(notation, RuleSet::model()) == model);
    CHECK(verdict(notation, RuleSet::specification()) == oldest);
    CHECK(verdict(notation, RuleSet::specification(kNewestSpirv)) == newest);
  }
}

TEST_CASE("Only OpBranchConditional needs different labels", "[model]") {
  CHECK(names(check(graphOf("e: u:v,v,v v:"), RuleSet::specification(kNewestSpirv)).broken) ==
        Names{"OutDegree"});
}

TEST_CASE("The specification's rules agree with the maintainers on public reports", "[model]") {
  std::ifstream lines(sourcePath("tests/fixtures/reports.jsonl"));
  int judged = 0;
  for (std::string line; std::getline(lines, line);) {
    const auto report = nlohmann::json::parse(line);
    if (report["expected"] == "unknown") continue;
    INFO(line);
    const Validity verdict = check(graphFromJson(report), RuleSet::specification());
    CHECK(verdict.valid() == (report["expected"] == "valid"));
    CHECK(verdict.unclear.none());
    ++judged;
  }
  REQUIRE(judged == 11);
}

TEST_CASE("The manual's examples divide the two rule sets as it says", "[model]") {
  static const std::regex kExample(R"(\| `(e:[^`]*)` \|)");
  std::istringstream manual(readFile(sourcePath("docs/rules.md")));
  bool modelAllows = false;
  int examples = 0;
  for (std::string line; std::getline(manual, line);) {
    modelAllows |= line.starts_with("| Only the model allows");
    std::smatch example;
    if (!std::regex_search(line, example, kExample)) continue;
    INFO(line);
    const Graph graph = graphOf(example[1]);
    const SpirvVersion version = contains(line, "1.6") ? kNewestSpirv : SpirvVersion();
    CHECK(check(graph, RuleSet::model()).valid() == modelAllows);
    CHECK(check(graph, RuleSet::specification(version)).valid() != modelAllows);
    ++examples;
  }
  CHECK(examples == 9);
}

TEST_CASE("Traits describe a graph", "[model]") {
  const auto traits = [](const char* notation) {
    Names found;
    for (std::size_t index = 0; index < traitNames().size(); ++index) {
      if (traitsOf(graphOf(notation))[index]) found.emplace(traitNames()[index]);
    }
    return found;
  };
  CHECK(traits("e:").empty());
  CHECK(traits("e:m,m/Sm m:") == Names{"selection", "repeated-target", "equal-labels"});
  CHECK(traits("e:m,m/Wm m:") == Names{"switch", "repeated-target"});
  CHECK(traits("e:h h:h,m/Lm,h m:") == Names{"loop", "single-block-loop", "conditional-back-edge"});
  CHECK(traits("e:m,a,b/Wm a:b b: m:") == Names{"switch", "fall-through", "return-in-switch"});
  CHECK(traits("e:a,b/Sm a:b b: m: u:") ==
        Names{"selection", "early-join", "unbranched-merge", "unreachable-block"});
  CHECK(traits("e:h h:s/Lm,c s:a,n/Sn a:m n:c c:h m:") ==
        Names{"loop", "selection", "selection-in-loop", "loop-break-from-selection"});
  CHECK(nestingDepth(graphOf("e:h h:s/Lm,c s:a,n/Sn a:m n:c c:h m:")) == 2);
}

}  // namespace cfgsmith::test
