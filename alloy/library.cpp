#include "alloy/library.hpp"

namespace cfgsmith::alloy {

const Module& standardLibrary() {
  static const Module kModule = parseModule(R"(
    fun add[a, b: Int]: Int { plus[a, b] }
    fun sub[a, b: Int]: Int { minus[a, b] }
    fun negate[a: Int]: Int { minus[0, a] }
    pred eq[a, b: Int] { a >= b && a <= b }
    pred lt[a, b: Int] { b > a }
    pred gt[a, b: Int] { b < a }
    pred lte[a, b: Int] { b >= a }
    pred gte[a, b: Int] { b <= a }
    pred zero[a: Int] { eq[a, 0] }
    pred pos[a: Int] { 0 < a }
    pred neg[a: Int] { 0 > a }
    pred nonpos[a: Int] { !pos[a] }
    pred nonneg[a: Int] { !neg[a] }
    fun next: Int -> Int { { a, b: Int | b = plus[a, 1] } }
    fun prev: Int -> Int { { a, b: Int | a = plus[b, 1] } }
    fun nexts[s: set Int]: set Int { { b: Int | some a: s | a < b } }
    fun prevs[s: set Int]: set Int { { b: Int | some a: s | a > b } }
    fun min[s: set Int]: lone Int { { a: s | no b: s | b < a } }
    fun max[s: set Int]: lone Int { { a: s | no b: s | b > a } }
    fun min: one Int { Int - Int.next }
    fun max: one Int { Int - Int.prev }
    fun signum[a: Int]: Int { pos[a] => 1 else neg[a] => -1 else 0 }
    fun smaller[a, b: Int]: Int { a < b => int[a] else int[b] }
    fun larger[a, b: Int]: Int { a > b => int[a] else int[b] }

    fun inds[s: Int -> univ]: set Int { univ.~s }
    fun elems[s: Int -> univ]: set univ { s[seq/Int] }
    fun indsOf[s: Int -> univ, x: univ]: set Int { x.~s }
    fun idxOf[s: Int -> univ, x: univ]: lone Int { min[x.~s] }
    fun lastIdxOf[s: Int -> univ, x: univ]: lone Int { max[x.~s] }
    fun lastIdx[s: Int -> univ]: lone Int { s.inds.max }
    fun afterLastIdx[s: Int -> univ]: lone Int { (seq/Int - s.inds).min }
    fun first[s: Int -> univ]: lone univ { 0.s }
    fun last[s: Int -> univ]: lone univ { s.lastIdx.s }
    pred isEmpty[s: Int -> univ] { no s.inds }
    pred hasDups[s: Int -> univ] { #s.inds > #s.elems }
    fun shifted[s: Int -> univ, by: Int]: Int -> univ {
      { to, from: seq/Int | to = plus[from, by] }.s
    }
    fun rest[s: Int -> univ]: Int -> univ { s.shifted[-1] }
    fun butlast[s: Int -> univ]: Int -> univ { s - (s.lastIdx <: s) }
    fun setAt[s: Int -> univ, at: Int, x: univ]: Int -> univ { s ++ (at -> x) }
    fun add[s: Int -> univ, x: univ]: Int -> univ { s + (s.afterLastIdx -> x) }
    fun subseq[s: Int -> univ, low, high: Int]: Int -> univ {
      (s - (high.nexts <: s)).shifted[low.negate]
    }
    fun append[s, t: Int -> univ]: Int -> univ {
      s + t.shifted[no s => 0 else plus[s.lastIdx, 1]]
    }
    fun delete[s: Int -> univ, at: Int]: Int -> univ {
      next.(at.nexts <: s) + (at.prevs <: s)
    }
    fun insert[s: Int -> univ, at: Int, x: univ]: Int -> univ {
      ((at + at.nexts) <: s).shifted[1] + ((at & seq/Int) -> x) + (at.prevs <: s)
    }
  )",
                                            "(standard library)");
  return kModule;
}

const Module& relationLibrary() {
  static const Module kModule = parseModule(R"(
    fun dom[r: univ -> univ]: set univ { univ.~r }
    fun ran[r: univ -> univ]: set univ { r[univ] }
    pred total[r: univ -> univ, s: set univ] { s in dom[r] }
    pred functional[r: univ -> univ, s: set univ] { no a: s | !lone r[a] }
    pred function[r: univ -> univ, s: set univ] { total[r, s] && functional[r, s] }
    pred surjective[r: univ -> univ, s: set univ] { total[~r, s] }
    pred injective[r: univ -> univ, s: set univ] { functional[~r, s] }
    pred bijective[r: univ -> univ, s: set univ] { function[~r, s] }
    pred bijection[r: univ -> univ, s, t: set univ] { function[r, s] && function[~r, t] }
    pred reflexive[r: univ -> univ, s: set univ] { s in dom[r & iden] }
    pred irreflexive[r: univ -> univ] { no dom[r & iden] }
    pred symmetric[r: univ -> univ] { r = ~r }
    pred antisymmetric[r: univ -> univ] { no (r & ~r) - iden }
    pred transitive[r: univ -> univ] { no r.r - r }
    pred acyclic[r: univ -> univ, s: set univ] { no s & dom[^r & iden] }
    pred complete[r: univ -> univ, s: set univ] { (s -> s) - iden in r + ~r }
    pred preorder[r: univ -> univ, s: set univ] { transitive[r] && reflexive[r, s] }
    pred equivalence[r: univ -> univ, s: set univ] { symmetric[r] && preorder[r, s] }
    pred partialOrder[r: univ -> univ, s: set univ] { antisymmetric[r] && preorder[r, s] }
    pred totalOrder[r: univ -> univ, s: set univ] { complete[r, s] && partialOrder[r, s] }
  )",
                                            "util/relation");
  return kModule;
}

