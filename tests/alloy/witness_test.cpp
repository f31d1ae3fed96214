#include <fstream>

#include "model/canonical.hpp"
#include "tests/alloy/models.hpp"
#include "tests/alloy/random_model.hpp"

namespace cfgsmith::test {

namespace {

// The first line that `run` prints for a file that opens sketch.als; null if it proves there is
// none.
nlohmann::json firstInstance(const std::string& text, const std::string& options = "") {
  const ScratchFolder folder;
  writeFile(folder / "sketch.als", sketchText());
  writeFile(folder / "m.als", "open sketch\n" + text);
  const CommandResult result = shell(folder, "cfgsmith run m.als --command 0 " + options);
  INFO(result.err);
  REQUIRE(result.status == (result.out.empty() ? 1 : 0));
  return result.out.empty() ? nlohmann::json() : nlohmann::json::parse(result.out);
}

// As the paper's tools write a shader's graph.
std::string pinned(const Graph& graph) {
  std::vector<std::string> names;
  std::map<std::string, std::string> unions{
      {"HeaderBlock", "none"},   {"LoopHeader", "none"},       {"SwitchBlock", "none"},
      {"merge", "none -> none"}, {"continue", "none -> none"}, {"branch", "none -> none -> none"}};
  for (BlockId id = 0; id < graph.size(); ++id) {
    const Block& block = graph[id];
    const std::string& name = names.emplace_back(fmt::format("b{}", id));
    for (std::size_t slot = 0; slot < block.succ.size(); ++slot) {
      unions["branch"] += fmt::format(" + ({} -> ({} -> b{}))", name, slot, block.succ[slot]);
    }
    if (!block.isHeader()) continue;
    unions["HeaderBlock"] += " + " + name;
    unions["merge"] += fmt::format(" + ({} -> b{})", name, block.merge);
    if (block.kind == Kind::Switch) unions["SwitchBlock"] += " + " + name;
    if (block.kind != Kind::Loop) continue;
    unions["LoopHeader"] += " + " + name;
    unions["continue"] += fmt::format(" + ({} -> b{})", name, block.continueTarget);
  }
  std::string text = fmt::format("pred pinned {{ some disj {}: Block {{\nEntryBlock = b{}\n",
                                 fmt::join(names, ", "), graph.entry);
  for (const auto& [word, value] : unions) text += fmt::format("{} = {}\n", word, value);
  return text + "} }\n";
}

bool hasInstance(std::uint64_t seed, const ScratchFolder& folder) {
  return !instances(RandomModel(seed).text(), "0", 1, folder).empty();
}

}  // namespace

TEST_CASE("A witness is printed in the graph's own numbers", "[alloy]") {
  const auto line = firstInstance(R"(
    open util/ordering[Step]
    enum Colour { Red, Green }
    sig Step { at: one Block, colour: Colour }
    sig Forks in Block {} { #targets[this] = 2 }
    run {
      Tidy && some Forks && first.at = EntryBlock && first.colour = Red
      all s: Step - last | s.next.at in s.at.targets && s.next.colour != s.colour
      some rest: set Block, end: last.at | rest = Block - Step.at
    } for exactly 4 Block, 3 Step)");
  const Graph graph = graphFromJson(line);
  const auto& witness = line["witness"];
  CHECK(witness["Step"] == nlohmann::json{"Step$0", "Step$1", "Step$2"});
  CHECK(witness["colour"][1] == nlohmann::json{"Step$1", "Green$0"});
  CHECK(graph[witness["Forks"].at(0)].succ.size() == 2);
  const std::vector<BlockId> walk{witness["at"][0][1], witness["at"][1][1], witness["at"][2][1]};
  CHECK(walk[0] == graph.entry);
  CHECK(std::ranges::count(graph[walk[0]].succ, walk[1]) == 1);
  CHECK(std::ranges::count(graph[walk[1]].succ, walk[2]) == 1);
  CHECK(witness["end"] == walk[2]);
  CHECK(witness["rest"] == nlohmann::json{6 - walk[0] - walk[1] - walk[2]});
}

TEST_CASE("A counterexample names the blocks that break the assertion", "[alloy]") {
  const auto line =
      firstInstance("check { Tidy => all a: Block, b: a.targets | some b.targets } for 2");
  CHECK(line["witness"] == nlohmann::json{{"a", 0}, {"b", 1}});
}

TEST_CASE("Graphs are distinct whatever their witnesses, and all are found", "[alloy]") {
  const auto count = [](const std::string& more, const std::string& claim, std::uint64_t most) {
    return instances(
               sketchText() + more + "\nlast: run { Tidy && " + claim + " } for exactly 4 Block",
               "last", most)
        .size();
  };
  const std::size_t bipartite =
      count("", "no iden & (edges + ~edges).(edges + ~edges).(edges + ~edges)", 1000);
  CHECK(bipartite > 5);
  for (const std::uint64_t most : {1000U, 999U}) {
    CHECK(count("sig Odd in Block {}", "edges in Odd -> (Block - Odd) + (Block - Odd) -> Odd",
                most) == bipartite);
    CHECK(count("", "some odd: set Block | all a: Block, b: a.targets | one (a + b) & odd", most) ==
          bipartite);
  }
  CHECK(count("", "all a: Block | some s: set Block | s = a.targets", 1000) ==
        count("", "some Block", 1000));
}

TEST_CASE("Helpers that Alloy would refuse are refused with their place", "[alloy]") {
  const auto error = [](const std::string& more) {
    return errorFrom([&] { instances(sketchText() + more, "0"); });
  };
  CHECK(contains(error("sig Step {}"), "m.als:23:1: the command needs a scope for Step"));
  CHECK(contains(error("sig A extends B {} sig B extends A {}"), "is its own ancestor"));
  CHECK(contains(error("sig A extends Blok {}"),
                 "28:5: there is no signature Blok; did you mean Block?"));
  CHECK(contains(error("sig A extends SwitchBlock {}"), "nothing can extend the subset"));
  CHECK(contains(error("open util/ordering[SwitchBlock]"), "28:1: SwitchBlock is a subset"));
  CHECK(contains(error("open util/graph"), "takes 1 signatures"));
  CHECK(contains(error("one sig A, B { f: Block } fact { some f }"), "f has several meanings"));
}

TEST_CASE("Scopes and declarations mean what they do in Alloy", "[alloy]") {
  for (const char* text :
       {"one sig a, b, c, d extends Block {} run {}",
        "run { #Block = 4 } for 3 but exactly 4 LoopHeader",
        "run { #LoopHeader = 3 } for 3 Block, 2 HeaderBlock, exactly 3 LoopHeader",
        "open util/ordering[S] sig S extends Block {} run { #S = 4 } for 3 but 4 S",
        "open util/ordering[S] sig S { f: Block } run { first.f != last.f } for 2 but 300 S",
        "open sketch as again run again/Tidy",
        "run { max = 7 && min = -8 && signum[-3] = -1 && #(0 -> EntryBlock).delete[-1] = 1 }",
        "open util/boolean run { Xor[True, Not[True]] = Or[False, True] && isFalse[Nand[True, "
        "True]] }"}) {
    INFO(text);
    CHECK_FALSE(firstInstance(text).is_null());
  }
  for (const char* text : {"one sig a, b, c, d extends Block {} run { #Block > 4 }",
                           "open util/ordering[S] sig S {} run {} for 3 but 0 S",
                           "sig A = LoopHeader + SelectionHeader {} run { A != HeaderBlock }",
                           "one sig A { , f = Block - EntryBlock } run { #A.f = #Block }",
                           "one sig A { f = Block } run { A.f != Block }"}) {
    INFO(text);
    CHECK(firstInstance(text).is_null());
  }
}

TEST_CASE("A pinned switch may be wide", "[alloy]") {
  Graph graph = graphOf("e:m/Wm a:m m:");
  graph[0].succ.resize(600, 1);
  const std::string command = "run { pinned && cfgsmith/Valid } for 3 Block, ";
  CHECK(graphFromJson(firstInstance(pinned(graph) + command + "600 seq, 11 int")) ==
        canonical(graph));
  CHECK(firstInstance(pinned(graph) + command + "599 seq, 11 int").is_null());
}

TEST_CASE("A pinned graph of any size is judged at once", "[alloy]") {
  Random random(22);
  for (const BlockId size : {1U, 5U, 12U, 40U, 40U, 40U, 70U}) {
    const bool valid = random.oneIn(2);
    const Graph graph =
        renamed(valid ? clearlyValidGraph(size, random) : nearlyValidGraph(size, random), random);
    if (!matches(graph, withRole(Role::Signature))) continue;
    INFO(toJson(graph));
    const bool obeys = failing(graph, RuleSet::model().rules()).none();
    const auto ask = [&](const char* claim) {
      return firstInstance(
          pinned(graph) + fmt::format("run {{ pinned && {} }} for {} Block, 7 seq", claim, size),
          "--all");
    };
    CHECK(ask(obeys ? "not cfgsmith/Valid" : "cfgsmith/Valid").is_null());
    const auto line = ask(obeys ? "cfgsmith/Valid" : "not cfgsmith/Valid");
    REQUIRE(graphFromJson(line) == canonical(graph));
    BlockList order;
    for (BlockId id = 0; id < size; ++id) order.push_back(line["witness"][fmt::format("b{}", id)]);
    CHECK(reordered(graphFromJson(line), order) == graph);
  }
}

TEST_CASE("Pins that leave a choice give each graph that fits", "[alloy]") {
  const std::string pins =
      edited(pinned(graphOf("e:a,m/Sm a:b,n/Sn b:n n:m m:x x:")), "SwitchBlock = none", "");
  const auto count = [&](const char* scope) {
    return instances(sketchText() + pins + "last: run pinned for " + scope, "last").size();
  };
  CHECK(count("6 Block") == 4);
  CHECK(count("8 Block") == 12);
  CHECK(count("5 Block") == 0);
}

TEST_CASE("Random files get the verdicts that Alloy gave them", "[alloy]") {
  const ScratchFolder folder;
  writeFile(folder / "sketch.als", sketchText());
  const std::string verdicts = readFile(sourcePath("tests/fixtures/random-model-verdicts.txt"));
  std::uint64_t seed = 0;
  for (const char verdict : verdicts) {
    if (verdict == '\n') continue;
    INFO(RandomModel(seed).text());
    if (verdict != '-') CHECK(hasInstance(seed, folder) == (verdict == '1'));
    ++seed;
  }
  CHECK(seed >= 400);
}

TEST_CASE("Random files get the verdicts that Alloy gives them now",
          "[alloy][CFGSMITH_ALLOY_ASK]") {
  constexpr std::uint64_t kFirst = 1000;
  constexpr std::uint64_t kCount = 400;
  const ScratchFolder folder;
  writeFile(folder / "sketch.als", sketchText());
  for (std::uint64_t seed = kFirst; seed < kFirst + kCount; ++seed) {
    writeFile(folder / fmt::format("r{}.als", seed), RandomModel(seed).text());
  }
  std::istringstream answers(shell(folder, "\"$CFGSMITH_ALLOY_ASK\" r*.als").out);
  std::uint64_t seed = kFirst;
  std::uint64_t compared = 0;
  for (std::string answer; std::getline(answers, answer); ++seed) {
    if (answer != "instance" && answer != "none") continue;
    INFO(RandomModel(seed).text());
    CHECK(hasInstance(seed, folder) == (answer == "instance"));
    ++compared;
  }
  CHECK(compared > kCount * 9 / 10);
}

}  // namespace cfgsmith::test
