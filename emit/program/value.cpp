#include "emit/program/value.hpp"

#include <fmt/format.h>

#include <vector>

namespace cfgsmith {

std::string textOf(const Datum& datum, ValueType type) {
  std::vector<std::string> lanes;
  for (std::uint32_t index = 0; index < type.lanes; ++index) {
    const Scalar scalar = type.lane(index).scalar;
    const std::uint64_t bits = datum.lane(scalar, index);
    lanes.push_back(scalar == Scalar::Float  ? fmt::to_string(floatFrom(bits))
                    : scalar == Scalar::Bool ? fmt::to_string(bits != 0)
                    : isSigned(scalar)       ? fmt::to_string(signExtended(bits, scalar))
                                             : fmt::to_string(bits));
  }
  return type.isComposite() ? fmt::format("({})", fmt::join(lanes, ",")) : lanes[0];
}

}  // namespace cfgsmith
