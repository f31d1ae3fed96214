#include "solver/encoding.hpp"

#include "model/catalogue.hpp"

namespace cfgsmith {

Bit holds(Encoding& encoding, PredicateId predicate) {
  return kCatalogue<Encoding>[predicate].holds(encoding);
}

Bit matches(Encoding& encoding, const PredicateSet& hold, const PredicateSet& fail) {
  Bit result = true;
  for (PredicateId id = 0; id < predicates().size(); ++id) {
    if (hold[id]) result = result && holds(encoding, id);
    if (fail[id]) result = result && !holds(encoding, id);
  }
  return result;
}

}  // namespace cfgsmith
