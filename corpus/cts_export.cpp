#include "corpus/cts_export.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "corpus/cts_index.hpp"
#include "emit/amber.hpp"
#include "model/canonical.hpp"
#include "spirv/validation.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/seal.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

std::string testNameOf(const CallGraph& shader) {
  return fmt::format("cfg-{}-blocks-{:016x}", shader.blockCount(), fingerprint(canonical(shader)));
}

bool wasExported(std::string_view name, std::string_view contents) {
  return name == kCtsIndex ? !exportedLinesOf(contents).empty() : isSealed(name, contents);
}

// What follows `#!amber`. Text that is a comment already stays as it is.
std::string licenceComment(const std::string& licence) {
  std::string comment;
  const std::string text = printable(licence);
  if (absl::StripAsciiWhitespace(text).empty()) return comment;
  for (const auto piece : absl::StrSplit(absl::StripTrailingAsciiWhitespace(text), '\n')) {
    const std::string line(absl::StripTrailingAsciiWhitespace(piece));
    comment += (line.starts_with('#') ? "" : line.empty() ? "#" : "# ") + line + "\n";
  }
  return "\n" + comment + "\n";
}

// The rarer traits come later in their table, and first here, as the index may cut the list short.
std::string descriptionOf(const std::string& source, const Recipe& recipe) {
  TraitSet traits;
  for (const Graph& function : recipe.functions) traits |= traitsOf(function);
  std::vector<std::string_view> names;
  for (std::size_t trait = traitNames().size(); trait-- > 0;) {
    if (traits[trait]) names.push_back(traitNames()[trait]);
  }
  if (names.empty()) names.emplace_back("straight-line code");
  const std::size_t functions = recipe.functions.size();
  return fmt::format("Structured control flow of {} blocks{} from {:.80}: {}",
                     CallGraph{recipe.functions}.blockCount(),
                     functions > 1 ? fmt::format(" in {} functions", functions) : "",
                     firstLine(printable(source)), fmt::join(names, ", "));
}

std::string noteOn(const Test& test, const Recipe& recipe, const std::string& description) {
  std::string note = "Short description: " + description + "\n";
  note += test.invocations == 0
              ? "The test passes because the control flow is valid, so the shader must compile.\n"
              : "The test passes because the control flow is valid, every invocation's path is "
                "fixed by\nits input and ends, and the expected values are the blocks along those "
                "paths.\n";
  if (const unsigned minor = versionOf(test.module).minor; minor > 0) {
    note += fmt::format(
        "An index would have the CTS assemble this as SPIR-V 1.0. Register it with\n"
        "createAmberTestCase, and give setSpirVAsmBuildOptions SPIRV_VERSION_1_{}.\n",
        minor);
  }
  return note + describe(recipe);
}

}  // namespace

void ExportOptions::check() const {
  if (const Features beyond = features.named().bits() & kBeyondCts.bits(); beyond != Features()) {
    throw InputError("--features: the CTS cannot run an Amber test with {}",
                     fmt::join(beyond.names(), ", "));
  }
}

Recipe ExportOptions::recipeFor(const CallGraph& shader) const {
  Random random(seed, fingerprint(canonical(shader)));
  const Features drawn = features.draw(random, kBeyondCts | kOnlyOnRequest, !shader.calls.empty());
  return Recipe::of(shader, drawn, version, random.next());
}

CtsExport::CtsExport(std::filesystem::path folder, ExportOptions options,
                     const std::vector<std::string>& inputs)
    : options_(std::move(options)), folder_(std::move(folder), inputs, wasExported) {
  folder_.claim(kCtsIndex);
}

std::optional<std::string> CtsExport::add(const CallGraph& shader, const std::string& source) {
  if (!clearlyValid(shader.functions[0])) return "the specification does not clearly allow it";
  const Recipe recipe = options_.recipeFor(shader);
  return stage(testNameOf(shader), source, recipe, makeTest(makeProgram(recipe)));
}

// Findings with one graph may differ in features or paths, so the test is part of the name.
std::optional<std::string> CtsExport::add(const Finding& finding, const std::string& source) {
  const CallGraph alone = CallGraph::of(finding.graph());
  if (finding.skeletal) return add(alone, source);
  const Test& test = finding.job.test;
  std::uint64_t hash = 0;
  for (const Words* words : {&test.module, &test.input, &test.specialization})
    hash = XXH3_64bits_withSeed(words->data(), asBytes(*words).size(), hash);
  return stage(fmt::format("{}-{:08x}", testNameOf(alone), hash >> 32), source,
               finding.source.recipe, test);
}

std::optional<std::string> CtsExport::stage(std::string name, const std::string& source,
                                            const Recipe& recipe, const Test& test) {
  const unsigned minor = versionOf(test.module).minor;
  if (minor > 0) name += fmt::format("-spv1{}", minor);
  if (indexLines_.contains(name)) return std::nullopt;
  if (test.features.without(kBeyondCts) != test.features) return "the CTS cannot run its test";
  if (const auto error = malformation(test.module))
    return "spirv-val rejects it: " + firstLine(*error);
  const std::string description = descriptionOf(source, recipe);
  std::string script = toAmber(test, noteOn(test, recipe, description), kBeyondCts);
  script.insert(script.find('\n') + 1, licenceComment(options_.licence));
  const std::string file = name + ".amber";
  folder_.stage(file, sealed(file, std::move(script)));
  std::vector<std::string> requirements;
  for (const std::string_view feature : amberFeatures(test)) {
    const bool isCore = feature.find('.') == std::string_view::npos;
    requirements.push_back(fmt::format("{}{}", isCore ? "Features." : "", feature));
  }
  for (const std::string_view extension : amberExtensions(test))
    requirements.emplace_back(extension);
  indexLines_[name] = minor > 0 ? "" : indexLine(name, description, requirements);
  return std::nullopt;
}

CtsExport::Totals CtsExport::finish() {
  if (indexLines_.empty()) return {};
  // Exports that run side by side must each see the other's lines.
  folder_.lock();
  std::map<std::string, std::string> lines = indexLines_;
  const std::size_t unlisted = std::erase_if(lines, [](auto& line) { return line.second.empty(); });
  if (folder_.claim(kCtsIndex)) {
    for (const auto& [name, line] : exportedLinesOf(readFile(folder_.path() / kCtsIndex))) {
      if (exists(folder_.path() / (name + ".amber"))) lines.emplace(name, line);
    }
    if (lines.empty()) folder_.stageRemoval(kCtsIndex);
  }
  std::string index;
  for (const auto& [name, line] : lines) index += line;
  if (!index.empty()) folder_.stage(kCtsIndex, index);
  folder_.commit();
  return {indexLines_.size(), unlisted};
}

}  // namespace cfgsmith
