#pragma once

#include <fmt/core.h>

#include "tests/helpers.hpp"

namespace cfgsmith::test {

inline const std::string kWithSwitch = "e:s s:m,a,b/Wm a:m b:m m:x x:";

inline std::string lavapipeManifest() { return lavapipeTarget().substr(std::strlen("vulkan:")); }

// A command's start that leaves only the driver of fake_gpu.cpp, with these habits. It also
// writes the graphs of kPlainNight.
inline std::string withFakeGpu(const ScratchFolder& folder, const std::string& habits) {
  const nlohmann::json manifest{{"file_format_version", "1.0.1"},
                                {"ICD",
                                 {{"library_path", CFGSMITH_FAKE_GPU},
                                  {"api_version", "1.3.0"},
                                  {"is_portability_driver", contains(habits, "portability")}}}};
  writeFile(folder / "fake.json", manifest.dump());
  std::string graphs;
  for (int index = 0; index < 40; ++index)
    graphs += toJson(graphOf(index == 1 ? kWithSwitch : "e:a,m/Sm a:m m:")) + "\n";
  writeFile(folder / "graphs.jsonl", graphs);
  const std::string driver =
      nlohmann::json::parse(readFile(lavapipeManifest()))["ICD"]["library_path"];
  return fmt::format(
      "export FAKE_GPU='{}' FAKE_GPU_STATE=$PWD FAKE_GPU_DRIVER={} VK_ICD_FILENAMES=fake.json; ",
      habits, driver);
}

// One of its counters.
inline std::size_t countOf(const ScratchFolder& folder, const char* counter) {
  return exists(folder / counter) ? file_size(folder / counter) : 0;
}

// On graphs that lavapipe itself gets right, one of which has a switch.
inline const std::string kPlainNight =
    "cfgsmith fuzz --out o --json --seed 1 --count 40 --corpus graphs.jsonl --features none ";
inline const std::string kRunnerTarget = " --target remote:cfgsmith-runner ";

}  // namespace cfgsmith::test
