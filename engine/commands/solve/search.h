// Finds the values of an input at which a figure meets a target.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/commands/solve/goal.h"
#include "engine/scenario/scenario.h"

namespace truehit {

// A real input is scanned in this many equal steps.
inline constexpr std::size_t kScanSteps = 2000;

// The significant digits in which the end of a real range is shown.
inline constexpr int kShownDigits = 12;

struct SearchOptions {
  bool formula = true;       // whether a closed form may stand in for the exact value
  std::uint64_t trials = 0;  // at each value that has to be simulated
  double alpha = 0;          // the chance that a simulated scan misplaces any value
  // Called from any thread with the values scanned so far, and their number.
  std::function<void(std::uint64_t, std::uint64_t)> progress;
};

// The figure at one value of the input.
struct Probe {
  double at = 0;  // in the Domain
  Reading reading;
  std::optional<double> shown;  // of a range's end, if plain rounding would put it outside
};

// The ends of a run of neighbouring values.
struct ProbeRange {
  Probe low;
  Probe high;
};

// A value of the input at which the closed form is wrong.
struct Disagreement {
  double at = 0;
  double formula = 0;
  double exact = 0;
};

struct Answer {
  std::string id;
  Basis basis = Basis::kExact;     // the weakest of those that were needed
  std::vector<ProbeRange> ranges;  // ascending
  std::optional<Probe> nearest;    // if there are no ranges
  std::vector<Probe> curve;        // a few hundred of the values scanned, at most
  std::uint64_t scanned = 0;
  std::uint64_t skipped = 0;    // of those scanned: refused by the rule, or without a figure
  Message first_skip;           // why the lowest of them was
  std::uint64_t cut_off = 0;    // of those scanned: left out since a loop's limit biases the figure
  std::uint64_t undecided = 0;  // too near the target for the simulation to tell
  std::optional<Disagreement> disagreement;  // found where a range ends

  bool passed() const { return !ranges.empty() && !disagreement; }
};

// Throws an InputError if no value of the domain gives a figure.
Answer search(Evaluator& evaluator, const Rule& rule, const Case& source, const Domain& domain,
              const Goal& goal, const SearchOptions& options);

// The input's value at a place in its domain.
double domain_value(const ScalarType& type, double at);

// The places that meet the target in every answer, ascending.
std::vector<Interval> common_ranges(std::span<const Answer> answers);

}  // namespace truehit
