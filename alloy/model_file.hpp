#pragma once

#include <filesystem>

#include "alloy/constraint.hpp"
#include "alloy/recognition.hpp"
#include "alloy/scopes.hpp"

namespace cfgsmith::alloy {

// What one command of a file asks for.
struct Request {
  Constraint constraint;
  BlockId fewestBlocks = 1;
  BlockId mostBlocks = 1;
};

struct NamedFormula {
  std::string name;
  Formula formula;
};

// A user's .als file and the modules that it opens. Only the model's signatures are taken as known:
// every fact, function and predicate means what the file says.
class ModelFile {
 public:
  // Throws an InputError, with line and column, for anything that it cannot honour. The built-in
  // definition named `unrecognised` never stands in for the file's.
  explicit ModelFile(const std::filesystem::path& path, std::string unrecognised = {});

  [[nodiscard]] const std::vector<Command>& commands() const {
    return modules_.front().syntax.commands;
  }
  // By position or by name.
  [[nodiscard]] const Command& command(const std::string& which) const;
  Request request(const Command& command);

  // One that asks nothing, in Alloy's default scope.
  [[nodiscard]] Command defaultCommand() const { return {.place = modules_.front().openedAt}; }
  [[nodiscard]] bool defines(std::string_view predicate) const;

  // The facts, and what a command seeks: its formula or, for a check, the opposite.
  Formula sought(const Command& command);
  // The conjuncts of `Valid`, then the facts, in the scopes of a command.
  std::vector<NamedFormula> rules(const Command& scopes);
  // A formula in the file's own terms, without its facts.
  Formula formula(std::string_view text, const Command& scopes);
  Formula formula(std::string_view text) { return formula(text, defaultCommand()); }
  // The fingerprint of a definition's body, or of a formula.
  std::uint64_t fingerprintOf(std::string_view text);

 private:
  void defineReachability();
  void resolveDefinitions();
  [[nodiscard]] std::pair<const Definition*, const Namespace*> find(std::string_view name) const;
  const Term* goalOf(const Command& command, const Scopes& scopes);

  std::deque<OpenedModule> modules_;
  Definition reachability_;
  const Expression* reachabilityFact_ = nullptr;
  Resolver resolver_{std::nullopt};
  std::optional<Hierarchy> hierarchy_;
  std::optional<Recogniser> recognised_;
  std::vector<std::pair<std::string, const Term*>> facts_;
  Likenesses likenesses_;
};

}  // namespace cfgsmith::alloy
