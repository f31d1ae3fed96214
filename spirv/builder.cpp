#include "spirv/builder.hpp"

#include "spirv/opcodes.hpp"
#include "support/error.hpp"

namespace cfgsmith {

SpirvBuilder::SpirvBuilder(SpirvVersion version) : version_(version) {
  for (Words& section : sections_) section.reserve(128);
  add(Capabilities, spv::OpCapability, {spv::CapabilityShader});
}

void SpirvBuilder::add(Section section, spv::Op op, std::span<const std::uint32_t> operands) {
  constexpr std::size_t kMostWords = 0xffff;
  if (operands.size() >= kMostWords) {
    throw InputError("the module needs an {} of {} words, and SPIR-V allows {}", opcodeName(op),
                     operands.size() + 1, kMostWords);
  }
  Words& words = sections_[section];
  words.push_back(static_cast<std::uint32_t>(operands.size() + 1) << spv::WordCountShift | op);
  for (const std::uint32_t operand : operands) words.push_back(operand);
}

void SpirvBuilder::add(Section section, spv::Op op, Operands before, std::string_view text,
                       const Operands& after) {
  const std::size_t start = before.size();
  before.resize(start + text.size() / 4 + 1);
  for (std::size_t index = 0; index < text.size(); ++index) {
    before[start + index / 4] |= std::uint32_t{static_cast<unsigned char>(text[index])}
                                 << index % 4 * 8;
  }
  before.insert(before.end(), after.begin(), after.end());
  add(section, op, before);
}

Id SpirvBuilder::withResult(Section section, spv::Op op, Id type,
                            std::span<const std::uint32_t> operands) {
  Operands all{type, fresh()};
  for (const std::uint32_t operand : operands) all.push_back(operand);
  add(section, op, all);
  return all[1];
}

Id SpirvBuilder::constant(spv::Op op, Id type, std::span<const std::uint32_t> operands) {
  Operands words{type, op};
  words.insert(words.end(), operands.begin(), operands.end());
  const auto [known, added] = declared_.try_emplace(words);
  if (added) {
    words[1] = known->second = fresh();
    add(Globals, op, std::span(words).subspan(type == 0 ? 1 : 0));
  }
  return known->second;
}

Id SpirvBuilder::type(spv::Op op, std::initializer_list<std::uint32_t> operands) {
  return constant(op, 0, operands);
}

Id SpirvBuilder::uintType() {
  if (uintType_ == 0) uintType_ = type(spv::OpTypeInt, {32, 0});
  return uintType_;
}

Id SpirvBuilder::number(std::uint32_t value) {
  const auto [known, added] = numbers_.try_emplace(value);
  if (added) add(Globals, spv::OpConstant, {uintType(), known->second = fresh(), value});
  return known->second;
}

Id SpirvBuilder::variable(spv::StorageClass storage, Id pointee, std::string_view name,
                          Id initialiser) {
  const std::array<std::uint32_t, 2> operands{storage, initialiser};
  const Id id =
      withResult(storage == spv::StorageClassFunction ? Code : Globals, spv::OpVariable,
                 pointerTo(storage, pointee), std::span(operands).first(initialiser == 0 ? 1 : 2));
  this->name(id, name);
  return id;
}

Words SpirvBuilder::finish() const {
  Words module{spv::MagicNumber, versionWord(version_), 0, nextId_, 0};
  for (const Words& section : sections_)
    module.insert(module.end(), section.begin(), section.end());
  return module;
}

void addBranch(SpirvBuilder& module, const Block& block, Id firstLabel,
               const BranchDetails& details) {
  using enum SpirvBuilder::Section;
  const auto label = [&](std::size_t slot) { return firstLabel + block.succ[slot]; };
  if (block.kind == Kind::Loop) {
    module.add(Code, spv::OpLoopMerge,
               {firstLabel + block.merge, firstLabel + block.continueTarget, details.control});
  } else if (block.isHeader()) {
    module.add(Code, spv::OpSelectionMerge, {firstLabel + block.merge, details.control});
  }
  if (endsInSwitch(block)) {
    // Only OpSwitch has room for a selection's third successor. Parting it from the merge
    // instruction keeps the module as invalid as the graph, and for the same rule.
    if (block.kind == Kind::Selection) module.add(Code, spv::OpNop);
    Operands operands{details.condition, label(0)};
    for (std::size_t slot = 1; slot < block.succ.size(); ++slot) {
      const std::uint64_t literal = details.literals.empty() ? slot : details.literals[slot];
      operands.push_back(static_cast<std::uint32_t>(literal));
      if (details.wideLiterals) operands.push_back(static_cast<std::uint32_t>(literal >> 32));
      operands.push_back(label(slot));
    }
    module.add(Code, spv::OpSwitch, operands);
  } else if (block.succ.size() == 2) {
    const std::array operands{details.condition, label(0), label(1), details.weights[0],
                              details.weights[1]};
    module.add(Code, spv::OpBranchConditional,
               std::span(operands).first(details.weights == std::array{0U, 0U} ? 3 : 5));
  } else if (block.succ.size() == 1) {
    module.add(Code, spv::OpBranch, {label(0)});
  }
}

}  // namespace cfgsmith
