// A translator can write several languages, and each that can be compiled back is a route from a
// test to another module. The first route is the target's own `run`. Later ones are data, which the
// target follows and a finding's folder quotes.
#pragma once

#include <optional>
#include <span>

#include "corpus/fault.hpp"
#include "harness/targets/command_lines.hpp"

namespace cfgsmith {

inline constexpr const char* kSed = "sed";

// The commands from one module to another by way of a text.
struct RouteLines {
  CommandLine write;
  std::optional<CommandLine> adapt;  // Edits the text in place, so that it suits Vulkan.
  CommandLine read;
};

struct LaterRoute {
  enum class Reader : std::uint8_t {
    Translator,
    Glslang,
    PartialGlslang,  // It refuses much that the language allows.
  };

  std::string_view language;
  Reader reader;
  std::string_view ending;  // Of its file. Empty if that is the name of the shader's stage.
  RouteLines (*lines)(const ToolCall& call, const std::string& text, const Test& test);
  // What the language or its reader would refuse, or give another meaning.
  std::optional<std::string> (*obstacle)(const Test& test) = nullptr;

  [[nodiscard]] bool usesGlslang() const { return reader != Reader::Translator; }
};

// In the order in which they are tried. Job::route counts them from 1.
std::span<const LaterRoute> laterRoutesOf(std::string_view target);
std::string textFileOn(const LaterRoute& route, const Test& test);
// Why the route cannot judge the test, if that is known beforehand.
std::optional<std::string> obstacleOn(const LaterRoute& route, const Test& test);

// Leads with `by way of` and the language, if there is one. The signature of a later route's fault
// does, so reduction keeps to that route and grouping tells it from the others.
std::string underRoute(std::string_view language, const std::string& text);
// Empty for a fault of a first route, or of a target that has no others.
std::string_view languageIn(const Fault& fault);
// Null if the target has no such later route.
const LaterRoute* laterRouteOf(std::string_view target, const Fault& fault);
// Whether the fault shows only once glslang has compiled the target's text, on any route.
bool mayBeGlslangs(std::string_view target, const Fault& fault);

}  // namespace cfgsmith
