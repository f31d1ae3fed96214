#include "corpus/shader_source.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <set>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace cfgsmith {
namespace {

// The commonest first.
constexpr std::array<std::string_view, 14> kGlslangStages{"comp",  "frag",  "vert",  "geom", "tesc",
                                                          "tese",  "mesh",  "task",  "rgen", "rint",
                                                          "rahit", "rchit", "rmiss", "rcall"};

bool isStage(std::string_view word) { return std::ranges::count(kGlslangStages, word) > 0; }

// A virtual file's place in the folder, unless its path leads out of it.
std::optional<std::filesystem::path> placeIn(const std::filesystem::path& folder,
                                             const std::filesystem::path& path) {
  const std::filesystem::path inside = path.relative_path().lexically_normal();
  if (inside.empty() || *inside.begin() == "..") return std::nullopt;
  createFolder((folder / inside).parent_path());
  return folder / inside;
}

// Ways to take GLSL that was written for OpenGL, WebGL or glslc, or for a later SPIR-V than its
// script says. None bears on control flow. Each is used only once glslang has asked for it.
struct Leniency {
  std::set<std::string_view> granted;
  std::vector<std::string> options;
  bool enablesIncludes = false;

  // Whether the complaints call for more than there is.
  bool growsFor(const std::string& complaints) {
    static const std::map<std::string_view, std::vector<std::string>> kRemedies{
        {"when using GLSL for Vulkan", {"-R"}},
        {"Did you mean gl_", {"-R"}},
        {"require version 310", {"--glsl-version", "310es"}},
        {"require version 140", {"--glsl-version", "140"}},
        {"requires SPIR-V 1.", {"--target-env", "spirv1.5"}},
        {"'#include' : required extension", {}}};
    const std::size_t before = granted.size();
    for (const auto& [complaint, remedy] : kRemedies) {
      if (complaints.find(complaint) == std::string::npos || !granted.insert(complaint).second)
        continue;
      options.insert(options.end(), remedy.begin(), remedy.end());
      enablesIncludes |= remedy.empty();
    }
    return granted.size() > before;
  }
};

// The lines keep their numbers, for glslang's messages.
std::string withIncludesEnabled(std::string text) {
  re2::StringPiece version;
  RE2::PartialMatch(text, RE2(R"((?m)^([ \t]*#[ \t]*version.*\n))", RE2::Latin1), &version);
  const auto end = version.empty() ? 0 : version.data() + version.size() - text.data();
  return text.insert(static_cast<std::size_t>(end),
                     fmt::format("#extension GL_GOOGLE_include_directive : enable\n#line {}\n",
                                 std::count(text.begin(), text.begin() + end, '\n') + 1));
}

// glslang reads included files itself, and takes the mark of an encoding for a stray character.
void requirePlainIncludes(const std::string& complaints) {
  static const RE2 kFirstLine(R"((?m)^ERROR: (/.*?):1: )", RE2::Latin1);
  std::string path;
  if (!RE2::PartialMatch(complaints, kFirstLine, &path) || !std::filesystem::is_regular_file(path))
    return;
  const std::string text = readFile(path);
  path = std::filesystem::path(path).lexically_normal();
  requireUtf8(text, path);
  if (text.starts_with(kByteOrderMark))
    throw InputError("{} starts with a byte-order mark, which glslang refuses in an included file",
                     path);
}

class Glslang {
 public:
  explicit Glslang(const ShaderSource& shader) : shader_(shader) {
    if (!findProgram("glslangValidator"))
      throw InputError("GLSL and HLSL need glslangValidator (Debian: apt install glslang-tools)");
    const std::filesystem::path files = scratch_ / "files";
    createFolder(files);
    for (const auto& [path, text] : shader.virtualFiles ? *shader.virtualFiles : VirtualFiles()) {
      if (const auto place = placeIn(files, path)) writeFile(*place, text);
    }
    input_ = placeIn(files, shader.virtualPath).value_or(scratch_ / "shader");
    writeFile(input_, shader.text);
  }

  ProcessEnd run(std::string_view stage, const std::vector<std::string>& options = {}) {
    ProcessEnd end = runOnce(stage, options);
    while (!end.succeeded() && !end.timedOut && leniency_.growsFor(end.output)) {
      if (leniency_.enablesIncludes) writeFile(input_, withIncludesEnabled(shader_.text));
      end = runOnce(stage, options);
    }
    return end;
  }

