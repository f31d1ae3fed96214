#pragma once

// Debian's SQLiteCpp needs this, and does not include it.
#include <cstdint>

#include <SQLiteCpp/Database.h>

namespace cfgsmith {

// Brings an empty database, or one in any released format, to the newest. Throws an InputError for
// any other.
void upgradeSchema(SQLite::Database& sqlite);

}  // namespace cfgsmith
