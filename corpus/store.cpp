#include "corpus/store.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

constexpr const char* kSchema = R"(
  CREATE TABLE groups (folder TEXT PRIMARY KEY, target TEXT, kind TEXT, signature TEXT, vague INTEGER,
    message TEXT, marks TEXT, blocks INTEGER, flaky INTEGER, reduced INTEGER, standing INTEGER,
    count INTEGER, chances INTEGER, silenced INTEGER, found_after REAL);
  CREATE TABLE totals (seconds REAL, graphs INTEGER, runs INTEGER, shapes INTEGER, seed INTEGER);
  CREATE TABLE timeline (seconds REAL, graphs INTEGER, runs INTEGER, shapes INTEGER);
  CREATE TABLE shapes (traits INTEGER PRIMARY KEY, count INTEGER);
  CREATE TABLE versions (target TEXT PRIMARY KEY, version TEXT);
  CREATE TABLE tallies (target TEXT, label TEXT, count INTEGER, PRIMARY KEY (target, label));
  CREATE TABLE progress (stream TEXT PRIMARY KEY, done INTEGER);
)";

std::int64_t stored(std::uint64_t value) { return static_cast<std::int64_t>(value); }
std::uint64_t number(const SQLite::Column& column) {
  return static_cast<std::uint64_t>(column.getInt64());
}

Sample sampleIn(SQLite::Statement& row) {
  return {row.getColumn(0).getDouble(), number(row.getColumn(1)), number(row.getColumn(2)),
          number(row.getColumn(3))};
}

Group groupIn(SQLite::Statement& row) {
  const auto text = [&](const char* name) { return row.getColumn(name).getString(); };
  const auto value = [&](const char* name) { return number(row.getColumn(name)); };
  // The name becomes a path that may be deleted.
  if (text("folder").find_first_of("/.") != std::string::npos || text("folder").empty() ||
      value("standing") > static_cast<int>(Standing::Fixed)) {
    throw InputError("the group '{}' is damaged", text("folder"));
  }
  // Field by field: GCC 12 frees a nested aggregate twice if a later initialiser throws.
  Group group{text("folder"), text("target")};
  group.fault = {faultKindNamed(text("kind")), text("signature"), value("vague") != 0,
                 text("message")};
  group.marks = CaseTags::named(commaSeparated({text("marks")})).value_or(CaseTags());
  group.blocks = static_cast<BlockId>(value("blocks"));
  group.flaky = value("flaky") != 0;
  group.reduced = value("reduced") != 0;
  group.standing = static_cast<Standing>(value("standing"));
  group.count = value("count");
  group.chances = value("chances");
  group.silenced = value("silenced") != 0;
  group.foundAfter = row.getColumn("found_after").getDouble();
  return group;
}

}  // namespace

class Store::Database {
 public:
  Database(const std::filesystem::path& path, Access access)
      : sqlite_(path.string(),
                SQLite::OPEN_READWRITE | (access == Access::Write ? SQLite::OPEN_CREATE : 0),
                kBusyMilliseconds) {
    const int format = sqlite_.execAndGet("PRAGMA user_version").getInt();
    if (format == 0 && access == Access::Write) {
      SQLite::Transaction transaction(sqlite_);
      sqlite_.exec(kSchema + fmt::format("PRAGMA user_version = {}", kFormat));
      transaction.commit();
    } else if (format != kFormat) {
      throw InputError("it is in format {}, and this cfgsmith reads format {}", format, kFormat);
    }
  }

  CampaignState read() {
    CampaignState ledger;
    const SQLite::Transaction snapshot(sqlite_);
    select("groups", [&](auto& row) { ledger.groups.push_back(groupIn(row)); });
    select("totals", [&](auto& row) {
      ledger.totals = sampleIn(row);
      if (!row.isColumnNull(4)) ledger.seed = number(row.getColumn(4));
    });
    select("timeline", [&](auto& row) { ledger.timeline.push_back(sampleIn(row)); });
    select("shapes", [&](auto& row) {
      ledger.shapes[row.getColumn(0).getUInt()] = row.getColumn(1).getUInt();
    });
    select("versions", [&](auto& row) {
      ledger.versions[row.getColumn(0).getString()] = row.getColumn(1).getString();
    });
    select("tallies", [&](auto& row) {
      ledger.tallies[{row.getColumn(0).getString(), row.getColumn(1).getString()}] =
          number(row.getColumn(2));
    });
    select("progress", [&](auto& row) {
      ledger.progress[row.getColumn(0).getString()] = number(row.getColumn(1));
    });
    writtenShapes_ = ledger.shapes;
    return ledger;
  }

