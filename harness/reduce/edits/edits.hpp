// The ways to make a module smaller. A finder lists the edits of one kind, of which any run may be
// made together. The result need not be valid, nor mean the same: it is judged afresh.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <functional>
#include <map>

#include "spirv/editing/editable_module.hpp"

namespace cfgsmith::edits {

// It applies to a copy of the module that it was found in.
using Edit = std::function<void(EditableModule&)>;
using Edits = std::vector<Edit>;

// Where a statement stands in its module, and in any copy.
struct Place {
  static constexpr std::size_t kGlobal = ~std::size_t{0};

  std::size_t function = kGlobal;
  std::size_t block = 0;
  std::size_t index = 0;

  [[nodiscard]] auto& blockIn(auto& module) const {
    return module.functions[function].blocks[block];
  }
  [[nodiscard]] auto& in(auto& module) const {
    return function == kGlobal ? module.globals[index] : blockIn(module).code[index];
  }
};

// A module, and what finders need to know of it.
class Survey {
 public:
  // `observed` has the scalars that had one value when it ran.
  Survey(const EditableModule& subject, std::map<Id, std::uint64_t> observed);

  [[nodiscard]] const Statement& at(const Place& place) const { return place.in(module); }
  // Null for a label.
  [[nodiscard]] const Statement* definitionOf(Id id) const;
  [[nodiscard]] Id typeOf(Id id) const;
  [[nodiscard]] std::uint32_t opOf(Id id) const;
  [[nodiscard]] std::size_t usesOf(Id id) const;
  // Vulkan needs a vertex's position and size, so what computes them stays as it is.
  [[nodiscard]] bool isPinned(const Statement& statement) const;

  const EditableModule& module;
  std::map<Id, std::uint64_t> constants;
  std::vector<Place> globals;
  std::vector<Place> code;  // Last first, since a value's operands may go with it.

 private:
  void pin(Id id);

  absl::flat_hash_map<Id, const Statement*> definitions_;
  absl::flat_hash_map<Id, std::size_t> uses_;
  absl::flat_hash_set<Id> pinned_;
};

using Finder = std::function<Edits(const Survey&)>;

// removals.cpp
Edits dropDebugInformation(const Survey& survey);
Edits dropHints(const Survey& survey);  // Decorations, masks, weights and initialisers.
Edits dropUnused(const Survey& survey);
Edits dropEffects(const Survey& survey);
Edits dropRequirements(const Survey& survey);  // Capabilities, extensions and modes.

// replacements.cpp
enum class Which : std::uint8_t { Observed, Zero, One };
// A specialisable constant is one that optimisers cannot fold.
Finder valuesToConstants(Which which, bool specialisable);
Finder valuesToOperands(std::size_t nth);
// To the nth value of its type before it, or with `fromStart` the nth in its function.
Finder valuesToEarlierOnes(std::size_t nth, bool fromStart);
// One use at a time, of a value that has others.
Edits usesToZero(const Survey& survey);
// Constants, variables and functions, each to the nth other of its type.
Finder declarationsToOthers(std::size_t nth);

// stores.cpp
Edits dropStoresAlone(const Survey& survey);  // What they stored is kept.
Edits storeIndexes(const Survey& survey);     // In place of their values, and at index 0.
// To a private variable, or atomically to a workgroup's, which an optimiser will not remove.
Finder storesToVariable(bool atomically);

// signatures.cpp
Edits dropParameters(const Survey& survey);
Edits dropReturnValues(const Survey& survey);
Edits inlineCalls(const Survey& survey);  // Of a function of one block, called once.
Edits buffersToWords(const Survey& survey);

// branches.cpp
Edits endBlocks(const Survey& survey);
Edits skipConstructs(const Survey& survey);
Finder keepOnlySuccessor(std::size_t nth);
Finder skipArms(std::size_t nth);  // A header goes to its merge block in place of that successor.
Edits dropCases(const Survey& survey);
Finder openLoops(bool toSelections);
Edits fuseBlocks(const Survey& survey);
Edits bypassBlocks(const Survey& survey);

}  // namespace cfgsmith::edits
