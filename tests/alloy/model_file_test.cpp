#include "alloy/model_file.hpp"
#include <absl/strings/str_replace.h>
#include "alloy/instance_xml.hpp"
#include "generator/generate.hpp"
#include "solver/symmetry.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

const std::string& sketchText() {
  static const std::string kText = readFile(sourcePath("tests/fixtures/sketch.als"));
  return kText;
}

std::string edited(const std::string& text, const char* from, const std::string& to) {
  REQUIRE(contains(text, from));
  return absl::StrReplaceAll(text, {{from, to}});
}

std::vector<Graph> instances(const std::string& text, const std::string& command,
                             std::uint64_t most = 1000,
                             const ScratchFolder& folder = ScratchFolder()) {
  writeFile(folder / "m.als", text);
  alloy::ModelFile model(folder / "m.als");
  const alloy::Request request = model.request(model.command(command));
  std::vector<Graph> graphs;
  generate(request.constraint,
           {request.fewestBlocks, request.mostBlocks, {.all = most == 1000}, most},
           [&](std::span<const Graph> batch) {
             graphs.insert(graphs.end(), batch.begin(), batch.end());
           });
  return graphs;
}

// That the file's functions and predicates equal the built-in ones, dependencies first.
std::vector<std::string> claimsOfEquality() {
  std::vector<std::string> claims;
  for (const alloy::Word& word : alloy::vocabulary().subspan(alloy::kSignatureWords)) {
    const char* arguments = word.parameters == 0   ? ""
                            : word.parameters == 1 ? "[a]"
                                                   : "[a, EntryBlock.merge]";
    claims.push_back(fmt::format("all a: Block | {0}{1} = cfgsmith/{0}{1}", word.name, arguments));
  }
  for (const std::string_view name : namesOf(RuleSet::model().named())) {
    const std::string_view theirs =
        name == "AllReachable" ? "Block = StructurallyReachableBlock"
        : name == "MergeDiffersFromContinue"
            ? "no h: StructurallyReachableBlock & LoopHeader | h.continue = h.merge"
            : name;
    claims.push_back(fmt::format("({}) <=> cfgsmith/{}", theirs, name));
  }
  return claims;
}

}  // namespace

TEST_CASE("Commands honour their scopes", "[alloy]") {
  // A chain, a fork, and the fork with an edge between its arms in either direction.
  CHECK(instances(sketchText(), "0").size() == 4);
  CHECK(instances(sketchText(), "upToThree").size() == 6);
  CHECK(instances(sketchText(), "narrow").size() == 1);
  CHECK(instances(sketchText(), "SomethingReturns").empty());
  CHECK(instances(sketchText(), "OneReturn") == std::vector{graphOf("e:a,b a: b:")});
  CHECK(instances("\xEF\xBB\xBF" + edited(sketchText(), "\n", "\r\n"), "0").size() == 4);
}

TEST_CASE("Edits to facts, functions and signatures take effect", "[alloy]") {
  CHECK(instances(sketchText() + "fact { all b: Block | lone b.targets }", "0").size() == 1);
  CHECK(instances(edited(sketchText(), "{ a.edges }", "{ a.~edges }"), "OneReturn").empty());
  CHECK(instances(edited(sketchText(), "sig LoopHeader", "some sig LoopHeader"), "0").empty());
  CHECK(instances(edited(sketchText(), "EntryBlock.*(edges + merge + continue)",
                         "EntryBlock + EntryBlock.edges"),
                  "0")
            .size() == 3);
}

TEST_CASE("A file can open its neighbour", "[alloy]") {
  const ScratchFolder folder;
  writeFile(folder / "base.als", sketchText());
  CHECK(instances("open base as b\nrun { b/Tidy && one EntryBlock.targets } for exactly 3 Block",
                  "0", 1000, folder)
            .size() == 1);
}

TEST_CASE("What a file cannot mean here is refused with its place", "[alloy]") {
  const auto error = [](const std::string& text) {
    return errorFrom([&] { instances(text, "0"); });
  };
  CHECK(
      contains(error(sketchText() + "sig Extra {}"), "m.als:28:5: the signature Extra is outside"));
  CHECK(contains(error(edited(sketchText(), "continue: Block", "continue: lone Block")),
                 "7:53: a new type for the field continue"));
  CHECK(contains(error(edited(sketchText(), "util/relation", "util/ordering[Block]")),
                 "2:1: the parameterised module util/ordering"));
  CHECK(contains(error(edited(sketchText(), "{ a.edges }", "{ a.edges.targets }")),
                 "the recursion in targets"));
  CHECK(contains(
      error(edited(sketchText(), "fact { HeaderBlock = SelectionHeader + LoopHeader }", "")),
      "no fact 'HeaderBlock ="));
  CHECK(contains(error(sketchText() + "pred Unused { Missing }"), "unknown name 'Missing'"));
  CHECK(contains(error(sketchText() + "/* "), "never closed"));
}

