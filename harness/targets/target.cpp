#include "harness/targets/target.hpp"

#include <absl/strings/numbers.h>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/spelling.hpp"

namespace cfgsmith {

// Each is defined in harness/targets.
using TargetFactory = std::unique_ptr<Target>(const TargetOptions&);
TargetFactory makeValidator, makeVulkan, makeRadv, makeOptimiser, makeCross, makeNaga, makeTint,
    makeAmber, makeCommand;

namespace {

enum class Argument : std::uint8_t { Program, Manifest, Text };

struct Family {
  std::string_view name;
  TargetFactory* make;
  Argument argument;
};

constexpr std::array kFamilies{
    Family{"spirv-val", makeValidator, Argument::Program},
    Family{"vulkan", makeVulkan, Argument::Manifest},
    Family{"radv", makeRadv, Argument::Text},
    Family{"spirv-opt", makeOptimiser, Argument::Program},
    Family{"spirv-cross", makeCross, Argument::Program},
    Family{"naga", makeNaga, Argument::Program},
    Family{"tint", makeTint, Argument::Program},
    Family{"amber", makeAmber, Argument::Program},
    Family{"command", makeCommand, Argument::Text},
};

std::pair<const Family&, TargetOptions> parse(std::string name) {
  const std::string familyName = familyOf(name);
  const auto* family = std::ranges::find(kFamilies, familyName, &Family::name);
  if (family == kFamilies.end()) {
    throw InputError("--target: '{}' is not a kind of target{}", familyName,
                     suggestion(familyName, namesIn(kFamilies)));
  }
  TargetOptions options;
  const std::size_t hash = name.rfind('#');
  if (std::uint32_t device = 0; family->argument == Argument::Manifest &&
                                hash != std::string::npos &&
                                absl::SimpleAtoi(name.substr(hash + 1), &device)) {
    options.device = device;
    name.resize(hash);
  }
  options.argument = name.substr(std::min(familyName.size() + 1, name.size()));
  return {*family, options};
}

}  // namespace

std::unique_ptr<Target> makeTarget(const std::string& name, const std::filesystem::path& scratch) {
  auto [family, options] = parse(name);
  options.scratch = scratch;
  return family.make(options);
}

std::string normalisedTarget(const std::string& name) {
  const auto [family, options] = parse(name);
  if (options.argument.empty() || family.argument == Argument::Text) return name;
  std::optional<std::filesystem::path> path = std::filesystem::absolute(options.argument);
  if (family.argument == Argument::Program && !isSharedLibrary(*path))
    path = findProgram(is_regular_file(*path) ? path->string() : options.argument);
  if (!path || !is_regular_file(*path)) {
    throw InputError("--target {}: {} is not {}", name, options.argument,
                     family.argument == Argument::Program ? "a program" : "a file");
  }
  return fmt::format("{}:{}{}", family.name, path->lexically_normal().string(),
                     name.substr(family.name.size() + 1 + options.argument.size()));
}

}  // namespace cfgsmith
