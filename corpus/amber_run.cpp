#include "corpus/amber_run.hpp"

#include <algorithm>

namespace cfgsmith {
namespace {

// They have no bearing on the result. The module says what it needs of a device.
constexpr std::array kPassedOver{
    "SHADER",          "VIRTUAL_FILE", "DEVICE_FEATURE", "DEVICE_EXTENSION", "INSTANCE_EXTENSION",
    "DEVICE_PROPERTY", "SET"};

class AmberRunReader {
 public:
  explicit AmberRunReader(const AmberScript& script)
      : script_(script), cursor_(script), run_{script.source} {}

  AmberRun read() && {
    if (script_.commands.empty()) cursor_.giveUp("cfgsmith does not run VkScript");
    while (cursor_.nextCommand()) {
      readCommand();
      cursor_.finishCommand();
    }
    if (run_.line == 0) cursor_.giveUp("the script ends without a RUN");
    return std::move(run_);
  }

 private:
  void readCommand() {
    if (std::ranges::any_of(kPassedOver, [&](const char* name) { return cursor_.accept(name); }))
      return cursor_.skipCommand();
    if (cursor_.accept("BUFFER")) return declare(readAmberBuffer);
    if (cursor_.accept("IMAGE")) return declare(readAmberImage);
    if (cursor_.accept("PIPELINE")) return readPipeline();
    if (cursor_.accept("RUN")) return readWork();
    if (run_.line == 0 && cursor_.accept("CLEAR")) return readPipelineName();
    if (!cursor_.accept("EXPECT")) cursor_.giveUpAtNextWord();
    if (run_.line == 0) cursor_.giveUp("this EXPECT comes before any RUN");
    run_.checks.push_back(readAmberCheck(cursor_, run_.buffers));
  }

  void declare(AmberData (*readData)(AmberCursor&)) {
    const std::string& name = cursor_.word("the name");
    if (run_.buffers.contains(name))
      cursor_.fail(fmt::format("there is already a buffer '{:.40}'", name));
    words_ += (run_.buffers[name] = readData(cursor_)).words.size();
    if (words_ > kMostUserWords) cursor_.giveUp("the buffers are too large");
  }

  void readPipeline() {
    const std::size_t line = cursor_.line();
    if (pipeline_) cursor_.giveUp("there is more than one pipeline");
    cursor_.word("the kind of pipeline");
    pipeline_ = cursor_.word("the name");
    while (cursor_.isBeforeEnd(line)) {
      if (cursor_.accept("ATTACH")) {
        readAttachment();
      } else if (cursor_.accept("BIND")) {
        readBinding();
      } else if (cursor_.accept("FRAMEBUFFER_SIZE")) {
        frame_ = {cursor_.count("the width"), cursor_.count("the height")};
      } else if (cursor_.accept("VERTEX_DATA")) {
        points_ = run_.buffers.at(readBufferName(cursor_, run_.buffers)).words.size();
        cursor_.skipCommand();
      } else if (cursor_.accept("SHADER_OPTIMIZATION")) {
        for (const std::size_t start = cursor_.line(); cursor_.isBeforeEnd(start);)
          cursor_.skipCommand();
      } else {
        cursor_.giveUpAtNextWord();
      }
      cursor_.finishCommand();
    }
  }

  void readAttachment() {
    const std::string& name = cursor_.word("a shader's name");
    if (script_.fixedShaders.contains(name)) return;
    if (!std::ranges::contains(script_.shaders, name, &AmberShader::name))
      cursor_.fail(fmt::format("there is no shader '{:.40}'", name));
    if (!run_.shader.empty()) cursor_.giveUp("the pipeline has two shaders of its own");
    run_.shader = name;
    // A module with more than one entry point is refused anyway.
    for (const char* keyword : {"TYPE", "ENTRY_POINT"}) {
      if (cursor_.accept(keyword)) cursor_.word(fmt::format("the word after {}", keyword));
    }
    while (cursor_.accept("SPECIALIZE")) {
      const std::uint32_t id = cursor_.count("the constant's id");
      cursor_.require("AS");
      const AmberScalar scalar = readAmberScalar(cursor_);
      run_.specialization[id] = readAmberValue(cursor_, scalar);
    }
  }

