#include "emit/program/call_graph.hpp"

#include <ranges>

#include "model/canonical.hpp"
#include "support/random.hpp"

namespace cfgsmith {
namespace {

// What the calls lead to from the root, renumbered so that callers come first.
template <class GraphOf>
CallGraph reachedFrom(std::uint32_t root, std::size_t count, const std::vector<Call>& calls,
                      GraphOf graphOf) {
  Adjacency callees(count);
  for (const Call& call : calls) callees[call.caller].push_back(call.callee);
  CallGraph reached;
  std::vector<std::uint32_t> places(count, kNoBlock);
  for (const std::uint32_t index : reversePostorder(callees, root)) {
    places[index] = static_cast<std::uint32_t>(reached.functions.size());
    reached.functions.push_back(graphOf(index));
  }
  for (const auto& [caller, block, callee] : calls) {
    if (places[caller] < places[callee] && places[callee] != kNoBlock)
      reached.calls.push_back({places[caller], block, places[callee]});
  }
  return reached;
}

std::vector<Call> byCaller(std::vector<Call> calls) {
  std::stable_sort(calls.begin(), calls.end(), [](const Call& left, const Call& right) {
    return std::pair(left.caller, left.block) < std::pair(right.caller, right.block);
  });
  return calls;
}

}  // namespace

CallGraph CallGraph::of(Graph graph) {
  CallGraph alone;
  alone.functions.push_back(std::move(graph));
  return alone;
}

CallGraph CallGraph::of(const std::vector<FunctionGraph>& module, std::uint32_t root) {
  std::vector<Call> calls;
  for (std::uint32_t caller = 0; caller < module.size(); ++caller) {
    for (const auto& [block, callee] : module[caller].calls) {
      if (module[callee].shapeless() == nullptr) calls.push_back({caller, block, callee});
    }
  }
  return reachedFrom(root, module.size(), calls,
                     [&](std::uint32_t index) { return module[index].graph; });
}

CallGraph CallGraph::within(const std::function<bool(const Graph&)>& isUsable) const {
  constexpr std::size_t kMostInlinedBlocks = 2000;
  std::vector<bool> usable;
  std::vector<std::size_t> inlined(functions.size());
  usable.reserve(functions.size());
  for (const Graph& function : functions) usable.push_back(isUsable(function));
  std::vector<Call> kept;
  // Callees first, so that their sizes are final.
  const std::vector<Call> ordered = byCaller(calls);
  for (const Call& call : std::views::reverse(ordered)) {
    const std::size_t total =
        inlined[call.caller] + functions[call.callee].size() + inlined[call.callee];
    if (!usable[call.callee] || total > kMostInlinedBlocks) continue;
    inlined[call.caller] = total;
    kept.push_back(call);
  }
  std::ranges::reverse(kept);
  return reachedFrom(0, functions.size(), kept,
                     [&](std::uint32_t index) { return functions[index]; });
}

std::size_t CallGraph::blockCount() const {
  std::size_t count = 0;
  for (const Graph& function : functions) count += function.size();
  return count;
}

std::uint32_t CallGraph::depth() const {
  std::vector<std::uint32_t> depths(functions.size());
  for (const Call& call : byCaller(calls))
    depths[call.callee] = std::max(depths[call.callee], depths[call.caller] + 1);
  return std::ranges::max(depths);
}

CallGraph canonical(const CallGraph& shader) {
  if (shader.calls.empty()) return CallGraph::of(canonical(shader.functions[0]));
  CallGraph result;
  std::vector<std::vector<BlockId>> numbers;
  for (const Graph& function : shader.functions) {
    const BlockList order = canonicalOrder(function);
    result.functions.push_back(reordered(function, order));
    numbers.emplace_back(function.size());
    for (BlockId place = 0; place < order.size(); ++place) numbers.back()[order[place]] = place;
  }
  for (const auto& [caller, block, callee] : shader.calls) {
    // An edit may have taken the block away.
    if (block < numbers[caller].size())
      result.calls.push_back({caller, numbers[caller][block], callee});
  }
  result.calls = byCaller(std::move(result.calls));
  return result;
}

std::uint64_t fingerprint(const CallGraph& shader) {
  std::uint64_t hash = fingerprint(shader.functions[0]);
  for (const Graph& callee : std::span(shader.functions).subspan(1))
    hash = Random(hash, fingerprint(callee)).next();
  for (const auto& [caller, block, callee] : shader.calls)
    hash = Random(Random(hash, block).next(), std::uint64_t{caller} << 32 | callee).next();
  return hash;
}

}  // namespace cfgsmith
