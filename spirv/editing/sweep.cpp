#include "spirv/editing/sweep.hpp"

#include <absl/container/flat_hash_set.h>

namespace cfgsmith {
namespace {

class Liveness {
 public:
  explicit Liveness(const EditableModule& module) {
    module.forEach([&](const Statement& statement) {
      if (statement.id != 0 && !statement.isGone()) definitions_[statement.id] = &statement;
    });
    for (const EditableFunction& function : module.functions) {
      functions_[function.header.id] = &function;
      visitIfRoot(function.header);
    }
    for (const Statement& statement : module.globals) visitIfRoot(statement);
    while (!pending_.empty()) {
      const Id id = pending_.back();
      pending_.pop_back();
      if (const auto found = definitions_.find(id); found != definitions_.end())
        visit(*found->second);
      if (const auto found = functions_.find(id); found != functions_.end()) enter(*found->second);
    }
  }

  [[nodiscard]] bool has(Id id) const { return live_.contains(id); }
  [[nodiscard]] bool needs(const Statement& statement) const {
    if (statement.isGone()) return false;
    return statement.isAnnotation() ? has(statement[0]) : statement.id == 0 || has(statement.id);
  }

 private:
  void mark(Id id) {
    if (id != 0 && live_.insert(id).second) pending_.push_back(id);
  }

  void visit(const Statement& statement) {
    mark(statement.id);
    mark(statement.type);
    // To be in an interface is not to be used.
    const std::size_t count = statement.op == spv::OpEntryPoint ? 2 : statement.operands.size();
    for (const Operand& operand : std::span(statement.operands).first(count)) {
      if (operand.kind != Operand::Kind::Literal) mark(operand.word);
    }
  }

  void visitIfRoot(const Statement& statement) {
    const bool setsWorkgroupSize = statement.op == spv::OpDecorate &&
                                   statement[1] == spv::DecorationBuiltIn &&
                                   statement[2] == spv::BuiltInWorkgroupSize;
    if (statement.hasEffect() || (statement.isKept && !statement.isGone()) || setsWorkgroupSize)
      visit(statement);
  }

  void enter(const EditableFunction& function) {
    for (const Statement& parameter : function.parameters) visit(parameter);
    for (const EditableBlock& block : function.blocks) {
      mark(block.label);
      for (const Statement& statement : block.code) visitIfRoot(statement);
    }
  }

  absl::flat_hash_map<Id, const Statement*> definitions_;
  absl::flat_hash_map<Id, const EditableFunction*> functions_;
  absl::flat_hash_set<Id> live_;
  std::vector<Id> pending_;
};

absl::flat_hash_set<Id> labelsReachedIn(const EditableFunction& function) {
  absl::flat_hash_map<Id, const EditableBlock*> blocks;
  for (const EditableBlock& block : function.blocks) blocks[block.label] = &block;
  absl::flat_hash_set<Id> reached;
  for (std::vector<Id> pending{function.blocks[0].label}; !pending.empty();) {
    const auto block = blocks.find(pending.back());
    pending.pop_back();
    if (block == blocks.end() || !reached.insert(block->first).second) continue;
    pending.append_range(block->second->successors());
    if (const Statement* merge = block->second->merge()) {
      pending.push_back((*merge)[0]);
      if (merge->op == spv::OpLoopMerge) pending.push_back((*merge)[1]);
    }
  }
  return reached;
}

void mendPhi(EditableModule& module, Statement& phi, const std::vector<Id>& predecessors) {
  const auto before = std::exchange(phi.operands, {});
  for (const Id predecessor : predecessors) {
    std::size_t pair = 0;
    while (pair < before.size() && before[pair + 1].word != predecessor) pair += 2;
    phi.operands.push_back(pair < before.size() ? before[pair]
                                                : Operand{module.constant(phi.type, 0)});
    phi.operands.push_back({predecessor});
  }
  if (predecessors.empty()) module.replace(phi.id, module.constant(phi.type, 0));
}

}  // namespace

void sweep(EditableModule& module) {
  const Liveness live(module);
  const auto isUnused = [&](const Statement& statement) { return !live.needs(statement); };
  std::erase_if(module.globals, isUnused);
  for (Statement& statement : module.globals) {
    if (statement.op != spv::OpEntryPoint) continue;
    const auto unused = std::ranges::remove_if(statement.operands, [&](const Operand& operand) {
      return operand.kind == Operand::Kind::Id && !live.has(operand.word);
    });
    statement.operands.erase(unused.begin(), unused.end());
  }
  std::erase_if(module.functions, [&](const auto& function) { return isUnused(function.header); });
  for (EditableFunction& function : module.functions) {
    std::erase_if(function.parameters, isUnused);
    for (EditableBlock& block : function.blocks) std::erase_if(block.code, isUnused);
  }
}

void keepUnused(EditableModule& module) {
  const Liveness live(module);
  module.forEach([&](Statement& statement) {
    statement.isKept = statement.id != 0 && !live.needs(statement);
  });
}

void mendBranches(EditableModule& module, EditableFunction& function) {
  std::erase_if(function.blocks, [](const EditableBlock& block) { return block.label == 0; });
  if (function.blocks.empty()) return;
  const absl::flat_hash_set<Id> reached = labelsReachedIn(function);
  std::erase_if(function.blocks, [&](const EditableBlock& block) {
    if (reached.contains(block.label)) return false;
    for (const Statement& statement : block.code) {
      if (statement.id != 0) module.replace(statement.id, module.constant(statement.type, 0));
    }
    return true;
  });
  absl::flat_hash_map<Id, std::vector<Id>> predecessors;
  for (const EditableBlock& block : function.blocks) {
    for (const Id successor : block.successors()) {
      std::vector<Id>& known = predecessors[successor];
      if (known.empty() || known.back() != block.label) known.push_back(block.label);
    }
  }
  for (EditableBlock& block : function.blocks) {
    for (Statement& statement : block.code) {
      if (statement.op == spv::OpPhi) mendPhi(module, statement, predecessors[block.label]);
    }
  }
}

}  // namespace cfgsmith
