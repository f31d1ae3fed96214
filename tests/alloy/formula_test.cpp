#include "alloy/constraint.hpp"
#include "model/canonical.hpp"
#include "solver/simulator.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

// Each is true of kLoopInSwitch, in Alloy too.
const std::vector<std::string> kTruths{
    "#Block = 6 && #LoopHeader = 1 && #SwitchBlock > 0 && #HeaderBlock =< 2",
    "one LoopHeader and lone SwitchBlock and no SelectionHeader - SwitchBlock",
    "EntryBlock.branch.first = EntryBlock.merge && EntryBlock.branch[1] = LoopHeader",
    "EntryBlock.branch.rest.elems = LoopHeader && EntryBlock.branch.hasDups",
    "EntryBlock.branch.idxOf[LoopHeader] = 1 && lastIdxOf[EntryBlock.branch, LoopHeader] = "
    "1.add[1]",
    "EntryBlock.branch.subseq[1, 1] = 0 -> LoopHeader && #EntryBlock.branch.butlast = 2",
    "LoopHeader in LoopHeader.^branchSet && EntryBlock not in Block.^branchSet",
    "EntryBlock.*branchSet = Block && ~branchSet.EntryBlock = EntryBlock.branchSet",
    "(LoopHeader <: merge) = (merge :> LoopHeader.merge)",
    "(merge ++ EntryBlock -> EntryBlock)[EntryBlock] = EntryBlock",
    "all disj a, b: HeaderBlock | a.merge != b.merge",
    "one a, b: Block | a -> b in backEdge",
    "no disj a, b, c: HeaderBlock | some a",
    "{ b: Block | no b.branch } = exitBlocks",
    "let h = LoopHeader, c = h.continue | c in continueConstruct[c] && h.branchSet in "
    "loopConstruct[h]",
    "(some LoopHeader => EntryBlock else none) = EntryBlock",
    "no LoopHeader => some none => some none",
    "not no Block || no Block && no Block",
    "(no Block <=> some none) && disj[LoopHeader, SwitchBlock, exitBlocks]",
    "(sum b: HeaderBlock | #b.branch) = 4 && plus[#LoopHeader, 2] = 3 && 7.div[2].mul[2] = 6",
    "#LoopHeader + #Block = 1 + 6",
    "dom[continue] = LoopHeader && !acyclic[branchSet, Block]",
    "all x, y: { b: Block | some c: Block | c in b.merge } | x in HeaderBlock && y in HeaderBlock",
    "merge in HeaderBlock lone -> one Block && branch !in Block -> Int lone -> Block",
    "Valid && !Vibrant && not (Valid => Vibrant)"};

const char* const kLoopInSwitch = "e:m,h,h/Wm h:b/Ln,c b:c,n c:h n:m m:";

}  // namespace

TEST_CASE("Formulas mean what they do in Alloy", "[alloy]") {
  const Graph graph = graphOf(kLoopInSwitch);
  for (const std::string& truth : kTruths) {
    INFO(truth);
    CHECK(where(truth).satisfiedBy(graph));
    CHECK_FALSE(where("!(" + truth + ")").satisfiedBy(graph));
  }
}

TEST_CASE("Integers do not wrap", "[alloy]") {
  Random random(6);
  CHECK(alloy::holdsFor(builtInFormula("#Block = 300 && #Block > 7 && plus[7, 1] > 0"),
                        randomGraph(300, random)));
}

TEST_CASE("A formula's circuit agrees with its value on each graph", "[alloy]") {
  Random random(7);
  std::vector<Graph> graphs{canonical(graphOf(kLoopInSwitch))};
  while (graphs.size() < 40) graphs.push_back(canonical(nearlyValidGraph(6, random)));
  for (const std::string& truth : kTruths) {
    const alloy::Formula formula = builtInFormula(truth);
    const auto lanes =
        Simulator(6, 4, [&](Encoding& any) { return formula.filter(any); }).run(graphs);
    INFO(truth);
    for (std::size_t lane = 0; lane < graphs.size(); ++lane)
      REQUIRE(lanes[lane] == alloy::holdsFor(formula, graphs[lane]));
  }
}

TEST_CASE("Bad formulas are refused with their place and cause", "[alloy]") {
  const auto error = [](const std::string& formula) { return errorFrom([&] { where(formula); }); };
  CHECK(error("Valid && Vibrnt") == "--where:1:10: unknown name 'Vibrnt'; did you mean Vibrant?");
  CHECK(error("Valid &&") == "--where:1:9: expected an expression, but the text ends");
  CHECK(contains(error("LoopHeader"), "expected a formula"));
  CHECK(contains(error("LoopHeader > 1"), "# counts them"));
  CHECK(contains(error("Block = merge"), "one arity"));
  for (const char* onAllSets :
       {"all s: set Block | no s", "!some s: set Block | no s",
        "Valid <=> some s: set Block | no s", "some { b: Block | some s: set Block | b in s }"}) {
    CHECK(contains(error(onAllSets), "a claim about every value of the set s is outside"));
  }
  CHECK(contains(error("one s: set Block | no s"), "1:12: counting or collecting sets"));
  CHECK(contains(error("merge = Block -> lone Block"), "only in a declaration, or after 'in'"));
  CHECK(contains(error("always Valid"), "'always'"));
  CHECK(contains(error(std::string(5000, '(') + "Valid"), "nested deeper"));
  CHECK(contains(error(std::string(5000, '!') + "Valid"), "nested deeper"));
  CHECK(contains(errorFrom([] { violating({"OutDegre"}); }), "did you mean OutDegree?"));
}

TEST_CASE("Mangled formulas are refused or evaluated, never fatal", "[alloy][fuzz]") {
  Random random(8);
  const Graph graph = graphOf(kLoopInSwitch);
  int accepted = 0;
  for (int round = 0; round < 20'000; ++round) {
    const std::string formula = mangled(random.pick(kTruths), random);
    accepted += errorFrom([&] { std::ignore = where(formula).satisfiedBy(graph); }).empty() ? 1 : 0;
  }
  REQUIRE(accepted > 500);
}

}  // namespace cfgsmith::test