TEST_CASE("Mangled files are refused or read, never fatal", "[alloy][fuzz]") {
  const ScratchFolder folder;
  Random random(9);
  int accepted = 0;
  for (int round = 0; round < 4000; ++round) {
    writeFile(folder / "m.als", mangled(sketchText(), random));
    const auto read = [&] {
      alloy::ModelFile model(folder / "m.als");
      for (const alloy::Command& command : model.commands())
        std::ignore = model.request(command).constraint.satisfiedBy(graphOf("e:a,b a: b:"));
    };
    accepted += errorFrom(read).empty() ? 1 : 0;
  }
  REQUIRE(accepted > 100);
}

TEST_CASE("XML round-trips any graph", "[alloy]") {
  Random random(10);
  for (int round = 0; round < 200; ++round) {
    const Graph graph = randomGraph(random.between(1, 20), random);
    REQUIRE(alloy::graphFromXml(alloy::toXml(graph), "in") == graph);
  }
}

TEST_CASE("Instances that Alloy wrote are read", "[alloy][reference]") {
  if (!referenceFile("")) return;
  for (const char* name : {"data/instance-alloy4.xml", "data/instance-alloy6.xml"}) {
    const Graph graph = alloy::graphFromXml(readFile(*referenceFile(name)), name);
    CHECK(graph.size() == 8);
    CHECK(where(kDefaultFormula).satisfiedBy(graph));
  }
}

TEST_CASE("The real model runs as it stands, and as edited", "[alloy][reference]") {
  const auto path = referenceFile("StructuredDominanceCFG.als");
  if (!path) return;
  const std::string text = readFile(*path);
  const PredicateSet rules = RuleSet::model().rules();
  for (const char* command : {"0", "1", "2", "3"}) {
    for (const Graph& graph : instances(text, command, 20))
      CHECK(where(kDefaultFormula).satisfiedBy(graph));
  }
  for (const Graph& graph : instances(text, "4", 20))
    CHECK(names(failing(graph, rules)).contains("ConstructContainsAnotherHeader"));
  CHECK(instances(edited(text, "--test1", "test1"), "test1").size() == 1);
  CHECK(instances(edited(text, "--test2", "test2"), "test2").empty());
  CHECK(instances(edited(text, "exactly 8 Block", "exactly 6 Block"), "0").size() == 339);
  for (const Graph& graph :
       instances(edited(text, "\tOutDegree \n", "\tnot OutDegree \n"), "0", 20)) {
    CHECK(names(failing(graph, rules)) == Names{"OutDegree"});
  }
}

TEST_CASE("The built-in functions equal the real model's, even on sets", "[alloy][reference]") {
  const auto path = referenceFile("StructuredDominanceCFG.als");
  if (!path) return;
  alloy::ModelFile model(*path);
  Random random(11);
  for (const std::string& claim : claimsOfEquality()) {
    const alloy::Formula onSets =
        model.formula(absl::StrReplaceAll(claim, {{"[a", "[a.branchSet"}}));
    for (int round = 0; round < 60; ++round) {
      const Graph graph = round % 2 == 0 ? randomGraph(5, random) : nearlyValidGraph(9, random);
      INFO(claim << " of " << toJson(graph));
      if (matches(graph, withRole(Role::Signature))) REQUIRE(onSets.holdsFor(graph));
    }
  }
}

TEST_CASE("Z3 proves the built-in rules equal to the real model's", "[alloy][reference][proof]") {
  // Each rule goes up in size until a proof takes more than its share of a minute.
  constexpr unsigned kConflictsPerProof = 45'000;
  constexpr BlockId kLargestTried = 6;
  const auto path = referenceFile("StructuredDominanceCFG.als");
  if (!path) return;
  alloy::ModelFile model(*path);
  std::string reached;
  for (const std::string& claim : claimsOfEquality()) {
    if (!contains(claim, "<=>")) continue;
    const alloy::Formula formula = model.formula(claim);
    const auto refuted = [&](Encoding& any) {
      return matches(any, withRole(Role::Signature)) && isInQueueOrder(any) &&
             !formula.valueIn(alloy::worldOf(any));
    };
    BlockId proved = 0;
    Answer answer = Answer::Unsatisfiable;
    while (proved < kLargestTried && answer == Answer::Unsatisfiable) {
      answer = GraphSolver(Space::of(proved + 1, 4), refuted, 0).solve(kConflictsPerProof, {});
      proved += answer == Answer::Unsatisfiable ? 1 : 0;
    }
    INFO(claim);
    CHECK(answer != Answer::Satisfiable);
    CHECK(proved >= 3);
    reached += fmt::format("{} blocks: {}\n", proved, claim.substr(claim.rfind('/') + 1));
  }
  WARN("proved up to\n" << reached);
}

}  // namespace cfgsmith::test
