#pragma once

#include <functional>
#include <istream>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "model/graph.hpp"

namespace cfgsmith {

// Appends the graph as one JSON object, without a newline.
void appendJson(const Graph& graph, std::string& out);
std::string toJson(const Graph& graph);

// Throws an InputError that names the block and key at fault.
Graph graphFromJson(const nlohmann::json& object);

// Streams the graphs of a run of JSON objects or arrays of them, however they are laid out, with
// the line on which each value starts. Errors name `source` and the line.
// `start` is what has been taken from the stream already.
using OnJsonGraph = std::function<void(Graph, const nlohmann::json& object, std::size_t line)>;
void readJsonGraphs(std::istream& input, const std::string& source, std::string start,
                    const OnJsonGraph& onGraph);

}  // namespace cfgsmith
