#include "harness/targets/routes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <spirv/unified1/spirv.hpp>

#include "corpus/target_id.hpp"
#include "support/process.hpp"

namespace cfgsmith {
namespace {

using Reader = LaterRoute::Reader;

constexpr std::string_view kByWayOf = "by way of ";

RouteLines crossHlslLines(const ToolCall& call, const std::string& text, const Test& test) {
  CommandLine read = glslangLine({kGlslang, text, call.output}, test);
  // Without -Od it runs spirv-opt on HLSL, whose bugs would pass for the translator's.
  read.insert(read.begin() + 1, {"-D", "-Od", "-e", "main", "-S", glslangStage(test.stage())});
  // HLSL has no specialisation constants, so SPIRV-Cross makes each a macro.
  for (std::size_t id = 0; id < test.specialization.size(); ++id)
    read.push_back(fmt::format("-DSPIRV_CROSS_CONSTANT_ID_{}={}u", id, test.specialization[id]));
  return {toHlslLine({call.program, call.input, text}), std::nullopt, std::move(read)};
}

RouteLines nagaWgslLines(const ToolCall& call, const std::string& text, const Test&) {
  return {nagaLine({call.program, call.input, text}), std::nullopt,
          nagaLine({call.program, text, call.output})};
}

// naga writes for OpenGL. Its command line gives a binding only in the name of each resource, and
// -R has glslang take OpenGL's built-ins.
RouteLines nagaGlslLines(const ToolCall& call, const std::string& text, const Test& test) {
  constexpr const char* kBindByName =
      R"(s/layout\(([^()]*\)[^()]* _group_([0-9]+)_binding_([0-9]+))/layout(set=\2, binding=\3, \1/g)";
  CommandLine write = nagaLine({call.program, call.input, text});
  write.insert(write.end(), {"--profile", "core450", "--keep-coordinate-space"});
  return {std::move(write), CommandLine{"sed", "-zEi", kBindByName, text},
          withFlag(glslangLine({kGlslang, text, call.output}, test), "-R")};
}

// A test gives only their bits.
bool hasFloatSpecConstant(const Words& module) {
  std::set<std::uint32_t> floatTypes;
  for (const auto& [op, operands] : instructionsOf(module)) {
    if (op == spv::OpTypeFloat) floatTypes.insert(operands[0]);
    if (op == spv::OpSpecConstant && floatTypes.contains(operands[0])) return true;
  }
  return false;
}

}  // namespace

std::span<const LaterRoute> laterRoutesOf(std::string_view target) {
  // HLSL has one `discard` for both killing and demoting, and cannot ask for maximal reconvergence.
  // glslang reads no integers of other widths in it.
  static const std::array kOfCross{
      LaterRoute{"HLSL",
                 Reader::PartialGlslang,
                 {Feature::Ballots, Feature::Demote, Feature::Int16, Feature::Int64},
                 [](ShaderStage) { return std::string("out.hlsl"); },
                 crossHlslLines}};
  static const std::array kOfNaga{
      LaterRoute{"WGSL",
                 Reader::Translator,
                 {},
                 [](ShaderStage) { return std::string("out.wgsl"); },
                 nagaWgslLines},
      LaterRoute{"GLSL",
                 Reader::Glslang,
                 {},
                 [](ShaderStage stage) { return glslFileName("out", stage); },
                 nagaGlslLines}};
  const std::string family = familyOf(target);
  if (family == "spirv-cross") return kOfCross;
  if (family == "naga") return kOfNaga;
  return {};
}

std::optional<std::string> obstacleOn(const LaterRoute& route, const Test& test) {
  const Features lacking = test.features.bits() & route.lacks.bits();
  if (lacking != Features()) return lacking.names().front();
  if (route.reader != Reader::Translator && !findProgram(kGlslang))
    return fmt::format("there is no {}", kGlslang);
  if (!test.specialization.empty() && hasFloatSpecConstant(test.module))
    return "a specialised float";
  return std::nullopt;
}

std::string underRoute(std::string_view language, const std::string& text) {
  if (language.empty()) return text;
  return fmt::format("{}{}{}{}", kByWayOf, language, text.empty() ? "" : ": ", text);
}

std::string_view languageIn(const Fault& fault) {
  const std::string_view lead =
      std::string_view(fault.signature).substr(0, fault.signature.find(':'));
  return lead.starts_with(kByWayOf) ? lead.substr(kByWayOf.size()) : "";
}

const LaterRoute* laterRouteOf(std::string_view target, const Fault& fault) {
  const std::span<const LaterRoute> routes = laterRoutesOf(target);
  const auto found = std::ranges::find(routes, languageIn(fault), &LaterRoute::language);
  return found == routes.end() ? nullptr : &*found;
}

bool mayBeGlslangs(std::string_view target, const Fault& fault) {
  const LaterRoute* const route = laterRouteOf(target, fault);
  const bool usesGlslang =
      route != nullptr ? route->reader != Reader::Translator : familyOf(target) == "spirv-cross";
  return usesGlslang &&
         (fault.kind == FaultKind::WrongResult || fault.kind == FaultKind::InvalidOutput);
}

}  // namespace cfgsmith
