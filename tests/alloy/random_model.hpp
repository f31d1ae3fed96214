// Small random Alloy files over tests/fixtures/sketch.als, each with one command. They are well
// typed, and count nothing past what their integers hold, so Alloy must give the same verdict.
#pragma once

#include <fmt/format.h>

#include <map>
#include <vector>

#include "support/random.hpp"

namespace cfgsmith::test {

class RandomModel {
 public:
  explicit RandomModel(std::uint64_t seed) : random_(seed) {}

  std::string text() {
    std::string result = "open sketch\nopen util/relation\n";
    result += opens();
    result += signatures();
    const bool checks = random_.oneIn(4);
    std::string body = random_.oneIn(2) ? chosenSet() : "";
    for (std::uint32_t count = random_.between(2, 4); count > 0; --count) body += formula(3) + "\n";
    const std::string scope = scopes();
    return result + fmt::format("{} {{ {}{{\n{}}} }} for {}, 5 Int\n", checks ? "check" : "run",
                                checks ? "not " : "", body, scope);
  }

 private:
  using Strings = std::vector<std::string>;

  std::string pick(const Strings& options) { return random_.pick(options); }
  std::string multiplicity() { return pick({"set", "set", "one", "lone", "some"}); }
  std::string arrow() {
    const std::string left = pick({"", "", "", "lone", "one", "some"});
    return left + " -> " + pick({"", "", "lone", "one", "some"});
  }
  std::string sort() { return pick({"Block", "A"}); }

  std::string opens() {
    std::string text;
    if (random_.oneIn(2)) {
      ordered_ = pick({"Block", "A", "A"});
      text += fmt::format("open util/ordering[{}] as o\n", ordered_);
      sets_[ordered_].insert(
          sets_[ordered_].end(),
          {"(first & " + ordered_ + ")", "(" + ordered_ + " - last)", "o/first", "o/last"});
      relations_[ordered_ + ordered_].insert(relations_[ordered_ + ordered_].end(),
                                             {"o/next", "o/prev"});
    }
    graphOf_ = sort();
    return text + fmt::format("open util/graph[{}]\n", graphOf_);
  }

  std::string signatures() {
    std::string text = random_.oneIn(3) ? "abstract " : "";
    text += "sig A { f: " + pick({"", "", "", "disj "});
    text += multiplicity() + " Block, ";
    text += "g: " + multiplicity();
    text += pick({" A, ", " A, ", " B + C, "});
    text += "within: " + pick({"set f", "lone f", "set Block"}) + " }";
    text += pick({"", "", "", " { this not in g }", " { lone f + g.@f }"});
    for (const char* child : {"B", "C"}) {
      const std::string count = pick({"", "", "", "one", "lone", "some"});
      if (count.empty()) scopable_.emplace_back(child);
      text += fmt::format("\n{} sig {} extends A {{ mark: {} Block }}", count, child,
                          pick({"set", "lone"}));
    }
    text += "\n" + pick({"", "", "one", "lone", "some"});
    text += " sig S " + pick({"in Block", "in HeaderBlock + EntryBlock", "extends Block",
                              "in StructurallyReachableBlock"});
    text += " {}\nenum Colour { Red, Green }\none sig W { h: Block " + arrow();
    text += " A, walk: seq Block, paint: Block -> " + pick({"one", "lone"}) + " Colour }\n";
    return text;
  }

  std::string scopes() {
    std::string text = pick({"", "exactly "});
    text += pick({"1", "2", "2", "3"}) + " Block, ";
    text += pick({"", "", "exactly "});
    text += pick({"2", "3"}) + " A, 2 seq";
    if (!scopable_.empty() && random_.oneIn(3)) {
      text += pick({", exactly 1 ", ", 1 ", ", exactly 2 "});
      text += pick(scopable_);
    }
    return text;
  }

  std::string chosenSet() {
    const std::string from = sort();
    const std::string to = sort();
    const bool binary = random_.oneIn(2);
    std::string bound = binary ? from + " " + arrow() : pick({"set", "some", "lone"});
    bound += " " + (binary ? to : set(from, 1));
    Strings& names = binary ? relations_[from + to] : sets_[from];
    const Strings outside = names;
    names.insert(names.end(), 4, "v");
    std::string body = formula(2);
    body += " " + formula(2);
    names = outside;
    return fmt::format("(some v: {} {{ {} }})\n", bound, body);
  }

  // Operands are drawn one by one, so that every compiler makes the same file.
  template <class... Draw>
  std::string fill(const std::string& pattern, const Draw&... draw) {
    const Strings parts{draw()...};
    std::string text = pattern;
    for (const std::string& part : parts) text.replace(text.find('$'), 1, part);
    return "(" + text + ")";
  }
  auto aSet(const std::string& of, int depth) {
    return [=, this] { return set(of, depth - 1); };
  }
  auto aRelation(const std::string& from, const std::string& to, int depth) {
    return [=, this] { return relation(from, to, depth - 1); };
  }
  auto aFormula(int depth) {
    return [=, this] { return formula(depth - 1); };
  }

