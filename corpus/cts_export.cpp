#include "corpus/cts_export.hpp"

#include <fmt/core.h>

#include "emit/amber.hpp"
#include "model/canonical.hpp"
#include "support/files.hpp"

namespace cfgsmith {

CtsExport::CtsExport(std::filesystem::path folder, std::uint64_t seed)
    : folder_(std::move(folder)), seed_(seed) {
  createFolder(folder_);
}

std::optional<std::string> CtsExport::add(const Graph& graph) {
  if (!clearlyValid(graph)) return "the specification does not clearly allow it";
  Random random(seed_, fingerprint(canonical(graph)));
  const Features features = Features::draw(random, true);
  const Recipe recipe = Recipe::of(graph, features, {}, random.next());
  return write(recipe, makeTest(makeProgram(recipe)));
}

std::optional<std::string> CtsExport::add(const Finding& finding) {
  return finding.skeletal ? add(finding.graph()) : write(finding.source.recipe, finding.job.test);
}

std::optional<std::string> CtsExport::write(const Recipe& recipe, const Test& test) {
  if (!amberCanExpress(test)) return "AmberScript cannot express its test";
  if (validationError(test.module)) return "spirv-val rejects it";
  const Graph& graph = recipe.subject();
  const std::string name =
      fmt::format("cfg-{}-blocks-{:016x}", graph.size(), fingerprint(canonical(graph)));
  const std::string why =
      test.invocations == 0
          ? "The test passes because the control flow is valid, so the shader must compile."
          : "The test passes because the control flow is valid, every invocation's path is fixed "
            "by\n"
            "its input and ends, and the expected values are the blocks along those paths.";
  writeFile(folder_ / (name + ".amber"), toAmber(test, why + "\n" + describe(recipe)));
  std::string line = fmt::format(R"({{"{0}.amber","{0}","Structured control flow of {1} blocks")",
                                 name, graph.size());
  for (const std::string_view feature : amberFeatures(test))
    line += fmt::format(R"(,"Features.{}")", feature);
  indexLines_.insert(line + "},\n");
  return std::nullopt;
}

std::size_t CtsExport::finish() {
  std::string index;
  for (const std::string& line : indexLines_) index += line;
  writeFile(folder_ / "index.txt", index);
  return indexLines_.size();
}

}  // namespace cfgsmith
