#include <fmt/core.h>

#include "emit/program/evaluator.hpp"
#include "emit/test.hpp"

namespace cfgsmith {
namespace {

constexpr std::uint32_t kCodeMask = (1U << kCodeBits) - 1;

std::optional<std::pair<std::uint32_t, BlockId>> blockWithCode(const Program& program,
                                                               std::uint32_t word) {
  for (std::uint32_t index = 0; index < program.functions.size(); ++index) {
    const BlockId block = (word & kCodeMask) - program.functions[index].firstCode;
    if (block < program.functions[index].graph.size()) return std::pair(index, block);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Divergence> firstDivergence(const Program& program, const Test& test,
                                          const Words& actual) {
  const auto index = static_cast<std::uint32_t>(std::ranges::mismatch(test.expected, actual).in1 -
                                                test.expected.begin());
  if (index == test.expected.size()) return std::nullopt;
  const bool inRows = index < program.rowWords();
  Divergence result{inRows ? index / test.stride
                           : (index - program.rowWords()) % program.columns()};
  if (test.invocations > 0) {
    evaluate(program, result.invocation, [&](const Step& step) {
      result.expectedBlocks.emplace_back(step.function, step.block);
      if (step.recorded || program.isHashed())
        result.expectedPath.push_back(labelOf(step.function, step.block, step.iterations));
    });
  }
  if (inRows && program.isHashed()) {
    result.sentence = fmt::format(
        "invocation {} gave the hash {}, not {}, so it left its path or computed a wrong value",
        result.invocation, actual[index], test.expected[index]);
    return result;
  }
  const std::uint32_t departure = inRows ? index % test.stride : test.stride;
  const auto row =
      std::span(actual).subspan(std::size_t{result.invocation} * test.stride, test.stride);
  for (std::uint32_t step = 0; !program.isHashed() && step < row.size() && row[step] != test.filler;
       ++step) {
    const auto block = blockWithCode(program, row[step]);
    if (block) result.actualBlocks.push_back(*block);
    result.actualPath.push_back(step < departure ? result.expectedPath[step]
                                : block          ? labelOf(block->first, block->second)
                                                 : fmt::format("{:#x}", row[step]));
  }

  const auto describe = [&](const std::vector<std::string>& path) {
    return departure < path.size() ? "visit " + path[departure] : "stop";
  };
  if (!inRows) {
    const std::size_t cell = (index - program.rowWords()) / program.columns();
    result.sentence = fmt::format(
        "invocation {} took the right path, but left {} in {}, not {}", result.invocation,
        actual[index], cell < program.cells.size() ? program.cells[cell].name : "its output",
        test.expected[index]);
  } else if (departure > result.expectedPath.size()) {
    result.sentence = fmt::format(
        "invocation {} took the right path, but word {} of its row was overwritten with {}",
        result.invocation, departure, actual[index]);
  } else if (((actual[index] ^ test.expected[index]) & kCodeMask) == 0 &&
             departure < result.expectedPath.size()) {
    result.sentence = fmt::format("invocation {} reached {} with the value {}, not {}",
                                  result.invocation, result.expectedPath[departure],
                                  actual[index] >> kCodeBits, test.expected[index] >> kCodeBits);
  } else {
    const std::string after =
        departure == 0 ? "at the start" : "after " + result.expectedPath[departure - 1];
    result.sentence =
        fmt::format("invocation {}, {}, should {} but did {}", result.invocation, after,
                    describe(result.expectedPath), describe(result.actualPath));
  }
  return result;
}

}  // namespace cfgsmith
