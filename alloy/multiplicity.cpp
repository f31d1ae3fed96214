#include "alloy/multiplicity.hpp"

namespace cfgsmith::alloy {
namespace {

struct MultiplicityWriter {
  TermBuilder& terms;
  std::int64_t& slots;
  const Place& place;

  // The relation with `atoms` joined to its first column, or to its last.
  [[nodiscard]] const Term* joined(const Term* relation, const Term* atoms, bool first) const {
    return terms.apply(".", first ? Terms{atoms, relation} : Terms{relation, atoms}, place);
  }

  [[nodiscard]] const Term* column(const Term* relation, bool first) const {
    while (relation->arity > 1) relation = joined(relation, terms.universe(), !first);
    return relation;
  }

  // That each tuple of `keys`, at one end of the value, leaves a rest that fits the other side.
  [[nodiscard]] const Term* eachImage(const Term* value, const Term* keys, bool first,
                                      const Bound& otherSide) const {
    const Term* domain = column(keys, first);
    const Term* atom = terms.make({Op::Variable, 1, slots++, {}, domain->type});
    const Term* rest = joined(value, atom, first);
    const Term* body = keys->arity == 1
                           ? counted(rest, otherSide)
                           : eachImage(rest, joined(keys, atom, first), first, otherSide);
    return terms.negation(terms.make(Op::Exists, 0, {domain, terms.negation(body)}, atom->value));
  }

  [[nodiscard]] const Term* counted(const Term* value, const Bound& bound) const {
    Terms demands;
    if (bound.multiplicity == "seq") {
      const Term* used = column(value, true);
      const Term* before = terms.make(Op::Earlier, 2, {terms.make(Op::Indices, 1)});
      demands.push_back(terms.apply("in", {joined(before, used, false), used}, place));
    } else if (bound.multiplicity == "=") {
      demands.push_back(terms.apply("in", {bound.all, value}, place));
    } else if (!bound.multiplicity.empty() && bound.multiplicity != "set") {
      demands.push_back(terms.apply(bound.multiplicity, {value}, place));
    }
    if (!bound.sides.empty()) {
      demands.push_back(eachImage(value, bound.sides[0].all, true, bound.sides[1]));
      demands.push_back(eachImage(value, bound.sides[1].all, false, bound.sides[0]));
    }
    return terms.make(Op::And, 0, demands);
  }
};

}  // namespace

const Term* conforms(TermBuilder& terms, const Term* value, const Bound& bound, std::int64_t& slots,
                     const Place& place) {
  const Term* within = terms.apply("in", {value, bound.all}, place);
  return terms.make(Op::And, 0,
                    {within, MultiplicityWriter{terms, slots, place}.counted(value, bound)});
}

}  // namespace cfgsmith::alloy