  void readBinding() {
    if (!cursor_.accept("BUFFER")) cursor_.giveUpAtNextWord();
    const std::string& buffer = readBufferName(cursor_, run_.buffers);
    if (buffer == run_.colour || std::ranges::any_of(run_.bindings, [&](const auto& other) {
          return other.second.buffer == buffer;
        }))
      cursor_.giveUp(fmt::format("'{:.40}' is bound twice", buffer));
    cursor_.require("AS");
    const std::string& kind = cursor_.word("the kind of binding");
    if (kind == "color" && cursor_.countAfter("LOCATION") == 0) {
      run_.colour = buffer;
    } else if (kind == "storage" || kind == "uniform" || kind == "storage_image") {
      const BindingPoint point{cursor_.countAfter("DESCRIPTOR_SET"), cursor_.countAfter("BINDING")};
      run_.bindings[point] = {cursor_.line(), buffer, kind};
    } else {
      cursor_.giveUp(fmt::format("cfgsmith cannot bind this as {:.40}", kind));
    }
  }

  void readPipelineName() {
    const std::string& name = cursor_.word("a pipeline's name");
    if (name != pipeline_) cursor_.fail(fmt::format("no pipeline '{:.40}' comes before", name));
  }

  void readWork() {
    if (run_.line != 0) cursor_.giveUp("there is more than one RUN");
    run_.line = cursor_.line();
    cursor_.accept("TIMED_EXECUTION");
    readPipelineName();
    if (run_.shader.empty()) cursor_.giveUp("the pipeline has no shader of its own");
    if (cursor_.accept("DRAW_RECT")) {
      readRow();
    } else if (cursor_.accept("DRAW_ARRAY")) {
      readPoints();
    } else if (cursor_.accept("DRAW_GRID")) {
      cursor_.giveUp("cfgsmith draws no grids");
    } else {
      run_.count = cursor_.count("the number of workgroups");
      if (cursor_.count("the number in y") != 1 || cursor_.count("the number in z") != 1)
        cursor_.giveUp("cfgsmith dispatches along x only");
      return;
    }
    if (frame_ != std::pair(std::max(run_.count, 1U), 1U))
      cursor_.giveUp("cfgsmith draws only to one row, with a pixel for each invocation");
  }

  void readRow() {
    run_.stage = ShaderStage::Fragment;
    const bool isAtOrigin = cursor_.accept("POS") && cursor_.accept("0") && cursor_.accept("0");
    if (isAtOrigin) run_.count = cursor_.countAfter("SIZE");
    if (!isAtOrigin || !cursor_.accept("1")) cursor_.giveUp("cfgsmith draws only one whole row");
  }

  void readPoints() {
    run_.stage = ShaderStage::Vertex;
    if (!cursor_.accept("AS") || !cursor_.accept("POINT_LIST"))
      cursor_.giveUp("cfgsmith draws arrays only as points");
    const std::size_t first = cursor_.accept("START_IDX") ? cursor_.count("the first index") : 0;
    run_.count = cursor_.accept("COUNT")
                     ? cursor_.count("the count")
                     : static_cast<std::uint32_t>(points_ - std::min(first, points_));
    if (first > 0 && run_.count > 0) cursor_.giveUp("cfgsmith draws points only from the first");
  }

  const AmberScript& script_;
  AmberCursor cursor_;
  AmberRun run_;
  std::optional<std::string> pipeline_;
  std::pair<std::uint32_t, std::uint32_t> frame_;
  std::size_t points_ = 0;
  std::size_t words_ = 0;
};

}  // namespace

AmberRun runOf(const AmberScript& script) { return AmberRunReader(script).read(); }

AmberCommand optimisationOf(const AmberScript& script, const std::string& shader) {
  for (AmberCursor cursor(script); cursor.nextCommand();) {
    if (!cursor.accept("SHADER_OPTIMIZATION") || !cursor.accept(shader)) continue;
    AmberCommand flags{cursor.line()};
    while (cursor.isBeforeEnd(flags.line)) flags.words.push_back(cursor.word("a flag"));
    return flags;
  }
  return {};
}

}  // namespace cfgsmith
