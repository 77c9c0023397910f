// What a run found, as plain data that needs no rule or scenario to be understood.
// An empty optional is a value that does not exist. No number here is NaN or infinite.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "engine/evaluate/describe.h"
#include "engine/evaluate/figure.h"
#include "engine/methods/tally/sampler.h"

namespace truehit {

enum class ClaimVerdict : std::uint8_t { kHolds, kRefuted, kUndecided };

// One figure of a case, as it is held against that of another.
struct Standing {
  Basis basis = Basis::kNothing;
  double value = 0;
  Interval range{0, 0};  // the values that it cannot be told from
  bool is_chance = false;
  bool approximate = false;  // whether `range` is
  bool is_cut_off = false;
  bool is_rounded = false;   // whether it is a formula's 0 or 1 that rounding may have made
  bool is_disputed = false;  // whether its method differs from another

  bool is_sound() const { return basis != Basis::kNothing && !is_cut_off && !is_disputed; }
  double distance_to(const Standing& other) const { return std::abs(value - other.value); }
  bool operator==(const Standing&) const = default;
};

enum class Gap : std::uint8_t {
  kClear,
  kNone,            // two analytic values match
  kWithinNoise,     // of a sample
  kWithinRounding,  // two chances are too near 0 or 1 to be told apart
  kUnknown,         // one has no sound figure
};

// What a claim of `above` or `below` is held against.
struct OtherCase {
  bool is_claimed_lower = true;  // with `above`
  std::string name;              // as the claim has it
  std::string id;
  Standing standing;
  Gap gap = Gap::kUnknown;
  std::string error;  // that left it with no figure

  bool operator==(const OtherCase&) const = default;
};

struct ClaimResult {
  std::string of;                    // the output's name
  std::optional<ScalarValue> value;  // if about one value's share
  std::optional<double> is;
  std::string is_text;  // the expression that gave `is`; empty for a plain number
  std::string about;    // as printed; empty if the claim has none
  std::optional<double> min;
  std::optional<double> max;
  std::string note;
  bool expect_refuted = false;

  Basis basis = Basis::kNothing;
  std::optional<double> actual;      // the figure, by that basis
  std::optional<Interval> interval;  // on the simulation: at the level of the run's tests
  bool approximate = false;          // whether that interval is
  bool rounded = false;  // whether `actual` is a formula's 0 or 1 that rounding may have made
  ClaimVerdict verdict = ClaimVerdict::kUndecided;

  std::string tail;      // if about the share of trials that meet a comparison, as in "<= 8"
  std::string min_text;  // as `is_text`
  std::string max_text;
  std::optional<OtherCase> other;

  std::string subject() const { return tail.empty() ? of : of + ' ' + tail; }
  bool passed() const {
    return verdict == (expect_refuted ? ClaimVerdict::kRefuted : ClaimVerdict::kHolds);
  }
  bool operator==(const ClaimResult&) const = default;
};

struct PrecisionResult {
  double target = 0;
  bool reached = false;  // whether every interval is within the target on both sides

  bool operator==(const PrecisionResult&) const = default;
};

// The lowest and highest that a figure gets. An end that it never reaches is empty.
struct FigureRange {
  std::optional<double> low;
  std::optional<double> high;

  double width() const {
    return low && high ? *high - *low : std::numeric_limits<double>::infinity();
  }
  bool operator==(const FigureRange&) const = default;
};

// What one constant does to a figure while the others stay put.
struct ConstantEffect {
  std::string name;
  FigureRange range;
  bool settles = true;  // false if the figure still moves where an open end can go no farther

  bool operator==(const ConstantEffect&) const = default;
};

struct UncertainFigure {
  std::string output;
  std::string choice;  // of a share
  OutputKind kind = OutputKind::kRate;
  Basis basis = Basis::kExact;  // the weakest of those that were needed
  double value = 0;
  FigureRange joint;
  std::vector<ConstantEffect> effects;  // of the constants that move it, the largest first

  bool operator==(const UncertainFigure&) const = default;
};

// An input with a `within` range, which the case reads.
struct UncertainConstant {
  std::string name;
  double value = 0;
  Interval within;
  bool held = false;  // the case sets it, so it is not moved

  bool operator==(const UncertainConstant&) const = default;
};

struct Uncertainty {
  std::vector<UncertainConstant> constants;
  std::vector<UncertainFigure> figures;  // none if every constant is held
  std::uint64_t refused = 0;             // points that the rule refused, or in which it failed
  std::uint64_t cut_off = 0;   // points left out since a loop's limit biases their figures
  std::string cut_off_advice;  // for the one of those that is cut off least often
  std::optional<std::uint64_t> trials_lowered_to;  // the fewest at any point, if they were lowered

