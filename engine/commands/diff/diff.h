// What changed between two results. docs/methods.md gives the tests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/commands/run/results.h"

namespace truehit {

struct DiffOptions {
  double alpha = 0.001;  // the chance of any false alarm, if nothing changed
  double tolerance = 0;  // a drift that is accepted, in the figure's own units
};

// A figure as one of the two results has it.
struct StoredValue {
  double value = 0;
  Basis basis = Basis::kExact;
};

struct Move {
  enum class What : std::uint8_t {
    kRate,
    kMean,
    kShare,
    kFormula,       // the closed form, where the figure itself stayed
    kDistribution,  // the chance of `at` or less, where the mean stayed
    kDeviation,     // the exact standard deviation, where a table was left out of a result
    kGiven,         // how often the output's `given` holds
  };

  std::string output;
  What what = What::kRate;
  StoredValue before;
  StoredValue after;
  bool is_chance = true;
  std::string choice;        // of a share
  double at = 0;             // of a distribution
  bool approximate = false;  // whether the test was

  double change() const { return after.value - before.value; }
};

// A change that has no size.
struct Event {
  enum class What : std::uint8_t {
    kError,
    kCutOff,
    kOutputRemoved,
    kKindChanged,
    kValueLost,
    kOutputAdded,  // this and the next fail nothing
    kErrorGone,
  };

  What what = What::kError;
  std::string output;  // empty if it is the whole case's
  std::string detail;

  bool fails() const { return what < What::kOutputAdded; }
};

struct InputChange {
  std::string name;
  std::optional<std::string> before;  // as text; nothing where the case does not set it
  std::optional<std::string> after;
};

// The pointers lead into the results that were compared.
struct CaseChange {
  const CaseResult* before = nullptr;
  const CaseResult* after = nullptr;
  std::vector<Event> events;
  std::vector<Move> moves;  // the largest first
  std::vector<InputChange> inputs;

  bool fails() const;
};

struct RuleLine {
  std::string file;
  std::size_t number = 0;
  std::string text;

  bool operator==(const RuleLine&) const = default;
};

struct RuleChange {
  std::vector<std::string> scenarios;  // all that have this same change
  std::vector<RuleLine> removed;
  std::vector<RuleLine> added;
};

struct Diff {
  DiffOptions options;
  std::vector<CaseChange> moved;  // those with a failing event, then by their largest move
  std::vector<CaseChange> noted;  // no figure moved, but an input or a harmless thing changed
  std::vector<const CaseResult*> steady;  // every case in both that did not move
  std::vector<const CaseResult*> added;
  std::vector<const CaseResult*> removed;
  std::vector<RuleChange> rules;
  std::uint64_t sampled = 0;     // outputs that were compared by a sample on either side
  std::uint64_t uncompared = 0;  // outputs that had no value to compare

  bool passed() const { return moved.empty() && removed.empty(); }
};

// Matches cases by id. Both results must outlive what it returns.
Diff compare_results(const Results& before, const Results& after, const DiffOptions& options = {});

}  // namespace truehit
