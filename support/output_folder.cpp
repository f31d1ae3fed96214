#include "support/output_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "support/deferred_signals.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace cfgsmith {

OutputFolder::OutputFolder(std::filesystem::path path, const std::vector<std::string>& inputs,
                           Recogniser isOurs)
    : path_(std::move(path)), isOurs_(isOurs), draftName_(fmt::format(".cfgsmith-{}", getpid())) {
  for (const std::string& input : inputs) {
    struct stat status{};
    if ((input == "-" ? fstat(STDIN_FILENO, &status) : stat(input.c_str(), &status)) == 0)
      inputs_.emplace(status.st_dev, status.st_ino);
  }
  createFolder(path_);
  descriptor_ = open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) fail("read", "", errno);
}

OutputFolder::~OutputFolder() { close(descriptor_); }

bool OutputFolder::claim(const std::string& name) {
  struct stat status{};
  if (fstatat(descriptor_, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
    if (errno != ENOENT) fail("read", name, errno);
    return false;
  }
  const auto refuse = [&](std::string_view cause) {
    throw InputError("{}: in the way, and {}. Move it, or use an empty folder.",
                     (path_ / name).string(), cause);
  };
  if (S_ISLNK(status.st_mode)) refuse("it is a symbolic link");
  if (!S_ISREG(status.st_mode)) refuse("it is not a regular file");
  if (inputs_.contains(Identity(status.st_dev, status.st_ino)))
    refuse("it is an input of this run");
  if ((status.st_mode & S_IWUSR) == 0) refuse("it is write-protected");
  const ChangeTime changed(status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  const auto known = recognised_.find(name);
  if (known != recognised_.end() && known->second.changed == changed) return true;
  const std::string contents = readFile(path_ / name);
  if (!isOurs_(name, contents))
    refuse("this version of cfgsmith did not write it, or it has been edited");
  recognised_[name] = {changed, XXH3_64bits(contents.data(), contents.size())};
  return true;
}

void OutputFolder::create(const std::string& name, std::string_view contents) const {
  const DeferredSignals deferred;
  if (const int error = writeNew(name, contents)) fail("write", name, error);
}

void OutputFolder::stage(const std::string& name, std::string_view contents) {
  if (!spool_) {
    const DeferredSignals deferred;
    const int file = openNew(draftName_);
    if (file < 0 || unlinkat(descriptor_, draftName_.c_str(), 0) != 0) fail("write", name, errno);
    spool_.reset(fdopen(file, "w+"));
  }
  if (!spool_ || std::fwrite(contents.data(), 1, contents.size(), spool_.get()) != contents.size())
    fail("write", name, errno);
  staged_.push_back({name, contents.size()});
}

void OutputFolder::commit() {
  for (Staged& file : staged_) file.replaces = claim(file.name);
  std::erase_if(removals_, [&](const std::string& name) { return !claim(name); });
  if (spool_ && std::fseek(spool_.get(), 0, SEEK_SET) != 0)
    fail("write", staged_.back().name, errno);

  const DeferredSignals deferred;
  std::string contents;
  for (const Staged& file : staged_) {
    contents.resize(file.size);
    if (std::fread(contents.data(), 1, file.size, spool_.get()) != file.size)
      fail("write", file.name, errno);
    file.replaces ? replace(file.name, contents) : create(file.name, contents);
  }
  for (const std::string& name : removals_) {
    if (unlinkat(descriptor_, name.c_str(), 0) != 0) fail("remove", name, errno);
  }
  staged_.clear();
  removals_.clear();
  spool_.reset();
}

// Some network file systems cannot lock a folder, which is no reason to refuse a run.
void OutputFolder::lock() const { flock(descriptor_, LOCK_EX); }

void OutputFolder::fail(std::string_view action, const std::string& name, int error) const {
  throw InputError("{}: cannot {}: {}", (path_ / name).string(), action, std::strerror(error));
}

// O_EXCL refuses whatever has appeared under the name since it was claimed, links included.
int OutputFolder::openNew(const std::string& name) const {
  return openat(descriptor_, name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

// Returns the error number, or 0. A failure leaves no file.
int OutputFolder::writeNew(const std::string& name, std::string_view contents) const {
  const int file = openNew(name);
  if (file < 0) return errno;
  int error = 0;
  while (!contents.empty() && error == 0) {
    const ssize_t written = write(file, contents.data(), contents.size());
    if (written < 0) {
      error = errno;
    } else {
      contents.remove_prefix(static_cast<std::size_t>(written));
    }
  }
  if (close(file) != 0 && error == 0) error = errno;
  if (error != 0) unlinkat(descriptor_, name.c_str(), 0);
  return error;
}

void OutputFolder::replace(const std::string& name, std::string_view contents) const {
  // Repeating a run changes nothing but the times, which are far cheaper to set.
  if (recognised_.at(name).hash == XXH3_64bits(contents.data(), contents.size()) &&
      utimensat(descriptor_, name.c_str(), nullptr, AT_SYMLINK_NOFOLLOW) == 0)
    return;
  // Renaming is atomic, and leaves any hard link to the old file as it was.
  if (const int error = writeNew(draftName_, contents)) fail("write", name, error);
  if (renameat(descriptor_, draftName_.c_str(), descriptor_, name.c_str()) == 0) return;
  const int error = errno;
  unlinkat(descriptor_, draftName_.c_str(), 0);
  fail("write", name, error);
}

}  // namespace cfgsmith
