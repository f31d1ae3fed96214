// What one answer of one target amounts to.
#pragma once

#include "emit/test.hpp"
#include "harness/oracle/expectation.hpp"
#include "harness/oracle/verdict.hpp"
#include "runner/target.hpp"

namespace cfgsmith {

// For an outcome that has no result to check.
Verdict verdictOn(const Outcome& outcome);
Verdict verdictOnTrace(const Test& test, Words trace);
Verdict verdictOnValidation(const Graph& graph, const Expectation& expectation,
                            const Outcome& outcome);

inline Fault wrongResult(std::string message, Words trace = {}) {
  return {FaultKind::WrongResult, "", true, std::move(message), std::move(trace)};
}

}  // namespace cfgsmith
