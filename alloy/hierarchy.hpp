// A file's signatures and fields. Those that are not the model's are its helpers: relations that a
// graph does not record, so that a solver must find them.
#pragma once

#include "alloy/modules.hpp"

namespace cfgsmith::alloy {

struct Hierarchy {
  struct Node {
    const Signature* signature;
    Namespace* names;
    std::vector<Node*> parents;
    std::vector<Node*> children;  // Those that extend it.
    const Term* term = nullptr;
    std::vector<std::string> fields;  // Its own and inherited ones.
    bool exactByImport = false;

    [[nodiscard]] bool isHelper() const { return term->op == Op::Helper; }
    // Whether it is made of atoms of its own, not of blocks or integers.
    [[nodiscard]] bool ownsAtoms() const {
      return isHelper() && !signature->isSubset && (parents.empty() || parents[0]->ownsAtoms());
    }
  };
  struct Field {
    std::string name;
    Resolver::Field terms;
  };
  struct Ordering {
    const Node* ordered;
    const Term* before;
    const Term* next;
  };

  // Gives the modules their names for helpers and parameters. Throws an InputError.
  Hierarchy(std::deque<OpenedModule>& modules, Resolver& resolver);
  Hierarchy(const Hierarchy&) = delete;
  Hierarchy& operator=(const Hierarchy&) = delete;

  // Throws an InputError if there is none.
  Node& named(std::string_view name, const Place& place);
  // What the declarations say, and the facts appended to them.
  [[nodiscard]] Terms facts(Resolver& resolver) const;

  std::deque<Node> nodes;
  std::vector<Field> fields;
  std::vector<Ordering> orderings;
  std::size_t helperCount = 0;

 private:
  void link(Node& node);
  void declareSignature(Node& node, Resolver& resolver, unsigned depth);
  void declareFields(Node& node, Resolver& resolver);
  void declareParameters(OpenedModule& module, TermBuilder& terms);
  void bindParameters(OpenedModule& module);
  [[nodiscard]] Sorts sortsOf(const Node& node) const;

  std::vector<Node*> parentsFirst_;
  Terms fieldDemands_;
};

}  // namespace cfgsmith::alloy
