#pragma once

#include <absl/container/flat_hash_set.h>

#include "alloy/formula.hpp"

namespace cfgsmith::alloy {

// Gives the terms of a formula their values in a world. Whatever the formula leaves to be chosen
// becomes variables of `choices`. Throws an InputError if the work passes a generous limit.
class Evaluator {
 public:
  class OverBudget : public std::exception {};

  Evaluator(const Formula& formula, const World& world, Circuit& choices,
            std::size_t budget = ~std::size_t{0})
      : formula_(formula),
        world_(world),
        choices_(choices),
        budget_(budget),
        helperValues_(formula.helpers ? formula.helpers->ranges.size() : 0) {}

  // The free variables of these terms must have been bound.
  Bit truth(const Term& term) { return remembered(term, outermost_)->some(); }
  Relation value(const Term& term) { return *remembered(term, outermost_); }
  void bind(const Term& variable, Relation value) {
    bind(variable.value, shared(std::move(value)), outermost_);
  }

  Relation someSubset(const Relation& tuples);
  // In steps of some tens of nanoseconds.
  [[nodiscard]] std::size_t work() const { return work_; }

 private:
  using Value = std::shared_ptr<const Relation>;
  using Frame = absl::InlinedVector<Value, 8>;
  using Key = absl::InlinedVector<const void*, 4>;
  struct SameContents {
    std::size_t operator()(const Value& value) const;
    bool operator()(const Value& left, const Value& right) const;
  };

  static Value shared(Relation value) { return std::make_shared<const Relation>(std::move(value)); }

  template <class Combine>
  auto pairwise(const Term& term, Frame& frame, Combine combine)
      -> std::invoke_result_t<Combine, const Relation&, const Relation&> {
    // In this order, so that gates are numbered alike under every compiler.
    const Value left = valueOf(term, 0, frame);
    return combine(*left, *valueOf(term, 1, frame));
  }

  Bit truth(const Term& term, Frame& frame);
  Value value(const Term& term, Frame& frame);
  Relation compute(const Term& term, Frame& frame);
  Bit truthOf(const Term& parent, std::size_t index, Frame& frame);
  Value valueOf(const Term& parent, std::size_t index, Frame& frame);
  Value remembered(const Term& term, Frame& frame);
  Value unique(Value value);
  Value helper(std::size_t index);
  void bind(std::int64_t slot, Value value, Frame& frame);
  Bit anyOperand(const Term& term, Frame& frame, bool sought);
  Relation word(const Term& term, Frame& frame);
  Relation overDomain(const Term& term, Frame& frame);
  Relation ifElse(const Term& term, Frame& frame);
  void spend(std::size_t work);

  const Formula& formula_;
  const World& world_;
  Circuit& choices_;
  std::size_t budget_;
  std::vector<Value> helperValues_;
  Frame outermost_;
  absl::flat_hash_map<Key, Value> known_;
  absl::flat_hash_set<Value, SameContents, SameContents> unique_;
  std::size_t work_ = 0;
  std::size_t remembered_ = 0;
};

}  // namespace cfgsmith::alloy
