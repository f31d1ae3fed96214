#pragma once

#include <nlohmann/json_fwd.hpp>

#include "emit/program/call_graph.hpp"

namespace cfgsmith {

// A graph in a corpus. One from a real shader remembers that, and an entry point keeps its callees.
struct Seed {
  CallGraph shader;
  std::string source;  // Such as `blur.spv:main`; empty unless it is from a shader.

  [[nodiscard]] const Graph& graph() const { return shader.functions[0]; }
};

// The graph's line, without a newline. All else is under the key `fromShader`.
std::string toJson(const Seed& seed);
// What the graph's line holds under that key; an empty seed if nothing. Throws an InputError.
Seed seedFromJson(const Graph& graph, const nlohmann::json& object);

}  // namespace cfgsmith
