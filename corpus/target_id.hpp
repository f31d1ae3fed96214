#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace cfgsmith {

// The part of a target's name before any path: `vulkan`, `spirv-opt` and so on.
inline std::string familyOf(std::string_view target) {
  return std::string(target.substr(0, target.find_first_of(":#")));
}

inline bool isCommand(std::string_view target) { return familyOf(target) == "command"; }
inline bool isRemote(std::string_view target) { return familyOf(target) == "remote"; }
inline bool isShellCommand(std::string_view target) {
  return isCommand(target) || isRemote(target);
}

// A name such as `vulkan` may lead to another device tomorrow, so it takes both to tell a target.
struct TargetId {
  std::string name;
  // What stays the same from one build to the next: a tool's family, such as `spirv-opt`, a family
  // and a device, such as `vulkan@llvmpipe`, or a command's whole name.
  std::string product;

  static TargetId of(const std::string& name, std::string_view version);
  auto operator<=>(const TargetId&) const = default;
};

}  // namespace cfgsmith
