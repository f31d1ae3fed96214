#include "corpus/seed.hpp"

#include <nlohmann/json.hpp>

#include "model/graph_json.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

constexpr const char* kSeedKey = "fromShader";

Call callFromJson(const nlohmann::json& triple, const std::vector<Graph>& functions) {
  const auto isIndex = [&](std::size_t place, std::size_t count) {
    return triple[place].is_number() && triple[place] >= 0 && triple[place] < count &&
           triple[place] == triple[place].get<std::size_t>();
  };
  if (!triple.is_array() || triple.size() != 3 || !isIndex(2, functions.size()) ||
      !isIndex(0, triple[2]) || !isIndex(1, functions[triple[0]].size()))
    throw InputError("each call must be [function, its block, a later function]");
  return {triple[0], triple[1], triple[2]};
}

}  // namespace

std::string toJson(const Seed& seed) {
  std::string line = toJson(seed.graph());
  if (seed.source.empty() && seed.shader.calls.empty()) return line;
  nlohmann::ordered_json more{{"source", printable(seed.source)}};
  for (const Graph& callee : std::span(seed.shader.functions).subspan(1))
    more["callees"].push_back(nlohmann::ordered_json::parse(toJson(callee)));
  for (const auto& [caller, block, callee] : seed.shader.calls)
    more["calls"].push_back({caller, block, callee});
  return line.insert(line.size() - 1, fmt::format(",\"{}\":{}", kSeedKey, more.dump()));
}

Seed seedFromJson(const Graph& graph, const nlohmann::json& object) {
  const auto more = object.find(kSeedKey);
  if (more == object.end()) return {};
  Seed seed{CallGraph::of(graph)};
  const auto listAt = [&](const char* key) -> const nlohmann::json& {
    static const nlohmann::json kNone = nlohmann::json::array();
    return more->contains(key) ? more->at(key) : kNone;
  };
  try {
    seed.source = more->at("source");
    for (const nlohmann::json& callee : listAt("callees"))
      seed.shader.functions.push_back(graphFromJson(callee));
    for (const nlohmann::json& call : listAt("calls"))
      seed.shader.calls.push_back(callFromJson(call, seed.shader.functions));
  } catch (const std::exception& error) {
    throw InputError("\"{}\": {:.200}", kSeedKey, error.what());
  }
  return seed;
}

}  // namespace cfgsmith
