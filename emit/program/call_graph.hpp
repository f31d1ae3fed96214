#pragma once

#include <functional>

#include "spirv/graphs.hpp"

namespace cfgsmith {

struct Call {
  std::uint32_t caller;
  BlockId block;
  std::uint32_t callee;

  bool operator==(const Call&) const = default;
};

// A function, and all that it calls directly or not.
struct CallGraph {
  std::vector<Graph> functions;  // Callers before callees.
  std::vector<Call> calls;       // Those of one block are in the order in which it makes them.

  static CallGraph of(Graph graph);
  // Of one of a module's functions. Recursive calls, and callees that have no graph, are left out.
  static CallGraph of(const std::vector<FunctionGraph>& module, std::uint32_t root);

  // With only callees that pass the test, and only as many calls as a driver can soon inline.
  [[nodiscard]] CallGraph within(const std::function<bool(const Graph&)>& isUsable) const;
  [[nodiscard]] std::size_t blockCount() const;
  // The most calls in progress at once.
  [[nodiscard]] std::uint32_t depth() const;
};

// With each function's blocks in canonical order.
CallGraph canonical(const CallGraph& shader);
// That of the graph alone if there are no calls.
std::uint64_t fingerprint(const CallGraph& shader);

}  // namespace cfgsmith
