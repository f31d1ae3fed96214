// The lines of an Amber script that are about a test's buffers.
#pragma once

#include "emit/module_interface.hpp"
#include "emit/test_data.hpp"

namespace cfgsmith {

inline constexpr std::size_t kLettersPerNumber = 6;  // Usually no more.

// The test must outlive it. A free-form test's script has only the buffers that its module
// declares.
class AmberBuffers {
 public:
  explicit AmberBuffers(const Test& test);

  // Each of these appends to a script.
  void declare(std::string& out) const;
  void bind(std::string& out) const;
  void expect(std::string& out) const;

 private:
  struct Buffer {
    std::string name;
    BindingPoint point;
    bool isUniform = false;
    std::span<const std::uint32_t> start;     // If empty, it is full of the test's filler.
    std::span<const std::uint32_t> expected;  // If empty, it is not checked.
  };

  const Test& test_;
  std::size_t wordsPerLine_;
  std::vector<Buffer> buffers_;
};

}  // namespace cfgsmith