std::string_view librarySource(std::string_view path) {
  if (path == "util/ordering") {
    return R"(
      module util/ordering[exactly elem]
      fun next: elem -> elem { step }
      fun prev: elem -> elem { ~step }
      fun nexts[s: set elem]: set elem { s.before }
      fun prevs[s: set elem]: set elem { before.s }
      fun min[s: set elem]: lone elem { s - s.before }
      fun max[s: set elem]: lone elem { s - before.s }
      fun first: one elem { elem - elem.step }
      fun last: one elem { elem - step.elem }
      pred lt[a, b: elem] { a in before.b }
      pred gt[a, b: elem] { a in b.before }
      pred lte[a, b: elem] { a in before.b || a = b }
      pred gte[a, b: elem] { a in b.before || a = b }
      fun smaller[a, b: elem]: elem { a in before.b => a else b }
      fun larger[a, b: elem]: elem { a in before.b => b else a }
    )";
  }
  if (path == "util/graph") {
    return R"(
      module util/graph[node]
      open util/relation as rel
      pred undirected[edges: node -> node] { edges = ~edges }
      pred noSelfLoops[edges: node -> node] { no edges & iden }
      pred stronglyConnected[edges: node -> node] { node -> node in *edges }
      pred weaklyConnected[edges: node -> node] { stronglyConnected[edges + ~edges] }
      pred rootedAt[edges: node -> node, start: node] { no node - start.*edges }
      pred ring[edges: node -> node] { function[edges, node] && stronglyConnected[edges] }
      pred dag[edges: node -> node] { no node <: (^edges & iden) }
      pred forest[edges: node -> node] { injective[edges, node] && dag[edges] }
      pred tree[edges: node -> node] { lone node - ran[edges] && forest[edges] }
      pred treeRootedAt[edges: node -> node, start: node] { rootedAt[edges, start] && forest[edges] }
      fun roots[edges: node -> node]: set node { { n: node | no node & ^edges.n } }
      fun innerNodes[edges: node -> node]: set node { node & ^edges.node }
      fun leaves[edges: node -> node]: set node { node - innerNodes[edges] }
    )";
  }
  if (path != "util/boolean") return {};
  return R"(
    abstract sig Bool {}
    one sig True, False extends Bool {}
    pred isTrue[b: Bool] { no b - True }
    pred isFalse[b: Bool] { no b - False }
    fun Not[b: Bool]: Bool { (True + False) - b }
    fun And[a, b: Bool]: Bool { isTrue[a + b] => True else False }
    fun Or[a, b: Bool]: Bool { some (a + b) & True => True else False }
    fun Xor[a, b: Bool]: Bool { True + False in a + b => True else False }
    fun Nand[a, b: Bool]: Bool { some (a + b) & False => True else False }
    fun Nor[a, b: Bool]: Bool { isFalse[a + b] => True else False }
  )";
}

}  // namespace cfgsmith::alloy
