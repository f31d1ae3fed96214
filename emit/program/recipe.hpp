#pragma once

#include <optional>

#include "emit/program/call_graph.hpp"
#include "emit/program/features.hpp"
#include "model/graph.hpp"
#include "model/predicate.hpp"
#include "support/random.hpp"

namespace cfgsmith {

// The successor that an invocation takes at each branch that it steers, by position in `succ`.
// When they run out, it heads for the nearest return.
using Choices = std::vector<std::uint32_t>;

// All that is particular to one invocation.
struct Route {
  Choices choices;
  std::uint32_t input = 0;  // The word that its data starts from.

  bool operator==(const Route&) const = default;
};

// All that decides a test.
struct Recipe {
  std::vector<Graph>
      functions;  // The entry point first, and callers before callees. All must be valid.
  Features features;
  SpirvVersion version;
  std::uint64_t seed = 0;
  std::vector<Route> routes;  // One per invocation; if empty, they are planned.

  // By function and block. What a block does follows from the seed and its tag, so it stays the
  // same when others are removed. A block without one goes by its place.
  std::vector<std::vector<std::uint32_t>> tags;

  // A real shader's calls, as the tags of the calling block and of the callee's entry. A function
  // that none of these calls is called by the one before it.
  std::vector<std::array<std::uint32_t, 2>> calls;

  // The keys of variables and statements that the test would otherwise have.
  std::vector<std::uint32_t> omitted;
  bool isLean = false;  // It has only the first half of each kind of variable.

  // Adds callers and callees if the features ask for calls, and drops what the graph cannot have.
  static Recipe of(Graph graph, Features features, SpirvVersion version, std::uint64_t seed);
  // If the features ask for calls and the shader has some that can be tested, it keeps its own.
  static Recipe of(const CallGraph& shader, Features features, SpirvVersion version,
                   std::uint64_t seed);

  // The largest function: the graph that a finding is filed under.
  [[nodiscard]] const Graph& subject() const;
  [[nodiscard]] std::uint32_t tagOf(std::size_t function, BlockId block) const;
  // A block draws for each feature from a stream of its own, so that the reducer can take away one
  // block or feature without disturbing the rest.
  [[nodiscard]] Random streamOf(std::size_t function, BlockId block, Feature feature) const;
  // The rest of the stream, if the block gets the feature.
  [[nodiscard]] std::optional<Random> sometimes(std::size_t function, BlockId block,
                                                Feature feature, std::uint32_t odds) const;
  // Those of `calls` whose block and callee are still there.
  [[nodiscard]] std::vector<Call> givenCalls() const;
  // Whether its graphs can have its features.
  [[nodiscard]] bool isConsistent() const;
  [[nodiscard]] BlockId blockCount() const;
  bool operator==(const Recipe&) const = default;
};

// Its graph, features and seed, as lines for a comment.
std::string describe(const Recipe& recipe);

// Whether some path of branches leads from the entry to a return.
bool terminates(const Graph& graph);

// Whether the specification clearly allows the graph, so that a driver must handle it.
bool clearlyValid(const Graph& graph, SpirvVersion version = {});

// The choices that follow these blocks. Throws an InputError unless they are a path from the entry.
Choices choicesAlong(const Graph& graph, const std::vector<BlockId>& path,
                     std::span<const std::string> blockNames = {});

}  // namespace cfgsmith
