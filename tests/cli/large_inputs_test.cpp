// Inputs at the stated limits, and beyond them.
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

Graph nestOfLoops(BlockId depth) {
  Graph graph{0, std::vector<Block>(1 + 3 * depth)};
  graph[0].succ = {1};
  for (BlockId header = 1; header <= depth; ++header) {
    const BlockId latch = header + depth;
    const BlockId merge = latch + depth;
    graph[header] = {Kind::Loop, {header < depth ? header + 1 : latch, merge}, merge, latch};
    graph[latch].succ = {header};
    if (header > 1) graph[merge].succ = {latch - 1};
  }
  return graph;
}

std::string repeated(std::string_view piece, std::size_t times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

}  // namespace

TEST_CASE("stats knows the longest chain of unreachable blocks under any numbering", "[cli]") {
  Graph chain{0, std::vector<Block>(kMaxBlocks)};
  for (BlockId id = 1; id + 1 < kMaxBlocks; ++id) chain[id].succ = {id + 1};
  Random random(71);
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(chain) + toJson(renamed(chain, random)));
  const nlohmann::json stats = summary(folder, "cfgsmith stats g.json --json", 0);
  CHECK((stats["graphs"] == 2 && stats["distinct"] == 1));
}

TEST_CASE("stats takes a nest as deep as SPIR-V allows", "[cli]") {
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(nestOfLoops(1023)));
  const nlohmann::json stats = summary(folder, "cfgsmith stats g.json --json", 0);
  CHECK((stats["valid"] == 1 && stats["deepest"] == 1023 && stats["traits"]["loop-in-loop"] == 1));
}

TEST_CASE("A phi with more ways in than an instruction can hold is refused", "[cli]") {
  constexpr BlockId kBreaks = 33'000;
  Graph graph = graphOf("e:h h:c/Lm,c c:h m:");
  const BlockId merge = graph[1].merge;
  for (BlockId count = 0; count < kBreaks; ++count)
    graph.blocks.push_back({Kind::Plain, {std::exchange(graph[1].succ[0], graph.size()), merge}});
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(graph));
  const CommandResult result =
      shell(folder, "cfgsmith emit g.json --as spv --features phi --out o");
  CHECK((result.status == 2 && contains(result.err, "needs an OpPhi of")));
}

TEST_CASE("svg draws every block and box at its limit, however tangled the graph", "[cli]") {
  Random random(72);
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(nestOfLoops(333)) + toJson(clearlyValidGraph(1000, random)) +
                                   toJson(randomGraph(1000, random)));
  REQUIRE(shell(folder, "cfgsmith emit g.json --as svg --out o").status == 0);
  CHECK(shell(folder, "grep -hc 'class=\"node\"' o/*").out == "1000\n1000\n1000\n");
  CHECK(shell(folder, "grep -c '>loop<' o/graph_000000.svg").out == "333\n");
}

TEST_CASE("The largest graph is read back from JSON and from XML", "[cli]") {
  Graph graph{0, std::vector<Block>(kMaxBlocks, {Kind::Loop, {1, 2}, 3, 4})};
  const ScratchFolder folder;
  writeFile(folder / "g.json", toJson(graph));
  REQUIRE(shell(folder,
                "cfgsmith emit g.json --as alloy-xml --out x && cfgsmith emit x --as json --out j")
              .status == 0);
  CHECK(graphFromJson(nlohmann::json::parse(readFile(folder / "j/graph_000000.json"))) == graph);
}

TEST_CASE("A file of more pieces than any graph has is refused before it fills memory", "[cli]") {
  const ScratchFolder folder;
  writeFile(folder / "deep.json", "{\"a\":" + repeated("[", 2'100'000));
  writeFile(folder / "long.json", "{\"blocks\":[" + repeated("{},", 1'100'000) + "{}]}");
  writeFile(folder / "long.xml", "<alloy>" + repeated("<a/>", 5'100'000) + "</alloy>");
  const CommandResult result = shell(folder, "cfgsmith stats deep.json long.json long.xml");
  CHECK(result.status == 2);
  for (const char* error : {"deep.json:1: one JSON value has more than the limit of 2000000 items",
                            "long.json:1: one JSON value has more than the limit of 2000000 items",
                            "long.xml: more than the limit of 5000000 tags and attributes"})
    CHECK(contains(result.err, error));
}

TEST_CASE("emit writes the same files with any number of jobs, up to the first error", "[cli]") {
  const ScratchFolder folder;
  CHECK(shell(folder,
              "cfgsmith generate --blocks 10 --count 600 --seed 1 > g.jsonl && for jobs in 1 5; do "
              "cfgsmith emit g.jsonl --as amber --jobs $jobs --out $jobs; done; diff -r 1 5 && ls "
              "5 | wc -l")
            .out == "600\n");
  const std::string small = toJson(graphOf("e:"));
  writeFile(folder / "g.json", small + toJson(nestOfLoops(400)) + small);
  const CommandResult result =
      shell(folder, "cfgsmith emit g.json --as svg --jobs 3 --out o; ls o");
  CHECK((result.out == "graph_000000.svg\n" && contains(result.err, "limited to 1000 blocks")));
}

}  // namespace cfgsmith::test
