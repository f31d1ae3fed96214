#include "alloy/instance_xml.hpp"
#include "cli/inputs.hpp"
#include "cli/rule_options.hpp"
#include "cli/subcommands.hpp"
#include "cli/test_options.hpp"
#include "emit/amber.hpp"
#include "emit/picture.hpp"
#include "emit/skeleton.hpp"
#include "model/graph_json.hpp"
#include "support/files.hpp"

namespace cfgsmith::cli {
namespace {

class Emit : public Subcommand {
  void declare(Options& options) override {
    inputs_.declare(options);
    options
        .choice("--as", format_,
                {"skeleton", "spv", "spvasm", "amber", "dot", "svg", "alloy-xml", "json"},
                "The format")
        .required()
        .text("--out", folder_, "The folder for the files, one per graph, numbered in order")
        .required();
    tests_.declare(options);
  }

  Exit run() override {
    createFolder(folder_);
    const std::string ending = format_ == "skeleton"    ? "spv"
                               : format_ == "alloy-xml" ? "xml"
                                                        : format_;
    std::uint64_t graphs = 0;
    std::uint64_t files = 0;
    const Exit status = inputs_.forEach([&](const Imported& imported) {
      const std::uint64_t index = graphs++;
      const std::optional<std::string> contents = render(imported, index);
      if (!contents) return Exit::Negative;
      writeFile(std::filesystem::path(folder_) / fmt::format("graph_{:06}.{}", index, ending),
                *contents);
      ++files;
      return Exit::Success;
    });
    say("Wrote {} of {} graphs to {}.", files, graphs, folder_);
    return status;
  }

  [[nodiscard]] std::optional<std::string> render(const Imported& imported,
                                                  std::uint64_t index) const {
    const Graph& graph = imported.graph;
    if (format_ == "json") return toJson(graph) + "\n";
    if (format_ == "alloy-xml") return alloy::toXml(graph);
    if (format_ == "skeleton") return std::string(asBytes(skeleton(graph, tests_.version())));
    if (format_ == "dot" || format_ == "svg") {
      const Annotations marks{explain(graph, RuleOptions().rules(imported.version).rules()),
                              tests_.firstPath(graph)};
      return format_ == "dot" ? toDot(graph, marks) : toSvg(graph, marks);
    }
    const std::optional<Recipe> recipe = tests_.recipeFor(imported, index, format_ != "spv");
    if (!recipe) return std::nullopt;
    const Test test = makeTest(makeProgram(*recipe));
    if (test.invocations == 0)
      say("{}: no path terminates, so the test is only compiled.", imported.origin);
    if (format_ == "amber") return toAmber(test, describe(*recipe));
    return format_ == "spv" ? std::string(asBytes(test.module)) : disassemble(test.module);
  }

  Inputs inputs_;
  std::string format_;
  std::string folder_;
  TestOptions tests_;
};

}  // namespace

SubcommandEntry emitCommand() {
  return {"emit", "Write each graph as a module, a test or a picture",
          "graphs.jsonl --as amber --out tests", std::make_unique<Emit>()};
}

}  // namespace cfgsmith::cli
