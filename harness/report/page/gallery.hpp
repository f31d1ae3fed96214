#pragma once

#include "emit/picture.hpp"
#include "harness/report/page/fields.hpp"

namespace cfgsmith::page {

// The pictures of findings. Starting Graphviz takes ten times as long as drawing a small graph, so
// those are all drawn at once.
class Gallery {
 public:
  void add(std::size_t card, const Finding& finding);
  // Gives each of those cards its `picture` and `caption`, or a caption that says why it has none.
  void drawInto(std::vector<Fields>& cards) const;

 private:
  struct Subject {
    std::size_t card;
    Graph graph;
    Annotations marks;
    std::string caption;
  };

  // By card. Any that it could not draw are left out.
  [[nodiscard]] std::map<std::size_t, std::string> drawSmallOnes() const;

  std::vector<Subject> subjects_;
};

}  // namespace cfgsmith::page
