#include "corpus/database.hpp"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <absl/strings/escaping.h>

#include "corpus/finding_json.hpp"
#include "corpus/schema.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cfgsmith {
namespace {

std::int64_t stored(std::uint64_t value) { return static_cast<std::int64_t>(value); }

class Row {
 public:
  explicit Row(SQLite::Statement& statement) : statement_(statement) {}

  [[nodiscard]] bool has(const char* name) const { return !statement_.isColumnNull(name); }
  [[nodiscard]] std::string text(const char* name) const { return column(name).getString(); }
  [[nodiscard]] double real(const char* name) const { return column(name).getDouble(); }
  template <class Number = std::uint64_t>
  [[nodiscard]] Number number(const char* name) const {
    return static_cast<Number>(column(name).getInt64());
  }
  template <class Enumeration>
  [[nodiscard]] Enumeration upTo(Enumeration last, const char* name) const {
    if (number(name) > static_cast<std::uint64_t>(last))
      throw InputError("its column {} is damaged", name);
    return number<Enumeration>(name);
  }
  [[nodiscard]] CaseTags tags(const char* name) const {
    return CaseTags::named(commaSeparated({text(name)}));
  }
  [[nodiscard]] Sample sample() const {
    return {real("seconds"), number("graphs"), number("runs"), number("shapes")};
  }

 private:
  [[nodiscard]] SQLite::Column column(const char* name) const { return statement_.getColumn(name); }

  SQLite::Statement& statement_;
};

Group groupIn(const Row& row, const CampaignState& state) {
  Group group{row.text("folder")};
  // The name becomes a path that may be deleted.
  if (group.folder.empty() || group.folder.find_first_of("/.") != std::string::npos)
    throw InputError("the group '{}' is damaged", group.folder);
  const std::string target = row.text("target");
  group.target = {target, row.text("product")};
  if (const auto record = state.targets.find(target);
      !row.has("product") && record != state.targets.end())
    group.target = TargetId::of(target, record->second.version);
  group.fault.kind = faultKindNamed(row.text("kind"));
  group.fault.signature = row.text("signature");
  group.fault.vague = row.number<bool>("vague");
  group.fault.message = row.text("message");
  group.trigger = {row.tags("marks"), row.tags("present"),
                   row.upTo(Trigger::Extent::Complete, "extent")};
  group.blocks = row.number<BlockId>("blocks");
  group.flaky = row.number<bool>("flaky");
  group.reduced = row.number<bool>("reduced");
  group.standing = row.upTo(Standing::Regression, "standing");
  if (row.has("in_baseline")) group.inBaseline = row.upTo(Standing::Regression, "in_baseline");
  group.rerun = row.number<bool>("rerun");
  group.frozen = row.number<bool>("frozen");
  group.silenced = row.number<bool>("silenced");
  group.count = row.number("count");
  group.chances = row.number("chances");
  group.foundAfter = row.real("found_after");
  return group;
}

}  // namespace

class Database::Tables {
 public:
  Tables(const std::filesystem::path& path, Access access)
      : sqlite_(access == Access::Write ? path.string() : ":memory:",
                SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, kBusyMilliseconds) {
    if (access == Access::Read) {
      // Opened for writing where that is allowed, so that a killed campaign's journal is undone.
      SQLite::Database file(path.string(), SQLite::OPEN_READWRITE, kBusyMilliseconds);
      const SQLite::Transaction snapshot(file);
      if (file.execAndGet("PRAGMA user_version").getInt() == 0)
        throw InputError("it holds no campaign");
      SQLite::Backup(sqlite_, file).executeStep();
    }
    upgradeSchema(sqlite_);
  }

