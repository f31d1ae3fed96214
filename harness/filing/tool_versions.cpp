#include "harness/filing/tool_versions.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include "harness/targets/target.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

bool hasNumber(std::string_view version) {
  return std::ranges::any_of(version, absl::ascii_isdigit);
}

std::string firstLinePrinted(const ScratchShell& shell, const CommandLine& line) {
  const ProcessEnd end = shell.run(shellLine(line));
  return end.succeeded() ? printable(firstLine(end.output).substr(0, 200)) : "";
}

// A package that has the program's own name, from Debian or conda, or else a checksum.
std::string originOf(const ScratchShell& shell, const std::filesystem::path& program) {
  const std::string name = program.filename();
  std::error_code ignored;
  if (equivalent(program.parent_path(), "/usr/bin", ignored)) {
    const std::string version =
        firstLinePrinted(shell, {"dpkg-query", "--show", "--showformat=${Version}", name});
    if (!version.empty()) return fmt::format("package {} {}", name, version);
  }
  const RE2 record(RE2::QuoteMeta(name) + R"(-(\d.*)\.json)", RE2::Latin1);
  for (const auto& entry :
       std::filesystem::directory_iterator(program.parent_path() / "../conda-meta", ignored)) {
    if (std::string version; RE2::FullMatch(entry.path().filename().string(), record, &version))
      return printable(fmt::format("conda package {} {}", name, version));
  }
  std::string checksum;
  RE2::PartialMatch(firstLinePrinted(shell, {"sha256sum", program}), "([0-9a-f]{64})", &checksum);
  return checksum.empty() ? "" : "SHA-256 " + checksum;
}

void addLine(Evidence& evidence, const std::string& role, const std::string& version) {
  const auto hasRole = [&](const std::string& line) { return line.starts_with(role + ": "); };
  if (!version.empty() && std::ranges::none_of(evidence.versions, hasRole))
    evidence.versions.push_back(role + ": " + version);
}

}  // namespace

void addVersion(Inquiry& inquiry, const std::string& role, const std::string& program,
                const std::string& flag) {
  const auto path = findProgram(program);
  if (!path) return;
  const std::string version = firstLinePrinted(inquiry.shell, {program, flag});
  addLine(inquiry.evidence, role, hasNumber(version) ? version : originOf(inquiry.shell, *path));
}

void addBuildOfTarget(Inquiry& inquiry) {
  // SwiftShader's has been the same for years.
  const std::string& version = inquiry.target.description.version;
  if (hasNumber(version) && !version.contains("SwiftShader")) return;
  for (const std::filesystem::path& file : filesOfTarget(inquiry.target.name))
    addLine(inquiry.evidence, printable(file.filename().string()), originOf(inquiry.shell, file));
}

}  // namespace cfgsmith
