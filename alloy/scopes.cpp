// A signature with an exact scope gets atoms of its own. Any other draws on those of its parent.
// Atoms that nothing tells apart are taken in order, which spares the solver their permutations.
#include "alloy/scopes.hpp"

namespace cfgsmith::alloy {
namespace {

using Node = Hierarchy::Node;

constexpr std::int64_t kDefaultScope = 3;
constexpr std::size_t kMaxHelperAtoms = 1000;

bool isOfIntegers(const Scope& scope) { return scope.name == "Int" || scope.name == "int"; }

Bounds boundsOf(const Command& command) {
  constexpr std::int64_t kMaxBitWidth = 16;
  Bounds bounds;
  std::optional<std::int64_t> length;
  std::int64_t overall = bounds.sequenceLength;
  for (const Scope& scope : command.scopes) {
    if (scope.name.empty()) overall = scope.size;
    if (scope.name == "seq") length = scope.size;
    if (!isOfIntegers(scope)) continue;
    if (scope.size < 1 || scope.size > kMaxBitWidth) {
      fail(scope.place, "the bit width must be from 1 to {}", kMaxBitWidth);
    }
    bounds.bitWidth = static_cast<unsigned>(scope.size);
  }
  const std::int64_t largest = (std::int64_t{1} << (bounds.bitWidth - 1)) - 1;
  if (length > largest) {
    fail(command.place, "{} seq needs more than {} Int", *length, bounds.bitWidth);
  }
  bounds.sequenceLength = static_cast<std::uint32_t>(length.value_or(std::min(overall, largest)));
  return bounds;
}

// The scope of each signature that is not a subset.
class SignatureSizes {
 public:
  SignatureSizes(const Command& command, Hierarchy& hierarchy) {
    std::optional<std::int64_t> overall;
    if (command.scopes.empty()) overall = kDefaultScope;
    for (const Scope& scope : command.scopes) {
      if (scope.name.empty()) {
        overall = scope.size;
      } else if (scope.name != "seq" && !isOfIntegers(scope)) {
        state(scope, hierarchy.named(scope.name, scope.place));
      }
    }
    for (const Node& node : hierarchy.nodes) {
      const std::string& multiplicity = node.signature->multiplicity;
      if (node.exactByImport || multiplicity == "one") exact.insert(&node);
      if (multiplicity == "one" || multiplicity == "lone") of.emplace(&node, 1);
    }
    do {
      while (
          std::ranges::any_of(hierarchy.nodes, [&](const Node& node) { return balance(node); })) {
      }
    } while (inherit(hierarchy, overall, command.place));
    for (const Node& node : hierarchy.nodes) {
      if (!node.signature->isSubset && node.parents.empty()) makeRoom(node);
    }
  }

  std::map<const Node*, std::int64_t> of;
  std::set<const Node*> exact;
  std::set<const Node*> stated;

 private:
  void state(const Scope& scope, const Node& node) {
    const Signature& signature = *node.signature;
    if (signature.isSubset || signature.isEnum) {
      fail(scope.place, "{} is {}, so it takes no scope", signature.name,
           signature.isEnum ? "an enum" : "a subset");
    }
    if ((signature.multiplicity == "one" && scope.size != 1) ||
        (signature.multiplicity == "lone" && scope.size > 1)) {
      fail(scope.place, "{} is declared '{}'", signature.name, signature.multiplicity);
    }
    if (!of.emplace(&node, scope.size).second && of[&node] != scope.size) {
      fail(scope.place, "{} has two scopes", signature.name);
    }
    stated.insert(&node);
    if (scope.exact) exact.insert(&node);
  }

  // A scope grows to hold the atoms that the signature must have. Returns how many those are.
  std::int64_t makeRoom(const Node& node) {
    std::int64_t least = 0;
    for (const Node* child : node.children) least += makeRoom(*child);
    of[&node] = std::max(of[&node], least);
    return exact.contains(&node) ? of[&node] : least;
  }

