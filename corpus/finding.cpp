#include "corpus/finding.hpp"

#include <ranges>

#include "corpus/finding_json.hpp"
#include "emit/amber.hpp"
#include "model/graph_json.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace cfgsmith {
namespace {

constexpr const char* kRecord = "finding.json";

std::string checksumOf(std::string_view contents) {
  return fmt::format("{:016x}", hashOf(contents));
}

// The files that cfgsmith wrote, if it recorded them and all are still as they were.
std::optional<std::vector<std::string>> uneditedFiles(const std::filesystem::path& folder) {
  if (!isFindingFolder(folder)) return std::nullopt;
  const auto record = nlohmann::json::parse(readFile(folder / kRecord), nullptr, false);
  if (!record.contains("files")) return std::nullopt;
  std::vector<std::string> names{kRecord};
  for (const auto& [name, checksum] : record["files"].items()) {
    if (name.contains('/') || !is_regular_file(folder / name) ||
        checksum != checksumOf(readFile(folder / name)))
      return std::nullopt;
    names.push_back(name);
  }
  return names;
}

void addFindingsUnder(const std::filesystem::path& folder,
                      std::vector<std::filesystem::path>& found) {
  if (isFindingFolder(folder)) found.push_back(folder);
  const bool isCampaign = exists(folder / "campaign.sqlite");
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    // A draft that a killed campaign left behind is no finding.
    if (entry.is_directory() && !entry.is_symlink() && !name.starts_with(".cfgsmith-") &&
        !(isCampaign && (name == "cases" || name == "untriaged")))
      addFindingsUnder(entry.path(), found);
  }
}

}  // namespace

void Finding::save(const std::filesystem::path& folder, const std::string& readme) const {
  if (exists(folder) && !isFindingFolder(folder) && !is_empty(folder))
    throw InputError("{}: it is in the way of a finding, and is not one", folder.string());
  const auto earlier = isFindingFolder(folder) ? uneditedFiles(folder) : std::vector<std::string>();
  if (!earlier) return;
  const auto isSomeoneElses = [&](const auto& file) {
    return exists(symlink_status(folder / file.first)) &&
           !std::ranges::contains(*earlier, file.first);
  };
  std::map<std::string, std::string> files = evidence.files;
  std::erase_if(files, isSomeoneElses);
  nlohmann::json record = recordOf(*this);
  record["evidence"]["files"] = files | std::views::keys | std::ranges::to<std::vector>();
  files[kFindingGraph] = toJson(graph()) + "\n";
  files["test.spv"] = asBytes(job.test.module);
  files["test.spvasm"] = disassemble(job.test.module);
  files["README.txt"] = readme;
  if (hasAmberScript()) {
    files["test.amber"] = toAmber(job.test, job.test.isFreeForm ? "" : describe(source),
                                  kBeyondFindingScripts, job.passes);
  }
  std::erase_if(files, isSomeoneElses);
  for (const auto& [name, contents] : files) record["files"][name] = checksumOf(contents);
  files[kRecord] = dumped(record) + "\n";
  createFolder(folder.parent_path());
  replaceFolder(folder, {files.begin(), files.end()});
  for (const std::string& name : *earlier) {
    if (!files.contains(name)) remove(folder / name);
  }
}

bool Finding::hasAmberScript() const { return !skeletal && amberCanExpress(job.test); }

Finding Finding::load(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kRecord;
  const std::string text = readText(path);
  const std::string module = readFile(folder / "test.spv");
  try {
    const auto record = nlohmann::json::parse(text);
    Finding finding = findingFrom(record, module);
    for (const std::string& name :
         record.value("/evidence/files"_json_pointer, std::vector<std::string>())) {
      if (name.contains('/') || name.starts_with('.'))
        throw InputError("'{}' is not a file's name", name);
      if (is_regular_file(symlink_status(folder / name)))
        finding.evidence.files[name] = readFile(folder / name);
    }
    return finding;
  } catch (const std::exception& error) {
    throw InputError("{}: {:.300}", path.string(), error.what());
  }
}

bool isFindingFolder(const std::filesystem::path& folder) { return exists(folder / kRecord); }

bool isUntouched(const std::filesystem::path& folder) {
  const auto names = is_symlink(folder) ? std::nullopt : uneditedFiles(folder);
  return names &&
         std::ranges::all_of(std::filesystem::directory_iterator(folder), [&](auto& entry) {
           return std::ranges::count(*names, entry.path().filename().string()) > 0;
         });
}

void removeIfUntouched(const std::filesystem::path& folder) {
  if (isUntouched(folder)) remove_all(folder);
}

std::vector<std::filesystem::path> findingFolders(const std::filesystem::path& root) {
  if (!is_directory(root)) throw InputError("{}: no such folder", root.string());
  std::vector<std::filesystem::path> folders;
  addFindingsUnder(root, folders);
  if (folders.empty())
    throw InputError("{}: no finding.json in or under this folder", root.string());
  std::ranges::sort(folders);
  return folders;
}

}  // namespace cfgsmith
