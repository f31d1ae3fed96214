#pragma once

#include <string>
#include <string_view>

#include "model/graph.hpp"

namespace cfgsmith::alloy {

// Reads an instance of the model as Alloy 4.2 or 6 writes it. Errors name `source`.
Graph graphFromXml(std::string_view xml, const std::string& source);

// The number in each atom's name is its block's, so reading the result gives the same graph.
std::string toXml(const Graph& graph);

}  // namespace cfgsmith::alloy
