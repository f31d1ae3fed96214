#include "spirv/interpreter/auditor.hpp"

#include "spirv/opcodes.hpp"

namespace cfgsmith::interpreter {
namespace {

std::vector<Doubt> differences(const std::vector<Cell>& one, const std::vector<Cell>& other) {
  // The size of an array may itself be undefined.
  if (one.size() != other.size()) throw Misbehaviour{"a declaration is undefined"};
  std::vector<Doubt> differs(one.size());
  for (std::size_t index = 0; index < one.size(); ++index)
    differs[index] = one[index] != other[index] ? Doubt::Undefined : Doubt::None;
  return differs;
}

Space spaceOf(Cell pointer) { return static_cast<Space>(pointer >> 32); }

// SPIR-V leaves the behaviour undefined then, even if nothing uses the result.
bool mayDivideBadly(const Step& step, std::uint32_t op, std::span<const Cell> cells,
                    std::span<const Doubt> doubts) {
  const bool hasSign = op == spv::OpSDiv || op == spv::OpSRem || op == spv::OpSMod;
  if (!hasSign && op != spv::OpUDiv && op != spv::OpUMod) return false;
  const Slot dividend = step.operands[0];
  const Slot divisor = step.operands[1];
  if (doubts[divisor] != Doubt::None || cells[divisor] == 0) return true;
  return hasSign && cells[divisor] == lowBits(step.width) &&
         (doubts[dividend] != Doubt::None || cells[dividend] == Cell{1} << (step.width - 1));
}

}  // namespace

Auditor::Auditor(const Executable& executable, const Executable& other, const Memory& memory,
                 Audit& audit)
    : executable_(executable),
      memory_(memory),
      audit_(audit),
      firstDoubts_(differences(executable.cells, other.cells)),
      firstWorkgroupDoubts_(differences(executable.workgroupMemory, other.workgroupMemory)) {
  audit.workgroupSize = executable.workgroupSize;
}

void Auditor::startGroup() {
  ++group_;
  members_.clear();
  waysAtWaits_.clear();
  workgroupDoubts_ = firstWorkgroupDoubts_;
  for (std::size_t cell = 0; cell < workgroupDoubts_.size(); ++cell)
    users_.erase(pointerTo(Space::Workgroup, cell));
}

// One that has missed a wait had left the others.
void Auditor::endGroup() {
  for (const Member& member : members_)
    audit_.waitsAfterDiverging |= member.waits < waysAtWaits_.size();
}

void Auditor::start(Invocation& invocation, std::uint32_t column) {
  invocation.auditor = this;
  invocation.member = static_cast<std::uint32_t>(members_.size());
  members_.push_back({firstDoubts_, column});
}

const Origin& Auditor::originOf(const Step& step) const {
  return executable_.origins[static_cast<std::size_t>(&step - executable_.steps.data())];
}

void Auditor::requireSure(const Invocation& invocation, Slot slot, const char* how) const {
  const Doubt doubt = members_[invocation.member].doubts[slot];
  if (doubt == Doubt::Undefined) throw Misbehaviour{how};
  if (doubt != Doubt::None)
    throw Misbehaviour{"its result depends on how a device treats floats", true};
}

void Auditor::share(Cell pointer, Use use, std::uint32_t member) {
  const std::uint32_t barriers = members_[member].barriers;
  std::array<Users, 3>& byUse = users_[pointer];
  for (const Use earlier : {Read, Write, Atomic}) {
    const Users& users = byUse[earlier];
    if (users.group == 0 || (earlier == use && use != Write)) continue;
    if (users.manyGroups || users.group != group_ ||
        (users.barriers == barriers && (users.manyMembers || users.member != member)))
      throw Misbehaviour{"its invocations race"};
  }
  Users& users = byUse[use];
  const bool isAtOnce = users.group == group_ && users.barriers == barriers;
  users = {group_, barriers, member,
           users.manyGroups || (users.group != 0 && users.group != group_),
           isAtOnce && (users.manyMembers || users.member != member)};
}

std::size_t Auditor::wordOfOutput(Cell pointer) const {
  const Cell* const first = memory_[static_cast<std::size_t>(Space::Output)].data();
  return static_cast<std::size_t>(&memory_[pointer >> 32][pointer & lowBits(32)] - first);
}

void Auditor::access(const Step& step, const Invocation& invocation) {
  requireSure(invocation, step.operands[0], "it uses an undefined address");
  Member& member = members_[invocation.member];
  const Cell first = invocation.cells[step.operands[0]];
  const Space space = spaceOf(first);
  const bool stores = step.action == Action::Store;
  const bool isHelper = invocation.cells[kHelperSlot] != 0;
  if (stores && isHelper && space >= Space::Input) return;
  const Origin& origin = originOf(step);
  const std::size_t start = first & lowBits(32);
  // The step itself is about to misbehave.
  if (first >> 32 >= kSpaces || start + step.count > memory_[first >> 32].size()) return;
  if (space == Space::Input || space >= Space::Output) {
    std::size_t& used = space == Space::Input
                            ? audit_.inputWords
                            : audit_.outputWords[(first >> 32) - std::to_underlying(Space::Output)];
    used = std::max(used, start + step.count);
  }
  Doubts* const shadow = space == Space::Own         ? &member.doubts
                         : space == Space::Workgroup ? &workgroupDoubts_
                                                     : nullptr;
  for (std::uint32_t index = 0; index < step.count; ++index) {
    const std::size_t offset = start + index;
    if (space > Space::Own && !isHelper)
      share(first + index, isAtomic(origin.op) ? Atomic : stores ? Write : Read, invocation.member);
    if (!stores) {
      // A helper invocation may see another's word before or after it is written.
      member.doubts[step.result + index] = shadow != nullptr                   ? (*shadow)[offset]
                                           : isHelper && space != Space::Input ? Doubt::Undefined
                                                                               : Doubt::None;
    } else if (shadow != nullptr) {
      (*shadow)[offset] = member.doubts[step.operands[1] + index];
    } else {
      requireSure(invocation, step.operands[1] + index, "it stores an undefined value");
      if (space >= Space::Output)
        audit_.lastWrites[wordOfOutput(first + index)] = {origin.instruction, member.column};
    }
  }
}

void Auditor::wait(const Step& step, const Invocation& invocation) {
  Member& member = members_[invocation.member];
  if (member.waits == waysAtWaits_.size()) waysAtWaits_.push_back(member.way.digest());
  audit_.waitsAfterDiverging |= waysAtWaits_[member.waits++] != member.way.digest();
  if (step.action == Action::Barrier) ++member.barriers;
  if (step.action < Action::Scan) return;
  // Its doubt would pass to other invocations.
  requireSure(invocation, step.operands[0], "it shares an undefined value");
  member.doubts[step.result] =
      step.action == Action::Shuffle ? member.doubts[step.operands[1]] : Doubt::None;
}

void Auditor::noteResult(const Step& step, const Invocation& invocation) {
  if (step.count == 0) return;
  const Cell value = invocation.cells[step.result];
  std::optional<Cell>& seen = values_.try_emplace(step.result, value).first->second;
  if (seen != value || members_[invocation.member].doubts[step.result] != Doubt::None) seen.reset();
}

void Auditor::before(const Step& step, const Invocation& invocation) {
  Member& member = members_[invocation.member];
  if (const Step* last = std::exchange(member.last, &step)) noteResult(*last, invocation);
  const Origin& origin = originOf(step);
  if (origin.instruction > 0) audit_.wasExecuted[origin.instruction] = true;
  if (step.action >= Action::Jump && step.action <= Action::Call)
    audit_.longestPath = std::max(audit_.longestPath, ++member.jumps);
  Doubts& doubts = member.doubts;
  const Slot a = step.operands[0];
  const bool forks = step.action == Action::Branch || step.action == Action::Switch;
  member.way.take(static_cast<std::uint32_t>(&step - executable_.steps.data()), step, origin,
                  forks ? invocation.cells[a] : 0);
  switch (step.action) {
    case Action::Copy:
      for (std::uint32_t index = 0; index < step.count; ++index)
        doubts[step.result + index] = doubts[a + index];
      break;
    case Action::Compute:
      if (mayDivideBadly(step, origin.op, invocation.cells, doubts))
        throw Misbehaviour{"a division is by zero, or overflows"};
      doubts[step.result] = doubtOfResult(step, origin, invocation.cells, doubts);
      break;
    case Action::Index: doubts[step.result] = std::max(doubts[a], doubts[step.operands[1]]); break;
    case Action::Load:
    case Action::Store: access(step, invocation); break;
    case Action::Branch:
    case Action::Switch: requireSure(invocation, a, "it branches on an undefined value"); break;
    default:
      if (step.action >= Action::Barrier) wait(step, invocation);
  }
}

void Auditor::finish() {
  for (const auto& [id, slot] : executable_.scalars) {
    const auto seen = values_.find(slot);
    if (seen == values_.end()) continue;
    if (const std::optional<Cell>& value = seen->second) audit_.constant[id] = *value;
  }
}

}  // namespace cfgsmith::interpreter
