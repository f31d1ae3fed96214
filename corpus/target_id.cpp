#include "corpus/target_id.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

namespace cfgsmith {

TargetId TargetId::of(const std::string& name, std::string_view version) {
  // A driver is the same product however it is reached.
  const std::string family = isRemote(name) ? "vulkan" : familyOf(name);
  if (isCommand(name)) return {name, name};
  // Amber has a device only if it named one.
  const bool hasDevice = family == "vulkan" || family == "radv" ||
                         (family == "amber" && version.find(',') != std::string_view::npos);
  if (!hasDevice) return {name, family};
  // Such as `(LLVM 15.0.6, 256 bits)`, and then the driver's own version.
  static const RE2 kVersions(R"(\([^()]*\d\.\d[^()]*\)|,.*)", RE2::Latin1);
  std::string device(version);
  RE2::GlobalReplace(&device, kVersions, "");
  const auto words = absl::StrSplit(device, absl::ByAnyChar(" \t\n()\""), absl::SkipEmpty());
  return {name, family + "@" + absl::StrJoin(words, "-")};
}

}  // namespace cfgsmith
