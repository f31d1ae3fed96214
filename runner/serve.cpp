#include "runner/serve.hpp"

#include <stdexcept>

namespace cfgsmith {

void serveTarget(const std::function<std::unique_ptr<Target>()>& make,
                 const std::function<std::optional<Message>()>& receive,
                 const std::function<void(const Message&)>& send) {
  try {
    Target* const target = make().release();
    target->announce = send;
    send(Outcome());
    while (const std::optional<Message> request = receive()) {
      if (const auto* job = std::get_if<Job>(&*request)) send(target->run(*job));
      if (std::holds_alternative<DescribeYourself>(*request)) send(target->describe());
    }
  } catch (const std::runtime_error& error) {
    send(Outcome{Outcome::Status::Unavailable, error.what()});
  }
}

}  // namespace cfgsmith
