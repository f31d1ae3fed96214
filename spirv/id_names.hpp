#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <deque>

#include "spirv/module.hpp"

namespace cfgsmith {

// What assembly calls each id: its OpName, or for a type or constant what it is, such as
// `_ptr_Function_v2float` and `int_n1`, or else its number. In a module with no OpName, functions,
// blocks and bindings get names too. No two ids share a name.
class IdNames {
 public:
  explicit IdNames(std::span<const Instruction> instructions);

  // Empty if it goes by its number.
  [[nodiscard]] std::string_view operator[](std::uint32_t id) const {
    return id < names_.size() ? names_[id] : std::string_view();
  }
  [[nodiscard]] bool areByRole() const { return areByRole_; }

 private:
  [[nodiscard]] std::string of(std::uint32_t id) const;
  [[nodiscard]] std::string ofType(const Instruction& type) const;
  [[nodiscard]] std::string ofConstant(const Instruction& constant) const;
  void nameByRole(std::span<const Instruction> instructions);
  void offer(std::uint32_t id, std::string name);

  bool areByRole_ = true;
  std::deque<std::string> kept_;
  std::vector<std::string_view> names_;  // By id.
  absl::flat_hash_set<std::string_view> taken_;
  absl::flat_hash_map<std::uint32_t, Instruction> numberTypes_;
};

// The literal string that starts at the first of these words.
std::string_view stringAt(std::span<const std::uint32_t> words);

}  // namespace cfgsmith