  void write(const CampaignState& ledger) {
    SQLite::Transaction transaction(sqlite_);
    sqlite_.exec("DELETE FROM groups; DELETE FROM totals; DELETE FROM timeline");
    for (const Group& g : ledger.groups) {
      insert("groups", g.folder, g.target, std::string(nameOf(g.fault.kind)), g.fault.signature,
             int{g.fault.vague}, g.fault.message, g.marks.text(), g.blocks, int{g.flaky},
             int{g.reduced}, static_cast<int>(g.standing), stored(g.count), stored(g.chances),
             int{g.silenced}, g.foundAfter);
    }
    const Sample& totals = ledger.totals;
    insert("totals", totals.seconds, stored(totals.graphs), stored(totals.runs),
           stored(totals.shapes), stored(ledger.seed.value_or(0)));
    if (!ledger.seed) sqlite_.exec("UPDATE totals SET seed = NULL");
    for (const Sample& s : ledger.timeline)
      insert("timeline", s.seconds, stored(s.graphs), stored(s.runs), stored(s.shapes));
    for (const auto& [traits, count] : ledger.shapes) {
      if (std::exchange(writtenShapes_[traits], count) != count) insert("shapes", traits, count);
    }
    for (const auto& [target, version] : ledger.versions) insert("versions", target, version);
    for (const auto& [key, count] : ledger.tallies)
      insert("tallies", key.first, key.second, stored(count));
    for (const auto& [stream, done] : ledger.progress) insert("progress", stream, stored(done));
    transaction.commit();
  }

 private:
  static constexpr int kBusyMilliseconds = 30'000;

  template <class OnRow>
  void select(const std::string& table, OnRow onRow) {
    SQLite::Statement rows(sqlite_, "SELECT * FROM " + table + " ORDER BY rowid");
    while (rows.executeStep()) onRow(rows);
  }

  template <class... Values>
  void insert(const std::string& table, const Values&... values) {
    std::unique_ptr<SQLite::Statement>& statement = inserts_[table];
    if (!statement) {
      std::string places = "?";
      for (std::size_t more = 1; more < sizeof...(values); ++more) places += ",?";
      statement = std::make_unique<SQLite::Statement>(
          sqlite_, "INSERT OR REPLACE INTO " + table + " VALUES (" + places + ")");
    }
    statement->tryReset();
    SQLite::bind(*statement, values...);
    statement->exec();
  }

  SQLite::Database sqlite_;
  std::map<std::string, std::unique_ptr<SQLite::Statement>> inserts_;
  decltype(CampaignState::shapes) writtenShapes_;
};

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
    database_ = std::make_unique<Database>(path, access);
    ledger = database_->read();
  } catch (const std::exception& error) {
    close(lock_);
    throw InputError("{}: {}", path.string(), error.what());
  }
}

Store::~Store() { close(lock_); }

void Store::add(const Finding& finding, const Group& group) {
  ledger.versions.emplace(finding.target, finding.targetVersion);
  if (ledger.add(group, superseded_)) finding.save(folderOf(group));
}

void Store::commit() {
  try {
    database_->write(ledger);
  } catch (const SQLite::Exception& error) {
    throw InputError("{}: cannot write: {}", (folder_ / "campaign.sqlite").string(), error.what());
  }
  for (const std::string& name : std::exchange(superseded_, {})) {
    if (std::ranges::count(ledger.groups, name, &Group::folder) == 0)
      remove_all(folder_ / "findings" / name);
  }
}

void Store::absorb(const Store& other) {
  const CampaignState& theirs = other.ledger;
  for (const auto& [stream, done] : theirs.progress) {
    if (!ledger.progress.emplace(stream, done).second) {
      throw InputError("{}: its cases ({}) are in the merge already", other.folder_.string(),
                       stream);
    }
  }
  for (const Group& group : theirs.groups) add(Finding::load(other.folderOf(group)), group);
  for (const auto& [traits, count] : theirs.shapes) ledger.shapes[traits] += count;
  for (const auto& [key, count] : theirs.tallies) ledger.tallies[key] += count;
  ledger.versions.insert(theirs.versions.begin(), theirs.versions.end());
  // Shards are laid end to end, so the timeline's axis is machine time.
  const Sample before = ledger.totals;
  const auto afterOurs = [&](const Sample& sample) {
    return Sample{before.seconds + sample.seconds, before.graphs + sample.graphs,
                  before.runs + sample.runs, std::max(before.shapes, sample.shapes)};
  };
  for (const Sample& sample : theirs.timeline) ledger.takeSample(afterOurs(sample));
  ledger.totals = afterOurs(theirs.totals);
  ledger.totals.shapes = ledger.shapes.size();
  ledger.takeSample(ledger.totals);
}

}  // namespace cfgsmith
