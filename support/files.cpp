#include "support/files.hpp"

#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "support/error.hpp"

namespace cfgsmith {
namespace {

constexpr const char* kScratchMark = ".cfgsmith-scratch";

}  // namespace

std::string readFile(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return readRest(file, path.string());
}

std::string readRest(std::istream& input, const std::string& source) {
  std::string contents;
  std::array<char, 1 << 16> chunk{};
  while (input.read(chunk.data(), chunk.size()) || input.gcount() > 0) {
    contents.append(chunk.data(), static_cast<std::size_t>(input.gcount()));
    if (contents.size() > kMaxFileBytes) {
      throw InputError("{}: larger than the limit of {} MB", source, kMaxFileBytes >> 20);
    }
  }
  if (!input.eof()) throw InputError("{}: cannot read: {}", source, std::strerror(errno));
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

void replaceFolder(const std::filesystem::path& path,
                   const std::vector<std::pair<std::string, std::string>>& files) {
  const auto sync = [](const std::filesystem::path& written) {
    const int descriptor = open(written.c_str(), O_RDONLY | O_CLOEXEC);
    const int error = fsync(descriptor) == 0 ? 0 : errno;
    close(descriptor);
    if (error != 0)
      throw InputError("{}: cannot write: {}", written.string(), std::strerror(error));
  };
  const ScratchFolder scratch(path.parent_path());
  const std::filesystem::path draft = scratch / "draft";
  createFolder(draft);
  for (const auto& [name, contents] : files) {
    writeFile(draft / name, contents);
    sync(draft / name);
  }
  sync(draft);
  if (exists(path)) {
    for (const auto& file : files) rename(draft / file.first, path / file.first);
  } else {
    rename(draft, path);
  }
  sync(path.parent_path());
}

void replaceFile(const std::filesystem::path& path, std::string_view contents) {
  const ScratchFolder scratch(std::filesystem::absolute(path).parent_path());
  writeFile(scratch / "draft", contents);
  rename(scratch / "draft", path);
}

std::string_view withoutByteOrderMark(std::string_view text) {
  return text.starts_with(kByteOrderMark) ? text.substr(kByteOrderMark.size()) : text;
}

std::string plainText(std::string_view text) {
  return absl::StrReplaceAll(std::string(withoutByteOrderMark(text)),
                             {{"\r\n", "\n"}, {"\r", "\n"}});
}

void requireUtf8(std::string_view text, const std::string& source) {
  const bool hasMark = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
  if (hasMark || (text.size() >= 2 && (text[0] == '\0') != (text[1] == '\0'))) {
    throw InputError("{}: it {} UTF-16; save it as UTF-8", source, hasMark ? "is" : "seems to be");
  }
}

std::string readText(const std::filesystem::path& path) {
  const std::string text = readFile(path);
  requireUtf8(text, path.string());
  return plainText(text);
}

ScratchFolder::ScratchFolder(const std::filesystem::path& parent) {
  std::string pattern = std::filesystem::absolute(parent / ".cfgsmith-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) {
    throw InputError("{}: cannot create a folder: {}", parent.string(), std::strerror(errno));
  }
  path_ = pattern;
  std::ofstream(path_ / kScratchMark).close();
}

bool ScratchFolder::isOne(const std::filesystem::path& path) {
  return path.filename().string().starts_with(".cfgsmith-") && !is_symlink(path) &&
         is_directory(path) && exists(path / kScratchMark);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace cfgsmith
