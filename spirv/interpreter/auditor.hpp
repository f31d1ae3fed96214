#pragma once

#include <absl/container/flat_hash_map.h>

#include "spirv/interpreter/audit.hpp"
#include "spirv/interpreter/doubts.hpp"
#include "spirv/interpreter/invocation.hpp"
#include "spirv/interpreter/way.hpp"

namespace cfgsmith::interpreter {

// Keeps a shadow of each cell, which says whether its value is in doubt, and a record of who has
// touched each shared one. Its functions throw Misbehaviour.
class Auditor {
 public:
  // `other` is the module decoded with each bit of the undefined value flipped.
  Auditor(const Executable& executable, const Executable& other, const Memory& memory,
          Audit& audit);

  void startGroup();
  void endGroup();
  void start(Invocation& invocation, std::uint32_t column);
  void before(const Step& step, const Invocation& invocation);
  void requireSure(const Invocation& invocation, Slot slot, const char* how) const;
  void finish();

 private:
  using Doubts = std::vector<Doubt>;

  struct Member {
    Doubts doubts;
    std::uint32_t column;
    std::uint32_t barriers = 0;
    std::uint32_t waits = 0;
    std::uint32_t jumps = 0;
    Way way;
    const Step* last = nullptr;
  };
  // Those who have used a cell in one way. Only a barrier of their one group orders them.
  struct Users {
    std::uint32_t group = 0;  // From 1.
    std::uint32_t barriers = 0;
    std::uint32_t member = 0;
    bool manyGroups = false;
    bool manyMembers = false;
  };
  enum Use : std::uint8_t { Read, Write, Atomic };

  [[nodiscard]] const Origin& originOf(const Step& step) const;
  [[nodiscard]] std::size_t wordOfOutput(Cell pointer) const;
  void access(const Step& step, const Invocation& invocation);
  void share(Cell pointer, Use use, std::uint32_t member);
  void wait(const Step& step, const Invocation& invocation);
  void noteResult(const Step& step, const Invocation& invocation);

  const Executable& executable_;
  const Memory& memory_;
  Audit& audit_;
  Doubts firstDoubts_;
  Doubts firstWorkgroupDoubts_;
  Doubts workgroupDoubts_;
  std::uint32_t group_ = 0;
  std::vector<Member> members_;
  std::vector<std::uint64_t> waysAtWaits_;
  absl::flat_hash_map<Cell, std::array<Users, 3>> users_;  // By pointer, and then by Use.
  absl::flat_hash_map<Slot, std::optional<Cell>> values_;  // Empty once it has varied.
};

}  // namespace cfgsmith::interpreter
