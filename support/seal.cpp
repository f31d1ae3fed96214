#include "support/seal.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <cstring>
#include <stdexcept>

namespace cfgsmith {
namespace {

struct TextSeal {
  std::string_view ending;
  std::string_view before;
  std::string_view after;
  std::string_view replaced;  // The end of the contents that `after` stands in for.

  [[nodiscard]] std::string around(std::uint64_t hash) const {
    return fmt::format("{}{:016x}{}", before, hash, after);
  }
};

const TextSeal& textSealFor(std::string_view name) {
  static constexpr auto kSeals =
      std::to_array<TextSeal>({{".amber", "# cfgsmith seal ", "\n"},
                               {".spvasm", "; cfgsmith seal ", "\n"},
                               {".dot", "// cfgsmith seal ", "\n"},
                               {".svg", "<!-- cfgsmith seal ", " -->\n"},
                               {".xml", "<!-- cfgsmith seal ", " -->\n"},
                               {".json", R"(,"seal":")", "\"}\n", "}\n"}});
  for (const TextSeal& seal : kSeals) {
    if (name.ends_with(seal.ending)) return seal;
  }
  throw std::logic_error(fmt::format("{}: the format has no seal", name));
}

std::uint64_t sealHash(std::string_view name, std::string_view bytes, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(),
                              XXH3_64bits_withSeed(name.data(), name.size(), seed));
}

constexpr std::size_t kGeneratorWordAt = 8;
constexpr std::size_t kGeneratorWordEnd = 12;

// The high half stays 0, since it names a tool, and drivers work around some tools' bugs. The low
// half is never 0, which is what unsealed modules hold.
std::uint32_t generatorWordFor(std::string_view name, std::string_view module) {
  const std::uint64_t start = sealHash(name, module.substr(0, kGeneratorWordAt));
  return static_cast<std::uint32_t>(1 + sealHash(name, module.substr(kGeneratorWordEnd), start) %
                                            0xffff);
}

}  // namespace

std::string sealed(std::string_view name, std::string contents) {
  if (name.ends_with(".spv")) {
    const std::uint32_t word = generatorWordFor(name, contents);
    std::memcpy(&contents[kGeneratorWordAt], &word, sizeof word);
  } else {
    const TextSeal& seal = textSealFor(name);
    contents.resize(contents.size() - seal.replaced.size());
    contents += seal.around(sealHash(name, contents));
  }
  return contents;
}

bool isSealed(std::string_view name, std::string_view contents) {
  if (name.ends_with(".spv")) {
    if (contents.size() < kGeneratorWordEnd) return false;
    const std::uint32_t word = generatorWordFor(name, contents);
    return std::memcmp(&contents[kGeneratorWordAt], &word, sizeof word) == 0;
  }
  const TextSeal& seal = textSealFor(name);
  const std::string_view rest = contents.substr(0, contents.rfind(seal.before));
  return contents.substr(rest.size()) == seal.around(sealHash(name, rest));
}

}  // namespace cfgsmith
