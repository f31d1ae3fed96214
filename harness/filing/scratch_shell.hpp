#pragma once

#include "harness/execution/endpoint.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace cfgsmith {

// A shell in a stand-in for a finding's folder, where commands are tried as a user would paste
// them.
class ScratchShell {
 public:
  static constexpr Seconds kUsualLimit{5};
  static constexpr const char* kModule = "test.spv";
  static constexpr const char* kOutput = "out.spv";

  // The module is put into kModule. Nothing outlasts the deadline.
  ScratchShell(const WorkerSetup& setup, const Words& module, const Deadline& deadline);

  // The time limit starts afresh whenever the file `progress` grows.
  [[nodiscard]] ProcessEnd run(const std::string& line, Seconds limit = kUsualLimit,
                               std::string_view progress = {}) const;

  void write(std::string_view name, std::string_view contents) const;
  // Removes the file, so that no later command seems to have written it.
  [[nodiscard]] std::optional<std::string> take(std::string_view name) const;
  // The same, if it holds a module.
  [[nodiscard]] std::optional<Words> takeModule(std::string_view name) const;
  [[nodiscard]] bool isOutOfTime() const { return deadline_.passed(); }

 private:
  ScratchFolder folder_;
  std::uint64_t memoryLimit_;
  Deadline deadline_;
};

// The shell reports a signal as an exit status of 128 more.
bool crashed(const ProcessEnd& end);

}  // namespace cfgsmith
