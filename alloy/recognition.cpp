#include "alloy/recognition.hpp"

#include "alloy/world.hpp"
#include "support/hash.hpp"

namespace cfgsmith::alloy {
namespace {

struct Known {
  std::uint64_t fingerprint;
  std::string_view name;  // Of a word or a predicate; empty for what is true of every graph.
};

// Each covers one body, with what it calls already built in. The tests prove that each equals its
// built-in definition, and print the fingerprint of any that is not recognised.
constexpr auto kKnown = std::to_array<Known>({
#include "alloy/fingerprints.inc"
});

}  // namespace

std::uint64_t Recogniser::fingerprintOf(const Term* term) {
  if (const auto found = fingerprints_.find(term); found != fingerprints_.end()) {
    return found->second;
  }
  const auto index = static_cast<std::size_t>(term->value);
  std::string text = term->op == Op::Word        ? std::string(vocabulary()[index].name)
                     : term->op == Op::Predicate ? std::string(predicates()[index].name)
                                                 : std::to_string(term->value);
  std::vector<std::uint64_t> parts;
  parts.reserve(term->operands.size());
  for (const Term* operand : term->operands) parts.push_back(fingerprintOf(operand));
  if (term->op == Op::Equal || term->op == Op::Union) std::ranges::sort(parts);
  text += fmt::format(" {} {}", static_cast<int>(term->op), term->arity);
  for (const std::uint64_t part : parts) text += fmt::format(" {:x}", part);
  return fingerprints_[term] = hashOf(text);
}

// Null if the term is not the body of a known definition with that many parameters.
const Term* Recogniser::builtInFor(const Term* term, Terms arguments) {
  static const RuleSet kModel = RuleSet::model();
  const auto* known = std::ranges::find(kKnown, fingerprintOf(term), &Known::fingerprint);
  if (known == kKnown.end() || (known->name == except_ && !except_.empty())) return nullptr;
  if (known->name.empty()) return terms_.truth(true);
  const auto word = std::ranges::find(vocabulary(), known->name, &Word::name);
  if (word != vocabulary().end()) {
    const auto isBlocks = [](const Term* set) { return (set->type[0] & ~kBlockSort) == 0; };
    if (word->parameters != arguments.size() || !std::ranges::all_of(arguments, isBlocks)) {
      return nullptr;
    }
    return terms_.word(static_cast<std::size_t>(word - vocabulary().begin()), std::move(arguments));
  }
  return terms_.conjunction(known->name == "SwitchHasDefault" ? withRole(Role::Signature)
                                                              : kModel.meaningOf(known->name));
}

const Term* Recogniser::operator()(const Term* term) {
  return terms_.rewritten(term, done_, [&](const Term& old, Terms operands) {
    const Term* builtIn = nullptr;
    if (old.op == Op::Call && operands.size() > 1) {
      builtIn = builtInFor(operands[0], {operands.begin() + 1, operands.end()});
    }
    if (builtIn != nullptr) return builtIn;
    const Term* rebuilt = folded(terms_, old, std::move(operands));
    if (rebuilt->freeSlots.empty()) builtIn = builtInFor(rebuilt, {});
    return builtIn != nullptr ? builtIn : rebuilt;
  });
}

}  // namespace cfgsmith::alloy
