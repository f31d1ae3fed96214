// A module in a form that takes many small edits at once. An edit moves nothing: it changes a
// statement in place, marks it as gone, or asks for an id to be replaced. `tidy` then settles all.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "spirv/builder.hpp"

namespace cfgsmith {

struct Operand {
  enum class Kind : std::uint8_t {
    Literal,
    Id,
    FixedId,  // A scope or memory semantics, which nothing may stand in for.
  };

  std::uint32_t word = 0;
  Kind kind = Kind::Id;

  bool operator==(const Operand&) const = default;
};

struct Statement {
  std::uint32_t op = spv::OpNop;  // Which is also what one that is gone has.
  Id type = 0;
  Id id = 0;
  absl::InlinedVector<Operand, 4> operands;  // A word each.
  bool isKept = false;                       // Even if nothing uses it.

  [[nodiscard]] std::uint32_t operator[](std::size_t index) const { return operands[index].word; }
  [[nodiscard]] bool isGone() const { return op == spv::OpNop; }
  // It is about the id that is its first operand, and goes when that does.
  [[nodiscard]] bool isAnnotation() const;
  // It matters even if nothing uses its result.
  [[nodiscard]] bool hasEffect() const;
  [[nodiscard]] bool isConstant() const;
};

struct EditableBlock {
  Id label = 0;  // 0 once it is gone.
  std::vector<Statement> code;

  [[nodiscard]] Statement* merge();
  [[nodiscard]] const Statement* merge() const;
  // In the order of its terminator's operands, with any repeats.
  [[nodiscard]] std::vector<Id> successors() const;
};

struct EditableFunction {
  Statement header;
  std::vector<Statement> parameters;
  std::vector<EditableBlock> blocks;
};

class EditableModule {
 public:
  // Throws an InputError if the linked SPIRV-Tools cannot parse it. What is unused is marked as
  // kept.
  explicit EditableModule(const Words& module);

  [[nodiscard]] Words words() const;

  [[nodiscard]] SpirvVersion version() const { return versionOf(header_); }
  Id fresh();
  // Finds it among the globals, or adds it.
  Id declare(Statement wanted);
  // Of a Boolean or a number; any other type gets its null.
  Id constant(Id type, std::uint64_t bits, bool specialisable = false);
  [[nodiscard]] const Statement* global(Id id) const;

  // Every use of `from` will use `to`, or whatever replaces that.
  void replace(Id from, Id to);
  // Some branch has changed, so `tidy` must drop unreachable blocks and mend phis.
  void noteNewBranches() { hasNewBranches_ = true; }
  // Makes the replacements, and drops what is gone or is no longer used.
  void tidy();
  // From 1 as they first appear, which is how an assembler numbers them.
  void renumber();

  // Calls visit(statement) for each in order, but for labels and the ends of functions.
  void forEach(this auto& self, auto&& visit) {
    for (auto& statement : self.globals) visit(statement);
    for (auto& function : self.functions) {
      visit(function.header);
      for (auto& parameter : function.parameters) visit(parameter);
      for (auto& block : function.blocks) {
        for (auto& statement : block.code) visit(statement);
      }
    }
  }

  std::vector<Statement> globals;
  std::vector<EditableFunction> functions;

 private:
  [[nodiscard]] Id resolved(Id id) const;
  void applyReplacements();

  Words header_;
  absl::flat_hash_map<Id, Id> replacements_;
  bool hasNewBranches_ = false;
};

}  // namespace cfgsmith
