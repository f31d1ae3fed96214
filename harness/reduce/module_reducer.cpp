#include "harness/reduce/module_reducer.hpp"

namespace cfgsmith {

Finding reduceModule(Oracle&, const TargetInfo&, Finding finding, const Deadline&) {
  return finding;
}

}  // namespace cfgsmith
