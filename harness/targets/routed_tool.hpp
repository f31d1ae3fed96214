#pragma once

#include "harness/targets/routes.hpp"
#include "harness/targets/tool.hpp"

namespace cfgsmith {

// A translator with later routes. The name of its usual program is that of its family.
class RoutedTool : public Tool {
 protected:
  RoutedTool(const TargetOptions& options, const std::string& family);

  virtual Outcome runFirstRoute(const Test& test) = 0;

 private:
  Outcome run(const Job& job) final;
  Outcome follow(const LaterRoute& route, const Test& test);

  std::span<const LaterRoute> laterRoutes_;
};

}  // namespace cfgsmith
