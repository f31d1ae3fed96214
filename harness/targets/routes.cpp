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
  // For later versions glslang may write invalid buffers, and from 1.6 its `discard` only demotes.
  constexpr SpirvVersion kNewestFromHlsl{3};
  CommandLine read = glslangLine({kGlslang, text, call.output}, test, kNewestFromHlsl);
  // Without -Od it runs spirv-opt on HLSL, whose bugs would pass for the translator's.
  read.insert(read.begin() + 1, {"-D", "-Od", "-e", "main", "-S", glslangStage(test.stage())});
  // HLSL has no specialisation constants, so SPIRV-Cross makes each a macro.
  for (std::size_t id = 0; id < test.specialization.size(); ++id)
    read.push_back(fmt::format("-DSPIRV_CROSS_CONSTANT_ID_{}={}u", id, test.specialization[id]));
  return {toHlslLine({call.program, call.input, text}), std::nullopt, std::move(read)};
}

// HLSL has one `discard` for both killing and demoting, and cannot ask for maximal reconvergence.
// glslang reads only its 32-bit integers.
std::optional<std::string> hlslObstacle(const Test& test) {
  static const Features kLacks{Feature::Ballots, Feature::Demote, Feature::Int16, Feature::Int64};
  const Features lacking = test.features.bits() & kLacks.bits();
  if (lacking != Features()) return lacking.names().front();
  std::set<std::uint32_t> floatTypes;
  for (const auto& [op, operands] : instructionsOf(test.module)) {
    if (op == spv::OpDecorate && operands[1] == spv::DecorationBuiltIn &&
        operands[2] == spv::BuiltInNumWorkgroups)
      return "the host must supply the number of workgroups";
    if (op == spv::OpTypeFloat) floatTypes.insert(operands[0]);
    // The macro would get its bits as an integer.
    if (op == spv::OpSpecConstant && floatTypes.contains(operands[0]))
      return "a float that is a specialisation constant";
  }
  return std::nullopt;
}

RouteLines nagaWgslLines(const ToolCall& call, const std::string& text, const Test& test) {
  return {nagaLine({call.program, call.input, text}, test), std::nullopt,
          nagaLine({call.program, text, call.output}, test)};
}

// naga writes for OpenGL, and its command line gives a binding only in the name of each resource.
RouteLines nagaGlslLines(const ToolCall& call, const std::string& text, const Test& test) {
  constexpr const char* kBindByName =
      R"(s/layout\(([^()]*\)[^()]* _group_([0-9]+)_binding_([0-9]+))/layout(set=\2, binding=\3, \1/g)";
  CommandLine write = nagaLine({call.program, call.input, text}, test);
  write.insert(write.end(), {"--profile", "core450", "--keep-coordinate-space"});
  CommandLine read = glslangLine({kGlslang, text, call.output}, test);
  // For gl_VertexID. It is slow, as a glslang that is kept loaded has not prepared for it.
  if (test.stage() == ShaderStage::Vertex) read = withFlag(std::move(read), "-R");
  return {std::move(write), CommandLine{kSed, "-zEi", kBindByName, text}, std::move(read)};
}

std::optional<std::string> glslObstacle(const Test& test) {
  if (test.needsOtherPipeline) return "it may have resources that only OpenGL can bind";
  return std::nullopt;
}

}  // namespace

std::span<const LaterRoute> laterRoutesOf(std::string_view target) {
  static const std::array kOfCross{
      LaterRoute{"HLSL", Reader::PartialGlslang, "hlsl", crossHlslLines, hlslObstacle}};
  static const std::array kOfNaga{
      LaterRoute{"WGSL", Reader::Translator, "wgsl", nagaWgslLines},
      LaterRoute{"GLSL", Reader::Glslang, "", nagaGlslLines, glslObstacle}};
  const std::string family = familyOf(target);
  if (family == "spirv-cross") return kOfCross;
  if (family == "naga") return kOfNaga;
  return {};
}

std::string textFileOn(const LaterRoute& route, const Test& test) {
  return route.ending.empty() ? glslFileName("out", test.stage())
                              : fmt::format("out.{}", route.ending);
}

std::optional<std::string> obstacleOn(const LaterRoute& route, const Test& test) {
  if (route.usesGlslang() && !findProgram(kGlslang)) return fmt::format("there is no {}", kGlslang);
  return route.obstacle != nullptr ? route.obstacle(test) : std::nullopt;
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
      route != nullptr ? route->usesGlslang() : familyOf(target) == "spirv-cross";
  return usesGlslang &&
         (fault.kind == FaultKind::WrongResult || fault.kind == FaultKind::InvalidOutput);
}

}  // namespace cfgsmith
