// What a module asks of the pipeline around it.
#pragma once

#include <array>
#include <map>

#include "spirv/module.hpp"

namespace cfgsmith {

// A descriptor set and a binding in it.
using BindingPoint = std::pair<std::uint32_t, std::uint32_t>;

inline constexpr BindingPoint kInputPoint{0, 0};
inline constexpr BindingPoint kTracePoint{0, 1};
inline constexpr BindingPoint kImagePoint{0, 2};

struct DeclaredBuffer {
  bool isUniform = false;
  std::uint64_t fixedWords = 0;
  std::uint64_t wordsPerElement = 0;  // Of the array with no length that it ends in, if any.
  bool hasFloats = false;
  bool hasIntegers = false;
};

struct ModuleInterface {
  std::map<BindingPoint, DeclaredBuffer> buffers;
  // The default of each specialisation constant by SpecId, unless it is not one word wide.
  std::map<std::uint32_t, std::optional<std::uint32_t>> specDefaults;
  std::array<std::uint32_t, 3> workgroupSize{1, 1, 1};
  // Why no pipeline of cfgsmith's suits it, as in `it has push constants`. Empty if one does.
  std::string obstacle;
};

// The module must be valid. `specialization` is by SpecId, and may bear on sizes.
ModuleInterface interfaceOf(const Words& module, const Words& specialization = {});

}  // namespace cfgsmith