  CampaignState read() {
    CampaignState state;
    select("versions", [&](const Row& row) {
      state.targets[row.text("target")] = {row.text("version"), row.text("build"),
                                           row.number<bool>("asked")};
    });
    select("groups", [&](const Row& row) { state.groups.push_back(groupIn(row, state)); });
    select("suspects", [&](const Row& row) {
      Suspect& suspect = state.suspects[state.lastSuspect = row.number("id")];
      suspect.finding = findingFrom(nlohmann::json::parse(row.text("record")),
                                    absl::HexStringToBytes(row.text("module")));
      suspect.count = row.number("count");
      suspect.stale = row.number<bool>("stale");
      suspect.passedBefore = row.number<bool>("passed_before");
      writtenSuspects_[state.lastSuspect] = suspect.stale;
    });
    select("controls", [&](const Row& row) {
      Control& control = state.controls.emplace_back();
      control.target = {row.text("target"), row.text("product")};
      control.source = caseFrom(nlohmann::json::parse(row.text("source")));
      control.tags = row.tags("tags");
      control.checksum = row.number("checksum");
    });
    select("problems", [&](const Row& row) {
      state.problems.push_back({row.text("subject"), row.text("text")});
    });
    select("tallies", [&](const Row& row) {
      const Counted what = row.upTo(Counted::Error, "what");
      state.tallies[{row.text("target"), what, row.text("label")}] = row.number("count");
    });
    select("totals", [&](const Row& row) {
      state.totals = row.sample();
      state.phase = row.upTo(CampaignState::Phase::Merged, "phase");
      if (row.has("seed")) state.seed = row.number("seed");
    });
    select("progress", [&](const Row& row) {
      state.streams[row.text("stream")] = {row.number("done"), row.text("setup"),
                                           row.number<std::uint32_t>("shard"),
                                           row.number<std::uint32_t>("shards")};
    });
    select("timeline", [&](const Row& row) { state.timeline.push_back(row.sample()); });
    select("shapes", [&](const Row& row) {
      state.traitSets[row.number<std::uint32_t>("traits")] = row.number<std::uint32_t>("count");
    });
    writtenTraitSets_ = state.traitSets;
    state.logbook = readLogbook();
    return state;
  }

  void write(const CampaignState& state) {
    SQLite::Transaction transaction(sqlite_);
    for (const char* table : {"groups", "totals", "timeline", "problems", "versions", "tallies"})
      sqlite_.exec(fmt::format("DELETE FROM {}", table));
    for (const Group& group : state.groups) writeGroup(group);
    writeSuspects(state.suspects);
    writeControls(state.controls);
    writeLogbook(state.logbook);
    for (const auto& [name, record] : state.targets)
      insert("versions", name, record.version, record.build, int{record.asked});
    for (const Problem& problem : state.problems) insert("problems", problem.subject, problem.text);
    for (const auto& [key, count] : state.tallies)
      insert("tallies", key.target, key.label, stored(count), static_cast<int>(key.what));
    const Sample& totals = state.totals;
    insert("totals", totals.seconds, stored(totals.graphs), stored(totals.runs),
           stored(totals.traitSets), stored(state.seed.value_or(0)), static_cast<int>(state.phase));
    if (!state.seed) sqlite_.exec("UPDATE totals SET seed = NULL");
    for (const auto& [name, stream] : state.streams)
      insert("progress", name, stored(stream.done), stream.setup, stream.shard, stream.shards);
    for (const Sample& s : state.timeline)
      insert("timeline", s.seconds, stored(s.graphs), stored(s.runs), stored(s.traitSets));
    for (const auto& [traits, count] : state.traitSets) {
      if (std::exchange(writtenTraitSets_[traits], count) != count) insert("shapes", traits, count);
    }
    transaction.commit();
  }

 private:
  static constexpr int kBusyMilliseconds = 30'000;

  Logbook readLogbook() {
    Logbook logbook;
    select("sittings", [&](const Row& row) {
      logbook.sittings.push_back(
          {std::chrono::sys_seconds(row.number<std::chrono::seconds>("began")),
           row.text("versions"),
           row.number("graphs"),
           {row.real("searching"), row.real("reducing")}});
    });
    select("tried", [&](const Row& row) {
      logbook.tried[row.text("target")].add(row.tags("tag"), row.number("tests"));
    });
    select("baseline_streams",
           [&](const Row& row) { logbook.baseline.streams.insert(row.text("stream")); });
    select("baseline_runs", [&](const Row& row) {
      logbook.baseline.byTarget[row.text("target")] = row.number("runs");
    });
    return logbook;
  }

