#include "corpus/formats.hpp"

#include <absl/strings/ascii.h>

#include "alloy/instance_xml.hpp"
#include "corpus/amber_shaders.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace cfgsmith {
namespace {

struct ReadModule {
  std::vector<FunctionGraph> functions;
  SpirvVersion version;
};

ReadModule readModule(const Listing& listing) {
  return {graphsOf(listing), versionOf(listing.words)};
}

ReadModule readModule(const ShaderSource& shader) {
  CompiledShader compiled = compile(shader);
  ReadModule module = readModule(Listing{std::move(compiled.module)});
  if (!compiled.lacksMain) return module;
  // glslang's own entry point comes first. In its absence, whatever is not called is one.
  module.functions.erase(module.functions.begin());
  if (module.functions.empty()) throw InputError("the shader defines no function");
  for (FunctionGraph& function : module.functions) function.isEntryPoint = true;
  for (FunctionGraph& function : module.functions) {
    for (auto& [block, callee] : function.calls) module.functions[--callee].isEntryPoint = false;
  }
  return module;
}

// `part` tells the modules of one file apart.
void deliverModule(ReadModule module, const std::string& source, const std::string& part,
                   const OnGraph& onGraph) {
  const auto functions =
      std::make_shared<const std::vector<FunctionGraph>>(std::move(module.functions));
  for (std::uint32_t index = 0; index < functions->size(); ++index) {
    const std::string name = part + ":" + (*functions)[index].name;
    Imported imported{(*functions)[index].graph, source + name, module.version};
    imported.module = functions;
    imported.index = index;
    imported.stored.source = std::filesystem::path(source).filename().string() + name;
    onGraph(std::move(imported));
  }
}

void importScript(std::string_view text, const std::string& source, const OnGraph& onGraph) {
  const std::vector<AmberShader> shaders = amberShaders(text, source);
  // A shader that cannot be read must not hide those after it.
  std::string errors;
  for (const AmberShader& shader : shaders) {
    const std::string place = shader.placeIn(source);
    ReadModule module;
    try {
      module = placingErrors(shader.file.empty() ? source : place, place, [&] {
        return shader.needsCompiler() ? readModule(shader.source) : readModule(shader.listing());
      });
    } catch (const InputError& error) {
      errors += fmt::format("{}{}", errors.empty() ? "" : "\n", error.what());
      continue;
    }
    deliverModule(std::move(module), source, shaders.size() > 1 ? ":" + shader.name : "", onGraph);
  }
  if (!errors.empty()) throw InputError("{}", errors);
}

}  // namespace

SpirvVersion versionInComment(std::string_view text) {
  constexpr std::string_view kComment = "; Version: 1.";
  const std::size_t found = text.find(kComment);
  const std::string_view digit =
      found == std::string_view::npos ? "" : text.substr(found + kComment.size(), 1);
  return digit.empty() || !absl::ascii_isdigit(digit[0])
             ? SpirvVersion()
             : std::min(SpirvVersion{static_cast<unsigned>(digit[0] - '0')}, kNewestSpirv);
}

void importWhole(std::string_view contents, const std::string& source, const OnGraph& onGraph) {
  const auto importModule = [&](const std::function<ReadModule()>& read) {
    deliverModule(placingErrors(source, source, read), source, "", onGraph);
  };
  if (isSpirvBinary(contents))
    return importModule([&] { return readModule(Listing{moduleFromBytes(contents)}); });
  if (contents.find('\0') != std::string_view::npos)
    throw InputError("{}: neither SPIR-V nor UTF-8 text", source);
  // An instance may be huge, and its parser needs no plain copy.
  const std::string_view unmarked = withoutByteOrderMark(contents);
  if (unmarked.substr(std::min(unmarked.find_first_not_of(" \t\r\n"), unmarked.size()))
          .starts_with('<'))
    return onGraph({alloy::graphFromXml(unmarked, source), source});
  const std::string plain = plainText(contents);
  const std::string_view text = plain;
  // Assembly is told first, since it may quote its source, and often has that source's ending.
  if (!looksLikeAssembly(text)) {
    if (looksLikeAmber(text) || source.ends_with(".amber") || source.ends_with(".vkscript"))
      return importScript(text, source, onGraph);
    if (const auto shader = ShaderSource::recognised(text, source))
      return importModule([&] { return readModule(*shader); });
    if (text.find("Op") == std::string_view::npos) {
      throw InputError("{}:1: not a graph in JSON, an Alloy instance, SPIR-V, Amber, GLSL or HLSL",
                       source);
    }
  }
  importModule([&] { return readModule(listingOf(text, versionInComment(text))); });
}

}  // namespace cfgsmith
