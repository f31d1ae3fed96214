#include "runner/protocol.hpp"

#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

std::optional<Message> messageIn(std::string_view bytes) {
  return readMessage([&](std::size_t count) -> std::optional<std::string> {
    if (count > bytes.size()) return std::nullopt;
    return std::string(std::exchange(bytes, bytes.substr(count)).substr(0, count));
  });
}

}  // namespace

TEST_CASE("Messages arrive whole, and garbled ones are refused", "[harness][fuzz]") {
  Random random(28);
  const Test test = makeTest(
      makeProgram(Recipe::of(clearlyValidGraph(6, random), {Feature::Phi}, {3}, random.next())));
  const Job arrived = std::get<Job>(messageIn(frameOf(Job{test, {"-O"}})).value());
  CHECK((arrived.test.module == test.module && arrived.test.expected == test.expected &&
         arrived.test.features == test.features && arrived.passes.at(0) == "-O"));
  int refused = 0;
  for (const Message& message : std::vector<Message>{
           Job{test}, Stage{"running", Stage::Actor::Device}, NameFrames{true},
           Description{TargetRole::Executor, "v", {{Feature::Kill}, {3}, 60, true}, true, 2},
           Outcome{
               Outcome::Status::Crashed, "not UTF-8: \xFF", "s", {"compiling"}, true, {1, 2}}}) {
    const std::string frame = frameOf(message);
    CHECK(frameOf(messageIn(frame).value()) == frame);
    for (int round = 0; round < 300; ++round) refused += messageIn(mangled(frame, random)) ? 0 : 1;
  }
  CHECK(refused > 300);
}

}  // namespace cfgsmith::test
