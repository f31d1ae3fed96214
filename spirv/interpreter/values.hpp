// The data half of the SPIR-V interpreter.
#pragma once

#include <array>
#include <spirv/unified1/spirv.hpp>

#include "spirv/interpreter/interpreter.hpp"

namespace cfgsmith::interpreter {

// Up to four scalars, or a pointer as its variable and offset.
using Value = std::array<std::uint64_t, 4>;

struct Type {
  std::uint32_t scalars = 1;  // For a runtime array, those of one element.
  std::uint32_t width = 32;
  std::uint32_t element = 0;  // Of a vector, array or pointer; a struct may have only one member.
};

// Values by id, and the instructions that compute one from others.
class Values {
 public:
  Values(std::size_t idBound, std::uint64_t undefinedValue)
      : types(idBound), typeOf(idBound), values(idBound), undefined(undefinedValue) {}

  // Whether it was a type's declaration.
  bool declareType(const Instruction& instruction);
  // Throws Unsupported. The operands start with the result's type and id.
  void compute(std::uint32_t op, std::span<const std::uint32_t> operands);

  std::vector<Type> types;
  std::vector<std::uint32_t> typeOf;
  std::vector<Value> values;
  std::uint64_t undefined;

 private:
  [[nodiscard]] std::uint32_t scalarsOf(std::uint32_t id) const {
    return types[typeOf[id]].scalars;
  }
  bool rearrange(std::uint32_t op, std::span<const std::uint32_t> operands, Value& result) const;
};

}  // namespace cfgsmith::interpreter
