// Edits of the control-flow graph. They mend no more than phis: the rules sort out the rest.
#include <ranges>

#include "harness/reduce/edits/edits.hpp"

namespace cfgsmith::edits {
namespace {

using BlockEdit = std::function<void(EditableModule&, EditableFunction&, EditableBlock&)>;

// `find` gives null for a block that has no such edit. Earlier blocks come first, as they may take
// later ones with them.
Edits editEachBlock(const Survey& survey,
                    const std::function<BlockEdit(const EditableBlock&)>& find) {
  Edits found;
  for (const Place& place : survey.code | std::views::reverse) {
    BlockEdit edit = place.index == 0 ? find(place.blockIn(survey.module)) : nullptr;
    if (!edit) continue;
    found.emplace_back([place, edit = std::move(edit)](EditableModule& module) {
      if (place.blockIn(module).label != 0)
        edit(module, module.functions[place.function], place.blockIn(module));
      module.noteNewBranches();
    });
  }
  return found;
}

Statement branchTo(Id label) { return {.op = spv::OpBranch, .operands = {{label}}}; }

bool isLoopHeader(const EditableBlock& block) {
  return block.merge() != nullptr && block.merge()->op == spv::OpLoopMerge;
}

void endWith(EditableBlock& block, Statement terminator) {
  if (block.merge() != nullptr) block.code.pop_back();
  block.code.back() = std::move(terminator);
}

EditableBlock* blockLabelled(EditableFunction& function, Id label) {
  const auto found = std::ranges::find(function.blocks, label, &EditableBlock::label);
  return found == function.blocks.end() ? nullptr : &*found;
}

void redirect(EditableBlock& block, Id from, Id to) {
  std::ranges::replace(block.code.back().operands, Operand{from}, Operand{to});
}

// The back edge leaves the loop instead.
void openLoop(EditableFunction& function, EditableBlock& header, bool toSelection) {
  const Id exit = (*header.merge())[0];
  for (EditableBlock& block : std::span(&header, function.blocks.data() + function.blocks.size())) {
    if (block.label != 0) redirect(block, header.label, exit);
  }
  if (!toSelection) {
    const std::vector<Id> successors = header.successors();
    return endWith(header,
                   branchTo(successors.front() == exit ? successors.back() : successors.front()));
  }
  *header.merge() = {.op = spv::OpSelectionMerge,
                     .operands = {{exit}, {0, Operand::Kind::Literal}}};
}

void fuse(EditableModule& module, EditableBlock& first, EditableBlock& second) {
  std::optional<Statement> merge;
  if (first.merge() != nullptr) merge = *first.merge();
  // A block has room for one merge instruction.
  if (merge && second.merge() != nullptr) return;
  endWith(first, {});
  for (Statement& statement : second.code) {
    if (statement.op != spv::OpPhi) {
      first.code.push_back(std::move(statement));
    } else if (!statement.operands.empty()) {
      module.replace(statement.id, statement[0]);
    }
  }
  if (merge) first.code.insert(first.code.end() - 1, *merge);
  module.replace(std::exchange(second.label, 0), first.label);
}

// Its predecessors take its place in its successor's phis.
void bypass(EditableModule& module, EditableFunction& function, EditableBlock& empty) {
  EditableBlock* const next = blockLabelled(function, empty.code[0][0]);
  if (next == nullptr || next == &empty) return;
  for (const EditableBlock& before : function.blocks) {
    if (before.label == 0 || !std::ranges::contains(before.successors(), empty.label)) continue;
    for (Statement& phi : next->code) {
      const auto pair = std::ranges::find(phi.operands, Operand{empty.label});
      if (phi.op != spv::OpPhi || pair == phi.operands.end()) continue;
      const std::array inherited{pair[-1], Operand{before.label}};
      phi.operands.insert(phi.operands.begin(), inherited.begin(), inherited.end());
    }
  }
  module.replace(std::exchange(empty.label, 0), next->label);
}

}  // namespace

Edits endBlocks(const Survey& survey) {
  return editEachBlock(survey, [](const EditableBlock& block) -> BlockEdit {
    const std::uint32_t op = block.code.back().op;
    if (op == spv::OpReturn || op == spv::OpReturnValue) return nullptr;
    return [](EditableModule& module, EditableFunction& function, EditableBlock& last) {
      const Id type = function.header.type;
      const Statement* const kind = module.global(type);
      endWith(last,
              kind == nullptr || kind->op == spv::OpTypeVoid
                  ? Statement{spv::OpReturn}
                  : Statement{.op = spv::OpReturnValue, .operands = {{module.constant(type, 0)}}});
    };
  });
}

Edits skipConstructs(const Survey& survey) {
  return editEachBlock(survey, [](const EditableBlock& block) -> BlockEdit {
    if (block.merge() == nullptr) return nullptr;
    return [](EditableModule&, EditableFunction&, EditableBlock& header) {
      endWith(header, branchTo((*header.merge())[0]));
    };
  });
}

Finder keepOnlySuccessor(std::size_t nth) {
  return [=](const Survey& survey) {
    return editEachBlock(survey, [=](const EditableBlock& block) -> BlockEdit {
      const std::vector<Id> successors = block.successors();
      if (block.code.back().op == spv::OpBranch || nth >= successors.size()) return nullptr;
      return [label = successors[nth]](EditableModule&, EditableFunction&, EditableBlock& fork) {
        if (!isLoopHeader(fork)) endWith(fork, {});
        fork.code.back() = branchTo(label);
      };
    });
  };
}

Finder skipArms(std::size_t nth) {
  return [=](const Survey& survey) {
    return editEachBlock(survey, [=](const EditableBlock& block) -> BlockEdit {
      const std::vector<Id> successors = block.successors();
      if (block.merge() == nullptr || nth >= successors.size()) return nullptr;
      return [arm = successors[nth]](EditableModule&, EditableFunction&, EditableBlock& header) {
        redirect(header, arm, (*header.merge())[0]);
      };
    });
  };
}

Edits dropCases(const Survey& survey) {
  Edits found;
  for (const Place& place : survey.code) {
    const Statement& fork = survey.at(place);
    // From the last, so that the others stay where they are.
    for (std::size_t end = fork.operands.size(); fork.op == spv::OpSwitch && end > 2;) {
      std::size_t start = end - 1;
      while (fork.operands[start - 1].kind == Operand::Kind::Literal) --start;
      found.emplace_back([=](EditableModule& module) {
        auto& operands = place.in(module).operands;
        operands.erase(operands.begin() + start, operands.begin() + end);
        module.noteNewBranches();
      });
      end = start;
    }
  }
  return found;
}

Finder openLoops(bool toSelections) {
  return [=](const Survey& survey) {
    return editEachBlock(survey, [=](const EditableBlock& block) -> BlockEdit {
      if (!isLoopHeader(block)) return nullptr;
      return [=](EditableModule&, EditableFunction& function, EditableBlock& header) {
        openLoop(function, header, toSelections);
      };
    });
  };
}

Edits fuseBlocks(const Survey& survey) {
  absl::flat_hash_map<Id, int> edgesTo;
  for (const EditableFunction& function : survey.module.functions) {
    for (const EditableBlock& block : function.blocks) {
      for (const Id successor : block.successors()) ++edgesTo[successor];
    }
  }
  return editEachBlock(survey, [&](const EditableBlock& block) -> BlockEdit {
    if (block.code.back().op != spv::OpBranch || edgesTo[block.code.back()[0]] != 1) return nullptr;
    return [](EditableModule& module, EditableFunction& function, EditableBlock& first) {
      EditableBlock* const second = blockLabelled(function, first.code.back()[0]);
      if (second != nullptr && second != &first) fuse(module, first, *second);
    };
  });
}

Edits bypassBlocks(const Survey& survey) {
  return editEachBlock(survey, [](const EditableBlock& block) -> BlockEdit {
    return block.code[0].op == spv::OpBranch ? BlockEdit(bypass) : nullptr;
  });
}

}  // namespace cfgsmith::edits