  bool operator==(const Uncertainty&) const = default;
};

struct CaseResult {
  std::string id;
  std::size_t scenario = 0;  // in RunFacts::scenarios
  std::size_t group = 0;     // in that scenario's groups
  std::string note;
  std::vector<NamedInput> inputs;  // those that the case sets, in the rule's order
  std::uint64_t seed = 1;
  std::uint64_t trials = 0;
  bool trials_lowered = false;  // from the default, since a loop with no limit makes them long
  std::uint64_t cut_off = 0;    // trials that a loop's limit stopped
  std::optional<double> cut_off_chance;  // exact
  std::string cut_off_advice;            // as CutOff::advice
  std::vector<OutputResult> outputs;     // in the rule's order
  std::vector<ClaimResult> claims;
  std::optional<PrecisionResult> precision;  // if one was asked for
  std::optional<Uncertainty> uncertainty;    // if the run asked for it
  std::string error;  // a faulty trial or closed form, which leaves no outputs or claims
  Standing standing;  // if the run is sorted

  bool is_cut_off() const { return CutOff{cut_off, trials, cut_off_chance}.biases(); }
  bool passed() const {
    return error.empty() && !is_cut_off() && count(Verdict::kDiffers) == 0 &&
           std::ranges::all_of(claims, &ClaimResult::passed);
  }
  std::uint64_t count(Verdict verdict) const {
    return std::ranges::count(outputs, verdict, &OutputResult::verdict);
  }
  bool operator==(const CaseResult&) const = default;
};

// A swept input.
struct AxisFacts {
  std::string name;
  std::uint64_t size = 0;  // the number of its values

  bool operator==(const AxisFacts&) const = default;
};

// One entry of a scenario's `cases`. It gives a case for each point of its sweep, in a row.
struct GroupFacts {
  std::string name;             // the id without the swept values
  std::vector<AxisFacts> axes;  // the last changes fastest
  std::uint64_t cases = 1;

  bool operator==(const GroupFacts&) const = default;
};

struct ScenarioFacts {
  std::string name;
  std::string description;
  std::string rule_name;
  std::vector<Source> rule_text;  // the rule's own, then what it uses
  std::vector<GroupFacts> groups;
  std::vector<std::string> inputs;  // those that any of its cases sets, in the rule's order
  std::string case_text;  // the names, notes and choices that its cases can show, in no order
  std::vector<std::string> output_help;  // each output's comment; a stored result has none
};

// What is known before the first roll.
struct RunFacts {
  std::string version;
  SamplerKind sampler_kind = SamplerKind::kVector;
  unsigned threads = 1;
  double alpha = 0;
  double confidence = 0;
  std::uint64_t cases = 0;
  std::uint64_t tests = 0;  // a p-value rejects at or below alpha / tests
  std::vector<ScenarioFacts> scenarios;
  std::string sorted_by;  // the name of a figure; empty unless the run is sorted
  bool lowest_first = false;
  bool with_distributions = false;  // whether its reports give each number's table
};

struct RankedCase {
  std::uint64_t place = 0;  // among the cases that were finished
  std::size_t scenario = 0;
  std::string id;
  Standing standing;
};

// Counts over the cases that were finished.
struct RunSummary {
  std::uint64_t cases = 0;
  std::uint64_t failed = 0;   // cases that did not pass, for any reason
  std::uint64_t errors = 0;   // cases with an error
  std::uint64_t cut_off = 0;  // cases that a loop's limit biased
  std::uint64_t agree = 0;    // outputs, as are the next two
  std::uint64_t differ = 0;
  std::uint64_t unchecked = 0;
  std::uint64_t claims = 0;
  std::uint64_t failed_claims = 0;
  double trials = 0;  // a double, since a million cases of 1e15 overflow 64 bits
  double seconds = 0;
  bool interrupted = false;
  std::uint64_t imprecise = 0;       // cases that ended short of the precision asked for
  std::uint64_t trials_lowered = 0;  // cases whose default trials were lowered
  std::uint64_t without_figure =
      0;                            // unchecked outputs with no value at all; only reports count it
  double resumed_trials = 0;        // taken from a checkpoint
  std::vector<RankedCase> ranking;  // of a sorted run, in order

  void add(const CaseResult& result) {
    ++cases;
    if (!result.passed()) ++failed;
    if (!result.error.empty()) ++errors;
    if (result.is_cut_off()) ++cut_off;
    if (result.precision && !result.precision->reached) ++imprecise;
    if (result.trials_lowered) ++trials_lowered;
    agree += result.count(Verdict::kAgrees);
    differ += result.count(Verdict::kDiffers);
    unchecked += result.count(Verdict::kUnchecked);
    claims += result.claims.size();
    failed_claims += std::ranges::count(result.claims, false, &ClaimResult::passed);
    trials += static_cast<double>(result.trials);
  }

  bool passed() const { return failed == 0 && !interrupted; }
  int exit_status() const {
    if (interrupted) return 130;
    return errors > 0 ? 2 : failed > 0 ? 1 : 0;
  }
};

// A whole run in memory.
struct Results {
  RunFacts facts;
  std::vector<CaseResult> cases;
  RunSummary summary;
};

}  // namespace truehit
