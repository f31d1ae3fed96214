// Messages between a campaign and its workers: a length, then CBOR, then a module or trace as raw
// words.
#pragma once

#include <optional>

#include "harness/targets/target.hpp"

namespace cfgsmith {

// Each is false, or nothing, once the other side has gone.
bool send(int socket, const Job& job);
bool send(int socket, const Outcome& outcome);
bool send(int socket, const Description& description);
template <class Message>
std::optional<Message> receive(int socket);

}  // namespace cfgsmith
