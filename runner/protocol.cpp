#include "runner/protocol.hpp"

#include <sys/socket.h>

#include "corpus/serialization.hpp"

namespace cfgsmith {

// NOLINTBEGIN(readability-identifier-naming)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, role, version, takesPasses, hardware, devices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, status, message, signature, stage, vague)
// NOLINTEND(readability-identifier-naming)

namespace {

using Sizes = std::array<std::uint32_t, 2>;

// Fields are left out when all have their defaults, which is the case for most validator traffic.
template <class Message>
bool sendParts(int socket, const Message& message, bool hasFields, const Words& words) {
  std::string bytes(sizeof(Sizes), '\0');
  if (hasFields) nlohmann::json::to_cbor(message, bytes);
  const Sizes sizes{static_cast<std::uint32_t>(bytes.size() - sizeof(Sizes)),
                    static_cast<std::uint32_t>(words.size())};
  std::memcpy(bytes.data(), sizes.data(), sizeof(sizes));
  bytes += asBytes(words);
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t sent = ::send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    rest.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
  }
  return true;
}

bool receiveAll(int socket, std::span<std::byte> rest) {
  while (!rest.empty()) {
    const ssize_t received = recv(socket, rest.data(), rest.size(), MSG_WAITALL);
    if (received == 0 || (received < 0 && errno != EINTR)) return false;
    rest = rest.subspan(static_cast<std::size_t>(std::max<ssize_t>(received, 0)));
  }
  return true;
}

void attach(Job& job, Words words) { job.test.module = std::move(words); }
void attach(Outcome& outcome, Words words) { outcome.words = std::move(words); }
void attach(Description&, const Words&) {}

}  // namespace

bool send(int socket, const Job& job) {
  return sendParts(socket, job, !job.test.input.empty(), job.test.module);
}

bool send(int socket, const Outcome& outcome) {
  return sendParts(socket, outcome, outcome.status != Outcome::Status::Done, outcome.words);
}

bool send(int socket, const Description& description) {
  return sendParts(socket, description, true, {});
}

template <class Message>
std::optional<Message> receive(int socket) {
  constexpr std::uint32_t kLargest = 1 << 28;
  Sizes sizes{};
  if (!receiveAll(socket, std::as_writable_bytes(std::span(sizes))) ||
      std::ranges::max(sizes) > kLargest)
    return std::nullopt;
  std::string fields(sizes[0], '\0');
  Words words(sizes[1]);
  if (!receiveAll(socket, std::as_writable_bytes(std::span(fields))) ||
      !receiveAll(socket, std::as_writable_bytes(std::span(words)))) {
    return std::nullopt;
  }
  Message message;
  // A driver that corrupts the worker's memory can garble its reply.
  try {
    if (!fields.empty()) nlohmann::json::from_cbor(fields).get_to(message);
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
  attach(message, std::move(words));
  return message;
}

template std::optional<Job> receive(int);
template std::optional<Outcome> receive(int);
template std::optional<Description> receive(int);

}  // namespace cfgsmith
