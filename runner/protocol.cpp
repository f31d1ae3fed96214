#include "runner/protocol.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace cfgsmith {
namespace {

static_assert(std::endian::native == std::endian::little, "words are copied as they lie");
static_assert(static_cast<int>(Feature::Images) == 56, "features travel as bits: see the version");

constexpr std::uint32_t kLongestFrame = 1 << 30;

struct FrameHeader {
  std::uint32_t type = 0;
  std::uint32_t bytes = 0;
};

// Calls field(value) on each part of a message, for writing and for reading.
template <class Body, class Field>
void forEachPart(Body& body, Field& field) {
  using Type = std::remove_const_t<Body>;
  const auto fields = [&](auto&... values) { (field(values), ...); };
  if constexpr (std::is_same_v<Type, TimeLimit>) fields(body.milliseconds);
  if constexpr (std::is_same_v<Type, DeviceCount>) fields(body.devices);
  if constexpr (std::is_same_v<Type, Stage>) fields(body.activity, body.actor);
  if constexpr (std::is_same_v<Type, Job>) {
    auto& test = body.test;
    fields(test.module, test.specialization, test.input, test.expected, body.passes, test.features,
           test.invocations, test.workgroupSize, test.stride, test.filler, test.nesting,
           test.alwaysEnds, test.isFreeForm, test.ownBuffers, body.route);
  }
  if constexpr (std::is_same_v<Type, OwnBuffer>)
    fields(body.set, body.binding, body.isUniform, body.start);
  if constexpr (std::is_same_v<Type, Description>) {
    auto& can = body.capabilities;
    fields(body.role, body.version, body.hardware, can.lacks, can.newestSpirv.minor,
           can.deepestNesting, can.takesPasses, can.packBlocks);
  }
  if constexpr (std::is_same_v<Type, Outcome>) {
    fields(body.words, body.status, body.message, body.signature, body.stage.activity,
           body.stage.actor, body.vague);
  }
}

template <class Value>
concept FitsInWord = std::is_integral_v<Value> || std::is_enum_v<Value>;

template <class Value>
constexpr std::uint32_t kLargestValue = ~0U;
template <>
constexpr std::uint32_t kLargestValue<bool> = 1;
template <>
constexpr auto kLargestValue<TargetRole> = static_cast<std::uint32_t>(TargetRole::Transformer);
template <>
constexpr auto kLargestValue<Stage::Actor> = static_cast<std::uint32_t>(Stage::Actor::Cfgsmith);
template <>
constexpr auto kLargestValue<Outcome::Status> =
    static_cast<std::uint32_t>(Outcome::Status::OurMistake);

struct FieldWriter {
  template <FitsInWord Value>
  void operator()(Value value) {
    const auto word = static_cast<std::uint32_t>(value);
    bytes.append(reinterpret_cast<const char*>(&word), sizeof(word));
  }
  void operator()(const OwnBuffer& buffer) { forEachPart(buffer, *this); }
  void operator()(const Features& features) {
    static_assert(kFeatures.size() <= 64);
    (*this)(features.bits().to_ullong());
    (*this)(features.bits().to_ullong() >> 32);
  }
  template <class List, class Item = typename List::value_type>
  void operator()(const List& list) {
    (*this)(list.size());
    if constexpr (FitsInWord<Item>) {
      if (!list.empty())
        bytes.append(reinterpret_cast<const char*>(list.data()), list.size() * sizeof(list[0]));
    } else {
      for (const auto& item : list) (*this)(item);
    }
  }

  std::string bytes;
};

// Once something does not fit, it is `garbled` and reads zeros.
struct FieldReader {
  void copyTo(void* place, std::size_t count) {
    garbled |= count > bytes.size();
    if (garbled) return;
    std::copy_n(bytes.begin(), count, static_cast<char*>(place));
    bytes.remove_prefix(count);
  }
  std::uint32_t word(std::size_t largest = ~0U) {
    std::uint32_t value = 0;
    copyTo(&value, sizeof(value));
    garbled |= value > largest;
    return garbled ? 0 : value;
  }

  template <FitsInWord Value>
  void operator()(Value& value) {
    value = static_cast<Value>(word(kLargestValue<Value>));
  }
  void operator()(OwnBuffer& buffer) { forEachPart(buffer, *this); }
  void operator()(Features& features) {
    const std::uint64_t low = word();
    features = Features::Bits(low | std::uint64_t{word()} << 32);
  }
  template <class List, class Item = typename List::value_type>
  void operator()(List& list) {
    list.resize(word(bytes.size() / std::min<std::size_t>(sizeof(Item), 4)));
    if constexpr (FitsInWord<Item>) {
      copyTo(list.data(), list.size() * sizeof(Item));
    } else {
      for (Item& item : list) (*this)(item);
    }
  }

  std::string_view bytes;
  bool garbled = false;
};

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
  FieldWriter frame{std::string(sizeof(FrameHeader), '\0')};
  std::visit([&](const auto& body) { forEachPart(body, frame); }, message);
  const FrameHeader header{static_cast<std::uint32_t>(message.index()),
                           static_cast<std::uint32_t>(frame.bytes.size() - sizeof(FrameHeader))};
  std::copy_n(reinterpret_cast<const char*>(&header), sizeof(header), frame.bytes.data());
  return std::move(frame.bytes);
}

std::optional<Message> readMessage(const ByteSource& source) {
  FrameHeader header;
  const std::optional<std::string> start = source(sizeof(header));
  if (!start) return std::nullopt;
  FieldReader{*start}.copyTo(&header, sizeof(header));
  std::optional<Message> message = blankOfType(header.type);
  if (!message || header.bytes > kLongestFrame) return std::nullopt;
  const std::optional<std::string> body = source(header.bytes);
  if (!body) return std::nullopt;
  FieldReader reader{*body};
  std::visit([&](auto& blank) { forEachPart(blank, reader); }, *message);
  if (reader.garbled || !reader.bytes.empty()) return std::nullopt;
  return message;
}

}  // namespace cfgsmith
