#pragma once

#include "emit/test_data.hpp"

namespace cfgsmith {

// For a free-form test: the first wrong word of a buffer, the instruction that writes it, and the
// invocations that the test has. `actual` must be as long as the expected result, and differ.
std::string describeWrongValue(const Test& test, const Words& actual);

}  // namespace cfgsmith
