// The `solve` command: the values of an input at which a figure meets a target, in each case.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/subject.h"
#include "engine/evaluate/evaluator.h"

namespace truehit {

// A real input is scanned in this many equal steps, or at some of them if its figure is costly.
inline constexpr std::size_t kScanSteps = 2000;

// The significant digits in which the end of a real range is shown.
inline constexpr int kShownDigits = 12;

inline constexpr std::string_view kGoalSeparator = " and ";

struct SolveRequest {
  Subject subject;
  std::optional<std::string> case_name;  // every case, if there is none
  std::string vary;                      // "aim" or "aim=0..200"
  std::string want;         // "hit >= 90%", or several targets with kGoalSeparator between them
  bool formula = true;      // whether a closed form may stand in for the exact value
  double scan_seconds = 2;  // the counted work that one case's scan of a real input may plan on
};

// A target for a figure.
struct Goal {
  std::string text;  // as typed
  std::string name;  // of the figure: "hit", "kind.torpedo" or "chance(rounds <= 8)"
  std::shared_ptr<const Rule> rule;  // for a tail, one in which that is the output
  Quantity quantity;
  OutputKind kind = OutputKind::kRate;
  double target = 0;
  bool wants_less = false;  // an equality wants neither less nor more
  bool wants_more = false;
  bool is_strict = false;  // whether the target itself falls short

  bool is_equality() const { return !wants_less && !wants_more; }
};

// The input to vary, and how far.
struct Domain {
  std::size_t input = 0;  // in Rule::inputs
  std::string name;
  ScalarType type;
  Interval bounds;  // finite. Of a choice, places in its type's list.

  bool is_real() const { return type.kind == ScalarType::Kind::kReal; }
  bool is_number() const { return is_real() || type.kind == ScalarType::Kind::kInt; }

  // The number of places that a full scan has.
  std::size_t size() const {
    if (is_real() && bounds.low < bounds.high) return kScanSteps + 1;
    return static_cast<std::size_t>(bounds.high - bounds.low) + 1;
  }

  // The place that is scanned at `index`, which is below size().
  double place(std::size_t index) const {
    const auto step = static_cast<double>(index);
    return is_real() ? std::lerp(bounds.low, bounds.high, step / kScanSteps) : bounds.low + step;
  }

  // The input's value at a place.
  double value(double at) const {
    return type.choices.empty() ? at : type.choices[static_cast<std::size_t>(at)];
  }
};

// These parsers throw an InputError that says what they expected.
std::vector<Goal> parse_goals(const std::shared_ptr<const Rule>& rule, std::string_view text);
Domain parse_domain(const Rule& rule, std::string_view text);  // "aim", "aim=0..200", "aim=0.."

// The input's name in a domain's text.
std::string_view domain_name(std::string_view text);

// The figure at one value of the input.
struct Probe {
  double at = 0;  // in the Domain
  Reading reading;
  std::optional<double> shown;  // of a range's end, if plain rounding would put it outside
  bool is_refused = false;      // by the rule, or by a faulty trial
  bool is_rounded = false;  // of one that is shown: a formula's 0 or 1 that rounding may have made
};

// The ends of a run of neighbouring values.
struct ProbeRange {
  Probe low;
  Probe high;
  // The ends by the figure's slack, where `low` and `high` are the crossings themselves.
  std::optional<Interval> with_slack;
};

// A value of the input at which the closed form is wrong.
struct Disagreement {
  double at = 0;
  double formula = 0;
  Reading own;  // the rule's figure there: exact, or else simulated
};

// To one goal, in one case.
struct Answer {
  std::string id;
  std::size_t goal = 0;         // in SolveResult::goals
  Basis basis = Basis::kExact;  // the weakest of those that were needed
  std::vector<ProbeRange>
      ranges;                    // ascending. Choices have no order, so each is a range by itself.
  std::optional<Probe> nearest;  // if there are no ranges
  std::size_t tried = 0;         // the values scanned, of the Domain's places
  std::size_t stride = 1;        // the most places from one of those to the next
  std::vector<Probe> curve;      // a few hundred of the values scanned, at most
  std::uint64_t skipped = 0;     // of those scanned: refused by the rule, or without a figure
  Message first_skip;            // why the lowest of them was
  std::uint64_t cut_off = 0;    // of those scanned: left out since a loop's limit biases the figure
  std::string cut_off_advice;   // for the one of those that is cut off least often
  std::uint64_t undecided = 0;  // too near the target for the simulation to tell
  std::optional<double> first_blank;  // the lowest value that is not refused, but has no figure
  std::optional<Disagreement> disagreement;
  std::vector<double> unchecked;  // ascending: where the rule is too long to check its formula by
  std::optional<std::uint64_t> trials_lowered_to;  // the fewest at any value, if they were lowered

  bool passed() const { return !ranges.empty() && !disagreement; }
};

struct SolveResult {
  std::shared_ptr<const Rule> rule;
  Domain domain;
  std::vector<Goal> goals;      // which must all hold
  std::vector<Answer> answers;  // for each case, one to each goal

  std::size_t case_count() const { return answers.size() / goals.size(); }
  std::span<const Answer> answers_of(std::size_t case_index) const {
    return std::span(answers).subspan(case_index * goals.size(), goals.size());
  }
  bool is_met_in(std::size_t case_index) const;
  bool passed() const;
};

// Throws an InputError if a case has no value that gives a figure.
SolveResult solve(const SolveRequest& request, const Settings& settings, const Control& control);

// The places that meet the target in every answer, ascending. Ranges that miss each other only by
// rounding have one place in common.
std::vector<Interval> common_ranges(std::span<const Answer> answers);

}  // namespace truehit
