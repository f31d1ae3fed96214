#include "alloy/signatures.hpp"

#include <algorithm>
#include <array>

namespace cfgsmith::alloy {
namespace {

struct ModelSignature {
  std::string_view name;
  std::string_view parent;
  bool isSubset;
  std::string_view field;
};

constexpr std::array<ModelSignature, 7> kModelSignatures{{
    {"Block", "", false, "branch"},
    {"HeaderBlock", "Block", false, "merge"},
    {"LoopHeader", "HeaderBlock", false, "continue"},
    {"SelectionHeader", "HeaderBlock", false},
    {"SwitchBlock", "SelectionHeader", true},
    {"EntryBlock", "Block", true},
    {"StructurallyReachableBlock", "Block", true},
}};

const ModelSignature* modelSignature(std::string_view name) {
  return std::ranges::find(kModelSignatures, name, &ModelSignature::name);
}

void requireAsInModel(const Signature& signature, const ModelSignature& model) {
  const std::string& name = signature.name;
  const std::string_view parent = signature.parents.empty() ? "" : signature.parents[0].c_str();
  if (parent != model.parent || signature.parents.size() > 1 ||
      signature.isSubset != model.isSubset) {
    unsupported(signature.place, "a new parent for " + name);
  }
  if (name == "EntryBlock" && signature.multiplicity != "one") {
    unsupported(signature.place, "an EntryBlock that is not 'one'");
  }
  if (model.field.empty()) return;
  const auto field = std::ranges::find_if(signature.fields, [&](const Declaration& declaration) {
    return std::ranges::count(declaration.names, model.field) > 0;
  });
  if (field == signature.fields.end()) {
    fail(signature.place, "{} lacks its field {}", name, model.field);
  }
  const bool multiplicityFits = model.field == "branch"
                                    ? field->multiplicity == "seq"
                                    : field->multiplicity == "one" || field->multiplicity.empty();
  if (field->disjoint || field->disjointValues || !multiplicityFits ||
      !field->bound.isName("Block")) {
    unsupported(field->bound.place, fmt::format("a new type for the field {}", model.field));
  }
}

}  // namespace

bool isModelSignature(std::string_view name) {
  return modelSignature(name) != kModelSignatures.end();
}

bool isModelField(std::string_view signature, std::string_view field) {
  return isModelSignature(signature) && modelSignature(signature)->field == field;
}

void requireModelSignatures(std::span<const Signature* const> declared, const std::string& source) {
  for (const ModelSignature& model : kModelSignatures) {
    const auto found = std::ranges::find(declared, model.name, &Signature::name);
    if (found == declared.end()) {
      throw InputError("{}:1:1: the signature {} of the control-flow model is missing", source,
                       model.name);
    }
    requireAsInModel(**found, model);
  }
}

}  // namespace cfgsmith::alloy
