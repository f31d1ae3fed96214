#pragma once

#include <filesystem>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

namespace cfgsmith {

inline constexpr std::size_t kMaxFileBytes = std::size_t{256} << 20;
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Each of these throws an InputError that names the path and the cause.
std::string readFile(const std::filesystem::path& path);
std::string readRest(std::istream& input, const std::string& source);
void writeFile(const std::filesystem::path& path, std::string_view contents);
void createFolder(const std::filesystem::path& path);

// Durably writes a folder of files, given by name and contents. A crash or a full disk leaves no
// part-written file, and a new folder appears whole or not at all.
void replaceFolder(const std::filesystem::path& path,
                   const std::vector<std::pair<std::string, std::string>>& files);

// Readers see the old contents or the new, whole. A link in its place is replaced, not followed.
void replaceFile(const std::filesystem::path& path, std::string_view contents);

std::string_view withoutByteOrderMark(std::string_view text);
// Without that mark, and with each line ending in a line feed alone.
std::string plainText(std::string_view text);
// Throws an InputError that names `source` if the text, of which two bytes suffice, is UTF-16.
void requireUtf8(std::string_view text, const std::string& source);
// The plain text of a file that users write. Throws as readFile and requireUtf8 do.
std::string readText(const std::filesystem::path& path);

// A fresh folder that is removed, with its contents, when this goes out of scope.
class ScratchFolder {
 public:
  explicit ScratchFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  // Whether the path is that of a scratch folder, which a killed process may have left behind.
  static bool isOne(const std::filesystem::path& path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace cfgsmith
