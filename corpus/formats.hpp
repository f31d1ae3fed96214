#pragma once

#include <absl/strings/ascii.h>

#include "corpus/import.hpp"
#include "support/error.hpp"

namespace cfgsmith {

// The graphs of a file in any format but JSON, which alone is streamed.
void importWhole(std::string_view contents, const std::string& source, const OnGraph& onGraph);

// The disassembler's header comment is all that records an assembly file's version.
SpirvVersion versionInComment(std::string_view text);

// An error that starts with a line and column is put after `text`, and any other after `whole`.
auto placingErrors(const std::string& text, const std::string& whole, const auto& read) {
  try {
    return read();
  } catch (const InputError& error) {
    if (absl::ascii_isdigit(error.what()[0])) throw InputError("{}:{}", text, error.what());
    throw InputError("{}: {}", whole, error.what());
  }
}

}  // namespace cfgsmith
