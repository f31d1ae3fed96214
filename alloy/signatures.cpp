#include "alloy/signatures.hpp"

#include <algorithm>
#include <array>

namespace cfgsmith::alloy {
namespace {

struct Shape {
  std::string_view name;
  std::string_view parent;
  std::string_view field;
  std::string_view children;  // What an abstract one is made of.
};

constexpr std::array<Shape, 7> kShapes{{
    {"Block", "", "branch", "HeaderBlock"},
    {"HeaderBlock", "extends Block", "merge", "LoopHeader + SelectionHeader"},
    {"LoopHeader", "extends HeaderBlock", "continue"},
    {"SelectionHeader", "extends HeaderBlock"},
    {"SwitchBlock", "in SelectionHeader"},
    {"EntryBlock", "in Block"},
    {"StructurallyReachableBlock", "in Block"},
}};

const Shape* shapeOf(std::string_view name) {
  return std::ranges::find(kShapes, name, &Shape::name);
}

std::string_view parentName(const Shape& shape) {
  return shape.parent.substr(shape.parent.find(' ') + 1);
}

void requireShape(const Signature& signature, const Shape& shape) {
  const std::string& name = signature.name;
  if (signature.parent != shape.parent) unsupported(signature.place, "a new parent for " + name);
  if (name == "EntryBlock" && signature.multiplicity != "one") {
    unsupported(signature.place, "an EntryBlock that is not 'one'");
  }
  for (const Declaration& field : signature.fields) {
    const bool multiplicityFits = shape.field == "branch"
                                      ? field.multiplicity == "seq"
                                      : field.multiplicity == "one" || field.multiplicity.empty();
    if (field.names.size() > 1 || field.names[0] != shape.field) {
      unsupported(field.bound.place, "the new field " + field.names.back());
    }
    if (field.disjoint || !multiplicityFits || !field.bound.isName("Block")) {
      unsupported(field.bound.place, "a new type for the field " + field.names[0]);
    }
  }
  if (signature.fields.empty() != shape.field.empty()) {
    fail(signature.place, "{} lacks its field {}", name, shape.field);
  }
}

}  // namespace

void requireModelSignatures(std::span<const Signature* const> declared, const std::string& source) {
  for (const Signature* signature : declared) {
    const Shape* shape = shapeOf(signature->name);
    if (shape == kShapes.end()) unsupported(signature->place, "the signature " + signature->name);
    if (*std::ranges::find(declared, signature->name, &Signature::name) != signature) {
      fail(signature->place, "the signature {} is declared twice", signature->name);
    }
    requireShape(*signature, *shape);
  }
  for (const Shape& shape : kShapes) {
    if (std::ranges::count(declared, shape.name, &Signature::name) == 0) {
      throw InputError("{}:1:1: the signature {} of the control-flow model is missing", source,
                       shape.name);
    }
  }
}

std::vector<std::string> fieldsOf(std::string_view signature) {
  std::vector<std::string> fields;
  for (const Shape* shape = shapeOf(signature); shape != kShapes.end();
       shape = shapeOf(parentName(*shape))) {
    if (!shape->field.empty()) fields.emplace_back(shape->field);
  }
  return fields;
}

std::string impliedFact(const Signature& signature) {
  const Shape& shape = *shapeOf(signature.name);
  std::string fact = fmt::format("{} in Block", shape.name);
  if (!signature.multiplicity.empty())
    fact += fmt::format(" && {} {}", signature.multiplicity, shape.name);
  if (signature.isAbstract && !shape.children.empty()) {
    fact += fmt::format(" && {} in {}", shape.name, shape.children);
  }
  return fact;
}

}  // namespace cfgsmith::alloy
