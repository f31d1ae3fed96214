// A folder shared with the user. Only cfgsmith's own untouched files in it are ever replaced or
// removed, and neither a failure nor Ctrl-C leaves a temporary or part-written file.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace cfgsmith {

// Each member throws an InputError that names the file and the cause.
class OutputFolder {
 public:
  using Recogniser = bool (*)(std::string_view name, std::string_view contents);

  // Creates the folder. `inputs` are the files that this run reads, with `-` for standard input.
  OutputFolder(std::filesystem::path path, const std::vector<std::string>& inputs,
               Recogniser isOurs);
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // Whether the file exists. Throws if it does and must not be replaced.
  bool claim(const std::string& name);
  // Writes a new file at once.
  void create(const std::string& name, std::string_view contents) const;

  // These two take effect at commit, which first claims every file concerned.
  void stage(const std::string& name, std::string_view contents);
  void stageRemoval(const std::string& name) { removals_.push_back(name); }
  void commit();

  // Waits for any other run that has locked the folder, and holds it until this is destroyed.
  void lock() const;

 private:
  using Identity = std::pair<std::uint64_t, std::uint64_t>;  // Device and inode.
  using ChangeTime = std::pair<std::int64_t, std::int64_t>;

  struct Recognised {
    ChangeTime changed;
    std::uint64_t hash;
  };
  struct Staged {
    std::string name;
    std::size_t size;
    bool replaces = false;
  };

  [[noreturn]] void fail(std::string_view action, const std::string& name, int error) const;
  [[nodiscard]] int openNew(const std::string& name) const;
  [[nodiscard]] int writeNew(const std::string& name, std::string_view contents) const;
  void replace(const std::string& name, std::string_view contents) const;

  std::filesystem::path path_;
  Recogniser isOurs_;
  int descriptor_ = -1;
  std::string draftName_;
  absl::flat_hash_set<Identity> inputs_;
  absl::flat_hash_map<std::string, Recognised> recognised_;
  std::vector<Staged> staged_;
  std::vector<std::string> removals_;
  // The staged contents, end to end, in a file with no name: it vanishes however the run ends.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_{nullptr, std::fclose};
};

}  // namespace cfgsmith
