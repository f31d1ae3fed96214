#include "tests/helpers.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "generator/edits.hpp"
#include "generator/sampler.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cfgsmith::test {

Names names(const PredicateSet& set) {
  const auto list = namesOf(set);
  return {list.begin(), list.end()};
}

Graph graphOf(const std::string& notation) {
  const std::vector<std::string> words = absl::StrSplit(notation, ' ');
  const auto ids = [&](const std::string& list) {
    decltype(Block::succ) found;
    for (const std::string& name : commaSeparated({list})) {
      const auto isIt = [&](const std::string& word) { return word.starts_with(name + ":"); };
      found.push_back(static_cast<BlockId>(std::ranges::find_if(words, isIt) - words.begin()));
    }
    return found;
  };
  Graph graph;
  for (const std::string& word : words) {
    const std::vector<std::string> parts = absl::StrSplit(word, absl::ByAnyChar(":/"));
    Block& block = graph.blocks.emplace_back(Block{Kind::Plain, ids(parts[1])});
    if (parts.size() == 2) continue;
    block.kind = parts[2][0] == 'L'   ? Kind::Loop
                 : parts[2][0] == 'S' ? Kind::Selection
                                      : Kind::Switch;
    block.merge = ids(parts[2].substr(1)).front();
    if (block.kind == Kind::Loop) block.continueTarget = ids(parts[2].substr(1)).back();
  }
  requireWellFormed(graph);
  return graph;
}

Graph randomGraph(BlockId size, Random& random) {
  Graph graph{random.below(size), std::vector<Block>(size)};
  for (Block& block : graph.blocks) {
    block.kind = random.oneIn(2) ? Kind::Plain : static_cast<Kind>(random.below(4));
    block.succ.resize(random.below(random.between(2, 5)) + (block.kind == Kind::Switch ? 1 : 0));
    block.succ.resize(std::min<std::size_t>(block.succ.size(), 4));
    block.forEachReference([&](BlockId& target) { target = random.below(size); });
  }
  return graph;
}

Graph nearlyValidGraph(BlockId size, Random& random) {
  Graph graph = Sampler(size, {}).propose(Sampler::Grow, random);
  for (std::uint32_t edits = random.below(3); edits > 0; --edits) edit(graph, random);
  for (Block& block : graph.blocks) block.succ.resize(std::min<std::size_t>(block.succ.size(), 4));
  return graph;
}

Graph clearlyValidGraph(BlockId size, Random& random) {
  while (true) {
    Graph graph = nearlyValidGraph(size, random);
    if (clearlyValid(graph)) return graph;
  }
}

Graph renamed(const Graph& graph, Random& random) {
  BlockList order = completed({}, graph.size());
  random.shuffle(order);
  return reordered(graph, order);
}

std::string mangled(std::string text, Random& random) {
  for (std::uint32_t changes = random.between(1, 3); changes > 0 && !text.empty(); --changes) {
    const std::size_t at = random.below(text.size());
    const std::size_t length = random.between(1, 12);
    switch (random.below(5)) {
      case 0: text.erase(at, length); break;
      case 1: text.insert(at, text.substr(random.below(text.size()), length)); break;
      case 2: text[at] = static_cast<char>(random.below(256)); break;
      case 3: text[at] = random.pick(text); break;
      default: text.resize(random.oneIn(4) ? at : text.size());
    }
  }
  return text;
}

std::string errorFrom(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

std::filesystem::path sourcePath(std::string_view relative) {
  return std::filesystem::path(CFGSMITH_SOURCE) / relative;
}

std::optional<std::string> optionalSetting(const char* variable) {
  const char* value = std::getenv(variable);
  if (value != nullptr && *value != '\0') return value;
  WARN(variable << " is not set, so this test covers less");
  return std::nullopt;
}

std::optional<std::filesystem::path> referenceFile(std::string_view relative) {
  const auto folder = optionalSetting("CFGSMITH_REFERENCE");
  return folder ? std::optional(std::filesystem::absolute(*folder) / relative) : std::nullopt;
}

const std::vector<AlloyVerdict>& alloyVerdicts() {
  static const auto kVerdicts = [] {
    std::vector<AlloyVerdict> verdicts;
    std::ifstream lines(referenceFile("data/alloy-verdicts.jsonl")
                            .value_or(sourcePath("tests/fixtures/alloy-verdicts.jsonl")));
    for (std::string line; std::getline(lines, line);) {
      const auto record = nlohmann::json::parse(line);
      verdicts.push_back({graphFromJson(record), record["broken"]});
      verdicts.back().falsePredicates.merge(record["unmet"].get<Names>());
    }
    return verdicts;
  }();
  REQUIRE(kVerdicts.size() > 200);
  return kVerdicts;
}

WorkerSetup workerSetup() { return {CFGSMITH_PROGRAM}; }

std::string lavapipeTarget() {
  for (const auto& manifest : std::filesystem::directory_iterator("/usr/share/vulkan/icd.d")) {
    if (manifest.path().filename().string().starts_with("lvp_icd"))
      return "vulkan:" + manifest.path().string();
  }
  throw InputError("the tests need lavapipe: run scripts/install-packages");
}

std::string script(const ScratchFolder& folder, std::string_view name, const std::string& body) {
  writeFile(folder / name, "#!/bin/sh\n" + body + "\n");
  permissions(folder / name, std::filesystem::perms::owner_all);
  return folder / name;
}

CommandResult shell(const ScratchFolder& folder, const std::string& command) {
  const std::string setUp = R"(cd "$1" && PATH="$2:$PATH" && exec >.out 2>.err; )";
  const ProcessEnd end = runProcess(
      {"bash", "-c", setUp + command, "bash", folder.path(), workerSetup().program.parent_path()},
      Deadline(Seconds(240)));
  REQUIRE_FALSE(end.timedOut);
  // bash may have become the last program, so its signal is reported as a shell would.
  return {end.signal != 0 ? 128 + end.signal : end.exitCode, readFile(folder / ".out"),
          readFile(folder / ".err")};
}

nlohmann::json summary(const ScratchFolder& folder, const std::string& command, int status) {
  const CommandResult result = shell(folder, command);
  INFO(command << "\n" << result.err);
  REQUIRE(result.status == status);
  return nlohmann::json::parse(result.out);
}

void writeTool(const ScratchFolder& folder, const std::string& body) {
  script(folder, "tool",
         R"(text=$(spirv-dis "$1"); has() { case $text in *"$1"*) ;; *) false; esac; }
)" + body);
}

Names findingsIn(const nlohmann::json& report, const char* list) {
  Names found;
  for (const nlohmann::json& finding : report.at(list)) {
    found.insert(fmt::format("{} {}: {}", finding["kind"].get<std::string>(),
                             fmt::join(finding["shape"].get<std::vector<std::string>>(), ","),
                             finding["status"].get<std::string>()));
  }
  return found;
}

}  // namespace cfgsmith::test
