// A store is often needed only to keep a value in use. These edits do that with less than a buffer.
#include "harness/reduce/edits/edits.hpp"

namespace cfgsmith::edits {
namespace {

using StoreEdit = std::function<Edit(const Place& store, const Place* pointer, const Place* value)>;

// `find` gets the places of the store's operands, where a function computes them.
Edits editEachStore(const Survey& survey, const StoreEdit& find) {
  absl::flat_hash_map<Id, const Place*> places;
  for (const Place& place : survey.code) places[survey.at(place).id] = &place;
  Edits found;
  for (const Place& place : survey.code) {
    const Statement& store = survey.at(place);
    if (store.op != spv::OpStore || survey.isPinned(store)) continue;
    const Place* const pointer = places[store[0]];
    if (Edit edit = find(place, pointer, places[store[1]])) found.push_back(std::move(edit));
  }
  return found;
}

Id variableOf(EditableModule& module, Id type, spv::StorageClass storage) {
  const Operand where{storage, Operand::Kind::Literal};
  const Id pointer = module.declare({.op = spv::OpTypePointer, .operands = {where, {type}}});
  const Id variable = module.declare({.op = spv::OpVariable, .type = pointer, .operands = {where}});
  for (Statement& entry : module.globals) {
    if (entry.op == spv::OpEntryPoint && module.version() >= SpirvVersion{4} &&
        !std::ranges::contains(entry.operands, Operand{variable}))
      entry.operands.push_back({variable});
  }
  return variable;
}

}  // namespace

Edits dropStoresAlone(const Survey& survey) {
  return editEachStore(survey, [&](const Place& store, const Place*, const Place* value) -> Edit {
    if (value == nullptr) return nullptr;
    // Where the value is used may matter as much as that it is.
    return [store, stored = survey.at(*value)](EditableModule& module) {
      store.in(module) = {spv::OpCopyObject, stored.type, module.fresh(), {{stored.id}}, true};
    };
  });
}

Edits storeIndexes(const Survey& survey) {
  return editEachStore(survey, [&](const Place& store, const Place* pointer, const Place*) -> Edit {
    if (pointer == nullptr || survey.at(*pointer).op != spv::OpAccessChain) return nullptr;
    const Statement* const index = survey.definitionOf(survey.at(*pointer).operands.back().word);
    if (index == nullptr || index->isConstant() ||
        index->type != survey.typeOf(survey.at(store)[1]))
      return nullptr;
    return [store, chain = *pointer, id = index->id, type = index->type](EditableModule& module) {
      store.in(module).operands[1].word = id;
      chain.in(module).operands.back().word = module.constant(type, 0);
    };
  });
}

Finder storesToVariable(bool atomically) {
  return [=](const Survey& survey) {
    return editEachStore(
        survey, [&](const Place& store, const Place* pointer, const Place*) -> Edit {
          const Id value = survey.at(store)[1];
          const Id type = survey.typeOf(value);
          if (pointer == nullptr || survey.at(*pointer).op == spv::OpVariable ||
              (atomically && survey.opOf(type) != spv::OpTypeInt))
            return nullptr;
          return [=](EditableModule& module) {
            if (!atomically) {
              store.in(module).operands[0].word =
                  variableOf(module, type, spv::StorageClassPrivate);
              return;
            }
            const auto fixed = [&](std::uint32_t word) {
              return Operand{module.constant(type, word), Operand::Kind::FixedId};
            };
            store.in(module) = {.op = spv::OpAtomicStore,
                                .operands = {{variableOf(module, type, spv::StorageClassWorkgroup)},
                                             fixed(spv::ScopeWorkgroup),
                                             fixed(0),
                                             {value}}};
          };
        });
  };
}

}  // namespace cfgsmith::edits
