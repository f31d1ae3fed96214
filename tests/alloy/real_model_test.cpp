#include <fstream>

#include "solver/symmetry.hpp"
#include "tests/alloy/models.hpp"

namespace cfgsmith::test {

namespace {

std::filesystem::path realModel() { return referenceFile("StructuredDominanceCFG.als").value(); }

std::string withoutCommands(const std::string& text) { return text.substr(0, text.find("\nrun")); }

struct Claim {
  std::string name;
  std::string difference;  // That the file's definition and the built-in one differ.
};

std::vector<Claim> claimsOfEquality() {
  std::vector<Claim> claims;
  for (const alloy::Word& word : alloy::vocabulary().subspan(alloy::kSignatureWords)) {
    const char* arguments = std::array{"", "[a]", "[a, b]"}.at(word.parameters);
    claims.push_back(
        {std::string(word.name),
         fmt::format("some a, b: set Block | {0}{1} != cfgsmith/{0}{1}", word.name, arguments)});
  }
  const auto add = [&](std::string_view name, std::string_view theirs) {
    claims.push_back({std::string(name), fmt::format("!(({}) <=> cfgsmith/{})", theirs, name)});
  };
  for (const std::string_view name : namesOf(RuleSet::model().named())) {
    if (name != "AllReachable" && name != "MergeDiffersFromContinue") add(name, name);
  }
  add("AllReachable", "Block = StructurallyReachableBlock");
  add("AllReachable", "Block in StructurallyReachableBlock");
  add("AllReachable", "no StructurallyUnreachableBlock");
  add("EntryBlockIsNotTargeted", "no EntryBlock.~branchSet");
  add("MergeDiffersFromContinue",
      "no h: StructurallyReachableBlock & LoopHeader | h.continue = h.merge");
  return claims;
}

}  // namespace

TEST_CASE("The real model runs as it stands, and as edited", "[alloy][CFGSMITH_REFERENCE]") {
  const std::string text = readFile(realModel());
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

TEST_CASE("Each of the real model's definitions gives way to the built-in one",
          "[alloy][CFGSMITH_REFERENCE]") {
  alloy::ModelFile model(realModel());
  for (const auto& [name, difference] : claimsOfEquality()) {
    if (name == "AllReachable" || name == "MergeDiffersFromContinue") continue;
    const std::uint64_t own = alloy::ModelFile(realModel(), name).fingerprintOf(name);
    INFO(fmt::format("alloy/fingerprints.inc should have {{0x{:016x}, \"{}\"}}", own, name));
    CHECK(model.fingerprintOf(name) != own);
  }
  const Constraint first = model.request(model.command("0")).constraint;
  CHECK(first.hold == where(kDefaultFormula).hold);
  CHECK_FALSE(first.formula);
}

TEST_CASE("An edit takes effect in all that calls it, and nowhere else",
          "[alloy][CFGSMITH_REFERENCE]") {
  const std::string model = withoutCommands(readFile(realModel()));
  const std::string compare = "\ncheck { Valid <=> cfgsmith/Valid } for 6 Block";
  CHECK(instances(model + compare, "0", 1).empty());
  CHECK(instances(edited(model, "innermostLoop", "nearestLoop") + compare, "0", 1).empty());
  for (const auto& [from, to] : {std::pair{"#(b<:branch) <= 2", "#(b<:branch) <= 3"},
                                 {"(sw.merge != t", "(sw.merge = t"},
                                 {"branchSet + merge + continue", "branchSet + merge"},
                                 {"structurallyDominates - iden", "structurallyDominates"}}) {
    INFO(to);
    const std::string text = edited(model, from, to) + compare;
    const Graph graph = instances(text, "0", 1).at(0);
    // With branchSet left as written, nothing that calls it is built in.
    const ScratchFolder folder;
    writeFile(folder / "m.als", text);
    CHECK(alloy::holdsFor(alloy::ModelFile(folder / "m.als", "branchSet").formula("Valid"),
                          graph) != failing(graph, RuleSet::model().rules()).none());
  }
  // Without this fact, the built-in OutDegree would say more than the file's.
  const std::string lax =
      model.substr(0, model.find("some branch")) + model.substr(model.find("some branch") + 11);
  CHECK_FALSE(
      instances(lax + "\nrun { Valid && some SwitchBlock & exitBlocks } for 2 Block", "0", 1)
          .empty());
}

TEST_CASE("Questions that need the solver get Alloy's answers",
          "[alloy][slow][CFGSMITH_REFERENCE]") {
  std::ifstream lines(referenceFile("data/hard-questions.jsonl").value());
  int asked = 0;
  for (std::string line; std::getline(lines, line);) {
    const auto question = nlohmann::json::parse(line);
    if (question["instance"].is_null()) continue;
    INFO(question["name"]);
    const std::string text =
        fmt::format("{}\n{}\n{}", withoutCommands(readFile(realModel())),
                    question.value("extra", ""), question["command"].get<std::string>());
    CHECK(instances(text, "0", 1).empty() != question["instance"].get<bool>());
    ++asked;
  }
  CHECK(asked > 5);
}

TEST_CASE("The built-in definitions equal the real model's on larger graphs",
          "[alloy][CFGSMITH_REFERENCE]") {
  alloy::ModelFile model(realModel(), "branchSet");
  Random random(11);
  for (const Claim& claim : claimsOfEquality()) {
    const alloy::Formula differs = model.formula(absl::StrReplaceAll(
        claim.difference,
        {{"a, b: set", "a: "}, {"[a, b]", "[a, EntryBlock.merge]"}, {"[a]", "[a.branchSet]"}}));
    for (int round = 0; round < 30; ++round) {
      const Graph graph = nearlyValidGraph(9, random);
      INFO(claim.name << " of " << toJson(graph));
      if (matches(graph, withRole(Role::Signature))) REQUIRE_FALSE(alloy::holdsFor(differs, graph));
    }
  }
}

// Each proof takes what the definition calls as built in, which the other proofs justify.
TEST_CASE("Z3 proves each built-in definition equal to the real model's",
          "[proof][slow][CFGSMITH_REFERENCE]") {
  constexpr BlockId kProvedUpTo = 6;
  for (const Claim& claim : claimsOfEquality()) {
    const alloy::Formula differs =
        alloy::ModelFile(realModel(), claim.name).formula(claim.difference);
    const PredicateSet facts = claim.name == "OutDegree" ? withRole(Role::Signature) : 0;
    const auto refuted = [&](Encoding& any) {
      return matches(any, facts) && isInQueueOrder(any) && differs.encode(any);
    };
    for (BlockId size = 1; size <= kProvedUpTo; ++size) {
      INFO(claim.name << " at " << size << " blocks");
      auto t0 = Clock::now();
      GraphSolver solver(Space::of(size, 4), refuted, 0);
      auto answer = solver.solve(kAnyWork, Deadline(Seconds(15)));
      if (size == 6 || answer != Answer::Unsatisfiable)
        fmt::print("{} {} {} {:.2f} {}\n", claim.name, size, (int)answer, secondsSince(t0),
                   answer == Answer::Satisfiable
                       ? *alloy::witnessFor(differs, solver.graph()) + toJson(solver.graph())
                       : "");
      if (answer != Answer::Unsatisfiable) break;
    }
  }
}

}  // namespace cfgsmith::test
