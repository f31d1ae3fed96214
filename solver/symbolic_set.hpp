#pragma once

#include <algorithm>
#include <vector>

#include "model/graph.hpp"
#include "solver/circuit.hpp"

namespace cfgsmith {

// A set whose membership is a circuit. It lists only the elements that may belong, in order, so
// what folds to false costs nothing. It has BitSet's members, over any unsigned element type.
template <class Element>
class SparseSet {
 public:
  using Bool = Bit;
  struct Member {
    Element element;
    Bit present;
  };
  static constexpr std::size_t kInlineRows = 0;

  static SparseSet only(Element element) {
    SparseSet set;
    set.append(element, true);
    return set;
  }

  // From members in any order, with repeats.
  static SparseSet of(std::vector<Member> members) {
    if (!std::ranges::is_sorted(members, {}, &Member::element)) {
      std::ranges::stable_sort(members, {}, &Member::element);
    }
    SparseSet set;
    for (const Member& member : members) set.append(member.element, member.present);
    return set;
  }

  // Elements must come in increasing order; the last may repeat.
  void append(Element element, Bit present) {
    if (present.isFalse()) return;
    if (!members_.empty() && members_.back().element == element) {
      members_.back().present = members_.back().present || present;
    } else {
      members_.push_back({element, present});
    }
  }

  [[nodiscard]] std::span<const Member> members() const { return members_; }

  // The members in [low, high).
  [[nodiscard]] std::span<const Member> between(Element low, Element high) const {
    return {std::ranges::lower_bound(members_, low, {}, &Member::element),
            std::ranges::lower_bound(members_, high, {}, &Member::element)};
  }

  [[nodiscard]] Bit has(Element element) const {
    const auto found = std::ranges::lower_bound(members_, element, {}, &Member::element);
    return found != members_.end() && found->element == element ? found->present : false;
  }
  [[nodiscard]] Bit some() const {
    return any([](Element) { return true; });
  }
  [[nodiscard]] Bit atMostOne() const {
    Bit seen;
    Bit twice;
    for (const Member& member : members_) {
      twice = twice || (seen && member.present);
      seen = seen || member.present;
    }
    return !twice;
  }
  [[nodiscard]] Bit meets(const SparseSet& other) const { return (*this & other).some(); }
  [[nodiscard]] Bit within(const SparseSet& other) const {
    return !any([&](Element element) { return !other.has(element); });
  }
  [[nodiscard]] SparseSet when(Bit condition) const {
    return condition.isFalse() ? SparseSet() : where([&](Element) { return condition; });
  }

  SparseSet operator|(const SparseSet& other) const {
    SparseSet result;
    result.members_.reserve(members_.size() + other.members_.size());
    auto theirs = other.members_.begin();
    const auto takeTheirs = [&] { result.append(theirs->element, theirs->present); };
    for (const Member& mine : members_) {
      for (; theirs != other.members_.end() && theirs->element < mine.element; ++theirs) {
        takeTheirs();
      }
      result.append(mine.element, mine.present);
    }
    for (; theirs != other.members_.end(); ++theirs) takeTheirs();
    return result;
  }
  SparseSet operator&(const SparseSet& other) const {
    if (members_.size() > other.members_.size()) return other & *this;
    return where([&](Element element) { return other.has(element); });
  }
  SparseSet operator-(const SparseSet& other) const {
    return where([&](Element element) { return !other.has(element); });
  }

  template <class Test>
  [[nodiscard]] Bit any(Test test) const {
    Bit found;
    for (const Member& member : members_) {
      found = found || (member.present && Bit(test(member.element)));
      if (found.isTrue()) break;
    }
    return found;
  }

  template <class Test>
  [[nodiscard]] SparseSet where(Test test) const {
    SparseSet result;
    forEach(
        [&](Element element, Bit present) { result.append(element, present && test(element)); });
    return result;
  }

  template <class Visit>
  void forEach(Visit visit) const {
    for (const Member& member : members_) visit(member.element, member.present);
  }

  template <class SetOf>
  [[nodiscard]] SparseSet gather(SetOf setOf) const {
    std::vector<Member> all;
    forEach([&](Element element, Bit present) {
      const SparseSet& part = setOf(element);
      part.forEach([&](Element inner, Bit inPart) { all.push_back({inner, present && inPart}); });
    });
    return of(std::move(all));
  }

 private:
  std::vector<Member> members_;
};

using SymbolicSet = SparseSet<BlockId>;

}  // namespace cfgsmith
