#pragma once

#include <memory>

#include "alloy/prenex.hpp"
#include "alloy/world.hpp"

namespace cfgsmith::alloy {

class Evaluator;

struct Bounds {
  std::uint32_t sequenceLength = 4;
  unsigned bitWidth = 4;  // Sets only what `Int` ranges over: arithmetic never wraps.
};

// A file's helpers within the scopes of one command.
struct Helpers {
  // A helper is all of one relation and any part of another. Both are closed terms.
  struct Range {
    const Term* certain;
    const Term* possible;
  };

  std::vector<Range> ranges;
  const Term* atoms = nullptr;  // Those that exist.
  std::vector<std::string> atomNames;
  std::vector<std::pair<std::string, const Term*>> shown;  // Beside a graph.
};

// A closed formula, ready to evaluate. It holds of a graph if it does for some value of its
// helpers.
struct Formula {
  // Throws an InputError if it speaks of all subsets.
  Formula(TermBuilder& terms, const Term* whole, Bounds limits = {},
          std::shared_ptr<const Helpers> fileHelpers = {});

  std::shared_ptr<const TermStore> store;
  const Term* root;
  Bounds bounds;
  std::shared_ptr<const Helpers> helpers;  // Null if there are none.
  Prenex prenex;

  // Whether a term's value needs a solver, even on a given graph.
  [[nodiscard]] bool leavesChoices(const Term& term) const {
    return term.chooses || (term.readsHelpers && helpers);
  }
  // Whether one circuit over a graph's variables alone decides the formula at this size.
  [[nodiscard]] bool unrollsAt(BlockId size) const;
  // That circuit if so. If not, one that is true at least where the formula is.
  [[nodiscard]] Bit filter(Encoding& encoding) const;
  // A circuit with more variables, which can be made true just where the formula is.
  [[nodiscard]] Bit encode(Encoding& encoding) const;
  // The same in any world. Outermost variables take the atoms given, if any, or are chosen.
  Bit withChosenWitnesses(Evaluator& evaluator,
                          const absl::flat_hash_map<const Term*, Tuple>& given = {}) const;
};

}  // namespace cfgsmith::alloy