  void writeLogbook(const Logbook& logbook) {
    for (const char* table : {"sittings", "tried", "baseline_streams", "baseline_runs"})
      sqlite_.exec(fmt::format("DELETE FROM {}", table));
    for (const Sitting& s : logbook.sittings) {
      insert("sittings", std::int64_t{s.began.time_since_epoch().count()}, s.versions,
             stored(s.graphs), s.effort.searching, s.effort.reducing);
    }
    for (const auto& [target, counts] : logbook.tried) {
      for (const TagCounts::Named& named : {counts.namedTraits(), counts.namedFeatures()}) {
        for (const auto& [tag, tests] : named) {
          if (tests > 0) insert("tried", target, tag, stored(tests));
        }
      }
    }
    for (const std::string& stream : logbook.baseline.streams) insert("baseline_streams", stream);
    for (const auto& [target, runs] : logbook.baseline.byTarget)
      insert("baseline_runs", target, stored(runs));
  }

  void writeGroup(const Group& g) {
    insert("groups", g.folder, g.target.name, std::string(nameOf(g.fault.kind)), g.fault.signature,
           int{g.fault.vague}, g.fault.message, g.trigger.needed.text(), g.blocks, int{g.flaky},
           int{g.reduced}, static_cast<int>(g.standing), stored(g.count), stored(g.chances),
           int{g.silenced}, g.foundAfter, g.target.product, g.trigger.present.text(),
           static_cast<int>(g.trigger.extent), int{g.rerun}, int{g.frozen},
           static_cast<int>(g.inBaseline.value_or(Standing::New)));
    if (!g.inBaseline)
      sqlite_.exec("UPDATE groups SET in_baseline = NULL WHERE rowid = last_insert_rowid()");
  }

  // They can be large, and change only by becoming stale, so each is written about once.
  void writeSuspects(const std::map<std::uint64_t, Suspect>& suspects) {
    std::erase_if(writtenSuspects_, [&](const auto& written) {
      const auto now = suspects.find(written.first);
      const bool outdated = now == suspects.end() || now->second.stale != written.second;
      if (outdated) sqlite_.exec(fmt::format("DELETE FROM suspects WHERE id = {}", written.first));
      return outdated;
    });
    for (const auto& [id, suspect] : suspects) {
      if (!writtenSuspects_.emplace(id, suspect.stale).second) continue;
      insert("suspects", stored(id), stored(suspect.count), int{suspect.stale},
             int{suspect.passedBefore}, dumped(recordOf(suspect.finding)),
             absl::BytesToHexString(std::string(asBytes(suspect.finding.job.test.module))));
    }
  }

  // They soon stop changing.
  void writeControls(const std::vector<Control>& controls) {
    std::vector<std::pair<std::string, std::uint64_t>> now;
    now.reserve(controls.size());
    for (const Control& control : controls) now.emplace_back(control.target.name, control.checksum);
    if (std::exchange(writtenControls_, now) == now) return;
    sqlite_.exec("DELETE FROM controls");
    for (const Control& control : controls) {
      insert("controls", control.target.name, control.target.product,
             dumped(recordOf(control.source)), control.tags.text(), stored(control.checksum));
    }
  }

  template <class OnRow>
  void select(const std::string& table, OnRow onRow) {
    SQLite::Statement rows(sqlite_, "SELECT * FROM " + table + " ORDER BY rowid");
    while (rows.executeStep()) onRow(Row(rows));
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
  decltype(CampaignState::traitSets) writtenTraitSets_;
  std::optional<std::vector<std::pair<std::string, std::uint64_t>>> writtenControls_;
  std::map<std::uint64_t, bool> writtenSuspects_;  // With whether each was stale.
};

Database::Database(const std::filesystem::path& path, Access access)
    : tables_(std::make_unique<Tables>(path, access)) {}
Database::~Database() = default;

CampaignState Database::read() { return tables_->read(); }
void Database::write(const CampaignState& state) { tables_->write(state); }

}  // namespace cfgsmith
