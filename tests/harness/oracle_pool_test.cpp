#include "harness/campaign/oracle_pool.hpp"

#include <latch>

#include "tests/helpers.hpp"

namespace cfgsmith::test {

TEST_CASE("A search that has had no time goes before further triage", "[harness]") {
  using enum OraclePool::Urgency;
  CampaignOptions options;
  options.jobs = 1;
  std::string order;
  std::latch begun(1);
  std::latch posted(1);
  std::latch done(2);
  OraclePool pool(options);
  const auto note = [&](char letter) {
    return [&, letter](Oracle&) {
      order += letter;
      done.count_down();
    };
  };
  pool.post(Triage, [&](Oracle&) {
    begun.count_down();
    posted.wait();
  });
  begun.wait();
  pool.post(Triage, note('t'));
  pool.post(Search, note('s'));
  posted.count_down();
  done.wait();
  CHECK(order == "st");
}

}  // namespace cfgsmith::test
