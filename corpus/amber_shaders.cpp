#include "corpus/amber_shaders.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include "emit/amber.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace cfgsmith {
namespace {

// Up to any comment. A quoted word may hold spaces.
std::vector<std::string> wordsOf(std::string_view line) {
  static const RE2 kWord(R"re(\s*(?:"([^"]*)"|([^\s"#]+)))re", RE2::Latin1);
  re2::StringPiece rest(line.data(), line.size());
  std::vector<std::string> words;
  for (std::string quoted, bare; RE2::Consume(&rest, kWord, &quoted, &bare);)
    words.push_back(quoted + bare);
  return words;
}

SpirvVersion versionNamed(std::string_view environment) {
  static const std::map<std::string_view, unsigned> kVulkan{
      {"vulkan1.1", 3}, {"vulkan1.2", 5}, {"vulkan1.3", 6}, {"vulkan1.4", 6}};
  if (const auto found = kVulkan.find(environment); found != kVulkan.end()) return {found->second};
  if (environment.empty()) return {};
  return std::min(SpirvVersion{static_cast<unsigned>(environment.back() - '0')}, kNewestSpirv);
}

AmberShader shaderOf(std::string name, const std::string& stage, const std::string& format,
                     const std::string& script) {
  constexpr SpirvVersion kFirstWithRays{4};
  static const std::map<std::string_view, std::string> kStages{{"vertex", "vert"},
                                                               {"fragment", "frag"},
                                                               {"compute", "comp"},
                                                               {"geometry", "geom"},
                                                               {"tessellation_control", "tesc"},
                                                               {"tessellation_evaluation", "tese"},
                                                               {"ray_generation", "rgen"},
                                                               {"any_hit", "rahit"},
                                                               {"closest_hit", "rchit"},
                                                               {"miss", "rmiss"},
                                                               {"intersection", "rint"},
                                                               {"callable", "rcall"}};
  AmberShader shader{std::move(name), format};
  const auto known = kStages.find(stage);
  shader.source.stage = known == kStages.end() ? stage : known->second;
  shader.source.isHlsl = format == "HLSL";
  shader.source.folder = std::filesystem::path(script).parent_path();
  if (shader.source.stage.starts_with('r')) shader.source.version = kFirstWithRays;
  return shader;
}

std::filesystem::path virtualPathOf(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return std::filesystem::path(path).lexically_normal();
}

class AmberScriptReader {
 public:
  AmberScriptReader(std::string_view script, const std::string& source)
      : rest_(script), source_(source) {}

  AmberScript read() {
    AmberScript script{source_};
    std::vector<AmberShader>& shaders = script.shaders;
    while (!rest_.empty()) {
      const std::size_t line = line_;
      auto words = takeCommand();
      if (words.size() == 2 && words[0] == "VIRTUAL_FILE")
        (*virtualFiles_)[virtualPathOf(words[1])] = takeBody(line);
      if (words.size() >= 4 && words[0] == "SHADER") {
        if (words[3] == "PASSTHROUGH") {
          script.fixedShaders.insert(words[2]);
        } else {
          shaders.push_back(readShader(words, line));
        }
      }
      if (!words.empty()) script.commands.push_back({line, std::move(words)});
    }
    if (shaders.size() > 1 && shaders.back().source.text == kForwardingShader) {
      script.fixedShaders.insert(shaders.back().name);
      shaders.pop_back();
    }
    return script;
  }

 private:
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    line_ += static_cast<std::size_t>(std::ranges::count(taken, '\n'));
    return taken;
  }

  // A backslash carries a command on to the next line.
  std::vector<std::string> takeCommand() {
    std::vector<std::string> words;
    while (true) {
      const std::vector<std::string> more =
          wordsOf(take(std::min(rest_.find('\n'), rest_.size()) + 1));
      words.insert(words.end(), more.begin(), more.end());
      if (more.empty() || more.back() != "\\") return words;
      words.pop_back();
    }
  }

  // As in Amber, a body stops at the first END, wherever that is.
  std::string takeBody(std::size_t line) {
    const std::size_t end = rest_.find("END");
    if (end == std::string_view::npos) throw InputError("{}:{}: this has no END", source_, line);
    std::string body(take(end));
    take(std::string_view("END").size());
    return body;
  }

  AmberShader readShader(const std::vector<std::string>& words, std::size_t line) {
    AmberShader shader = shaderOf(words[2], words[1], words[3], source_);
    ShaderSource& source = shader.source;
    source.virtualFiles = virtualFiles_;
    for (std::size_t next = 4; next + 1 < words.size(); next += 2) {
      const std::string& value = words[next + 1];
      if (words[next] == "TARGET_ENV") {
        source.version = versionNamed(value);
      } else if (words[next] == "VIRTUAL_FILE") {
        const auto file = virtualFiles_->find(virtualPathOf(shader.file = value));
        if (file == virtualFiles_->end())
          throw InputError("{}:{}: no VIRTUAL_FILE '{:.80}' comes before", source_, line, value);
        std::tie(source.virtualPath, source.text) = *file;
      } else if (words[next] == "FILE") {
        const std::filesystem::path path = source.folder / (shader.file = value);
        source.text = shader.format == "SPIRV-BIN" ? readFile(path) : readText(path);
        source.folder = path.parent_path();
      }
    }
    shader.firstLine = shader.file.empty() ? line_ : line;
    if (shader.file.empty()) source.text = takeBody(line);
    return shader;
  }

  std::string_view rest_;
  const std::string& source_;
  std::size_t line_ = 1;
  std::shared_ptr<VirtualFiles> virtualFiles_ = std::make_shared<VirtualFiles>();
};

// A section such as `[compute shader spirv]` runs to the next one.
std::vector<AmberShader> inVkScript(std::string_view script, const std::string& source) {
  std::vector<AmberShader> shaders;
  bool inShader = false;
  std::size_t number = 0;
  for (const auto piece : absl::StrSplit(absl::string_view(script.data(), script.size()), '\n')) {
    const std::string line(piece);
    ++number;
    if (!line.starts_with('[')) {
      if (inShader)
        shaders.back().source.text +=
            (line.starts_with('#') && shaders.back().format != "GLSL" ? "" : line) + "\n";
      continue;
    }
    const std::size_t word = line.find(" shader");
    inShader = word != std::string::npos && line.find("passthrough") == std::string::npos;
    if (!inShader) continue;
    const char* format = line.find("hex") != std::string::npos     ? "SPIRV-HEX"
                         : line.find("spirv") != std::string::npos ? "SPIRV-ASM"
                                                                   : "GLSL";
    std::string stage = line.substr(1, word - 1);
    std::ranges::replace(stage, ' ', '_');
    shaders.emplace_back(shaderOf(stage, stage, format, source)).firstLine = number + 1;
  }
  return shaders;
}

bool isAmberScript(std::string_view script) {
  return script.substr(std::min(script.find('#'), script.size())).starts_with("#!amber");
}

}  // namespace

Listing AmberShader::listing() const {
  if (format == "SPIRV-ASM")
    return listingOf(source.text, source.version, file.empty() ? firstLine : 1);
  if (format == "SPIRV-BIN") return {moduleFromBytes(source.text)};
  if (format != "SPIRV-HEX") throw InputError("cannot read a shader in {:.40}", format);
  std::string bytes;
  for (const auto word :
       absl::StrSplit(source.text, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty())) {
    std::uint32_t byte = 0;
    if (!absl::SimpleHexAtoi(word, &byte) || byte > 0xff)
      throw InputError("'{:.40}' is not a byte", std::string(word));
    bytes += static_cast<char>(byte);
  }
  return {moduleFromBytes(bytes)};
}

bool looksLikeAmber(std::string_view text) {
  static const RE2 kSection(R"((?m)^\[[a-z ]+ shader[a-z ]*\])", RE2::Latin1);
  return isAmberScript(text) || RE2::PartialMatch({text.data(), text.size()}, kSection);
}

std::string AmberShader::placeIn(const std::string& script) const {
  return fmt::format("{}:{}{}{}", script, firstLine, file.empty() ? "" : ": ", file);
}

AmberScript readAmberScript(std::string_view script, const std::string& source) {
  AmberScript read = isAmberScript(script) ? AmberScriptReader(script, source).read()
                                           : AmberScript{source, inVkScript(script, source)};
  if (read.shaders.empty()) throw InputError("{}: the script has no shader", source);
  return read;
}

}  // namespace cfgsmith
