#include "alloy/hierarchy.hpp"

#include "alloy/signatures.hpp"
#include "support/spelling.hpp"

namespace cfgsmith::alloy {
namespace {

bool isBuiltInParent(std::string_view name) { return name == "univ" || name == "Int"; }

}  // namespace

Hierarchy::Hierarchy(std::deque<OpenedModule>& modules, Resolver& resolver) {
  std::vector<const Signature*> declared;
  for (OpenedModule& module : modules) {
    for (const Signature& signature : module.syntax.signatures) {
      if (std::ranges::count(declared, signature.name, &Signature::name) > 0) {
        fail(signature.place, "the signature {} is declared twice", signature.name);
      }
      declared.push_back(&signature);
      nodes.push_back({&signature, &module.names});
    }
  }
  requireModelSignatures(declared, modules.front().path.string());
  for (Node& node : nodes) link(node);
  for (Node& node : nodes) declareSignature(node, resolver, 0);
  for (OpenedModule& module : modules) declareParameters(module, resolver.terms);
  // The file defines this one by a fact, and Block has stood in for it so far.
  Node& reachable = named(kReachableSignature, {});
  reachable.term = resolver.relation(
      {Form::Name, reachable.signature->name, reachable.signature->place}, modules.front().names);
  for (OpenedModule& module : modules) bindParameters(module);
  for (Node* node : parentsFirst_) declareFields(*node, resolver);
}

Hierarchy::Node& Hierarchy::named(std::string_view name, const Place& place) {
  name = name.substr(name.rfind('/') + 1);
  std::vector<std::string_view> known;
  for (Node& node : nodes) {
    if (node.signature->name == name) return node;
    known.emplace_back(node.signature->name);
  }
  fail(place, "there is no signature {:.80}{}", name, suggestion(name, known));
}

void Hierarchy::link(Node& node) {
  const Signature& signature = *node.signature;
  for (const std::string& name : signature.parents) {
    if (name == "Int" && !signature.isSubset) fail(signature.place, "nothing can extend Int");
    if (isBuiltInParent(name)) continue;
    Node& parent = named(name, signature.place);
    node.parents.push_back(&parent);
    if (signature.isSubset) continue;
    if (parent.signature->isSubset) fail(signature.place, "nothing can extend the subset {}", name);
    parent.children.push_back(&node);
  }
}

// Each signature with atoms of its own has a sort, for those that are in none of its children.
Sorts Hierarchy::sortsOf(const Node& node) const {
  constexpr std::size_t kHelperSorts = 62;
  const auto index = static_cast<std::size_t>(
      std::ranges::find(nodes, node.signature, &Node::signature) - nodes.begin());
  Sorts sorts = Sorts{4} << (index % kHelperSorts);
  for (const Node* child : node.children) sorts |= sortsOf(*child);
  return sorts;
}

void Hierarchy::declareSignature(Node& node, Resolver& resolver, unsigned depth) {
  if (node.term != nullptr) return;
  const Signature& signature = *node.signature;
  if (depth > nodes.size()) fail(signature.place, "{} is its own ancestor", signature.name);
  Sorts sorts = 0;
  for (Node* parent : node.parents) {
    declareSignature(*parent, resolver, depth + 1);
    sorts |= parent->term->type[0];
  }
  parentsFirst_.push_back(&node);
  if (isModelSignature(signature.name)) {
    const std::string word = signature.name == kReachableSignature ? "Block" : signature.name;
    node.term = resolver.relation({Form::Name, word, signature.place}, Namespace());
    return;
  }
  if (std::ranges::count(signature.parents, "Int") > 0) sorts |= kIntegerSort;
  if (std::ranges::count(signature.parents, "univ") > 0) sorts = kAnySort;
  if (!signature.isSubset && sorts != kBlockSort) sorts = sortsOf(node);
  node.term =
      resolver.terms.make({Op::Helper, 1, static_cast<std::int64_t>(helperCount++), {}, {sorts}});
  node.names->relations.emplace(signature.name, node.term);
}

void Hierarchy::bindParameters(OpenedModule& module) {
  for (std::size_t index = 0; index < module.arguments.size(); ++index) {
    module.names.parameters[module.syntax.parameters[index].name] =
        named(module.arguments[index], module.openedAt).term;
  }
}

void Hierarchy::declareParameters(OpenedModule& module, TermBuilder& terms) {
  bindParameters(module);
  for (std::size_t index = 0; index < module.arguments.size(); ++index) {
    const ModuleParameter& parameter = module.syntax.parameters[index];
    Node& argument = named(module.arguments[index], module.openedAt);
    if (parameter.exact && argument.signature->isSubset) {
      fail(module.openedAt, "{} is a subset, so it cannot have the exact scope that {} needs",
           argument.signature->name, module.path.string());
    }
    argument.exactByImport |= parameter.exact;
    if (module.path != "util/ordering") continue;
    const Sorts sorts = argument.term->type[0];
    const auto declare = [&](const char* name) {
      const auto helper = static_cast<std::int64_t>(helperCount++);
      return module.names.parameters[name] =
                 terms.make({Op::Helper, 2, helper, {}, {sorts, sorts}});
    };
    orderings.push_back({&argument, declare("before"), declare("step")});
  }
}

void Hierarchy::declareFields(Node& node, Resolver& resolver) {
  const Signature& signature = *node.signature;
  for (const Node* parent : node.parents) {
    node.fields.insert(node.fields.end(), parent->fields.begin(), parent->fields.end());
  }
  for (const Declaration& declaration : signature.fields) {
    const Place& place = declaration.bound.place;
    const std::size_t first = fields.size();
    for (const std::string& name : declaration.names) {
      if (!isModelField(signature.name, name)) {
        const auto field =
            resolver.field(node.term, declaration, helperCount++, node.fields, *node.names);
        fieldDemands_.push_back(field.demands);
        for (std::size_t other = first; declaration.disjoint && other < fields.size(); ++other) {
          const Terms pair{field.relation, fields[other].terms.relation};
          fieldDemands_.push_back(
              resolver.terms.apply("no", {resolver.terms.apply("&", pair, place)}, place));
        }
        fields.push_back({name, field});
        node.names->relations.emplace(name, field.relation);
      }
      node.fields.push_back(name);
    }
  }
}

Terms Hierarchy::facts(Resolver& resolver) const {
  TermBuilder& terms = resolver.terms;
  Terms result = fieldDemands_;
  for (const Node& node : nodes) {
    const Signature& signature = *node.signature;
    const Place& place = signature.place;
    if (!signature.multiplicity.empty()) {
      result.push_back(terms.apply(signature.multiplicity, {node.term}, place));
    }
    const Term* covered = terms.make(Op::Union, 1);
    for (const Node* child : node.children) {
      if (child->isHelper() || covered->readsHelpers) {
        result.push_back(
            terms.apply("no", {terms.apply("&", {covered, child->term}, place)}, place));
      }
      covered = terms.apply("+", {covered, child->term}, place);
    }
    if (signature.isAbstract && !node.children.empty()) {
      result.push_back(terms.apply("in", {node.term, covered}, place));
    }
    if (signature.equalsParents) {
      for (const Node* parent : node.parents)
        result.push_back(terms.apply("in", {parent->term, node.term}, place));
    }
    if (signature.fact)
      result.push_back(resolver.signatureFact(signature, node.fields, *node.names));
  }
  return result;
}

}  // namespace cfgsmith::alloy
