#pragma once

#include <SQLiteCpp/Database.h>

namespace cfgsmith {

// Brings an empty database, or one in any released format, to the newest. Throws an InputError for
// any other.
void upgradeSchema(SQLite::Database& sqlite);

}  // namespace cfgsmith
