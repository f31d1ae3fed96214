#pragma once

#include <bit>
#include <cstdint>

#include "model/graph.hpp"

namespace cfgsmith {

// A set of blocks of a small graph, in one word. RangeSet and SymbolicSet have the same members,
// which are all that the rules use.
class BitSet {
 public:
  using Bool = bool;
  static constexpr BlockId kCapacity = 64;
  static constexpr std::size_t kInlineRows = kCapacity;

  BitSet() = default;
  explicit BitSet(std::uint64_t bits) : bits_(bits) {}
  static BitSet only(BlockId block) { return BitSet(std::uint64_t{1} << block); }
  static BitSet of(std::span<const BlockId> blocks) {
    BitSet set;
    for (const BlockId block : blocks) set.append(block, true);
    return set;
  }

  // The other set types need blocks appended in increasing order.
  void append(BlockId block, bool member) { bits_ |= std::uint64_t{member} << block; }

  [[nodiscard]] bool has(BlockId block) const { return (bits_ >> block & 1) != 0; }
  [[nodiscard]] bool some() const { return bits_ != 0; }
  [[nodiscard]] bool atMostOne() const { return (bits_ & (bits_ - 1)) == 0; }
  [[nodiscard]] bool meets(BitSet other) const { return (bits_ & other.bits_) != 0; }
  [[nodiscard]] bool within(BitSet other) const { return (bits_ & ~other.bits_) == 0; }
  [[nodiscard]] BitSet when(bool condition) const { return condition ? *this : BitSet(); }

  BitSet operator|(BitSet other) const { return BitSet(bits_ | other.bits_); }
  BitSet operator&(BitSet other) const { return BitSet(bits_ & other.bits_); }
  BitSet operator-(BitSet other) const { return BitSet(bits_ & ~other.bits_); }

  template <class Test>
  [[nodiscard]] bool any(Test test) const {
    for (std::uint64_t rest = bits_; rest != 0; rest &= rest - 1) {
      if (test(static_cast<BlockId>(std::countr_zero(rest)))) return true;
    }
    return false;
  }

  // Calls visit(block, whether it is a member) for every block that may be one.
  template <class Visit>
  void forEach(Visit visit) const {
    for (std::uint64_t rest = bits_; rest != 0; rest &= rest - 1) {
      visit(static_cast<BlockId>(std::countr_zero(rest)), true);
    }
  }

  // The union of setOf(block) over all members.
  template <class SetOf>
  [[nodiscard]] BitSet gather(SetOf setOf) const {
    BitSet result;
    forEach([&](BlockId block, bool) { result = result | setOf(block); });
    return result;
  }

 private:
  std::uint64_t bits_ = 0;
};

}  // namespace cfgsmith
