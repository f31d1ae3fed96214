#include "generator/growth/front_end.hpp"

#include <algorithm>

#include "generator/growth/block_merging.hpp"
#include "model/canonical.hpp"

namespace cfgsmith::source {
namespace {

bool returnsEarly(const Body& body) {
  return std::ranges::any_of(body.statements, [](const Statement& statement) {
    return std::ranges::any_of(statement.bodies, [](const Body& inner) {
      return inner.jump == Jump::Return || returnsEarly(inner);
    });
  });
}

class Lowering {
 public:
  explicit Lowering(FrontEnd frontEnd) : frontEnd_(frontEnd) {}

  Graph lowerFunction(const Body& function) {
    current_ = addBlock();
    mergesReturns_ = frontEnd_ == FrontEnd::DxcLegalised && returnsEarly(function);
    if (!mergesReturns_) {
      lower(function, kNoBlock);
      return std::move(graph_);
    }
    // A switch with one case gives every return something to break from.
    const BlockId start = addBlock();
    const BlockId end = addBlock();
    breakables_.push_back({end, kNoBlock});
    finish({Kind::Switch, {start}, end});
    enter(start);
    lower(function, end);
    return std::move(graph_);
  }

 private:
  // A loop or switch around the current block.
  struct Breakable {
    BlockId merge;
    BlockId continueTarget;  // That of the innermost loop.
    bool isLeftByReturn = false;
  };

  BlockId addBlock() {
    graph_.blocks.emplace_back();
    isBranchedTo_.push_back(false);
    return graph_.size() - 1;
  }

  // Only DXC on its own goes on to fill a block that nothing branches to.
  void enter(BlockId block) {
    current_ = isBranchedTo_[block] || frontEnd_ == FrontEnd::Dxc ? block : kNoBlock;
  }

  void finish(const Block& contents) {
    if (current_ == kNoBlock) return;
    for (const BlockId target : contents.succ) isBranchedTo_[target] = true;
    graph_[std::exchange(current_, kNoBlock)] = contents;
  }

  void branchTo(BlockId target) { finish({Kind::Plain, {target}}); }

  // `next` is where its end leads, if anywhere.
  void lower(const Body& body, BlockId next) {
    for (const Statement& statement : body.statements) {
      if (current_ == kNoBlock) return;
      if (statement.form == Statement::Form::If) {
        lowerIf(statement);
      } else if (statement.form == Statement::Form::Switch) {
        lowerSwitch(statement);
      } else {
        lowerLoop(statement);
      }
    }
    if (current_ == kNoBlock) return;
    const BlockId target = body.jump == Jump::None ? next : jump(body.jump);
    if (target != kNoBlock) branchTo(target);
    current_ = kNoBlock;
  }

  BlockId jump(Jump jump) {
    if (jump == Jump::Return && !mergesReturns_) return kNoBlock;
    Breakable& innermost = breakables_.back();
    innermost.isLeftByReturn |= jump == Jump::Return;
    return jump == Jump::Continue ? innermost.continueTarget : innermost.merge;
  }

  void evaluate(const Condition& condition) {
    for (const Condition& operand : condition.shortCircuited) {
      const BlockId right = addBlock();
      const BlockId merge = addBlock();
      finish({Kind::Selection, {right, merge}, merge});
      enter(right);
      evaluate(operand);
      branchTo(merge);
      enter(merge);
    }
  }

  void lowerIf(const Statement& statement) {
    evaluate(statement.condition);
    const BlockId merge = addBlock();
    Block header{Kind::Selection, {merge, merge}, merge};
    for (std::size_t arm = 0; arm < statement.bodies.size(); ++arm) header.succ[arm] = addBlock();
    finish(header);
    for (std::size_t arm = 0; arm < statement.bodies.size(); ++arm) {
      enter(header.succ[arm]);
      lower(statement.bodies[arm], merge);
    }
    enter(merge);
  }

  void lowerSwitch(const Statement& statement) {
    const BlockId merge = addBlock();
    Block header{Kind::Switch, {merge}, merge};
    // Each case's first block and the block of its code. DXC gives every label a block.
    std::vector<std::pair<BlockId, BlockId>> cases;
    for (const Body& body : statement.bodies) {
      const bool isDefault = statement.defaultCase == cases.size();
      const BlockId first = addBlock();
      BlockId last = first;
      for (std::uint32_t label = 0; label < body.literals + (isDefault ? 1 : 0); ++label) {
        if (label > 0 && frontEnd_ != FrontEnd::Glslang) {
          const BlockId next = addBlock();
          graph_[std::exchange(last, next)].succ = {next};
        }
        (label < body.literals ? header.succ.emplace_back() : header.succ[0]) = last;
      }
      cases.emplace_back(first, last);
    }
    finish(header);
    breakables_.push_back(
        {merge, breakables_.empty() ? kNoBlock : breakables_.back().continueTarget});
    for (std::size_t index = 0; index < cases.size(); ++index) {
      enter(cases[index].second);
      lower(statement.bodies[index], index + 1 < cases.size() ? cases[index + 1].first : merge);
    }
    leaveBreakable();
  }

  void lowerLoop(const Statement& loop) {
    const BlockId header = addBlock();
    const BlockId body = addBlock();
    const BlockId latch = addBlock();
    const BlockId merge = addBlock();
    // DXC tests the constant `true` where there is no condition.
    const bool testsFirst = loop.form == Statement::Form::While ||
                            (loop.form == Statement::Form::Forever && frontEnd_ == FrontEnd::Dxc);
    branchTo(header);
    enter(header);
    if (!testsFirst) {
      finish({Kind::Loop, {body}, merge, latch});
    } else if (frontEnd_ != FrontEnd::Glslang && loop.condition.shortCircuited.empty()) {
      finish({Kind::Loop, {body, merge}, merge, latch});
    } else {
      const BlockId test = addBlock();
      finish({Kind::Loop, {test}, merge, latch});
      enter(test);
      evaluate(loop.condition);
      finish({Kind::Plain, {body, merge}});
    }
    breakables_.push_back({merge, latch});
    enter(body);
    lower(loop.bodies[0], latch);
    // Even a dead continue target keeps its back edge.
    graph_[latch].succ = {header};
    enter(latch);
    if (current_ != kNoBlock && loop.form == Statement::Form::DoWhile) {
      evaluate(loop.condition);
      finish({Kind::Plain, {header, merge}});
    }
    leaveBreakable();
  }

  // A return that has become a break is passed on outwards.
  void leaveBreakable() {
    const Breakable left = breakables_.back();
    breakables_.pop_back();
    enter(left.merge);
    if (!left.isLeftByReturn) return;
    const BlockId rest = addBlock();
    finish({Kind::Selection, {jump(Jump::Return), rest}, rest});
    enter(rest);
  }

  FrontEnd frontEnd_;
  bool mergesReturns_ = false;
  Graph graph_;
  std::vector<bool> isBranchedTo_;
  BlockId current_ = kNoBlock;  // None while the code is dead.
  std::vector<Breakable> breakables_;
};

}  // namespace

Graph layOut(const Body& function, FrontEnd frontEnd) {
  Graph graph = canonical(Lowering(frontEnd).lowerFunction(function));
  return frontEnd == FrontEnd::DxcLegalised ? withBlocksMerged(std::move(graph)) : graph;
}

}  // namespace cfgsmith::source
