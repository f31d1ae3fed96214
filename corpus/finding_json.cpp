#include "corpus/finding_json.hpp"

#include "model/graph_json.hpp"
#include "support/error.hpp"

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
inline void to_json(nlohmann::json& out, FaultKind kind) { out = nameOf(kind); }
inline void from_json(const nlohmann::json& in, FaultKind& kind) {
  kind = faultKindNamed(in.get<std::string>());
}

NLOHMANN_JSON_SERIALIZE_ENUM(Fault::Circumstance, {{Fault::Circumstance::None, "none"},
                                                   {Fault::Circumstance::ShortWait, "short-wait"},
                                                   {Fault::Circumstance::Killed, "killed"},
                                                   {Fault::Circumstance::OutOfMemory, "memory"},
                                                   {Fault::Circumstance::DeviceLost, "device"},
                                                   {Fault::Circumstance::LinkDropped, "link"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Trigger::Extent, {{Trigger::Extent::Unmeasured, "unmeasured"},
                                               {Trigger::Extent::Partial, "partial"},
                                               {Trigger::Extent::Complete, "complete"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SpirvVersion, minor)
inline void to_json(nlohmann::json& out, const Recipe& recipe) {
  out = {{"functions", recipe.functions}, {"features", recipe.features},
         {"version", recipe.version},     {"seed", recipe.seed},
         {"tags", recipe.tags},           {"calls", recipe.calls},
         {"omitted", recipe.omitted},     {"lean", recipe.isLean}};
  out["choices"] = out["inputs"] = nlohmann::json::array();
  for (const Route& route : recipe.routes) {
    out["choices"].push_back(route.choices);
    out["inputs"].push_back(route.input);
  }
}
// Format 1 has only the first four, and the choices.
inline void from_json(const nlohmann::json& in, Recipe& recipe) {
  const auto readIfThere = [&](const char* key, auto& field) {
    if (in.contains(key)) in[key].get_to(field);
  };
  in.at("functions").get_to(recipe.functions);
  readIfThere("features", recipe.features);
  readIfThere("version", recipe.version);
  readIfThere("seed", recipe.seed);
  readIfThere("tags", recipe.tags);
  readIfThere("calls", recipe.calls);
  readIfThere("omitted", recipe.omitted);
  readIfThere("lean", recipe.isLean);
  const Words inputs = in.value("inputs", Words());
  for (Choices& choices : in.value("choices", std::vector<Choices>())) {
    const std::size_t index = recipe.routes.size();
    recipe.routes.push_back({std::move(choices), index < inputs.size() ? inputs[index] : 0});
  }
}
inline void to_json(nlohmann::json& out, const Case& source) {
  out = {{"recipe", source.recipe}, {"passes", source.passes}};
  if (source.isPack()) out["packed"] = source.packed;
}
inline void from_json(const nlohmann::json& in, Case& source) {
  in.at("recipe").get_to(source.recipe);
  in.at("passes").get_to(source.passes);
  if (in.contains("packed")) in["packed"].get_to(source.packed);
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OwnBuffer, set, binding, isUniform, start)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Test, features, invocations, workgroupSize, stride,
                                                specialization, input, filler, expected, nesting,
                                                alwaysEnds, isFreeForm, ownBuffers,
                                                needsOtherPipeline)
NLOHMANN_JSON_SERIALIZE_ENUM(Sighting::Result,
                             {{Sighting::Result::NotRun, "not-run"},
                              {Sighting::Result::StillFails, "fails"},
                              {Sighting::Result::Passes, "passes"},
                              {Sighting::Result::FailsOtherwise, "fails-otherwise"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sighting, target, version, result, detail)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Evidence, commands, notes, versions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, test, passes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fault, kind, signature, vague, message, trace)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Divergence, invocation, expectedPath, actualPath, sentence,
                                   expectedBlocks, actualBlocks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, target, targetVersion, skeletal, source, job, fault,
                                   flaky)
// NOLINTEND(readability-identifier-naming)

namespace {

// The library would cast any other number to an integer, whether or not it fits.
void requireWholeNumbers(const nlohmann::json& record) {
  for (std::vector<const nlohmann::json*> left{&record}; !left.empty();) {
    const nlohmann::json& value = *left.back();
    left.pop_back();
    if (value.is_number_float()) throw InputError("{} is not written as an integer", dumped(value));
    if (!value.is_structured()) continue;
    for (const nlohmann::json& member : value) left.push_back(&member);
  }
}

// They become a program's arguments.
void requireKnownSteps(const std::vector<std::string>& passes) {
  for (const std::string& step : passes) {
    if (std::ranges::count(optimiserSteps(), step) == 0)
      throw InputError("'{}' is not a step of the optimiser", step);
  }
}

// A driver reads and writes by these sizes, so a damaged file must not get past them.
void requireConsistent(const Job& job, bool skeletal) {
  const Test& test = job.test;
  moduleFromBytes(asBytes(test.module));
  requireKnownSteps(job.passes);
  if (skeletal) return;
  const std::uint64_t rowWords = std::uint64_t{std::max(test.invocations, 1U)} * test.stride;
  std::size_t ownWords = 0;
  bool fits = test.workgroupSize > 0 && test.stride > 0;
  for (const OwnBuffer& buffer : test.ownBuffers) {
    ownWords += buffer.start.size();
    fits &= !buffer.start.empty();
  }
  const std::uint64_t least = test.isFreeForm ? 1 : rowWords;
  fits &= ownWords > 0
              ? ownWords + test.stageOutputs() == test.expected.size()
              : least <= test.input.size() && least + test.stageOutputs() <= test.expected.size();
  if (!fits) throw InputError("the test's sizes do not fit its buffers");
}

}  // namespace

nlohmann::json recordOf(const Finding& finding) {
  nlohmann::json record = finding;
  record["format"] = Finding::kFormat;
  record["fault"]["circumstance"] = finding.fault.circumstance;
  record["fault"]["whileCompiling"] = finding.fault.whileCompiling;
  if (finding.job.test.longestPath > 0) record["longestPath"] = finding.job.test.longestPath;
  record["marks"] = finding.trigger.needed.names();
  record["present"] = finding.trigger.present.names();
  record["extent"] = finding.trigger.extent;
  record["generated"] = finding.isGenerated;
  record["finished"] = finding.finished;
  record["evidence"] = finding.evidence;
  record["sightings"] = finding.sightings;
  record["blame"] = finding.blame;
  record["links"] = finding.links;
  if (finding.divergence) record["divergence"] = *finding.divergence;
  for (const Job& job : finding.earlier)
    record["earlier"].push_back({{"job", job}, {"module", job.test.module}});
  return record;
}

nlohmann::json recordOf(const Case& source) { return source; }

Case caseFrom(const nlohmann::json& record) {
  requireWholeNumbers(record);
  auto source = record.get<Case>();
  for (const Recipe& member : source.members()) {
    if (member.functions.empty()) throw InputError("it has no graph");
    const bool fitsPack = member.features.has(Feature::HashedPath) && member.routes.empty() &&
                          !member.features.meets(kNeedsOwnPipeline);
    if (source.isPack() && !fitsPack) throw InputError("its pack has a test that cannot be packed");
  }
  requireKnownSteps(source.passes);
  return source;
}

Finding findingFrom(const nlohmann::json& record, std::string_view module) {
  const nlohmann::json& format = record.at("format");
  if (format != 1 && format != Finding::kFormat) {
    throw InputError("it is in format {}, and this cfgsmith reads formats up to {}", dumped(format),
                     Finding::kFormat);
  }
  requireWholeNumbers(record);
  auto finding = record.get<Finding>();
  finding.source = caseFrom(record["source"]);
  finding.job.test.module = moduleFromBytes(module);
  finding.job.test.longestPath = record.value("longestPath", 0U);
  requireConsistent(finding.job, finding.skeletal);
  finding.fault.circumstance = record["fault"].value("circumstance", Fault::Circumstance::None);
  finding.fault.whileCompiling = record["fault"].value("whileCompiling", false);
  finding.trigger.needed = CaseTags::named(record.at("marks"));
  finding.trigger.present = CaseTags::named(record.value("present", record["marks"]));
  finding.trigger.extent = record.value("extent", Trigger::Extent::Unmeasured);
  finding.isGenerated = record.value("generated", true);
  finding.finished = record.value("finished", false);
  finding.evidence = record.value("evidence", Evidence());
  finding.sightings = record.value("sightings", finding.sightings);
  finding.blame = record.value("blame", "");
  finding.links = record.value("links", finding.links);
  if (record.contains("divergence")) finding.divergence = record["divergence"].get<Divergence>();
  for (const nlohmann::json& entry : record.value("earlier", nlohmann::json::array())) {
    Job& job = finding.earlier.emplace_back(entry.at("job").get<Job>());
    entry.at("module").get_to(job.test.module);
    requireConsistent(job, finding.skeletal);
  }
  return finding;
}

}  // namespace cfgsmith
