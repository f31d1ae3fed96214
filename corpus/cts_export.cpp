#include "corpus/cts_export.hpp"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <regex>

#include "emit/amber.hpp"
#include "model/canonical.hpp"
#include "support/files.hpp"
#include "support/seal.hpp"

namespace cfgsmith {
namespace {

std::string testNameOf(const Graph& graph) {
  return fmt::format("cfg-{}-blocks-{:016x}", graph.size(), fingerprint(canonical(graph)));
}

constexpr const char* kCtsIndex = "index.txt";

// An index's lines by their tests, or none if export cannot have written it. Its format has
// no comments to hold a seal.
std::map<std::string, std::string> exportedLinesOf(std::string_view index) {
  static const std::regex kLine(
      R"re(\{"(cfg-\d{1,6}-blocks-[0-9a-f]{16}(-[0-9a-f]{8})?)\.amber","\1",)re"
      R"re("Structured control flow of \d{1,6} blocks"(,"Features\.\w{1,64}"){0,8}\},)re");
  if (!index.ends_with('\n')) return {};
  std::map<std::string, std::string> lines;
  for (const auto piece : absl::StrSplit(std::string(index.substr(0, index.size() - 1)), '\n')) {
    const std::string line(piece);
    std::smatch match;
    if (!std::regex_match(line, match, kLine)) return {};
    if (!lines.empty() && match.str(1) <= lines.rbegin()->first) return {};
    lines[match.str(1)] = line + "\n";
  }
  return lines;
}

bool wasExported(std::string_view name, std::string_view contents) {
  return name == kCtsIndex ? !exportedLinesOf(contents).empty() : isSealed(name, contents);
}

}  // namespace

CtsExport::CtsExport(std::filesystem::path folder, std::uint64_t seed,
                     const std::vector<std::string>& inputs)
    : folder_(std::move(folder), inputs, wasExported), seed_(seed) {
  folder_.claim(kCtsIndex);
}

std::optional<std::string> CtsExport::add(const Graph& graph) {
  const std::string name = testNameOf(graph);
  if (indexLines_.contains(name)) return std::nullopt;
  if (!clearlyValid(graph)) return "the specification does not clearly allow it";
  Random random(seed_, fingerprint(canonical(graph)));
  const Features features = Features::draw(random, true);
  const Recipe recipe = Recipe::of(graph, features, {}, random.next());
  return stage(name, recipe, makeTest(makeProgram(recipe)));
}

// Findings with one graph may differ in features or paths, so the test is part of the name.
std::optional<std::string> CtsExport::add(const Finding& finding) {
  if (finding.skeletal) return add(finding.graph());
  const Test& test = finding.job.test;
  std::uint64_t hash = 0;
  for (const Words* words : {&test.module, &test.input, &test.specialization})
    hash = XXH3_64bits_withSeed(words->data(), asBytes(*words).size(), hash);
  return stage(fmt::format("{}-{:08x}", testNameOf(finding.graph()), hash >> 32),
               finding.source.recipe, test);
}

std::optional<std::string> CtsExport::stage(const std::string& name, const Recipe& recipe,
                                            const Test& test) {
  if (indexLines_.contains(name)) return std::nullopt;
  if (!amberCanExpress(test)) return "AmberScript cannot express its test";
  if (validationError(test.module)) return "spirv-val rejects it";
  const std::string why =
      test.invocations == 0
          ? "The test passes because the control flow is valid, so the shader must compile."
          : "The test passes because the control flow is valid, every invocation's path is fixed "
            "by\n"
            "its input and ends, and the expected values are the blocks along those paths.";
  const std::string file = name + ".amber";
  folder_.stage(file, sealed(file, toAmber(test, why + "\n" + describe(recipe))));
  std::string line = fmt::format(R"({{"{0}.amber","{0}","Structured control flow of {1} blocks")",
                                 name, recipe.subject().size());
  for (const std::string_view feature : amberFeatures(test))
    line += fmt::format(R"(,"Features.{}")", feature);
  indexLines_[name] = line + "},\n";
  return std::nullopt;
}

std::size_t CtsExport::finish() {
  if (indexLines_.empty()) return 0;
  // Exports that run side by side must each see the other's lines.
  folder_.lock();
  std::map<std::string, std::string> lines = indexLines_;
  if (folder_.claim(kCtsIndex)) {
    for (const auto& [name, line] : exportedLinesOf(readFile(folder_.path() / kCtsIndex))) {
      if (exists(folder_.path() / (name + ".amber"))) lines.emplace(name, line);
    }
  }
  std::string index;
  for (const auto& [name, line] : lines) index += line;
  folder_.stage(kCtsIndex, index);
  folder_.commit();
  return indexLines_.size();
}

}  // namespace cfgsmith
