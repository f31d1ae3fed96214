// Messages between a campaign and its workers or runners. Each is a frame: its type and length,
// then its fields, all in little-endian words. Nothing here is ever stored.
#pragma once

#include <variant>

#include "runner/target.hpp"

namespace cfgsmith {

// A runner may be older than the campaign that uses it, so any change to a frame raises this.
inline constexpr int kProtocolVersion = 5;

struct DescribeYourself {};
// For the jobs that follow. A runner ends itself when one takes longer.
struct TimeLimit {
  std::uint32_t milliseconds = 0;
};
// That a driver offers. It is sent before one is opened, as that may fail.
struct DeviceCount {
  std::uint32_t devices = 0;
};

// A worker first sends an Outcome, for its start. Then it answers DescribeYourself with a
// Description, and each Job, in order, with any number of Stages and an Outcome.
using Message =
    std::variant<DescribeYourself, Job, Description, Stage, Outcome, TimeLimit, DeviceCount>;

std::string frameOf(const Message& message);

// Gives exactly that many bytes, or nothing once the stream has ended.
using ByteSource = std::function<std::optional<std::string>(std::size_t count)>;
// Nothing if the stream ends or is garbled, as by a driver that corrupts the worker's memory.
std::optional<Message> readMessage(const ByteSource& source);

}  // namespace cfgsmith
