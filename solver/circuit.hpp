#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <vector>

namespace cfgsmith {

class Circuit;

// A truth value: a constant, or a gate of some circuit, perhaps negated. Operators fold constants
// before they add a gate, so a formula over constants alone needs no circuit.
class Bit {
 public:
  Bit(bool value = false) : code_(value ? 1 : 0) {}  // NOLINT(google-explicit-constructor)

  [[nodiscard]] bool isFalse() const { return code_ == 0; }
  [[nodiscard]] bool isTrue() const { return code_ == 1; }
  // The two bits whose conjunction it is; none for a constant, a variable or a negation.
  [[nodiscard]] std::vector<Bit> inputs() const;
  // Twice the gate's index, plus one if negated. Gate 0 is false.
  [[nodiscard]] std::uint32_t code() const { return code_; }

  Bit operator!() const { return {circuit_, code_ ^ 1}; }
  friend Bit operator&&(Bit left, Bit right) {
    if (left.code_ > right.code_) std::swap(left, right);
    if (left.isFalse() || (left.code_ ^ right.code_) == 1) return false;
    if (left.isTrue() || left.code_ == right.code_) return right;
    return conjoin(left, right);
  }
  friend Bit operator||(Bit left, Bit right) { return !(!left && !right); }

 private:
  friend class Circuit;
  Bit(Circuit* circuit, std::uint32_t code) : circuit_(circuit), code_(code) {}
  static Bit conjoin(Bit left, Bit right);

  Circuit* circuit_ = nullptr;
  std::uint32_t code_;
};

inline Bit implies(Bit premise, Bit conclusion) { return !premise || conclusion; }
inline Bit iff(Bit left, Bit right) { return implies(left, right) && implies(right, left); }
inline Bit choose(Bit test, Bit then, Bit otherwise) {
  return (test && then) || (!test && otherwise);
}

// Element k says whether more than k of the bits are true, for k below `limit`.
std::vector<Bit> tally(std::span<const Bit> bits, std::size_t limit);

// Thrown in place of exhausting the machine's memory.
class CircuitTooLarge : public std::exception {};

// Variables and two-input AND gates. Equal gates are shared, and each follows its inputs.
class Circuit {
 public:
  struct Gate {
    std::uint32_t left = 0;  // Codes of the inputs; both 0 for a variable.
    std::uint32_t right = 0;

    [[nodiscard]] bool isVariable() const { return left == 0; }
  };
  explicit Circuit(std::size_t maxGates = 12'000'000) : maxGates_(maxGates) {}
  Circuit(const Circuit&) = delete;
  Circuit& operator=(const Circuit&) = delete;

  Bit variable() { return {this, add({})}; }
  [[nodiscard]] std::span<const Gate> gates() const { return gates_; }

 private:
  friend class Bit;
  std::uint32_t add(Gate gate);

  std::size_t maxGates_;
  std::vector<Gate> gates_{1};
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> shared_;
};

}  // namespace cfgsmith