  std::string set(const std::string& of, int depth) {
    const std::string other = sort();
    switch (depth <= 0 ? 0 : random_.below(8)) {
      case 1: return fill(pick({"$ + $", "$ - $", "$ & $"}), aSet(of, depth), aSet(of, depth));
      case 2: return fill("$.$", aSet(other, depth), aRelation(other, of, depth));
      case 3: return fill("$.$", aRelation(of, other, depth), aSet(other, depth));
      case 4: return fill(pick({"$.*$", "$.^$"}), aSet(of, depth), aRelation(of, of, depth));
      case 5:
        if (of != ordered_) return bind("{ @: $ | $ }", of, depth);
        return fill(pick({"o/max[$]", "o/min[$]", "o/nexts[$]", "$.prevs", "$.next"}), aSet(of, 1));
      case 6:
        if (of != graphOf_) return pick(sets_[of]);
        return fill(pick({"roots[$]", "leaves[$]", "innerNodes[$]"}), aRelation(of, of, depth));
      default: return pick(sets_[of]);
    }
  }

  std::string relation(const std::string& from, const std::string& to, int depth) {
    const auto alike = aRelation(from, to, depth);
    const std::string via = sort();
    switch (depth <= 0 ? 0 : random_.below(8)) {
      case 1: return fill(pick({"$ + $", "$ - $", "$ & $", "$ ++ $"}), alike, alike);
      case 2: return fill("~$", aRelation(to, from, depth));
      case 3: return fill("$.$", aRelation(from, via, depth), aRelation(via, to, depth));
      case 4: return fill("$ -> $", aSet(from, depth), aSet(to, depth));
      case 5: return fill("$ <: $ :> $", aSet(from, depth), alike, aSet(to, depth));
      default: return pick(relations_[from + to]);
    }
  }

  std::string bind(std::string pattern, const std::string& of, int depth) {
    const std::string name = fmt::format("x{}", variables_++);
    pattern.replace(pattern.find('@'), 1, name);
    const Strings outside = sets_[of];
    std::string text = fill(pattern, aSet(of, depth), [&] {
      sets_[of].insert(sets_[of].end(), 4, name);
      return formula(depth - 1);
    });
    sets_[of] = outside;
    return text;
  }

  std::string formula(int depth) {
    const std::string of = sort();
    const std::string to = sort();
    const auto graph = aRelation(graphOf_, graphOf_, depth);
    switch (random_.below(depth <= 0 ? 5 : 11)) {
      case 0: return fill(pick({"some $", "some $", "no $", "one $", "lone $"}), aSet(of, depth));
      case 1:
        return fill(pick({"$ in $", "$ = $", "$ != $", "#$ < #$"}), aSet(of, depth),
                    aSet(of, depth));
      case 2:
        return fill(pick({"$ in $", "$ != $"}), aRelation(of, to, depth), aRelation(of, to, depth));
      case 3: return fill(pick({"#$ = 2", "#$ > 2", "#$ =< 1"}), aRelation(of, to, depth));
      case 4:
        return fill(pick({"dag[$]", "tree[$]", "forest[$]", "ring[$]", "weaklyConnected[$]",
                          "stronglyConnected[$]", "undirected[$]", "noSelfLoops[$]"}),
                    graph);
      case 5:
        return fill("$ in $ " + arrow() + " $", aRelation(of, to, depth), aSet(of, 1), aSet(to, 1));
      case 6: return fill("not $", aFormula(depth));
      case 7:
        return fill(pick({"$ or $", "$ and $", "$ => $", "$ <=> $"}), aFormula(depth),
                    aFormula(depth));
      case 8:
        if (ordered_.empty())
          return fill(pick({"rootedAt[$, $]", "treeRootedAt[$, $]"}), graph, aSet(graphOf_, 1));
        return fill(pick({"o/lt[$, $]", "gte[$, $]", "larger[$, $] = first"}), aSet(ordered_, 1),
                    aSet(ordered_, 1));
      default:
        return bind(pick({"all", "some", "some", "no", "one", "lone"}) + " @: $ | $", of, depth);
    }
  }

  Random random_;
  std::string ordered_;
  std::string graphOf_;
  Strings scopable_;
  int variables_ = 0;
  std::map<std::string, Strings> sets_{
      {"Block",
       {"Block", "EntryBlock", "LoopHeader", "SwitchBlock", "S", "StructurallyReachableBlock",
        "W.walk.elems", "(Block & W.walk.last)", "B.mark", "C.mark", "W.paint.Red",
        "(W.paint).(Red.next)"}},
      {"A", {"A", "B", "C"}}};
  std::map<std::string, Strings> relations_{{"BlockBlock", {"edges", "merge", "continue"}},
                                            {"ABlock", {"f", "within", "(B <: mark)"}},
                                            {"BlockA", {"(W.h)"}},
                                            {"AA", {"g"}}};
};

}  // namespace cfgsmith::test
