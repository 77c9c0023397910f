// What testing a formula against a log found. Plain data, from which every report is made.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/commands/fit/log/log.h"
#include "engine/evaluate/describe.h"

namespace truehit {

// How often one event happened in some of the log's attempts.
struct CountTest {
  std::uint64_t attempts = 0;
  std::uint64_t observed = 0;
  double expected = 0;
  double p_value = 1;
  double level = 0;                  // this test's share of alpha
  std::optional<double> resolution;  // the error in the rate that it would catch nine times in ten

  bool refutes() const { return p_value <= level; }
};

struct GroupTest {
  std::string column;
  std::string value;
  CountTest test;
};

// The attempts whose predicted chance lies in `chances`.
struct CalibrationBin {
  Interval chances;
  CountTest test;
};

// A hit, one choice of several, or a range of a number.
struct EventTests {
  std::string name;
  CountTest total;
  std::vector<GroupTest> groups;
  std::vector<CalibrationBin> calibration;  // empty if all chances are alike
};

// How often a number fell in one part of its own row's distribution.
struct BandTest {
  std::string name;
  CountTest test;
};

struct ProfilePoint {
  ScalarValue value;
  double drop = 0;    // how far the log-likelihood is below its maximum, with the others refitted
  bool fits = false;  // whether it is in the interval
};

struct FittedUnknown {
  std::string name;
  std::optional<ScalarValue> value;  // none if the likelihood does not depend on it
  bool is_number = true;
  Interval interval;                  // of a number. An end that the data do not bound is infinite.
  Interval searched;                  // of a number
  std::vector<double> limiting_ends;  // ends of the user's own range that leave the interval open
  std::vector<double> unsettled_ends;  // ends of the interval that the search could not get past
  std::optional<Interval> flat_top;    // where the maximum is a plateau
  double threshold = 0;                // the greatest drop inside the interval
  std::vector<ProfilePoint> profile;
  std::vector<std::string> confounded_with;  // unknowns that make up for a change in this one
};

struct ImpossibleRow {
  std::uint64_t line = 0;
  std::string outcome;
};

// An input that bears on the outcome in rows that had no cell for it.
struct FilledInput {
  std::string name;
  std::string value;       // empty if it is worked out from each row's other inputs
  bool is_default = true;  // else the scenario or the request set it
  std::uint64_t rows = 0;
};

// A row at which the closed form is not what the rule rolls.
struct FormulaMismatch {
  std::uint64_t line = 0;
  double formula = 0;
  double exact = 0;
};

// Why a search may have missed better values of the unknowns.
enum class Doubt : std::uint8_t {
  kDisagree,  // searches from different starts ended on different peaks
  kNarrow,    // values that make every row possible may lie between those that were tried
  kFlat,      // rows read an unknown, but the likelihood has no slope to lead to its value
  kCutShort,  // an interval has an unsettled end
  kFar,       // the likelihood was still rising where the search of an open range ended
};

struct HypothesisFit {
  std::string name;
  std::vector<FittedUnknown> unknowns;
  double log_likelihood = 0;  // minus infinity if a row is impossible
  std::vector<EventTests> events;
  std::vector<BandTest> bands;
  std::uint64_t impossible_attempts = 0;
  std::vector<ImpossibleRow> impossible;  // the first few
  std::vector<FilledInput> filled;
  std::optional<FormulaMismatch> mismatch;
  Message refusal;  // why the rule refused some values of the unknowns, if it did

  double total_p_value = 1;    // of the totals alone
  double overall_p_value = 1;  // the least alpha at which any test refutes the formula
  bool failed = false;         // whether any test did, at the best values that were found
  std::optional<Doubt> doubt;

  bool refuted() const { return failed && !doubt; }
  bool undecided() const { return failed && doubt; }
};

struct RivalFit {
  HypothesisFit rival;
  // The first formula's log-likelihood less the rival's, each less 1 per unknown, as in AIC.
  double advantage = 0;
  bool separable = false;
  std::optional<double> attempts_needed;  // none if the two predict the same for every row
};

struct FitResult {
  std::string version;
  LogFacts log;
  std::string outcome;
  bool is_rate = true;
  double alpha = 0;
  double confidence = 0;
  std::uint64_t attempts = 0;
  std::uint64_t rows_without_outcome = 0;  // of an output with a `given`
  HypothesisFit fit;
  std::vector<RivalFit> against;

  bool passed() const { return !fit.failed; }
};

}  // namespace truehit
