#include <sstream>
#include "model/canonical.hpp"
#include "model/traversal.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

std::vector<Graph> readJson(const std::string& text) {
  std::istringstream input(text);
  std::vector<Graph> graphs;
  readJsonGraphs(input, "in", "", [&](Graph graph, const nlohmann::json&, std::size_t) {
    graphs.push_back(std::move(graph));
  });
  return graphs;
}

bool sameUpToRenaming(const Graph& left, const Graph& right) {
  BlockList order = completed({}, left.size());
  do {
    if (reordered(left, order) == right) return true;
  } while (std::ranges::next_permutation(order).found);
  return false;
}

}  // namespace

TEST_CASE("Renamings of a graph share one canonical form, unreachable blocks included", "[model]") {
  Random random(3);
  for (int round = 0; round < 4000; ++round) {
    Graph graph = randomGraph(random.between(1, round % 10 == 0 ? 30 : 6), random);
    if (random.oneIn(2)) graph[graph.entry] = {};
    INFO(toJson(graph));
    REQUIRE(canonical(graph) == canonical(renamed(graph, random)));
    if (graph.size() <= 5) REQUIRE(sameUpToRenaming(graph, canonical(graph)));
  }
}

TEST_CASE("Symmetric unreachable parts do not make the canonical form explode", "[model]") {
  Graph graph{0, std::vector<Block>(401)};
  for (BlockId id = 1; id < 201; ++id) graph[id].succ = {id % 200 + 1, id + 200};
  Random random(4);
  REQUIRE(canonical(graph) == canonical(renamed(graph, random)));
}

TEST_CASE("Successor order tells graphs apart", "[model]") {
  REQUIRE(fingerprint(canonical(graphOf("e:a,m/Sm a:m m:"))) !=
          fingerprint(canonical(graphOf("e:m,a/Sm a:m m:"))));
}

TEST_CASE("JSON is read however it is laid out", "[model]") {
  const Graph graph = graphOf("e:h h:c/Lm,c c:h,m m:");
  const std::string line =
      R"({"entry":0,"blocks":[{"succ":[1]},{"kind":"loop","succ":[2],"merge":3,"continue":2},{"succ":[1,3]},{"succ":[]}]})";
  REQUIRE(toJson(graph) == line);
  const std::string pretty = "{\r\n \"seed\": [1],\r\n" + line.substr(1);
  for (const std::string& text :
       {line + "\n" + line, "\xEF\xBB\xBF" + line + "\r\n\r\n" + pretty + "\r\n",
        "[" + line + ",\n" + pretty + "]"}) {
    CHECK(readJson(text) == std::vector{graph, graph});
  }
}

TEST_CASE("Bad JSON is refused with its line and cause", "[model]") {
  const auto error = [](const std::string& text) {
    return errorFrom([&] { readJson("\n" + text); });
  };
  CHECK(error(R"({"entry":0,"blocks":[{"succ":[7]}]})") ==
        "in:2: block 0 names block 7, but the last block is 0");
  CHECK(error(R"({"entry":0,"blocks":[{"succ":[-1]}]})") ==
        R"(in:2: block 0: "succ" holds -1, which is not a block number)");
  CHECK(error(R"({"entry":0,"blocks":[{"kind":"loop","succ":[],"merge":0}]})") ==
        R"(in:2: block 0: "continue" is missing)");
  CHECK(contains(error(R"({"entry":0,"blocks":[{"succ":[],"merge":0}]})"), "only a block with"));
  CHECK(error(R"({"entry":0,"blocks":[]})") == "in:2: the graph has no blocks");
  CHECK(error(R"({"entry":0,"blo)").starts_with("in:2: not valid JSON"));
  CHECK(contains(error(R"([{"entry":0,"blocks":[{"succ":[]}]})"), "ends inside an array"));
  CHECK(contains(error(std::string(100'000, '[')), "not valid JSON"));
}

}  // namespace cfgsmith::test
