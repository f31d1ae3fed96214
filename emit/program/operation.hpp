// What a block is made of. Each kind of operation is in `operations/`, where one file says how it
// is drawn, evaluated and written.
#pragma once

#include <optional>

#include "emit/program/value.hpp"
#include "spirv/builder.hpp"

namespace cfgsmith {

class Evaluator;
class FunctionWriter;
struct Operation;

// An operation, by its place in the program, and so also its result.
using ValueId = std::uint32_t;
inline constexpr ValueId kNoValue = 0;
using VariableId = std::uint32_t;
using Arguments = std::array<ValueId, 4>;

struct OperationKind {
  enum class Role : std::uint8_t {
    Ordinary,
    Constant,    // It is in no block.
    Reads,       // The whole of the variable that is its subject.
    Writes,      // Likewise.
    Annotation,  // It may stand before a block's phis.
  };

  Datum (*evaluate)(const Operation&, Evaluator&);
  Id (*write)(const Operation&, FunctionWriter&);  // Returns its result, or 0.
  Role role = Role::Ordinary;
};

struct Operation {
  const OperationKind* kind = nullptr;
  ValueType type;
  Arguments inputs{};
  std::uint32_t subject = 0;  // By kind: an opcode, variable, cell or function.
  std::uint64_t literal = 0;
  std::optional<spv::Decoration> decoration;
};

// Where a variable lives.
enum class Home : std::uint8_t {
  Local,
  Private,
  Output,
  Parameter,
  Cell,
  DensePhis,    // A phi at every join.
  MinimalPhis,  // A phi only where it is live, and different values meet.
};

struct TestVariable {
  std::string name;
  ValueType type;
  Home home = Home::Local;
  bool relaxed = false;  // It has RelaxedPrecision.
  std::uint32_t function = 0;
  ValueId address = kNoValue;

  [[nodiscard]] bool isInPhis() const { return home >= Home::DensePhis; }
  [[nodiscard]] bool isGlobal() const { return home == Home::Private || home == Home::Output; }
};

}  // namespace cfgsmith