  [[nodiscard]] Words module() const { return moduleFromBytes(readFile(scratch_ / "shader.spv")); }

  [[noreturn]] void fail(const ProcessEnd& end) const {
    if (end.timedOut) throw InputError("glslang did not finish in a minute");
    requirePlainIncludes(end.output);
    const std::string words = absl::StrReplaceAll(
        end.output, {{input_.string() + ":", "line "}, {(scratch_ / "files/").string(), ""}});
    throw InputError("glslang rejects the shader: {:.300}",
                     std::string(absl::StripAsciiWhitespace(words)));
  }

 private:
  [[nodiscard]] ProcessEnd runOnce(std::string_view stage,
                                   const std::vector<std::string>& options) const {
    std::vector<std::string> command{"glslangValidator", "-V", "--quiet", "-S", std::string(stage)};
    command.insert(command.end(), {"--target-env", fmt::format("spirv1.{}", shader_.version.minor),
                                   "-o", scratch_ / "shader.spv", input_});
    for (const auto& folder : {scratch_ / "files", absolute(shader_.folder / ".")})
      command.push_back("-I" + folder.string());
    if (shader_.isHlsl) {
      command.insert(command.end(), {"-D", "-e", "main"});
    } else {
      // Bindings and locations have no bearing on control flow, so any will do.
      command.insert(command.end(), {"--auto-map-bindings", "--auto-map-locations"});
    }
    command.insert(command.end(), leniency_.options.begin(), leniency_.options.end());
    command.insert(command.end(), options.begin(), options.end());
    return runProcess(command, Deadline(Seconds(60)));
  }

  Leniency leniency_;
  const ShaderSource& shader_;
  ScratchFolder scratch_;
  std::filesystem::path input_;
};

}  // namespace

std::optional<ShaderSource> ShaderSource::recognised(std::string_view text,
                                                     const std::filesystem::path& file) {
  // The newest that does not change what a shader means. Subgroups and rays need more than 1.0.
  constexpr SpirvVersion kVersion{5};
  static const RE2 kGlsl(R"((?m)^[ \t]*#[ \t]*version[ \t]+\d)", RE2::Latin1);
  static const RE2 kHlsl(R"(\[\s*numthreads\s*\(|:\s*(?i:SV_)\w)", RE2::Latin1);
  ShaderSource shader{std::string(text), false, "", kVersion, file.parent_path()};
  // The stage and language may be any part of the name, as in `blur.comp.hlsl`. But `mesh.glsl`
  // need not be a mesh shader.
  const std::vector<std::string> parts = absl::StrSplit(file.filename().string(), '.');
  for (const std::string& part : std::span(parts).subspan(1)) {
    if (isStage(part)) shader.stage = part;
  }
  if (RE2::PartialMatch(shader.text, kGlsl)) return shader;
  shader.isHlsl = std::ranges::count(parts, "hlsl") > 0 || RE2::PartialMatch(shader.text, kHlsl);
  return shader.isHlsl || hasShaderEnding(file) ? std::optional(shader) : std::nullopt;
}

CompiledShader compile(const ShaderSource& shader) {
  Glslang glslang(shader);
  std::optional<ProcessEnd> nearest;
  for (const std::string_view stage : kGlslangStages) {
    if (!shader.stage.empty() && stage != shader.stage) continue;
    ProcessEnd end = glslang.run(stage);
    // glslang only warns of that, and leaves out every function unless told otherwise.
    const bool lacksMain = end.output.find("Entry point not found") != std::string::npos;
    if (end.succeeded() && lacksMain) end = glslang.run(stage, {"--keep-uncalled", "-Od"});
    if (end.succeeded()) return {glslang.module(), lacksMain};
    if (end.timedOut) glslang.fail(end);
    // A wrong stage only adds complaints.
    if (!nearest || end.output.size() < nearest->output.size()) nearest = std::move(end);
  }
  if (!nearest) throw InputError("'{:.40}' is not a shader stage", shader.stage);
  glslang.fail(*nearest);
}

bool hasShaderEnding(const std::filesystem::path& file) {
  const std::string ending = file.extension();
  return ending == ".glsl" || ending == ".hlsl" || (!ending.empty() && isStage(ending.substr(1)));
}

}  // namespace cfgsmith
