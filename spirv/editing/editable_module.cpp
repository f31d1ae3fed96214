#include "spirv/editing/editable_module.hpp"

#include <spirv-tools/libspirv.hpp>

#include "spirv/editing/sweep.hpp"
#include "spirv/opcodes.hpp"
#include "support/error.hpp"

namespace cfgsmith {
namespace {

constexpr std::size_t kBoundWord = 3;

Operand::Kind kindOf(spv_operand_type_t type) {
  if (type == SPV_OPERAND_TYPE_SCOPE_ID || type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID)
    return Operand::Kind::FixedId;
  return type == SPV_OPERAND_TYPE_ID ? Operand::Kind::Id : Operand::Kind::Literal;
}

Statement statementOf(const spv_parsed_instruction_t& parsed) {
  Statement statement{parsed.opcode, parsed.type_id, parsed.result_id};
  const std::size_t skipped = (parsed.type_id != 0 ? 1 : 0) + (parsed.result_id != 0 ? 1 : 0);
  for (const auto& operand : std::span(parsed.operands, parsed.num_operands).subspan(skipped)) {
    for (const std::uint32_t word : std::span(parsed.words + operand.offset, operand.num_words))
      statement.operands.push_back({word, kindOf(operand.type)});
  }
  return statement;
}

std::vector<Statement> statementsOf(const Words& module) {
  std::vector<Statement> statements;
  const auto onInstruction = [](void* all, const spv_parsed_instruction_t* parsed) {
    static_cast<std::vector<Statement>*>(all)->push_back(statementOf(*parsed));
    return SPV_SUCCESS;
  };
  const Words known = withoutReconvergenceMode(module);
  const spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
  if (spvBinaryParse(context.CContext(), &statements, known.data(), known.size(), nullptr,
                     onInstruction, nullptr) != SPV_SUCCESS)
    throw InputError("{} cannot parse the module", spirvToolsVersion());
  if (const auto start = reconvergenceModeIn(module)) {
    const auto last = std::ranges::find_last(statements, spv::OpEntryPoint, &Statement::op).begin();
    const Operand function{module[static_cast<std::size_t>(*start) + 1]};
    statements.insert(last == statements.end() ? last : last + 1,
                      {.op = spv::OpExecutionMode,
                       .operands = {function, {kMaximallyReconverges, Operand::Kind::Literal}}});
  }
  return statements;
}

void appendTo(Words& module, const Statement& statement) {
  const std::size_t start = module.size();
  module.push_back(statement.op);
  if (statement.type != 0) module.push_back(statement.type);
  if (statement.id != 0) module.push_back(statement.id);
  for (const Operand& operand : statement.operands) module.push_back(operand.word);
  module[start] |= static_cast<std::uint32_t>(module.size() - start) << spv::WordCountShift;
}

}  // namespace

bool Statement::isAnnotation() const {
  return op == spv::OpName || op == spv::OpMemberName || op == spv::OpDecorate ||
         op == spv::OpMemberDecorate || op == spv::OpDecorateString || op == spv::OpDecorateId ||
         op == spv::OpMemberDecorateString;
}

bool Statement::hasEffect() const {
  return id == 0 ? !isGone() && !isAnnotation() : op == spv::OpFunctionCall || isAtomic(op);
}

bool Statement::isConstant() const {
  return (op >= spv::OpConstantTrue && op <= spv::OpSpecConstantOp) || op == spv::OpUndef;
}

const Statement* EditableBlock::merge() const {
  return code.size() > 1 && isMerge(code[code.size() - 2].op) ? &code[code.size() - 2] : nullptr;
}

Statement* EditableBlock::merge() { return const_cast<Statement*>(std::as_const(*this).merge()); }

std::vector<Id> EditableBlock::successors() const {
  std::vector<Id> labels;
  const Statement& last = code.back();
  if (!isBranch(last.op)) return labels;
  for (const Operand& operand :
       std::span(last.operands).subspan(last.op == spv::OpBranch ? 0 : 1)) {
    if (operand.kind == Operand::Kind::Id) labels.push_back(operand.word);
  }
  return labels;
}

EditableModule::EditableModule(const Words& module)
    : header_(module.begin(), module.begin() + kHeaderWords) {
  std::vector<Statement>* place = &globals;
  for (Statement& statement : statementsOf(module)) {
    if (statement.op == spv::OpFunction) {
      place = &functions.emplace_back(std::move(statement)).parameters;
    } else if (statement.op == spv::OpLabel && !functions.empty()) {
      place = &functions.back().blocks.emplace_back(statement.id).code;
    } else if (statement.op == spv::OpFunctionEnd) {
      place = nullptr;
    } else if (place != nullptr) {
      // Only debug information may stand between blocks, and it is dropped.
      place->push_back(std::move(statement));
      if (isTerminator(place->back().op)) place = nullptr;
    }
  }
  for (const EditableFunction& function : functions) {
    for (const EditableBlock& block : function.blocks) {
      if (block.code.empty() || !isTerminator(block.code.back().op))
        throw InputError("the block %{} has no terminator", block.label);
    }
  }
  keepUnused(*this);
}

Words EditableModule::words() const {
  Words module = header_;
  for (const Statement& statement : globals) appendTo(module, statement);
  for (const EditableFunction& function : functions) {
    appendTo(module, function.header);
    for (const Statement& parameter : function.parameters) appendTo(module, parameter);
    for (const EditableBlock& block : function.blocks) {
      appendTo(module, {.op = spv::OpLabel, .id = block.label});
      for (const Statement& statement : block.code) appendTo(module, statement);
    }
    appendTo(module, {spv::OpFunctionEnd});
  }
  return module;
}

Id EditableModule::fresh() { return header_[kBoundWord]++; }

Id EditableModule::declare(Statement wanted) {
  const auto same = std::ranges::find_if(globals, [&](const Statement& other) {
    return other.op == wanted.op && other.type == wanted.type && other.operands == wanted.operands;
  });
  if (same != globals.end()) return same->id;
  wanted.id = fresh();
  return globals.emplace_back(std::move(wanted)).id;
}

const Statement* EditableModule::global(Id id) const {
  const auto found = std::ranges::find(globals, id, &Statement::id);
  return found == globals.end() ? nullptr : &*found;
}

Id EditableModule::constant(Id type, std::uint64_t bits, bool specialisable) {
  const Statement* const kind = global(type);
  Statement wanted{spv::OpConstantNull, type};
  if (kind != nullptr && kind->op == spv::OpTypeBool) {
    wanted.op = specialisable ? (bits != 0 ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse)
                              : (bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse);
  } else if (kind != nullptr && (kind->op == spv::OpTypeInt || kind->op == spv::OpTypeFloat)) {
    wanted.op = specialisable ? spv::OpSpecConstant : spv::OpConstant;
    const std::uint32_t width = (*kind)[0];
    // A narrow literal fills its word with its sign.
    if (kind->op == spv::OpTypeInt && (*kind)[1] != 0 && width < 32 &&
        (bits >> (width - 1) & 1) != 0)
      bits |= ~std::uint64_t{0} << width;
    for (std::uint32_t shift = 0; shift < width; shift += 32)
      wanted.operands.push_back(
          {static_cast<std::uint32_t>(bits >> shift), Operand::Kind::Literal});
  }
  return declare(std::move(wanted));
}

Id EditableModule::resolved(Id id) const {
  for (auto next = replacements_.find(id); next != replacements_.end();
       next = replacements_.find(id))
    id = next->second;
  return id;
}

void EditableModule::replace(Id from, Id to) {
  if (resolved(to) != from) replacements_.try_emplace(from, to);
}

void EditableModule::applyReplacements() {
  if (replacements_.empty()) return;
  forEach([&](Statement& statement) {
    if (statement.isAnnotation()) return;
    // An interface lists what is used already, and may list nothing twice.
    const std::size_t count = statement.op == spv::OpEntryPoint ? 2 : statement.operands.size();
    for (Operand& operand : std::span(statement.operands).first(count)) {
      if (operand.kind == Operand::Kind::Id) operand.word = resolved(operand.word);
    }
    if (replacements_.contains(statement.id)) statement.isKept = false;
  });
  replacements_.clear();
}

void EditableModule::tidy() {
  applyReplacements();
  if (std::exchange(hasNewBranches_, false)) {
    for (EditableFunction& function : functions) mendBranches(*this, function);
    applyReplacements();
  }
  sweep(*this);
}

void EditableModule::renumber() {
  absl::flat_hash_map<Id, Id> numbers{{0, 0}};
  const auto renumberOne = [&](Id& id) {
    id = numbers.try_emplace(id, static_cast<Id>(numbers.size())).first->second;
  };
  const auto renumberIn = [&](Statement& statement) {
    renumberOne(statement.id);
    renumberOne(statement.type);
    for (Operand& operand : statement.operands) {
      if (operand.kind != Operand::Kind::Literal) renumberOne(operand.word);
    }
  };
  std::ranges::for_each(globals, renumberIn);
  for (EditableFunction& function : functions) {
    renumberIn(function.header);
    std::ranges::for_each(function.parameters, renumberIn);
    for (EditableBlock& block : function.blocks) {
      renumberOne(block.label);
      std::ranges::for_each(block.code, renumberIn);
    }
  }
  header_[kBoundWord] = static_cast<Id>(numbers.size());
}

}  // namespace cfgsmith
