#include "emit/program/evaluator.hpp"

#include <fmt/format.h>

namespace cfgsmith {

std::string labelOf(std::uint32_t function, BlockId block,
                    std::span<const std::uint32_t> iterations) {
  return fmt::format("{}b{}{}", function == 0 ? "" : fmt::format("f{}.", function), block,
                     iterations.empty() ? "" : fmt::format("[{}]", fmt::join(iterations, ",")));
}

}  // namespace cfgsmith
