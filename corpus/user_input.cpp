#include "corpus/user_input.hpp"

#include <re2/re2.h>

#include "corpus/formats.hpp"
#include "spirv/opcodes.hpp"
#include "spirv/validation.hpp"
#include "support/files.hpp"

namespace cfgsmith {
namespace {

Words wholeModule(Words module) {
  graphsOf(module);
  return module;
}

Words assembledByUser(std::string text, SpirvVersion version, std::size_t firstLine = 1) {
  // The linked assembler does not know the name.
  static const RE2 kMode(R"((OpExecutionMode\s+\S+\s+)MaximallyReconvergesKHR)", RE2::Latin1);
  RE2::GlobalReplace(&text, kMode, fmt::format(R"(\1!{})", kMaximallyReconverges));
  return wholeModule(assemble(text, version, firstLine));
}

// Assembly need not say which version it is for.
Words inOldestValidVersion(const Words& module) {
  Words candidate = module;
  for (SpirvVersion version; version <= kNewestSpirv; ++version.minor) {
    candidate[1] = versionWord(version);
    if (!malformation(candidate)) return candidate;
  }
  return module;
}

Words compiledByUser(const ShaderSource& shader) {
  CompiledShader compiled = compile(shader);
  if (compiled.lacksMain) throw InputError("the shader has no main function");
  return std::move(compiled.module);
}

Words moduleOfShader(const AmberShader& shader) {
  if (shader.needsCompiler()) return compiledByUser(shader.source);
  if (shader.format != "SPIRV-ASM") return wholeModule(shader.listing().words);
  return assembledByUser(shader.source.text, shader.source.version,
                         shader.file.empty() ? shader.firstLine : 1);
}

UserInput inputOfScript(std::string_view text, const std::string& source) {
  UserInput input{{}, readAmberScript(text, source)};
  for (const AmberShader& shader : input.script->shaders) {
    const std::string place = shader.placeIn(source);
    input.modules.push_back({placingErrors(shader.file.empty() ? source : place, place,
                                           [&] { return moduleOfShader(shader); }),
                             place, shader.name});
  }
  return input;
}

}  // namespace

std::optional<std::string> writtenFlawIn(const Words& module) {
  for (const FunctionGraph& function : graphsOf(module)) {
    for (const Violation& violation : function.violations) {
      if (violation.gravity != Violation::Gravity::Unclear) return violation.sentence;
    }
  }
  return std::nullopt;
}

std::optional<std::string> invalidity(const Words& module) {
  return writtenFlawIn(module).or_else([&] {
    return malformation(module).transform([](const std::string& error) {
      return fmt::format("the linked {} says: {}", spirvToolsVersion(), error);
    });
  });
}

UserInput readUserInput(std::string_view contents, const std::string& source) {
  const auto bare = [&](const auto& read) {
    return UserInput{{{placingErrors(source, source, read), source}}};
  };
  if (isSpirvBinary(contents)) return bare([&] { return wholeModule(moduleFromBytes(contents)); });
  requireUtf8(contents, source);
  if (contents.contains('\0')) throw InputError("{}: neither SPIR-V nor UTF-8 text", source);
  const std::string text = plainText(contents);
  if (!looksLikeAssembly(text)) {
    if (looksLikeAmber(text)) return inputOfScript(text, source);
    if (source.ends_with(".amber")) throw InputError("{}:1: it must start with #!amber", source);
    if (const auto shader = ShaderSource::recognised(text, source))
      return bare([&] { return compiledByUser(*shader); });
    if (!text.contains("Op")) throw InputError("{}:1: not SPIR-V, Amber, GLSL or HLSL", source);
  }
  return bare([&] {
    const Words module = assembledByUser(text, versionInComment(text));
    return text.contains("; Version: 1.") ? module : inOldestValidVersion(module);
  });
}

}  // namespace cfgsmith
