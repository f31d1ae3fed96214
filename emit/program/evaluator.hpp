// The reference semantics of a test program: its operations, one block at a time.
#pragma once

#include <functional>
#include <memory>

#include "emit/program/program.hpp"
#include "emit/test_data.hpp"

namespace cfgsmith {

// One visit to a block, or the return to it from a call.
struct Step {
  std::uint32_t function;
  BlockId block;
  // Of each enclosing loop, callers' too, outermost first.
  std::span<const std::uint32_t> iterations;
  std::uint32_t position;
  bool recorded;  // If so, `word` goes into the trace at the position.
  std::uint32_t word;
};

// A branch with a condition or selector.
struct Fork {
  std::uint32_t function;
  BlockId block;
  std::uint32_t slot;
  std::uint64_t operand;
};

// `b7[2,0]`, or `f1.b7[2,0]` in the first callee.
std::string labelOf(std::uint32_t function, BlockId block,
                    std::span<const std::uint32_t> iterations = {});

// Runs invocations, one at a time.
class Evaluator {
 public:
  explicit Evaluator(const Program& source);

  void run(std::uint32_t index) { run(index, program.routes[index].input); }
  void run(std::uint32_t index, std::uint32_t inputWord);

  std::function<void(const Step&)> onStep;
  std::function<void(const Fork&)> onFork;
  // Takes the place of the program's decisions. `dataSlot` is where a gated branch's data leads.
  std::function<std::uint32_t(std::uint32_t function, BlockId block, std::uint32_t position,
                              std::optional<std::uint32_t> dataSlot)>
      decide;

  // The rest is for operations, and for reading what a run has left.
  const Datum& operator[](ValueId value) const { return values_[value]; }
  Datum call(std::uint32_t function);
  void visit(std::uint32_t at, std::optional<std::uint32_t> word) {
    position = at + (word ? 1 : 0);
    if (onStep) onStep({function_, block_, iterations_, at, word && !demoted, word.value_or(0)});
  }
  std::uint32_t decision(std::uint32_t at, ValueId data);

  struct Slot {
    Datum datum{};
    bool holdsStart = false;
    bool startWasRead = false;  // In any run so far.

    Datum& read() {
      startWasRead |= holdsStart;
      return datum;
    }
  };

  const Program& program;
  std::uint32_t invocation = 0;
  std::uint32_t input = 0;
  std::uint32_t position = 0;  // The next in the trace.
  std::vector<Slot> variables;
  Words cells;
  std::array<std::uint32_t, kImageRows> texels{};
  std::array<std::uint32_t, 3> arguments{};  // Of the call being made.
  std::uint32_t result = 0;                  // A hashed test's hash.
  bool demoted = false;
  bool killed = false;

 private:
  void execute(const std::vector<ValueId>& operations);
  void trackLoops(const Graph& graph, std::size_t callerDepth);
  [[nodiscard]] std::uint32_t slotFor(ValueId operand) const;

  // Not a vector, as a large program has many values that one run never touches.
  std::unique_ptr<Datum[]> values_;
  std::uint32_t function_ = 0;
  BlockId block_ = 0;
  BlockList loops_;
  BlockList iterations_;
};

// Runs one invocation on the program's own decisions.
void evaluate(const Program& program, std::uint32_t invocation,
              std::function<void(const Step&)> onStep);

}  // namespace cfgsmith
