#include "alloy/relation.hpp"

#include <map>

#include "support/error.hpp"

namespace cfgsmith::alloy {
namespace {

constexpr std::int64_t kZeroAtom = std::int64_t{1} << (kAtomBits - 1);
constexpr std::int64_t kMaxMagnitude = kZeroAtom - kMaxBlocks - 1;
constexpr std::size_t kMaxTuples = 8'000'000;

// The total of weightOf over the tuples that are present.
template <class WeightOf>
Relation total(const Relation& tuples, WeightOf weightOf) {
  std::int64_t certain = 0;
  tuples.forEach(
      [&](Tuple tuple, Bit present) { certain += present.isTrue() ? weightOf(tuple) : 0; });
  Relation number = Relation::only(integerAtom(certain));
  tuples.forEach([&](Tuple tuple, Bit present) {
    if (present.isTrue()) return;
    const Relation weight = Relation::only(integerAtom(weightOf(tuple)));
    number = number.when(!present) | arithmetic(number, weight, std::plus()).when(present);
  });
  return number;
}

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
  return isBlock(atom) ? 0 : static_cast<std::int64_t>(atom) - kZeroAtom;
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
  for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
    row->second.forEach(
        [&](Tuple to, Bit present) { result.append(concatenated(row->first, to), present); });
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
  return total(tuples, [](Tuple) { return std::int64_t{1}; });
}

Relation sum(const Relation& atoms) { return total(atoms, integerValue); }

Relation arithmetic(const Relation& left, const Relation& right,
                    const std::function<std::int64_t(std::int64_t, std::int64_t)>& operation) {
  std::vector<Relation::Member> results;
  product(left, right, 1).forEach([&](Tuple pair, Bit present) {
    const auto value = operation(integerValue(firstAtom(pair, 2)), integerValue(lastAtom(pair)));
    results.push_back({integerAtom(value), present});
  });
  return Relation::of(std::move(results));
}

Bit less(const Relation& left, const Relation& right) {
  return right.any([&](Tuple high) { return left.any([&](Tuple low) { return low < high; }); });
}

}  // namespace cfgsmith::alloy
