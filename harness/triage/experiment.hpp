#pragma once

#include "harness/oracle/oracle.hpp"

namespace cfgsmith {

enum class Reaction : std::uint8_t {
  Fails,  // With the symptom in question.
  Passes,
  Unclear,  // It was skipped, or failed in another way that may have hidden this one.
};

using TryCase = std::function<Reaction(const Case&)>;
// Something that tries cases one after another. Given the same reactions, it tries the same cases.
using Inquiry = std::function<void(const TryCase&)>;

// Tries cases on a target, to see which show one symptom.
class Experiment {
 public:
  struct Observation {
    Reaction reaction = Reaction::Unclear;
    std::size_t runs = 0;
    bool wasCutShort = false;
    double patienceNeeded = 0;
    std::optional<Finding> otherFault;
  };

  Experiment(Oracle& own, const TargetInfo& subject, Fault symptom, double patience)
      : oracle(own), target(subject), symptom_(std::move(symptom)), patience_(patience) {}

  Reaction operator()(const Case& candidate) { return note(candidate, observe(oracle, candidate)); }
  // The two halves of that. Any thread may do the first, with its own oracle.
  [[nodiscard]] Observation observe(Oracle& with, const Case& candidate) const;
  Reaction note(const Case& candidate, Observation observation);

  Oracle& oracle;
  const TargetInfo& target;
  int triesToPass = 1;  // More, for a fault that strikes by chance.
  std::size_t runs = 0;
  bool wasCutShort = false;
  double slowestPass = 0;            // The patience that it needed.
  std::vector<CaseTags> passing;     // Of each case that passed.
  std::vector<Finding> otherFaults;  // The first of each other symptom.

 private:
  Fault symptom_;
  double patience_;
};

}  // namespace cfgsmith
