#include "alloy/relation.hpp"

#include <map>
#include <ranges>

#include "support/error.hpp"

namespace cfgsmith::alloy {
namespace {

constexpr std::int64_t kZeroAtom = std::int64_t{1} << (kAtomBits - 1);
constexpr std::int64_t kMaxMagnitude = kZeroAtom - kMaxBlocks - 1;
constexpr std::size_t kMaxTuples = 8'000'000;

}  // namespace

void requireRoom(std::size_t tuples) {
  if (tuples > kMaxTuples) {
    throw InputError("the formula builds a relation past the limit of {} tuples", kMaxTuples);
  }
}

Tuple integerAtom(std::int64_t value) {
  if (std::abs(value) > kMaxMagnitude) {
    throw InputError("the formula computes {}; integers are limited to +-{}", value, kMaxMagnitude);
  }
  return static_cast<Tuple>(kZeroAtom) + static_cast<Tuple>(value);
}

std::int64_t integerValue(Tuple atom) {
  return isInteger(atom) ? static_cast<std::int64_t>(atom) - kZeroAtom : 0;
}

Relation integers(std::int64_t low, std::int64_t high) {
  Relation result;
  for (std::int64_t value = low; value <= high; ++value) result.append(integerAtom(value), true);
  return result;
}

Relation identity(const Relation& atoms) {
  Relation result;
  atoms.forEach([&](Tuple atom, Bit present) { result.append(concatenated(atom, atom), present); });
  return result;
}

Relation earlier(const Relation& atoms) {
  return product(atoms, atoms, 1).where([](Tuple pair) {
    return firstAtom(pair, 2) < lastAtom(pair);
  });
}

Relation product(const Relation& left, const Relation& right, unsigned rightArity) {
  requireRoom(left.members().size() * right.members().size());
  Relation result;
  left.forEach([&](Tuple head, Bit hasHead) {
    right.forEach([&](Tuple tail, Bit hasTail) {
      result.append(concatenated(head, tail, rightArity), hasHead && hasTail);
    });
  });
  return result;
}

Relation join(const Relation& left, const Relation& right, unsigned rightArity) {
  const unsigned tailArity = rightArity - 1;
  std::vector<Relation::Member> joined;
  left.forEach([&](Tuple head, Bit hasHead) {
    const Tuple start = concatenated(lastAtom(head), 0, tailArity);
    for (const auto& [tail, hasTail] :
         right.between(start, start + concatenated(1, 0, tailArity))) {
      joined.push_back(
          {concatenated(head >> kAtomBits, tail - start, tailArity), hasHead && hasTail});
    }
    requireRoom(joined.size());
  });
  return Relation::of(std::move(joined));
}

Relation transposed(const Relation& pairs) {
  std::vector<Relation::Member> swapped;
  pairs.forEach([&](Tuple pair, Bit present) {
    swapped.push_back({concatenated(lastAtom(pair), firstAtom(pair, 2)), present});
  });
  return Relation::of(std::move(swapped));
}

// Warshall's method. Later atoms go first, as most edges run forwards.
Relation closure(const Relation& pairs) {
  std::map<Tuple, Relation, std::greater<>> rows;
  pairs.forEach(
      [&](Tuple pair, Bit present) { rows[firstAtom(pair, 2)].append(lastAtom(pair), present); });
  std::size_t tuples = pairs.members().size();
  for (const auto& [via, onward] : rows) {
    for (auto& [from, row] : rows) {
      const Bit arrives = row.has(via);
      if (from == via || arrives.isFalse()) continue;
      tuples -= row.members().size();
      row = row | onward.when(arrives);
      tuples += row.members().size();
      requireRoom(tuples);
    }
  }
  Relation result;
  for (auto& row : std::views::reverse(rows)) {
    row.second.forEach(
        [&](Tuple to, Bit present) { result.append(concatenated(row.first, to), present); });
  }
  return result;
}

Relation overridden(const Relation& base, const Relation& replacement, unsigned arity) {
  Relation keys;
  replacement.forEach(
      [&](Tuple tuple, Bit present) { keys.append(firstAtom(tuple, arity), present); });
  return base.where([&](Tuple tuple) { return !keys.has(firstAtom(tuple, arity)); }) | replacement;
}

Relation count(const Relation& tuples) {
  std::int64_t certain = 0;
  std::vector<Bit> open;
  tuples.forEach([&](Tuple, Bit present) {
    certain += present.isTrue() ? 1 : 0;
    if (!present.isTrue()) open.push_back(present);
  });
  Relation number;
  Bit reached = true;
  for (const Bit passed : tally(open, open.size() + 1)) {
    number.append(integerAtom(certain++), reached && !passed);
    reached = passed;
  }
  return number;
}

Relation sum(const Relation& atoms) {
  Relation number = Relation::only(integerAtom(0));
  atoms.forEach([&](Tuple atom, Bit present) {
    number =
        number.when(!present) | arithmetic(number, Relation::only(atom), std::plus()).when(present);
  });
  return number;
}

Relation arithmetic(const Relation& left, const Relation& right,
                    const std::function<std::int64_t(std::int64_t, std::int64_t)>& operation) {
  std::vector<Relation::Member> results;
  product(left, right, 1).forEach([&](Tuple pair, Bit present) {
    const auto value = operation(integerValue(firstAtom(pair, 2)), integerValue(lastAtom(pair)));
    results.push_back({integerAtom(value), present});
  });
  return Relation::of(std::move(results));
}

// Low counts need few gates, so a lower bound is put as the absence of those.
Bit less(const Relation& left, const Relation& right) {
  return left.any([&](Tuple low) {
    if (right.members().size() == 1) return Bit(low < right.members()[0].element);
    return !right.any([&](Tuple high) { return high <= low; });
  });
}

}  // namespace cfgsmith::alloy
