#include "harness/targets/target.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "corpus/target_id.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/spelling.hpp"

namespace cfgsmith {

// Each is defined in harness/targets.
using TargetFactory = std::unique_ptr<Target>(const TargetOptions&);
TargetFactory makeValidator, makeVulkan, makeRadv, makeOptimiser, makeCross, makeNaga, makeTint,
    makeAmber, makeCommand;

namespace {

enum class Argument : std::uint8_t { Program, Manifest, Text, Command };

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
    Family{"command", makeCommand, Argument::Command},
    Family{"remote", nullptr, Argument::Command},
};

std::pair<const Family&, TargetOptions> parse(std::string name) {
  const std::string familyName = familyOf(name);
  const auto* family = std::ranges::find(kFamilies, familyName, &Family::name);
  if (family == kFamilies.end()) {
    throw InputError("'{}' is not a kind of target{}", familyName,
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

std::optional<std::filesystem::path> programOrFile(const std::string& word) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(word, ignored)) return std::filesystem::absolute(word);
  return findProgram(word);
}

// Splitting at quotes as well finds the paths that have spaces.
std::vector<std::string> wordsOfCommand(const std::string& command) {
  std::vector<std::string> words;
  for (const char* separators : {" \t\n;|&()<>=\"'", "\"'"}) {
    for (const auto word : absl::StrSplit(command, absl::ByAnyChar(separators), absl::SkipEmpty()))
      words.emplace_back(word);
  }
  return words;
}

// Any other file that a command names may be its log, which changes all the time.
bool isCode(const std::filesystem::path& file) {
  constexpr std::array kEndings{".sh", ".py", ".pl", ".rb", ".js", ".jar", ".so", ".exe"};
  return findProgram(file) || std::ranges::count(kEndings, file.extension()) > 0;
}

// A bare name is left to the loader's search, and the version has to tell.
std::filesystem::path libraryOf(const std::filesystem::path& manifest) {
  const auto fields = nlohmann::json::parse(std::ifstream(manifest), nullptr, false);
  const auto place = "/ICD/library_path"_json_pointer;
  return fields.contains(place) && fields[place].is_string()
             ? manifest.parent_path() / fields[place].get<std::string>()
             : manifest;
}

}  // namespace

std::unique_ptr<Target> makeTarget(const std::string& name, const std::filesystem::path& scratch,
                                   const std::function<void(std::uint32_t)>& onDevices) {
  auto [family, options] = parse(name);
  options.scratch = scratch;
  options.onDevices = onDevices;
  if (family.make == nullptr) throw InputError("{} has no worker on this machine", name);
  return family.make(options);
}

void requireKnownFamily(const std::string& name) { parse(name); }

std::string normalisedTarget(const std::string& name) {
  const auto [family, options] = parse(name);
  if (isRemote(name) && (options.argument.empty() || !name.starts_with("remote:")))
    throw InputError("'{}' needs a command, as in 'remote:ssh board ./cfgsmith-runner'", name);
  if (options.argument.empty() || family.argument >= Argument::Text) return name;
  const std::filesystem::path asGiven = std::filesystem::absolute(options.argument);
  const std::filesystem::path path = family.argument == Argument::Program
                                         ? programOrFile(options.argument).value_or(asGiven)
                                         : asGiven;
  return fmt::format("{}:{}{}", family.name, path.lexically_normal().string(),
                     name.substr(family.name.size() + 1 + options.argument.size()));
}

TargetOptions optionsOfTarget(const std::string& name) { return parse(name).second; }

std::string programOfTarget(const std::string& name) {
  const auto [family, options] = parse(name);
  return options.argument.empty() ? std::string(family.name) : options.argument;
}

bool namesAllDevices(const std::string& name) {
  const auto [family, options] = parse(name);
  return family.argument == Argument::Manifest && !options.device;
}

std::vector<std::filesystem::path> filesOfTarget(const std::string& name) {
  const auto [family, options] = parse(name);
  std::vector<std::filesystem::path> files;
  if (family.argument == Argument::Manifest && !options.argument.empty())
    files = {libraryOf(options.argument)};
  if (family.argument == Argument::Program) {
    const auto program = options.argument.empty() ? findProgram(std::string(family.name))
                                                  : programOrFile(options.argument);
    if (program) files = {*program};
  }
  if (family.argument != Argument::Command) return files;
  for (const std::string& word : wordsOfCommand(options.argument)) {
    const auto file = programOrFile(word);
    if (file && isCode(*file)) files.push_back(*file);
  }
  return files;
}

bool namesRelativePath(const std::string& command) {
  static const RE2 kFromHere(R"((^|[^\w./])\.\.?/)", RE2::Latin1);
  return RE2::PartialMatch(command, kFromHere) ||
         std::ranges::any_of(wordsOfCommand(command), [](const std::filesystem::path& word) {
           std::error_code ignored;
           return word.is_relative() && exists(word, ignored);
         });
}

}  // namespace cfgsmith
