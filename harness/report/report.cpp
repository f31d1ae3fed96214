#include "harness/report/report.hpp"

#include <re2/re2.h>

#include "harness/report/readme.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace cfgsmith {
namespace {

struct ReportFile {
  const char* name;
  std::string (*contents)(const Store&);
  const char* hallmark;  // How it starts, in every release.
};

constexpr std::array kReportFiles{
    ReportFile{
        "junit.xml", junitReport,
        R"(^<\?xml[^>]*>\s*<testsuites(?: name="cfgsmith"|>\s*<testsuite [^\n]*\s*<testcase classname="[\w-]+" name="campaign">))"},
    ReportFile{
        "report.html", htmlReport,
        R"(^\xEF\xBB\xBF<!DOCTYPE html>\s*<html lang="en">\s*<head>\s*<title>cfgsmith campaign</title>)"}};

void keepUntriagedCases(const Store& store) {
  const std::filesystem::path root = store.untriagedFolder();
  const std::vector<Untriaged> untriaged = Conclusion::of(store.state).untriaged;
  if (is_directory(root) && !is_symlink(root)) {
    const std::vector<std::filesystem::path> earlier(std::filesystem::directory_iterator(root), {});
    std::ranges::for_each(earlier, removeIfUntouched);
    if (!earlier.empty() && is_empty(root)) remove(root);
  }
  for (const Untriaged& some : untriaged) {
    const Finding& failure = store.state.suspects.at(some.firstSuspect).finding;
    failure.save(
        root / some.folder(),
        readmeOfCase(failure, "It failed, and is untriaged: resume the campaign to look into it.",
                     root / some.folder()));
  }
}

}  // namespace

void requireRoomForReports(const std::filesystem::path& folder) {
  for (const ReportFile& file : kReportFiles) {
    const std::filesystem::path path = folder / file.name;
    if (!exists(symlink_status(path)) ||
        (is_regular_file(symlink_status(path)) &&
         RE2::PartialMatch(readFile(path), RE2(file.hallmark, RE2::Latin1))))
      continue;
    throw InputError(
        "{}: cfgsmith did not write this, and will not replace it; move it, or use another folder",
        path.string());
  }
}

void writeReports(const Store& store) {
  requireRoomForReports(store.folder());
  // The page links to the files of these cases, but is written even if they cannot be.
  std::exception_ptr failure;
  try {
    if (store.state.phase != CampaignState::Phase::Running) keepUntriagedCases(store);
  } catch (const std::runtime_error&) {
    failure = std::current_exception();
  }
  for (const ReportFile& file : kReportFiles)
    replaceFile(store.folder() / file.name, file.contents(store));
  if (failure) std::rethrow_exception(failure);
}

}  // namespace cfgsmith
