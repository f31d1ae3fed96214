#include "runner/protocol.hpp"

#include <cstring>
#include <nlohmann/json.hpp>

namespace cfgsmith {
namespace {

using nlohmann::json;

constexpr std::uint32_t kMostWordsOrBytes = 1 << 28;
constexpr std::size_t kBuffers = 4;

struct FrameHeader {
  std::uint32_t type = 0;
  std::uint32_t fieldBytes = 0;
  std::array<std::uint32_t, kBuffers> words{};
};

// Calls field(value) and buffer(words) on each part of a message, for writing and for reading.
template <class Body, class Field, class Buffer>
void forEachPart(Body& body, Field field, Buffer buffer) {
  using Type = std::remove_const_t<Body>;
  const auto fields = [&](auto&... values) { (field(values), ...); };
  if constexpr (std::is_same_v<Type, NameFrames>) fields(body.wanted);
  if constexpr (std::is_same_v<Type, Stage>) fields(body.activity, body.actor);
  if constexpr (std::is_same_v<Type, Job>) {
    auto& test = body.test;
    for (auto* words : {&test.module, &test.specialization, &test.input, &test.expected})
      buffer(*words);
    // A skeleton has nothing more, and is most of a validator's traffic.
    if (test.input.empty()) return;
    fields(body.passes, test.features, test.invocations, test.workgroupSize, test.stride,
           test.filler, test.nesting, test.alwaysEnds);
  }
  if constexpr (std::is_same_v<Type, Description>) {
    auto& can = body.capabilities;
    fields(body.role, body.version, body.hardware, body.devices, can.lacks, can.newestSpirv.minor,
           can.deepestNesting, can.takesPasses);
  }
  if constexpr (std::is_same_v<Type, Outcome>) {
    buffer(body.words);
    fields(body.status, body.message, body.signature, body.stage.activity, body.stage.actor,
           body.vague);
  }
}

template <std::size_t Index = 0>
std::optional<Message> blankOfType(std::size_t type) {
  if constexpr (Index == std::variant_size_v<Message>) {
    return std::nullopt;
  } else {
    return type == Index ? Message(std::in_place_index<Index>) : blankOfType<Index + 1>(type);
  }
}

}  // namespace

std::string frameOf(const Message& message) {
  FrameHeader header{static_cast<std::uint32_t>(message.index())};
  json fields = json::array();
  std::string frame(sizeof(header), '\0');
  auto* size = header.words.begin();
  const auto field = [&]<class Value>(const Value& value) {
    if constexpr (std::is_same_v<Value, Features>) {
      fields.push_back(value.bits().to_ullong());
    } else {
      fields.push_back(value);
    }
  };
  const auto buffer = [&](const Words& words) {
    *size++ = static_cast<std::uint32_t>(words.size());
    frame += asBytes(words);
  };
  std::visit([&](const auto& body) { forEachPart(body, field, buffer); }, message);
  const std::size_t fieldsStart = frame.size();
  json::to_cbor(fields, frame);
  header.fieldBytes = static_cast<std::uint32_t>(frame.size() - fieldsStart);
  std::memcpy(frame.data(), &header, sizeof(header));
  return frame;
}

std::optional<Message> readMessage(const ByteSource& source) {
  FrameHeader header;
  const std::optional<std::string> start = source(sizeof(header));
  if (!start) return std::nullopt;
  std::memcpy(&header, start->data(), sizeof(header));
  std::size_t wordBytes = 0;
  for (const std::size_t words : header.words) wordBytes += 4 * words;
  std::optional<Message> message = blankOfType(header.type);
  if (!message || wordBytes / 4 > kMostWordsOrBytes || header.fieldBytes > kMostWordsOrBytes)
    return std::nullopt;
  const std::optional<std::string> body = source(wordBytes + header.fieldBytes);
  if (!body) return std::nullopt;
  try {
    const json fields = json::from_cbor(std::string_view(*body).substr(wordBytes));
    std::size_t next = 0;
    const auto field = [&]<class Value>(Value& value) {
      if constexpr (std::is_same_v<Value, Features>) {
        value = Features::Bits(fields.at(next++).get<std::uint64_t>());
      } else {
        fields.at(next++).get_to(value);
      }
    };
    const char* bytes = body->data();
    const auto* size = header.words.begin();
    const auto buffer = [&](Words& words) {
      words.resize(*size++);
      std::copy_n(bytes, 4 * words.size(), reinterpret_cast<char*>(words.data()));
      bytes += 4 * words.size();
    };
    std::visit([&](auto& blank) { forEachPart(blank, field, buffer); }, *message);
  } catch (const json::exception&) {
    return std::nullopt;
  }
  return message;
}

}  // namespace cfgsmith
