// Messages between a campaign and its workers. Each is a frame: a header that gives its sizes, CBOR
// fields, and buffers as raw words. Nothing here is ever stored.
#pragma once

#include <variant>

#include "runner/target.hpp"

namespace cfgsmith {

struct DescribeYourself {};
// Whether a crash should list the names of its stack's functions, which takes time.
struct NameFrames {
  bool wanted = false;
};

// A worker first sends an Outcome, for its start. Then it answers DescribeYourself with a
// Description, and a Job with any number of Stages and an Outcome.
using Message = std::variant<DescribeYourself, NameFrames, Job, Description, Stage, Outcome>;

std::string frameOf(const Message& message);

// Gives exactly that many bytes, or nothing once the stream has ended.
using ByteSource = std::function<std::optional<std::string>(std::size_t count)>;
// Nothing if the stream ends or is garbled, as by a driver that corrupts the worker's memory.
std::optional<Message> readMessage(const ByteSource& source);

}  // namespace cfgsmith
