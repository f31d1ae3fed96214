#include <fstream>

#include "solver/symmetry.hpp"
#include "tests/alloy/models.hpp"

namespace cfgsmith::test {

namespace {

std::filesystem::path realModel() { return referenceFile("StructuredDominanceCFG.als").value(); }

std::string withoutCommands(const std::string& text) { return text.substr(0, text.find("\nrun")); }

// That a definition of the file equals the built-in one of that name.
struct Claim {
  std::string name;
  std::string theirs;
  std::string builtIn;
  bool isRule = true;

  [[nodiscard]] std::string difference() const {
    return fmt::format(fmt::runtime(isRule ? "!(({}) <=> {})" : "some a, b: set Block | {} != {}"),
                       theirs, builtIn);
  }
};

std::vector<Claim> claimsOfEquality() {
  std::vector<Claim> claims;
  for (const alloy::Word& word : alloy::vocabulary().subspan(alloy::kSignatureWords)) {
    const std::string name(word.name);
    const std::string call = name + std::array{"", "[a]", "[a, b]"}.at(word.parameters);
    claims.push_back({name, call, "cfgsmith/" + call, false});
  }
  const auto add = [&](std::string_view name, std::string_view theirs) {
    claims.push_back({std::string(name), std::string(theirs), fmt::format("cfgsmith/{}", name)});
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

void collectConjuncts(Bit bit, std::vector<Bit>& conjuncts) {
  if (bit.inputs().empty()) conjuncts.push_back(bit);
  for (const Bit input : bit.inputs()) collectConjuncts(input, conjuncts);
}

// Z3 refutes the ways to break a rule far sooner one by one than all at once.
bool refutedByCases(SatSolver& solver, Bit goal, std::vector<Bit> assumed, int depth) {
  if (goal.isFalse()) return true;
  const std::size_t earlier = assumed.size();
  if (!goal.isTrue()) collectConjuncts(goal, assumed);
  if (depth == 0 || assumed.size() == earlier)
    return solver.solve(assumed) == Answer::Unsatisfiable;
  std::vector<Bit> denials;
  collectConjuncts(!std::ranges::max(std::span(assumed).subspan(earlier), {}, &Bit::code), denials);
  return std::ranges::all_of(
      denials, [&](Bit denial) { return refutedByCases(solver, !denial, assumed, depth - 1); });
}

bool provedAt(BlockId size, const Claim& claim, alloy::ModelFile& model) {
  Circuit circuit;
  Encoding any(circuit, Space::of(size, 4));
  const PredicateSet facts = claim.name == "OutDegree" ? withRole(Role::Signature) : 0;
  const Bit inSpace = any.wellFormed() && isInQueueOrder(any) && matches(any, facts);
  const auto never = [&](Bit premise, Bit goal, int depth) {
    SatSolver solver(circuit, 0);
    solver.require(inSpace && premise);
    return refutedByCases(solver, goal, {}, depth);
  };
  if (!claim.isRule) return never(model.formula(claim.difference()).encode(any), true, 0);
  const Bit theirs = model.formula(claim.theirs).encode(any);
  const Bit builtIn = model.formula(claim.builtIn).encode(any);
  return never(theirs, !builtIn, 3) && never(builtIn, !theirs, 3);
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
  for (const Claim& claim : claimsOfEquality()) {
    if (claim.name == "MergeDiffersFromContinue") continue;
    const char* const use = claim.isRule ? "" : "some a, b: set Block | some ";
    INFO(fmt::format("alloy/fingerprints.inc should have {{0x{:016x}, \"{}\"}}",
                     alloy::ModelFile(realModel(), claim.name)
                         .fingerprintOf(claim.theirs.substr(0, claim.theirs.find('['))),
                     claim.name));
    CHECK(model.fingerprintOf(use + claim.theirs) == model.fingerprintOf(use + claim.builtIn));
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
                                 {"branchSet + merge + continue", "branchSet + merge"}}) {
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
        claim.difference(),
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
    alloy::ModelFile model(realModel(), claim.name);
    for (BlockId size = 1; size <= kProvedUpTo; ++size) {
      INFO(claim.theirs << " at " << size << " blocks");
      REQUIRE(provedAt(size, claim, model));
    }
  }
}

TEST_CASE("The proof fails for a rule that differs", "[alloy][CFGSMITH_REFERENCE]") {
  alloy::ModelFile model(realModel(), "MultipleOutEdges");
  CHECK_FALSE(provedAt(3, {"", "MultipleOutEdges", "cfgsmith/OutDegree"}, model));
  CHECK_FALSE(provedAt(3, {"", "loopConstruct[a]", "cfgsmith/caseConstruct[a]", false}, model));
}

}  // namespace cfgsmith::test
