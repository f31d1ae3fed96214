#include "support/files.hpp"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "support/error.hpp"

namespace cfgsmith {

std::string readFile(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string contents;
  std::array<char, 1 << 16> chunk{};
  while (file.read(chunk.data(), chunk.size()) || file.gcount() > 0) {
    contents.append(chunk.data(), static_cast<std::size_t>(file.gcount()));
    if (contents.size() > kMaxFileBytes) {
      throw InputError("{}: larger than the limit of {} MB", path.string(), kMaxFileBytes >> 20);
    }
  }
  if (!file.eof()) throw InputError("{}: cannot read: {}", path.string(), std::strerror(errno));
  return contents;
}

void writeFile(const std::filesystem::path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  file.write(contents.data(), static_cast<std::streamsize>(contents.size()));
  file.close();
  if (!file) throw InputError("{}: cannot write: {}", path.string(), std::strerror(errno));
}

void createFolder(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw InputError("{}: cannot create the folder: {}", path.string(), error.message());
}

std::string_view withoutByteOrderMark(std::string_view text) {
  return text.starts_with(kByteOrderMark) ? text.substr(kByteOrderMark.size()) : text;
}

ScratchFolder::ScratchFolder(const std::filesystem::path& parent) {
  std::string pattern = std::filesystem::absolute(parent / "cfgsmith-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) {
    throw InputError("{}: cannot create a folder: {}", parent.string(), std::strerror(errno));
  }
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace cfgsmith
