#pragma once

#include <optional>

#include "emit/program/program.hpp"

namespace cfgsmith {

// All that it takes to run a test and judge the result, with no program behind it.
struct Test {
  Words module;
  Features features;              // Some need support from the device.
  std::uint32_t invocations = 0;  // 0 if no path terminates, so that it may only be compiled.
  std::uint32_t workgroupSize = 1;
  std::uint32_t stride = 1;
  Words specialization;  // By SpecId.
  Words input;           // Binding 0.
  std::uint32_t filler = 0;
  Words expected;  // Binding 1, which starts full of `filler`.

  // For drivers' limits: at worst, how deeply branches nest once exits are turned into conditions.
  std::uint32_t nesting = 0;
  // Whether it ends even when a miscompiled branch takes it off its path.
  bool alwaysEnds = false;

  [[nodiscard]] std::uint32_t workgroups() const { return invocations / workgroupSize; }
};

Program makeProgram(const Recipe& recipe);
Test makeTest(const Program& program);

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
