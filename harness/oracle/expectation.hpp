// What a validator must say of a graph. Only the specification can put it in the wrong.
#pragma once

#include <optional>

#include "model/graph.hpp"
#include "spirv/module.hpp"

namespace cfgsmith {

struct Expectation {
  enum class Must : std::uint8_t { Accept, Reject, Either };

  Must must;
  PredicateSet broken;     // Those that it must notice.
  std::string difference;  // Why either verdict is fine, or that the model disagrees.
};

Expectation expectationFor(const Graph& graph, SpirvVersion version);

// Why a tool's output is not valid, if it is not. The linked validator has control-flow bugs of its
// own, so the specification's rules have the last word on control flow.
std::optional<std::string> outputError(const Words& output);

}  // namespace cfgsmith