  // An abstract signature is the sum of its children, which settles one unknown scope among them.
  bool balance(const Node& node) {
    if (!node.signature->isAbstract || node.children.empty()) return false;
    std::vector<const Node*> unknown;
    std::int64_t sum = 0;
    if (!of.contains(&node)) unknown.push_back(&node);
    for (const Node* child : node.children) {
      if (!of.contains(child)) unknown.push_back(child);
      sum += of.contains(child) ? of[child] : 0;
    }
    if (unknown.size() != 1) return false;
    const std::int64_t size =
        unknown[0] == &node ? sum : std::max<std::int64_t>(of[&node] - sum, 0);
    of[unknown[0]] = size;
    return true;
  }

  // Top-level signatures take the overall scope. After them, the rest take their parents'.
  bool inherit(const Hierarchy& hierarchy, std::optional<std::int64_t> overall,
               const Place& place) {
    const std::size_t before = of.size();
    for (const Node& node : hierarchy.nodes) {
      if (node.signature->isSubset || !node.parents.empty() || of.contains(&node)) continue;
      if (!overall) fail(place, "the command needs a scope for {}", node.signature->name);
      of[&node] = *overall;
    }
    if (of.size() > before) return true;
    for (const Node& node : hierarchy.nodes) {
      if (node.signature->isSubset || of.contains(&node) || !of.contains(node.parents[0])) continue;
      of.emplace(&node, of[node.parents[0]]);
    }
    return of.size() > before;
  }
};

struct HelperLayout {
  SignatureSizes& sizes;
  TermBuilder& terms;
  const Place& place;
  Terms& demands;
  Helpers helpers;
  std::map<const Node*, Terms> certain;
  const Term* none = terms.make(Op::Union, 1);

  [[nodiscard]] const Term* apply(std::string_view symbol, const Terms& operands) const {
    return terms.apply(symbol, operands, place);
  }
  Helpers::Range& rangeOf(const Term* helper) {
    return helpers.ranges[static_cast<std::size_t>(helper->value)];
  }

  Terms newAtoms(const Node& node, std::int64_t count) {
    Terms atoms;
    for (std::int64_t index = 0; index < count; ++index) {
      if (helpers.atomNames.size() == kMaxHelperAtoms) {
        fail(place, "helper signatures are limited to {} atoms in all", kMaxHelperAtoms);
      }
      atoms.push_back(terms.make(Op::Atom, 1, {}, std::ssize(helpers.atomNames)));
      helpers.atomNames.push_back(fmt::format("{}${}", node.signature->name, index));
    }
    return atoms;
  }

  void allocate(const Node& node) {
    Terms& sure = certain[&node];
    for (const Node* child : node.children) {
      allocate(*child);
      sure.insert(sure.end(), certain[child].begin(), certain[child].end());
    }
    const Term* spare = apply("-", {node.term, terms.make(Op::Union, 1, sure)});
    const std::int64_t size = sizes.of[&node];
    const Term* possible = none;
    if (sizes.exact.contains(&node)) {
      std::ranges::copy(newAtoms(node, size - std::ssize(sure)), std::back_inserter(sure));
    } else if (node.parents.empty()) {
      possible = terms.make(Op::Union, 1, newAtoms(node, size - std::ssize(sure)));
      const Term* before = apply(".", {terms.make(Op::Earlier, 2, {possible}), node.term});
      demands.push_back(apply("in", {before, node.term}));
    }
    rangeOf(node.term) = {terms.make(Op::Union, 1, sure), possible};
    for (const Node* child : node.children) {
      if (!sizes.exact.contains(child)) rangeOf(child->term).possible = spare;
    }
  }

  void drawFromParents(const Node& node) {
    Terms sources;
    for (const Node* parent : node.parents) sources.push_back(parent->term);
    for (const std::string& name : node.signature->parents) {
      if (name == "Int") sources.push_back(terms.make(Op::Integers, 1));
      if (name == "univ") sources.push_back(terms.universe());
    }
    rangeOf(node.term) = {none, terms.make(Op::Union, 1, sources)};
  }

