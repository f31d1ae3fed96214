#include "spirv/interpreter/invocation.hpp"

#include <algorithm>

#include "spirv/interpreter/auditor.hpp"

namespace cfgsmith::interpreter {
namespace {

constexpr Cell kOffsetBits = lowBits(32);

// The cells from a pointer to the end of its space, of which there must be `count`.
std::span<Cell> cellsFrom(const Memory& memory, Cell pointer, std::uint32_t count) {
  const Cell space = pointer >> 32;
  const Cell offset = pointer & kOffsetBits;
  if (space >= kSpaces || offset + count > memory[space].size())
    throw Misbehaviour{"it accesses memory out of bounds"};
  return memory[space].subspan(offset);
}

// Only an access misbehaves, as an optimiser may compute a pointer ahead of its guard.
Cell indexed(Cell pointer, std::int64_t index, std::uint32_t stride, std::uint32_t length) {
  constexpr std::int64_t kFarthest = std::int64_t{1} << 30;
  const bool fits =
      length > 0 ? index >= 0 && index < length : index > -kFarthest && index < kFarthest;
  const Cell moved = pointer + static_cast<Cell>(index) * stride;
  return fits && moved >> 32 == pointer >> 32 ? moved : pointerTo(Space::None, 0);
}

void copyCells(const Cell* from, std::uint32_t count, Cell* to) {
  if (count == 1) {
    *to = *from;
  } else if (from != to) {
    std::copy_n(from, count, to);
  }
}

template <bool IsAudited>
bool takeSteps(const Executable& executable, Invocation& invocation, Memory& memory) {
  memory[static_cast<std::size_t>(Space::Own)] = invocation.cells;
  Cell* const cells = invocation.cells.data();
  const Step* const steps = executable.steps.data();
  std::uint32_t next = invocation.next;
  const auto jump = [&](Cell target) {
    if (invocation.jumpsLeft-- == 0) throw Misbehaviour{"it never ends"};
    next = static_cast<std::uint32_t>(target);
  };
  while (true) {
    const Step& step = steps[next++];
    if constexpr (IsAudited) invocation.auditor->before(step, invocation);
    const auto [a, b, c, d] = step.operands;
    Cell& result = cells[step.result];
    switch (step.action) {
      case Action::Copy: copyCells(cells + a, step.count, &result); break;
      case Action::Compute:
        result = step.operation({cells[a], cells[b], cells[c], cells[d], executable.undefined,
                                 step.width, step.resultWidth}) &
                 lowBits(step.resultWidth);
        break;
      case Action::Index:
        result = indexed(cells[a], signExtended(cells[b], step.width), step.count, c);
        break;
      case Action::Load:
        copyCells(cellsFrom(memory, cells[a], step.count).data(), step.count, &result);
        break;
      case Action::Store:
        if (cells[kHelperSlot] == 0 || cells[a] < pointerTo(Space::Input, 0))
          copyCells(cells + b, step.count, cellsFrom(memory, cells[a], step.count).data());
        break;
      case Action::Length: result = cellsFrom(memory, cells[a], 0).size() / step.count; break;
      case Action::Jump: jump(a); break;
      case Action::Branch: jump(cells[a] != 0 ? b : c); break;
      case Action::Switch: {
        const auto cases = std::span(executable.cases).subspan(c, step.count);
        const auto found = std::ranges::find(cases, cells[a], &SwitchCase::literal);
        jump(found == cases.end() ? b : found->target);
        break;
      }
      case Action::Call:
        result = next - 1;
        jump(a);
        break;
      case Action::Return: jump(cells[a] + 1); break;
      case Action::End: return false;
      case Action::Unreachable: throw Misbehaviour{"it executes OpUnreachable"};
      case Action::Unsupported: throw Unsupported{a};
      default: invocation.next = next - 1; return true;
    }
  }
}

}  // namespace

bool advance(const Executable& executable, Invocation& invocation, Memory& memory) {
  return invocation.auditor == nullptr ? takeSteps<false>(executable, invocation, memory)
                                       : takeSteps<true>(executable, invocation, memory);
}

}  // namespace cfgsmith::interpreter
