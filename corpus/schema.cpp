#include "corpus/schema.hpp"

#include <SQLiteCpp/Transaction.h>

#include "corpus/database.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

// Step i leads from format i to the next. A released step never changes.
constexpr std::array<const char*, Database::kFormat> kMigrations{
    R"(
  CREATE TABLE groups (folder TEXT PRIMARY KEY, target TEXT, kind TEXT, signature TEXT, vague INTEGER,
    message TEXT, marks TEXT, blocks INTEGER, flaky INTEGER, reduced INTEGER, standing INTEGER,
    count INTEGER, chances INTEGER, silenced INTEGER, found_after REAL);
  CREATE TABLE totals (seconds REAL, graphs INTEGER, runs INTEGER, shapes INTEGER, seed INTEGER);
  CREATE TABLE timeline (seconds REAL, graphs INTEGER, runs INTEGER, shapes INTEGER);
  CREATE TABLE shapes (traits INTEGER PRIMARY KEY, count INTEGER);
  CREATE TABLE versions (target TEXT PRIMARY KEY, version TEXT);
  CREATE TABLE tallies (target TEXT, label TEXT, count INTEGER, PRIMARY KEY (target, label));
  CREATE TABLE progress (stream TEXT PRIMARY KEY, done INTEGER);
)",
    R"(
  CREATE TABLE suspects (id INTEGER PRIMARY KEY, count INTEGER, stale INTEGER, passed_before INTEGER,
    record TEXT, module TEXT);
  CREATE TABLE controls (target TEXT, product TEXT, source TEXT, tags TEXT, checksum INTEGER);
  CREATE TABLE problems (subject TEXT, text TEXT);
  CREATE TABLE sittings (began INTEGER, versions TEXT, graphs INTEGER, searching REAL, reducing REAL);
  CREATE TABLE tried (target TEXT, tag TEXT, tests INTEGER);
  CREATE TABLE baseline_streams (stream TEXT);
  CREATE TABLE baseline_runs (target TEXT, runs INTEGER);
  ALTER TABLE groups ADD product TEXT;
  ALTER TABLE groups ADD present TEXT;
  ALTER TABLE groups ADD extent INTEGER DEFAULT 0;
  ALTER TABLE groups ADD rerun INTEGER DEFAULT 1;
  ALTER TABLE groups ADD frozen INTEGER DEFAULT 0;
  ALTER TABLE groups ADD in_baseline INTEGER;
  ALTER TABLE totals ADD phase INTEGER DEFAULT 0;
  ALTER TABLE versions ADD build TEXT DEFAULT '';
  ALTER TABLE versions ADD asked INTEGER DEFAULT 1;
  ALTER TABLE tallies ADD what INTEGER;
  ALTER TABLE progress ADD setup TEXT DEFAULT '';
  ALTER TABLE progress ADD shard INTEGER;
  ALTER TABLE progress ADD shards INTEGER;

  UPDATE groups SET present = marks, in_baseline = CASE WHEN standing > 0 THEN 1 END;
  -- A stream's name starts 'seed S, shard I/N'.
  UPDATE progress SET shard = CAST(substr(stream, instr(stream, 'shard ') + 6) AS INTEGER),
    shards = CAST(substr(stream, instr(stream, '/') + 1) AS INTEGER);
  INSERT INTO problems SELECT target, 'it was ' || label FROM tallies WHERE label LIKE 'retired %';
  UPDATE tallies SET what = CASE
    WHEN label = 'runs' THEN 0
    WHEN label = 'only compiled' OR label LIKE 'known difference%' THEN 1
    WHEN label LIKE 'retired %' THEN 2
    WHEN label LIKE 'skipped%' THEN 3
    ELSE 4 END;
)"};

}  // namespace

void upgradeSchema(SQLite::Database& sqlite) {
  const int format = sqlite.execAndGet("PRAGMA user_version").getInt();
  if (format < 0 || format > Database::kFormat) {
    throw InputError("it is in format {}, and this cfgsmith reads formats up to {}", format,
                     Database::kFormat);
  }
  if (format == 0 && sqlite.execAndGet("SELECT count(*) FROM sqlite_master").getInt() > 0)
    throw InputError("cfgsmith did not write this database");
  if (format == Database::kFormat) return;
  SQLite::Transaction transaction(sqlite);
  for (const char* step : std::span(kMigrations).subspan(static_cast<std::size_t>(format)))
    sqlite.exec(step);
  sqlite.exec(fmt::format("PRAGMA user_version = {}", Database::kFormat));
  transaction.commit();
}

}  // namespace cfgsmith
