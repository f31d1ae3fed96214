#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

#include "model/graph.hpp"
#include "spirv/module.hpp"

namespace cfgsmith {

using Id = std::uint32_t;
using Operands = absl::InlinedVector<std::uint32_t, 8>;

// Collects a module's instructions by section, so that they can be written in any order.
class SpirvBuilder {
 public:
  enum Section : std::uint8_t {
    Capabilities,
    Extensions,
    Imports,
    Preamble,
    Modes,
    Strings,
    Names,
    Decorations,
    Globals,
    Code
  };

  // With the Shader capability.
  explicit SpirvBuilder(SpirvVersion version);

  Id fresh(std::uint32_t count = 1) { return (nextId_ += count) - count; }

  void add(Section section, spv::Op op, std::span<const std::uint32_t> operands);
  void add(Section section, spv::Op op, std::initializer_list<std::uint32_t> operands = {}) {
    add(section, op, std::span(operands));
  }
  // An instruction with a string among its operands.
  void add(Section section, spv::Op op, Operands before, std::string_view text,
           const Operands& after = {});

  // An instruction of the current function, with a result.
  Id compute(spv::Op op, Id type, std::span<const std::uint32_t> operands) {
    return withResult(Code, op, type, operands);
  }
  Id compute(spv::Op op, Id type, std::initializer_list<std::uint32_t> operands) {
    return compute(op, type, std::span(operands));
  }
  // One outside the functions.
  Id global(spv::Op op, Id type, std::initializer_list<std::uint32_t> operands) {
    return withResult(Globals, op, type, operands);
  }
  // Each is declared on first use.
  Id type(spv::Op op, std::initializer_list<std::uint32_t> operands = {});
  Id constant(spv::Op op, Id type, std::span<const std::uint32_t> operands);
  Id constant(spv::Op op, Id type, std::initializer_list<std::uint32_t> operands = {}) {
    return constant(op, type, std::span(operands));
  }
  Id uintType();
  Id boolType() { return type(spv::OpTypeBool); }
  Id pointerTo(spv::StorageClass storage, Id pointee) {
    return type(spv::OpTypePointer, {storage, pointee});
  }
  Id number(std::uint32_t value);
  Id variable(spv::StorageClass storage, Id pointee, std::string_view name, Id initialiser = 0);
  void decorate(Id id, spv::Decoration decoration) {
    add(Decorations, spv::OpDecorate, {id, decoration});
  }
  void decorate(Id id, spv::Decoration decoration, std::uint32_t operand) {
    add(Decorations, spv::OpDecorate, {id, decoration, operand});
  }
  void name(Id id, std::string_view text) { add(Names, spv::OpName, {id}, text); }

  // The words of the code so far, for filling in operands that were not known when written.
  Words& code() { return sections_[Code]; }

  [[nodiscard]] Words finish() const;

 private:
  Id withResult(Section section, spv::Op op, Id type, std::span<const std::uint32_t> operands);

  SpirvVersion version_;
  Id nextId_ = 1;
  Id uintType_ = 0;
  std::array<Words, Code + 1> sections_;
  absl::flat_hash_map<Operands, Id> declared_;
  absl::flat_hash_map<std::uint32_t, Id> numbers_;
};

// How a block ends, beyond what its graph says.
struct BranchDetails {
  Id condition = 0;                         // A Boolean, or a switch's selector.
  std::span<const std::uint64_t> literals;  // By successor; the default's is unused.
  bool wideLiterals = false;
  std::uint32_t control = 0;               // The merge instruction's mask.
  std::array<std::uint32_t, 2> weights{};  // Left out if both are 0.
};

inline bool endsInSwitch(const Block& block) {
  return block.succ.size() > 2 || (block.kind == Kind::Switch && !block.succ.empty());
}

// Writes a block's merge instruction, and its branch if it has successors. Block i's label is
// firstLabel + i.
void addBranch(SpirvBuilder& module, const Block& block, Id firstLabel,
               const BranchDetails& details);

}  // namespace cfgsmith
