// The JSON form of what findings store and workers are sent.
#pragma once

#include <nlohmann/json.hpp>

#include "corpus/finding.hpp"
#include "model/graph_json.hpp"

namespace cfgsmith {

// NOLINTBEGIN(readability-identifier-naming): the library finds these by name.
inline void to_json(nlohmann::json& out, const Graph& graph) {
  out = nlohmann::json::parse(toJson(graph));
}
inline void from_json(const nlohmann::json& in, Graph& graph) { graph = graphFromJson(in); }
inline void to_json(nlohmann::json& out, const Features& features) { out = features.names(); }
inline void from_json(const nlohmann::json& in, Features& features) {
  features = Features::named(in.get<std::vector<std::string>>());
}
inline void to_json(nlohmann::json& out, const CaseTags& marks) { out = marks.names(); }
inline void from_json(const nlohmann::json& in, CaseTags& marks) {
  marks = CaseTags::named(in).value_or(CaseTags());
}
inline void to_json(nlohmann::json& out, FaultKind kind) { out = nameOf(kind); }
inline void from_json(const nlohmann::json& in, FaultKind& kind) {
  kind = faultKindNamed(in.get<std::string>());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SpirvVersion, minor)
// A finding may have no tags.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Recipe, functions, features, version, seed, choices,
                                                tags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Case, recipe, passes)
// The module travels beside it, as bytes.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Test, features, invocations, workgroupSize, stride,
                                   specialization, input, filler, expected, nesting, alwaysEnds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, test, passes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fault, kind, signature, vague, message, trace)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Divergence, invocation, expectedPath, actualPath, sentence,
                                   expectedBlocks, actualBlocks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, target, targetVersion, skeletal, source, job, fault,
                                   marks, flaky)
// NOLINTEND(readability-identifier-naming)

// A path need not be UTF-8.
inline std::string dumped(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace cfgsmith
