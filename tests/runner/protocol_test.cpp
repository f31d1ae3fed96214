#include "runner/protocol.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "runner/text_lines.hpp"
#include "support/hash.hpp"
#include "tests/helpers.hpp"

namespace cfgsmith::test {

namespace {

std::optional<Message> messageIn(std::string_view bytes) {
  return readMessage([&](std::size_t count) -> std::optional<std::string> {
    if (count > bytes.size()) return std::nullopt;
    return std::string(std::exchange(bytes, bytes.substr(count)).substr(0, count));
  });
}

std::string randomBytes(Random& random) {
  std::string bytes(1 + random.below(1500), '\0');
  for (char& byte : bytes) byte = static_cast<char>(random.below(256));
  return bytes;
}

}  // namespace

TEST_CASE("Messages arrive whole, and garbled ones are refused", "[runner][fuzz]") {
  Random random(28);
  const Test test = makeTest(
      makeProgram(Recipe::of(clearlyValidGraph(6, random), {Feature::Phi}, {3}, random.next())));
  const Job arrived = std::get<Job>(messageIn(frameOf(Job{test, {"-O"}})).value());
  CHECK((arrived.test.module == test.module && arrived.test.expected == test.expected &&
         arrived.test.features == test.features && arrived.passes.at(0) == "-O"));
  int refused = 0;
  for (const Message& message : std::vector<Message>{
           Job{test}, Stage{"running", Stage::Actor::Device},
           Description{
               TargetRole::Executor, "v", {{Feature::Kill, Feature::Int16}, {3}, 60, true}, true},
           TimeLimit{8000}, DeviceCount{2},
           Outcome{
               Outcome::Status::Crashed, "not UTF-8: \xFF", "s", {"compiling"}, true, {1, 2}}}) {
    const std::string frame = frameOf(message);
    CHECK(frameOf(messageIn(frame).value()) == frame);
    for (int round = 0; round < 300; ++round) refused += messageIn(mangled(frame, random)) ? 0 : 1;
  }
  CHECK(refused > 300);
}

TEST_CASE("Frames do not change while the protocol's version stays", "[runner]") {
  Test test{{1, 2}, {Feature::Ballots, Feature::Images}, 4, 2, 3, {5}, {6}, 7, {8}, 9, true};
  test.isFreeForm = true;
  test.ownBuffers = {{10, 11, true, {12}}};
  std::string frames;
  for (const Message& message : std::vector<Message>{
           DescribeYourself(), Job{test, {"-O"}}, TimeLimit{10}, DeviceCount{2},
           Description{TargetRole::Executor, "v", {{Feature::Fragment}, {3}, 60}, true},
           Stage{"running", Stage::Actor::Device},
           Outcome{Outcome::Status::Unavailable, "m", "s", {"a"}, true, {1}}})
    frames += frameOf(message);
  const std::string text = absl::StrJoin(LineEncoder(Direction::ToRunner).linesOf(frames), "");
  CHECK(fmt::format("{} {:016x}", kProtocolVersion, hashOf(text)) == "5 c8da2e70655770f6");
}

TEST_CASE("Lines survive printing, echoes and text mode, in pieces of any size", "[runner]") {
  Random random(17);
  for (int round = 0; round < 200; ++round) {
    const std::string bytes = randomBytes(random);
    std::string stream;
    for (const std::string& line : LineEncoder(Direction::FromRunner).linesOf(bytes)) {
      CHECK(line.size() <= 512);
      stream += LineEncoder(Direction::ToRunner).linesOf("an echo").at(0);
      stream += randomBytes(random) + "@cfgsmith/ no line end" + line;
    }
    if (round % 2 == 0) stream = absl::StrReplaceAll(stream, {{"\n", "\r\r\n"}});
    LineDecoder decoder(Direction::FromRunner);
    std::string printed;
    for (std::size_t done = 0, size = 0; done < stream.size(); done += size)
      printed += decoder.feed(stream.substr(done, size = 1 + random.below(700)));
    CHECK((decoder.take(bytes.size()) == bytes && !decoder.take(1) && decoder.error().empty()));
    CHECK((contains(printed, "no line end") &&
           !contains(printed, fmt::format("@cfgsmith/{}", kProtocolVersion))));
  }
}

TEST_CASE("Damaged, lost or repeated lines never give wrong bytes", "[runner][fuzz]") {
  Random random(18);
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    const std::string bytes = randomBytes(random);
    std::vector<std::string> lines = LineEncoder(Direction::FromRunner).linesOf(bytes);
    if (round % 2 == 0) lines[0] = lines.back();
    LineDecoder decoder(Direction::FromRunner);
    decoder.feed(mangled(absl::StrJoin(lines, ""), random));
    std::string arrived;
    while (const auto byte = decoder.take(1)) arrived += *byte;
    CHECK(bytes.starts_with(arrived));
    refused += decoder.error().empty() ? 0 : 1;
  }
  CHECK(refused > 500);
}

}  // namespace cfgsmith::test
