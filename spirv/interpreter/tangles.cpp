#include "spirv/interpreter/tangles.hpp"

#include <algorithm>
#include <bit>
#include <spirv/unified1/spirv.hpp>

namespace cfgsmith::interpreter {
namespace {

// Calls, loops and iterations from the outside in, and then the step; empty once ended. It only
// grows as an invocation runs, so nobody else can still join those with the least.
using Progress = std::vector<Cell>;

void measure(const Executable& executable, const Invocation& invocation, Progress& progress) {
  progress.push_back(invocation.next);
  for (std::uint32_t index = executable.scopeOfStep[invocation.next]; index != Scope::kNone;) {
    const Scope& scope = executable.scopes[index];
    progress.push_back(invocation.cells[scope.slot]);
    if (scope.parent == Scope::kNone) {
      index = executable.scopeOfStep[progress.back()];
    } else {
      progress.push_back(scope.start);
      index = scope.parent;
    }
  }
  std::ranges::reverse(progress);
}

// The cells of each lane of a subgroup, or null if it takes no part.
using Lanes = std::span<Cell* const>;

void scan(const Step& step, Lanes cluster, Cell undefined) {
  const auto [value, identity, kind, size] = step.operands;
  std::optional<Cell> total;
  for (Cell* const cells : cluster) {
    if (cells == nullptr) continue;
    const Cell before = total.value_or(cells[identity]);
    total = step.operation({before, cells[value], 0, 0, undefined, step.width, step.width}) &
            lowBits(step.width);
    cells[step.result] = kind == spv::GroupOperationExclusiveScan ? before : *total;
  }
  if (kind == spv::GroupOperationExclusiveScan || kind == spv::GroupOperationInclusiveScan) return;
  for (Cell* const cells : cluster) {
    if (cells != nullptr) cells[step.result] = total.value_or(0);
  }
}

Cell derivative(const Step& step, Lanes lanes, std::uint32_t lane, Cell undefined) {
  const auto quad = lanes.subspan(lane & ~3U, 4);
  if (std::ranges::count(quad, nullptr) > 0) return undefined;
  const auto [value, axis, kept, unused] = step.operands;
  const Cell from = quad[lane & kept][value];
  const Cell to = quad[(lane & kept) | axis][value];
  return floatOperation(spv::OpFSub)({to, from, 0, 0, undefined, step.width, step.width});
}

void executeInSubgroup(const Step& step, Lanes lanes, Cell undefined) {
  if (step.action == Action::Scan) {
    const std::size_t size =
        std::min<std::size_t>(std::bit_floor(step.operands[3] | 1), lanes.size());
    for (; !lanes.empty(); lanes = lanes.subspan(size)) scan(step, lanes.first(size), undefined);
  }
  for (std::uint32_t lane = 0; lane < lanes.size(); ++lane) {
    Cell* const cells = lanes[lane];
    if (cells == nullptr) continue;
    if (step.action == Action::Shuffle) {
      const Cell source = cells[step.operands[1]];
      const bool isThere = source < lanes.size() && lanes[source] != nullptr;
      cells[step.result] =
          isThere ? lanes[source][step.operands[0]] : undefined & lowBits(step.width);
    } else if (step.action == Action::Derivative) {
      cells[step.result] = derivative(step, lanes, lane, undefined) & lowBits(step.width);
    }
  }
}

void executeInTangle(const Executable& executable, std::span<Invocation> group,
                     std::span<const std::size_t> tangle) {
  const Step& step = executable.steps[group[tangle[0]].next];
  if (step.action == Action::Barrier && tangle.size() < group.size())
    throw Misbehaviour{"only part of a workgroup reaches a barrier"};
  const std::uint32_t size = executable.subgroupSize;
  for (auto member = tangle.begin(); member != tangle.end();) {
    const std::size_t subgroup = *member / size;
    std::array<Cell*, kLargestSubgroup> lanes{};
    for (; member != tangle.end() && *member / size == subgroup; ++member) {
      lanes[*member % size] = group[*member].cells.data();
      ++group[*member].next;
    }
    executeInSubgroup(step, std::span(lanes).first(size), executable.undefined);
  }
}

void findEarliest(std::span<const Progress> progress, std::vector<std::size_t>& tangle) {
  tangle.clear();
  for (std::size_t member = 0; member < progress.size(); ++member) {
    if (progress[member].empty()) continue;
    const auto order =
        tangle.empty() ? std::strong_ordering::less : progress[member] <=> progress[tangle[0]];
    if (std::is_lt(order)) tangle.clear();
    if (std::is_lteq(order)) tangle.push_back(member);
  }
}

}  // namespace

void runTogether(const Executable& executable, std::span<Invocation> group, Memory& memory,
                 bool backwards) {
  std::vector<Progress> progress(group.size());
  std::vector<std::size_t> tangle;
  tangle.reserve(group.size());
  for (std::size_t member = 0; member < group.size(); ++member) tangle.push_back(member);
  while (true) {
    if (backwards) std::ranges::reverse(tangle);
    for (const std::size_t member : tangle) {
      progress[member].clear();
      if (advance(executable, group[member], memory))
        measure(executable, group[member], progress[member]);
    }
    findEarliest(progress, tangle);
    if (tangle.empty()) return;
    executeInTangle(executable, group, tangle);
  }
}

}  // namespace cfgsmith::interpreter