  void limit(const Node& node) {
    const bool exact = sizes.exact.contains(&node);
    if (node.signature->isSubset || node.parents.empty()) return;
    const bool binds = sizes.stated.contains(&node) || sizes.of[&node] < sizes.of[node.parents[0]];
    if (exact ? node.ownsAtoms() : !binds) return;
    const Term* size = terms.make(Op::Number, 1, {}, sizes.of[&node]);
    demands.push_back(apply(exact ? "=" : "<=", {apply("#", {node.term}), size}));
  }

  void order(const Hierarchy::Ordering& ordering) {
    const Node& node = *ordering.ordered;
    const auto hasOwn = [&](const Node* child) { return !certain[child].empty(); };
    const Term* nothing = terms.make(Op::Union, 2);
    const Term* before = ordering.before;
    demands.push_back(apply("some", {node.term}));
    if (node.signature->isEnum ||
        (node.ownsAtoms() && std::ranges::none_of(node.children, hasOwn))) {
      const Terms& atoms = certain[&node];
      Terms steps;
      for (std::size_t to = 1; to < atoms.size(); ++to)
        steps.push_back(apply("->", {atoms[to - 1], atoms[to]}));
      rangeOf(before) = {terms.make(Op::Earlier, 2, {node.term}), nothing};
      rangeOf(ordering.next) = {terms.make(Op::Union, 2, steps), nothing};
      return;
    }
    const Term* pairs =
        apply("-", {apply("->", {node.term, node.term}), terms.make(Op::Identity, 2, {node.term})});
    const Term* skips = apply(".", {before, before});
    rangeOf(before) = {nothing, pairs};
    rangeOf(ordering.next) = {apply("-", {before, skips}), nothing};
    demands.push_back(apply("in", {skips, before}));
    demands.push_back(apply("=", {apply("-", {pairs, before}), apply("~", {before})}));
    helpers.shown.emplace_back(node.signature->name + "/next", ordering.next);
  }
};

}  // namespace

Scopes::Scopes(const Command& command, Hierarchy& hierarchy, TermBuilder& terms)
    : bounds(boundsOf(command)) {
  SignatureSizes sizes(command, hierarchy);
  const Node* block = &hierarchy.named("Block", command.place);
  if (sizes.of[block] == 0) fail(command.place, "the command needs a scope for Block");
  if (sizes.of[block] > kMaxBlocks) fail(command.place, "the limit is {} blocks", kMaxBlocks);
  mostBlocks = static_cast<BlockId>(sizes.of[block]);
  fewestBlocks = sizes.exact.contains(block) ? mostBlocks : 1;

  HelperLayout layout{sizes, terms, command.place, demands};
  Helpers& laid = layout.helpers;
  laid.ranges.resize(hierarchy.helperCount);
  Terms topLevel;
  for (const Node& node : hierarchy.nodes) {
    if (node.ownsAtoms() && node.parents.empty()) {
      layout.allocate(node);
      topLevel.push_back(node.term);
    } else if (node.isHelper() && !node.ownsAtoms()) {
      layout.drawFromParents(node);
    }
    if (node.isHelper()) laid.shown.emplace_back(node.signature->name, node.term);
  }
  for (const Node& node : hierarchy.nodes) layout.limit(node);
  for (const auto& [name, field] : hierarchy.fields) {
    layout.rangeOf(field.relation) = {terms.make(Op::Union, field.relation->arity), field.possible};
    laid.shown.emplace_back(name, field.relation);
  }
  for (const Hierarchy::Ordering& ordering : hierarchy.orderings) layout.order(ordering);
  laid.atoms = terms.make(Op::Union, 1, topLevel);
  if (hierarchy.helperCount > 0) helpers = std::make_shared<Helpers>(std::move(laid));
}

}  // namespace cfgsmith::alloy
