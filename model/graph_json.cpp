#include "model/graph_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "support/error.hpp"
#include "support/files.hpp"

namespace cfgsmith {
namespace {

using nlohmann::json;

void appendNumber(std::string_view before, BlockId number, std::string& out) {
  const fmt::format_int digits(number);
  out.append(before).append(digits.data(), digits.size());
}

const json& member(const json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end()) throw InputError("\"{}\" is missing", key);
  return *found;
}

BlockId blockNumber(const json& value, const char* key) {
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number >= kNoBlock || number != std::floor(number)) {
    throw InputError("\"{}\" holds {:.40}, which is not a block number", key,
                     value.is_primitive() ? value.dump() : std::string("an ") + value.type_name());
  }
  return value.get<BlockId>();
}

bool present(const json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && !found->is_null();
}

Kind kindOf(const json& object) {
  if (!present(object, "kind")) return Kind::Plain;
  const json& name = object["kind"];
  for (const Kind kind : {Kind::Loop, Kind::Selection, Kind::Switch}) {
    if (name.is_string() && name.get_ref<const std::string&>() == kindName(kind)) return kind;
  }
  throw InputError(R"("kind" must be "loop", "selection" or "switch", or absent)");
}

BlockId declaration(const json& object, const char* key, bool expected, const char* owner) {
  if (expected) return blockNumber(member(object, key), key);
  if (present(object, key)) throw InputError("only {} has a \"{}\"", owner, key);
  return kNoBlock;
}

Block blockFromJson(const json& object) {
  if (!object.is_object()) throw InputError("expected an object");
  Block block;
  block.kind = kindOf(object);
  const json& successors = member(object, "succ");
  if (!successors.is_array()) throw InputError("\"succ\" must be an array");
  for (const json& target : successors) block.succ.push_back(blockNumber(target, "succ"));
  block.merge = declaration(object, "merge", block.isHeader(), "a block with a \"kind\"");
  block.continueTarget = declaration(object, "continue", block.kind == Kind::Loop, "a loop");
  return block;
}

// Passes a stream on while counting its lines, and bounds the size of each value.
class LineCounter : public std::streambuf {
 public:
  LineCounter(std::streambuf& source, std::string& start)
      : source_(source), counted_(start.data()) {
    setg(start.data(), start.data(), start.data() + start.size());
  }

  std::size_t line() {
    line_ += static_cast<std::size_t>(std::count(counted_, gptr(), '\n'));
    counted_ = gptr();
    return line_;
  }
  void startValue() { valueBytes_ = valueItems_ = 0; }

 private:
  int_type underflow() override {
    line();
    if (source_.sgetc() == traits_type::eof()) return traits_type::eof();
    const std::streamsize count = source_.sgetn(
        chunk_.data(), std::clamp<std::streamsize>(source_.in_avail(), 1, std::ssize(chunk_)));
    valueBytes_ += static_cast<std::size_t>(count);
    if (valueBytes_ > kMaxValueBytes) {
      throw InputError("one JSON value is larger than the limit of {} MB", kMaxValueBytes >> 20);
    }
    // One of these comes before each item, which takes up to 130 bytes once it is parsed.
    valueItems_ += static_cast<std::size_t>(
        std::count_if(chunk_.data(), chunk_.data() + count,
                      [](char letter) { return letter == ',' || letter == '[' || letter == '{'; }));
    if (valueItems_ > kMaxValueItems)
      throw InputError("one JSON value has more than the limit of {} items", kMaxValueItems);
    counted_ = chunk_.data();
    setg(chunk_.data(), chunk_.data(), chunk_.data() + count);
    return traits_type::to_int_type(chunk_[0]);
  }

  static constexpr std::size_t kMaxValueBytes = std::size_t{32} << 20;
  // A loop header has seven.
  static constexpr std::size_t kMaxValueItems = 20 * std::size_t{kMaxBlocks};

  std::streambuf& source_;
  std::array<char, 1 << 14> chunk_{};
  char* counted_;
  std::size_t line_ = 1;
  std::size_t valueBytes_ = 0;
  std::size_t valueItems_ = 0;
};

// The library's own position counts from the start of the value, not of the file.
std::string_view withoutPosition(std::string_view message) {
  const std::size_t colon = message.find(": ");
  return message.substr(colon == std::string_view::npos ? 0 : colon + 2, 200);
}

}  // namespace

void appendJson(const Graph& graph, std::string& out) {
  appendNumber("{\"entry\":", graph.entry, out);
  std::string_view separator = ",\"blocks\":[{";
  for (const Block& block : graph.blocks) {
    out.append(std::exchange(separator, "},{"));
    if (block.isHeader()) out.append("\"kind\":\"").append(kindName(block.kind)).append("\",");
    out.append("\"succ\":[");
    std::string_view comma;
    for (const BlockId target : block.succ) appendNumber(std::exchange(comma, ","), target, out);
    out.push_back(']');
    if (block.isHeader()) appendNumber(",\"merge\":", block.merge, out);
    if (block.kind == Kind::Loop) appendNumber(",\"continue\":", block.continueTarget, out);
  }
  out.append("}]}");
}

std::string toJson(const Graph& graph) {
  std::string text;
  appendJson(graph, text);
  return text;
}

Graph graphFromJson(const json& object) {
  if (!object.is_object()) throw InputError("expected a graph, found {}", object.type_name());
  const json& blocks = member(object, "blocks");
  if (!blocks.is_array()) throw InputError("\"blocks\" must be an array");
  Graph graph{blockNumber(member(object, "entry"), "entry"), {}};
  graph.blocks.reserve(blocks.size());
  for (const json& block : blocks) {
    try {
      graph.blocks.push_back(blockFromJson(block));
    } catch (const InputError& error) {
      throw InputError("block {}: {}", graph.size(), error.what());
    }
  }
  requireWellFormed(graph);
  return graph;
}

void readJsonGraphs(std::istream& input, const std::string& source, std::string start,
                    const OnJsonGraph& onGraph) {
  LineCounter counter(*input.rdbuf(), start);
  std::istream stream(&counter);
  stream.exceptions(std::ios::badbit);
  // An array is read one element at a time, so that it may be of any length.
  bool inArray = false;
  json value;
  const auto nextGraph = [&](std::size_t& line) -> std::optional<Graph> {
    for (int next = 0; (next = counter.sgetc()) != EOF; counter.sbumpc()) {
      line = counter.line();
      if (next == (inArray ? ']' : '[')) {
        inArray = !inArray;
      } else if (std::isspace(next) == 0 && !(inArray && next == ',') &&
                 kByteOrderMark.find(static_cast<char>(next)) == std::string_view::npos) {
        counter.startValue();
        stream >> value;
        return graphFromJson(value);
      }
    }
    if (inArray) throw InputError("the file ends inside an array");
    return std::nullopt;
  };
  for (std::size_t line = 1;;) {
    std::optional<Graph> graph;
    try {
      graph = nextGraph(line);
    } catch (const json::exception& error) {
      throw InputError("{}:{}: not valid JSON: {}", source, line, withoutPosition(error.what()));
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", source, line, error.what());
    }
    if (!graph) return;
    onGraph(std::move(*graph), value, line);
  }
}

}  // namespace cfgsmith
