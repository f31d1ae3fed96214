#include "corpus/store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace cfgsmith {

Store::Store(std::filesystem::path folder, Access access) : folder_(std::move(folder)) {
  const std::filesystem::path path = folder_ / "campaign.sqlite";
  if (access == Access::Write) {
    createFolder(folder_ / "findings");
    lock_ = open(folder_.c_str(), O_RDONLY | O_CLOEXEC);
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(lock_);
      throw InputError("{}: another campaign is running in this folder", folder_.string());
    }
  } else if (!exists(path)) {
    throw InputError("{}: not a campaign's folder: it has no campaign.sqlite", folder_.string());
  }
  try {
    // SQLite would take a file of one byte for an empty database.
    if (exists(path) && file_size(path) == 1) throw InputError("file is not a database");
    database_ = std::make_unique<Database>(path, access);
    state = database_->read();
  } catch (const std::exception& error) {
    close(lock_);
    throw InputError("{}: {}", path.string(), error.what());
  }
}

Store::~Store() { close(lock_); }

std::filesystem::path Store::folderOf(const TallyKey& tally) const {
  return folder_ / "cases" /
         fmt::format("{}-{}-{:08x}", familyOf(tally.target),
                     tally.what == Counted::Error ? "error" : "inconclusive",
                     static_cast<std::uint32_t>(hashOf(tally.target + tally.label)));
}

void Store::commit() {
  try {
    database_->write(state);
  } catch (const std::runtime_error& error) {
    throw InputError("{}: cannot write: {}", (folder_ / "campaign.sqlite").string(), error.what());
  }
  for (const std::string& name : std::exchange(discarded_, {})) {
    if (state.groupNamed(name) == nullptr) removeIfUntouched(folder_ / "findings" / name);
  }
}

}  // namespace cfgsmith
