#pragma once

#include <absl/strings/str_replace.h>

#include "alloy/model_file.hpp"
#include "generator/generate.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

inline const std::string& sketchText() {
  static const std::string kText = readFile(sourcePath("tests/fixtures/sketch.als"));
  return kText;
}

inline std::string edited(const std::string& text, const char* from, const std::string& to) {
  REQUIRE(contains(text, from));
  return absl::StrReplaceAll(text, {{from, to}});
}

// Of a command of a file with this text. By default, all of them.
inline std::vector<Graph> instances(const std::string& text, const std::string& command,
                                    std::uint64_t most = 1000,
                                    const ScratchFolder& folder = ScratchFolder()) {
  writeFile(folder / "m.als", text);
  alloy::ModelFile model(folder / "m.als");
  const alloy::Request request = model.request(model.command(command));
  std::vector<Graph> graphs;
  const Delivery delivery = generate(
      request.constraint, {request.fewestBlocks, request.mostBlocks, {.all = most == 1000}, most},
      [&](std::span<const Found> batch) {
        for (const Found& found : batch) graphs.push_back(found.graph);
      });
  REQUIRE(delivery.end != Delivery::End::Stuck);
  return graphs;
}

}  // namespace cfgsmith::test
