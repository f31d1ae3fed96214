#include <absl/strings/numbers.h>
#include <tbb/info.h>

#include <set>

#include "alloy/instance_xml.hpp"
#include "cli/inputs.hpp"
#include "cli/ordered_work.hpp"
#include "cli/rule_options.hpp"
#include "cli/subcommands.hpp"
#include "cli/test_options.hpp"
#include "emit/amber.hpp"
#include "emit/picture.hpp"
#include "emit/skeleton.hpp"
#include "model/graph_json.hpp"
#include "support/output_folder.hpp"
#include "support/seal.hpp"

namespace cfgsmith::cli {
namespace {

class Emit : public Subcommand {
  struct Rendered {
    std::string contents;
    std::string remark;
  };
  using Rendering = std::function<Rendered()>;

  void declare(Options& options) override {
    inputs_.declare(options);
    options
        .choice("--as", format_,
                {"skeleton", "spv", "spvasm", "amber", "dot", "svg", "alloy-xml", "json"},
                "The format")
        .required()
        .text("--out", folder_, "The folder for the files, one per graph, numbered in order")
        .required()
        .number("--jobs", jobs_, 1, kMostJobs,
                "Threads; the output does not depend on it (default: all cores)");
    tests_.declare(options);
  }

  Exit run() override {
    const InputFiles files(inputs_.paths);
    OutputFolder folder(folder_, files.found, isSealed);
    std::set<std::uint64_t> stale = claimEarlierOutput(folder);
    // Earlier output gives way only to a whole run. With none to lose, files appear as they come.
    const bool replacing = !stale.empty();
    std::uint64_t graphs = 0;
    std::uint64_t written = 0;
    OrderedWork work(jobs_.value_or(tbb::info::default_concurrency()));
    const Exit status = Inputs::forEachIn(files, [&](Imported imported) {
      const std::uint64_t index = graphs++;
      const BlockId blocks = imported.graph.size();
      Rendering render;
      try {
        render = renderingOf(std::move(imported), index);
      } catch (const InputError&) {
        work.finish();
        throw;
      }
      if (!render) return Exit::Negative;
      work.add(blocks, [&, index, render = std::move(render)]() -> OrderedWork::Delivery {
        Rendered file = render();
        file.contents = sealed(fileName(index), std::move(file.contents));
        return [&, index, file = std::move(file)] {
          if (!file.remark.empty()) say("{}", file.remark);
          const std::string name = fileName(index);
          replacing ? folder.stage(name, file.contents) : folder.create(name, file.contents);
          stale.erase(index);
          ++written;
        };
      });
      return Exit::Success;
    });
    work.finish();
    if (replacing && (status == Exit::BadInput || written == 0)) {
      say("{}, so {} keeps its earlier files.",
          status == Exit::BadInput ? "Some input was bad" : "There was nothing to write", folder_);
      return graphs == 0 ? Exit::BadInput : status;
    }
    for (const std::uint64_t index : stale) folder.stageRemoval(fileName(index));
    folder.commit();
    say("Wrote {} of {} graphs to {}.", written, graphs, folder_);
    if (!stale.empty()) say("Removed {} left from an earlier run.", stale.size());
    return status;
  }

  [[nodiscard]] std::string fileName(std::uint64_t index) const {
    const std::string_view format = format_;
    return fmt::format("graph_{:06}.{}", index,
                       format == "skeleton"    ? "spv"
                       : format == "alloy-xml" ? "xml"
                                               : format);
  }

  // The numbers of the files that this run will replace or remove.
  [[nodiscard]] std::set<std::uint64_t> claimEarlierOutput(OutputFolder& folder) const {
    std::set<std::uint64_t> indices;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      const std::string stem = entry.path().stem();
      std::uint64_t index = 0;
      if (absl::SimpleAtoi(stem.substr(stem.find('_') + 1), &index) &&
          entry.path().filename() == fileName(index)) {
        indices.insert(index);
      }
    }
    for (const std::uint64_t index : indices) folder.claim(fileName(index));
    return indices;
  }

  // Empty, with a message, if there is nothing to write. The result may be called on any thread.
  [[nodiscard]] Rendering renderingOf(Imported imported, std::uint64_t index) const {
    if (format_ == "dot" || format_ == "svg")
      return [this, imported = std::move(imported)] { return Rendered{pictureOf(imported)}; };
    if (!Inputs::hasGraph(imported)) return {};
    if (format_ == "json" || format_ == "alloy-xml" || format_ == "skeleton")
      return [this, graph = std::move(imported.graph)] { return Rendered{graphFileOf(graph)}; };
    std::optional<Recipe> recipe = tests_.recipeFor(imported, index, format_ != "spv");
    if (!recipe) return {};
    return [this, recipe = std::move(*recipe), origin = std::move(imported.origin)] {
      return testFileOf(recipe, origin);
    };
  }

  [[nodiscard]] std::string pictureOf(const Imported& imported) const {
    const Graph& graph = imported.graph;
    const PredicateSet rules = imported.shapeless() != nullptr
                                   ? PredicateSet()
                                   : RuleOptions().rules(imported.version).rules();
    Annotations marks{explain(graph, rules, imported.blockNames()),
                      tests_.firstPath(imported),
                      {},
                      imported.violations(true),
                      {imported.blockNames().begin(), imported.blockNames().end()}};
    if (imported.module) marks.endings = imported.function()->endings;
    return format_ == "dot" ? toDot(graph, marks) : toSvg(graph, marks);
  }

  [[nodiscard]] std::string graphFileOf(const Graph& graph) const {
    if (format_ == "json") return toJson(graph) + "\n";
    if (format_ == "alloy-xml") return alloy::toXml(graph);
    return std::string(asBytes(skeleton(graph, tests_.version())));
  }

  [[nodiscard]] Rendered testFileOf(const Recipe& recipe, const std::string& origin) const {
    const Test test = makeTest(makeProgram(recipe));
    return {format_ == "amber" ? toAmber(test, describe(recipe))
            : format_ == "spv" ? std::string(asBytes(test.module))
                               : disassemble(test.module),
            test.invocations == 0 ? origin + ": no path terminates, so the test is only compiled."
                                  : ""};
  }

  Inputs inputs_;
  std::string format_;
  std::string folder_;
  std::optional<std::size_t> jobs_;
  TestOptions tests_;
};

}  // namespace

SubcommandEntry emitCommand() {
  return {"emit", "Write each graph as a module, a test or a picture",
          "graphs.jsonl --as amber --out tests", std::make_unique<Emit>()};
}

}  // namespace cfgsmith::cli
