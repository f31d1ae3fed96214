#pragma once

#include <deque>
#include <filesystem>

#include "alloy/constraint.hpp"
#include "alloy/resolver.hpp"

namespace cfgsmith::alloy {

// What one command of a file asks for.
struct Request {
  Constraint constraint;
  BlockId fewestBlocks = 1;
  BlockId mostBlocks = 1;
};

// A user's .als file and the modules that it opens. Only its signatures are taken as known: every
// fact, function and predicate means what the file says.
class ModelFile {
 public:
  // Throws an InputError, with line and column, for anything that it cannot honour.
  explicit ModelFile(const std::filesystem::path& path);

  [[nodiscard]] const std::vector<Command>& commands() const {
    return files_.front().syntax.commands;
  }
  // By position or by name.
  [[nodiscard]] const Command& command(const std::string& which) const;
  Request request(const Command& command);

  // A formula in the file's own terms, without its facts.
  Formula formula(std::string_view text, Bounds bounds = {});

 private:
  struct File {
    std::filesystem::path path;
    Module syntax;
    Namespace names;
    bool loading = true;
  };

  const Namespace& load(const std::filesystem::path& path, const Place* openedAt);
  void addSignatureFacts();
  void addScope(const Scope& scope, Request& request, Terms& conjuncts);
  void addHints(const Expression& formula, Constraint& constraint, unsigned depth) const;

  std::deque<File> files_;
  Definition reachability_;
  Resolver resolver_{std::nullopt};
  Terms facts_;
};

}  // namespace cfgsmith::alloy
