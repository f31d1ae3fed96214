#include "harness/reduce/edits/edits.hpp"

namespace cfgsmith::edits {

Survey::Survey(const EditableModule& subject, std::map<Id, std::uint64_t> observed)
    : module(subject), constants(std::move(observed)) {
  module.forEach([&](const Statement& statement) {
    if (statement.id != 0) definitions_[statement.id] = &statement;
    for (const Operand& operand : statement.operands) {
      if (operand.kind != Operand::Kind::Literal && !statement.isAnnotation())
        ++uses_[operand.word];
    }
  });
  for (std::size_t index = 0; index < module.globals.size(); ++index) {
    globals.push_back({.index = index});
    const Statement& statement = module.globals[index];
    if (statement.op == spv::OpDecorate && statement[1] == spv::DecorationBuiltIn &&
        (statement[2] == spv::BuiltInPosition || statement[2] == spv::BuiltInPointSize))
      pin(statement[0]);
  }
  for (std::size_t function = 0; function < module.functions.size(); ++function) {
    const std::vector<EditableBlock>& blocks = module.functions[function].blocks;
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      for (std::size_t index = 0; index < blocks[block].code.size(); ++index)
        code.push_back({function, block, index});
    }
  }
  std::ranges::reverse(code);
  for (const Place& place : code) {
    if (at(place).op == spv::OpStore && isPinned(at(place))) pin(at(place)[1]);
  }
}

void Survey::pin(Id id) {
  for (std::vector<Id> pending{id}; !pending.empty();) {
    const Statement* const definition = definitionOf(pending.back());
    pending.pop_back();
    if (definition == nullptr || !pinned_.insert(definition->id).second) continue;
    for (const Operand& operand : definition->operands) {
      if (operand.kind == Operand::Kind::Id) pending.push_back(operand.word);
    }
  }
}

bool Survey::isPinned(const Statement& statement) const {
  return pinned_.contains(statement.op == spv::OpStore ? statement[0] : statement.id);
}

const Statement* Survey::definitionOf(Id id) const {
  const auto found = definitions_.find(id);
  return found == definitions_.end() ? nullptr : found->second;
}

Id Survey::typeOf(Id id) const {
  const Statement* const definition = definitionOf(id);
  return definition == nullptr ? 0 : definition->type;
}

std::uint32_t Survey::opOf(Id id) const {
  const Statement* const definition = definitionOf(id);
  return definition == nullptr ? std::uint32_t{spv::OpLabel} : definition->op;
}

std::size_t Survey::usesOf(Id id) const {
  const auto found = uses_.find(id);
  return found == uses_.end() ? 0 : found->second;
}

}  // namespace cfgsmith::edits
