#include "emit/amber_buffers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text_builder.hpp"

namespace cfgsmith {
namespace {

constexpr std::size_t kWordsPerPlainLine = 8;

// A line for each row of a buffer, which lead(offset, text) starts.
template <class Lead>
void appendRows(std::span<const std::uint32_t> words, std::size_t stride, std::string& out,
                Lead lead) {
  TextBuilder text(kLettersPerNumber * words.size());
  for (std::size_t start = 0; start < words.size(); start += stride) {
    lead(start, text);
    for (const std::uint32_t word : words.subspan(start, std::min(stride, words.size() - start)))
      text << ' ' << word;
    text << '\n';
  }
  out += std::move(text).take();
}

std::string nameOfBufferAt(BindingPoint point) {
  return (point.first == 0 ? "" : fmt::format("set_{}_", point.first)) +
         fmt::format("binding_{}", point.second);
}

}  // namespace

AmberBuffers::AmberBuffers(const Test& test)
    : test_(test), wordsPerLine_(test.isFreeForm ? kWordsPerPlainLine : test.stride) {
  std::span<const std::uint32_t> rest = std::span(test.expected).first(test.traceWords());
  if (test.ownBuffers.empty()) {
    buffers_ = {{"decisions", kInputPoint, false, test.input, {}},
                {"trace", kTracePoint, false, {}, rest}};
  }
  for (const auto& [set, binding, isUniform, start] : test.ownBuffers) {
    buffers_.push_back(
        {"", {set, binding}, isUniform, start, rest.first(isUniform ? 0 : start.size())});
    rest = rest.subspan(start.size());
  }
  if (!test.isFreeForm && test.ownBuffers.empty()) return;
  const auto declared = interfaceOf(test.module).buffers;
  std::erase_if(buffers_, [&](const Buffer& buffer) { return !declared.contains(buffer.point); });
  for (Buffer& buffer : buffers_) {
    buffer.name = nameOfBufferAt(buffer.point);
    if (test.invocations == 0 && !buffer.start.empty()) buffer.expected = {};
  }
}

void AmberBuffers::declare(std::string& out) const {
  const auto to = std::back_inserter(out);
  for (const Buffer& buffer : buffers_) {
    const std::span<const std::uint32_t> start = buffer.start;
    fmt::format_to(to, "BUFFER {} DATA_TYPE uint32 ", buffer.name);
    if (start.empty()) {
      fmt::format_to(to, "SIZE {} FILL {}\n", buffer.expected.size(), test_.filler);
    } else if (test_.isFreeForm && std::ranges::count(start, start[0]) == std::ssize(start)) {
      fmt::format_to(to, "SIZE {} FILL {}\n", start.size(), start[0]);
    } else {
      out += "DATA\n";
      appendRows(start, wordsPerLine_, out, [](std::size_t, TextBuilder&) {});
      out += "END\n";
    }
  }
}

void AmberBuffers::bind(std::string& out) const {
  for (const Buffer& buffer : buffers_) {
    fmt::format_to(std::back_inserter(out), "  BIND BUFFER {} AS {} DESCRIPTOR_SET {} BINDING {}\n",
                   buffer.name, buffer.isUniform ? "uniform" : "storage", buffer.point.first,
                   buffer.point.second);
  }
}

void AmberBuffers::expect(std::string& out) const {
  const auto expectIn = [&](std::string_view buffer, auto words, std::size_t perLine) {
    appendRows(words, perLine, out, [&](std::size_t start, TextBuilder& text) {
      text << "EXPECT " << buffer << " IDX " << 4 * start << " EQ";
    });
  };
  for (const Buffer& buffer : buffers_) expectIn(buffer.name, buffer.expected, wordsPerLine_);
  expectIn("outputs", std::span(test_.expected).last(test_.stageOutputs()), kWordsPerPlainLine);
}

}  // namespace cfgsmith
