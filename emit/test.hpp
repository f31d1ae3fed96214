#pragma once

#include <optional>

#include "emit/program/program.hpp"
#include "emit/test_data.hpp"

namespace cfgsmith {

Program makeProgram(const Recipe& recipe);
// Several make a pack. Each must be hashed, with planned routes, and all must have one version.
Test makeTest(std::span<const Program> programs);
inline Test makeTest(const Program& program) { return makeTest({&program, 1}); }

// One function's share of a test's `nesting`.
std::uint32_t worstNesting(const Graph& graph);

// The first point at which a trace differs from the expected one.
struct Divergence {
  std::uint32_t invocation = 0;
  std::vector<std::string> expectedPath;
  std::vector<std::string> actualPath;
  std::string sentence;
  // The blocks of each path, with their functions.
  std::vector<std::pair<std::uint32_t, BlockId>> expectedBlocks;
  std::vector<std::pair<std::uint32_t, BlockId>> actualBlocks;
};

// `actual` must be as long as the expected trace.
std::optional<Divergence> firstDivergence(const Program& program, const Test& test,
                                          const Words& actual);

}  // namespace cfgsmith
