#include "harness/oracle/wrong_value.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "harness/oracle/output_verdict.hpp"
#include "spirv/opcodes.hpp"
#include "support/spelling.hpp"

#include <spirv/unified1/spirv.hpp>

namespace cfgsmith {
namespace {

std::string wordAt(const Test& test, std::size_t word) {
  if (word >= test.traceWords())
    return fmt::format("the output of invocation {}", word - test.traceWords());
  for (const OwnBuffer& buffer : test.ownBuffers) {
    if (word < buffer.start.size())
      return fmt::format("word {} of {}binding {}", word,
                         buffer.set == 0 ? "" : fmt::format("set {}, ", buffer.set),
                         buffer.binding);
    word -= buffer.start.size();
  }
  return fmt::format("word {} of binding 1", word);
}

// Quotes instructions as test.spvasm has them.
class Quoter {
 public:
  explicit Quoter(const Words& module) : instructions(instructionsOf(module)) {
    const std::string text = disassemble(module);
    for (const auto line : absl::StrSplit(text, '\n', absl::SkipEmpty()))
      lines_.emplace_back(absl::StripAsciiWhitespace(line));
  }

  // From the end, since a string among the first instructions may have many lines.
  [[nodiscard]] const std::string& line(std::size_t index) const {
    return lines_[lines_.size() - (instructions.size() - index)];
  }
  [[nodiscard]] std::string inBlock(std::size_t index) const {
    std::size_t label = index;
    while (instructions[label].op != spv::OpLabel) --label;
    return fmt::format("`{}` in {}", line(index), line(label).substr(0, line(label).find(' ')));
  }

  const std::vector<Instruction> instructions;

 private:
  std::vector<std::string> lines_;
};

std::string writerOf(const Test& test, std::size_t word) {
  constexpr std::size_t kMostQuoted = 3;
  const Audit run = auditOf(test);
  const Quoter quoter(test.module);
  std::vector<std::string> idle;
  for (std::size_t index = 0; index < quoter.instructions.size() && idle.size() <= kMostQuoted;
       ++index) {
    const std::uint32_t op = quoter.instructions[index].op;
    if ((op == spv::OpStore || isAtomic(op)) && !run.wasExecuted[index])
      idle.push_back(quoter.inBlock(index));
  }
  const auto write = run.lastWrites.find(word);
  std::string rightly =
      write != run.lastWrites.end()
          ? fmt::format("; invocation {} should write it last, by {}", write->second.invocation,
                        quoter.inBlock(write->second.instruction))
      : word < test.traceWords() ? "; nothing should write it"
                                 : "";
  if (idle.empty() || idle.size() > kMostQuoted) return rightly;
  return fmt::format("{}, and {} should not run", rightly, fmt::join(idle, " and "));
}

}  // namespace

std::string describeWrongValue(const Test& test, const Words& actual) {
  const auto word =
      static_cast<std::size_t>(std::ranges::mismatch(actual, test.expected).in1 - actual.begin());
  return fmt::format("{} should be {} but is {}{} ({})", wordAt(test, word), test.expected[word],
                     actual[word], writerOf(test, word), countOf(test.invocations, "invocation"));
}

}  // namespace cfgsmith
