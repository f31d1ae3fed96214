// The model's definitions make circuits five times the size of the built-in ones, and far harder.
// So a term that is exactly one of them, down through all that it calls, gives way to the built-in
// one. Names, layout and comments do not count; any other edit leaves the term as it is written.
#pragma once

#include "alloy/simplify.hpp"

namespace cfgsmith::alloy {

class Recogniser {
 public:
  // The built-in definition named `except` is never used.
  explicit Recogniser(TermBuilder& terms, std::string except = {})
      : terms_(terms), except_(std::move(except)) {}

  // An equivalent term. For the same one it always gives the same.
  const Term* operator()(const Term* term);
  // Of a term that it gave.
  std::uint64_t fingerprintOf(const Term* term);

 private:
  const Term* builtInFor(const Term* term, Terms arguments);

  TermBuilder& terms_;
  std::string except_;
  TermBuilder::Rewrites done_;
  absl::flat_hash_map<const Term*, std::uint64_t> fingerprints_;
};

}  // namespace cfgsmith::alloy
