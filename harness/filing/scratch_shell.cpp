#include "harness/filing/scratch_shell.hpp"

#include <absl/strings/str_replace.h>

#include <utility>

#include "harness/targets/signature.hpp"
#include "support/error.hpp"

namespace cfgsmith {

ScratchShell::ScratchShell(const WorkerSetup& setup, const Words& module, const Deadline& deadline)
    : folder_(setup.scratchParent), memoryLimit_(setup.memoryLimit), deadline_(deadline) {
  write(kModule, asBytes(module));
}

ProcessEnd ScratchShell::run(const std::string& line, Seconds limit,
                             std::string_view progress) const {
  constexpr Seconds kSlice{0.04};
  if (isOutOfTime()) return {.timedOut = true};
  const std::string folder = absolute(folder_.path());
  Process process({"/bin/sh", "-c", R"(ulimit -c 0; cd "$1" && eval "$2")", "sh", folder, line},
                  Process::Group::Own, memoryLimit_);
  Deadline wait = deadline_.orAfter(limit);
  for (std::uintmax_t seen = 0; !progress.empty() && !wait.passed();) {
    // It sends nothing, so only its end cuts the slice short.
    const Deadline slice = wait.orAfter(kSlice);
    if (process.receive(1, slice) || !slice.passed()) break;
    std::error_code ignored;
    const std::uintmax_t size = file_size(folder_ / progress, ignored);
    if (std::exchange(seen, size) != size) wait = deadline_.orAfter(limit);
  }
  ProcessEnd end = process.finish(wait);
  absl::StrReplaceAll({{folder + "/", ""}}, &end.output);
  return end;
}

void ScratchShell::write(std::string_view name, std::string_view contents) const {
  writeFile(folder_ / name, contents);
}

std::optional<std::string> ScratchShell::take(std::string_view name) const {
  const std::filesystem::path path = folder_ / name;
  if (!is_regular_file(path) || file_size(path) > kMaxFileBytes) return std::nullopt;
  std::string contents = readFile(path);
  remove(path);
  return contents;
}

std::optional<Words> ScratchShell::takeModule(std::string_view name) const {
  try {
    return moduleFromBytes(take(name).value_or(""));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool crashed(const ProcessEnd& end) {
  return end.signal != 0 || end.exitCode > 128 || end.outOfMemory || hasSanitizerReport(end.output);
}

}  // namespace cfgsmith
