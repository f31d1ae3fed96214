#pragma once

#include <string>
#include <vector>

#include "model/graph.hpp"

namespace cfgsmith {

// Lays a picture out like source code, in linear time: one block to a row, indented by the boxes
// around it, with forward edges bowed to the right and backward ones to the left. It is told of
// blocks and boxes from the top down, and answers with Graphviz's attributes.
class ColumnLayout {
 public:
  explicit ColumnLayout(BlockId blocks) : centres_(blocks) {}

  void openBox();
  std::string closeBox();
  std::string block(BlockId id);
  // Once both blocks have their places.
  [[nodiscard]] std::string edge(BlockId from, BlockId to) const;

 private:
  struct Point {
    int x = 0;
    int y = 0;
  };
  struct Box {
    int top;
    int right;
  };

  [[nodiscard]] int left() const;

  std::vector<Point> centres_;
  std::vector<Box> open_;
  int y_ = 0;
};

}  // namespace cfgsmith
