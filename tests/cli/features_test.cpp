#include "support/files.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

TEST_CASE("A rare feature is common in a campaign that names it", "[cli]") {
  const ScratchFolder folder;
  writeTool(folder, "! has OpTypeImage || echo >> with-images");
  REQUIRE(shell(folder, "cfgsmith fuzz --out f --seed 1 --count 60 --features images" + kToolTarget)
              .status == 0);
  CHECK(readFile(folder / "with-images").size() > 12);
}

}  // namespace cfgsmith::test
