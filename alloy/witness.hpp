// Deciding a formula on a given graph.
#pragma once

#include <optional>

#include "alloy/formula.hpp"

namespace cfgsmith::alloy {

// Blocks that some outermost variables are known to stand for.
using Naming = std::vector<std::pair<const Term*, BlockId>>;

// Adds about the microseconds that it took to `work`, the same in every run.
bool holdsFor(const Formula& formula, const Graph& graph, const Naming& naming, std::size_t& work);
bool holdsFor(const Formula& formula, const Graph& graph, const Naming& naming = {});

// If the formula holds, a JSON object with values for its helpers and outermost variables.
std::optional<std::string> witnessFor(const Formula& formula, const Graph& graph,
                                      const Naming& naming = {});

}  // namespace cfgsmith::alloy
