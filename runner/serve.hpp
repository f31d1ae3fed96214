#pragma once

#include <memory>

#include "runner/protocol.hpp"

namespace cfgsmith {

// The serving side of the protocol, for a worker here and a runner elsewhere. It returns when
// `receive` gives nothing or the target fails to start. `make` may throw a std::runtime_error.
// The target is not destroyed, as a driver that has been fuzzed may not survive that.
void serveTarget(const std::function<std::unique_ptr<Target>()>& make,
                 const std::function<std::optional<Message>()>& receive,
                 const std::function<void(const Message&)>& send);

}  // namespace cfgsmith
