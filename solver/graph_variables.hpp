#pragma once

#include <functional>
#include <optional>

#include "model/relations.hpp"
#include "solver/space.hpp"
#include "solver/symbolic_set.hpp"

namespace cfgsmith {

// A variable for each choice that a space leaves open. It knows a graph's edges, but no paths.
class GraphVariables : public Relations<SymbolicSet> {
 public:
  GraphVariables(Circuit& circuit, const Space& space);

  [[nodiscard]] Circuit& circuit() const { return circuit_; }
  // The variables spell a graph of the space. Every other answer relies on this.
  [[nodiscard]] Bit wellFormed() const { return wellFormed_; }

  [[nodiscard]] std::size_t slotCount(BlockId block) const { return slots_[block].size(); }
  [[nodiscard]] const Set& slot(BlockId block, std::size_t index) const {
    return index < slotCount(block) ? slots_[block][index] : nothing_;
  }
  [[nodiscard]] Bit isKind(BlockId block, Kind kind) const {
    return kinds_[block].has(static_cast<BlockId>(kind));
  }

  // The graph that the variables spell, given the value of each.
  [[nodiscard]] Graph decode(const std::function<bool(Bit)>& valueOf) const;

  // Calls visit(bit) for each variable that is true when they spell this block.
  template <class Visit>
  void forEachChoice(BlockId id, const Block& block, Visit visit) const {
    visit(isKind(id, block.kind));
    if (block.isHeader()) visit(merge[id].has(block.merge));
    if (block.kind == Kind::Loop) visit(continueTarget[id].has(block.continueTarget));
    for (std::size_t index = 0; index < block.succ.size(); ++index) {
      visit(slot(id, index).has(block.succ[index]));
    }
  }
  // Bits that are all true just when the variables spell the graph as it is numbered.
  [[nodiscard]] std::vector<Bit> spelling(const Graph& graph) const;

 protected:
  void require(Bit bit) { wellFormed_ = wellFormed_ && bit; }

 private:
  Set chooseOne(std::span<const BlockId> options, std::optional<Bit> chosen);
  void addBlock(BlockId id, const Space& space);

  Circuit& circuit_;
  Bit wellFormed_ = true;
  Set nothing_;
  std::vector<Set> kinds_;
  std::vector<std::vector<Set>> slots_;
};

}  // namespace cfgsmith
