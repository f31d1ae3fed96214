#pragma once

#include "cli/options.hpp"

namespace cfgsmith::cli {

// --rules and --spirv-version.
struct RuleOptions {
  std::string name;
  std::optional<SpirvVersion> version;

  void declare(Options& options, const std::string& defaultHelp) {
    options
        .choice("--rules", name, {"alloy", "spirv"},
                "The Alloy model as written, or the specification's rules (default: " +
                    defaultHelp + ")")
        .version(version, "The version for --rules spirv (default: a module's own, else 1.0)");
  }

  // `moduleVersion` is set for a graph that was read from SPIR-V.
  [[nodiscard]] bool bySpecification(std::optional<SpirvVersion> moduleVersion = {}) const {
    return name.empty() ? moduleVersion || version : name == "spirv";
  }
  [[nodiscard]] RuleSet rules(std::optional<SpirvVersion> moduleVersion = {}) const {
    if (!bySpecification(moduleVersion)) return RuleSet::model();
    return RuleSet::specification(version.value_or(moduleVersion.value_or(SpirvVersion())));
  }
};

}  // namespace cfgsmith::cli
