// What changed between two results of `run`. docs/internals/statistics.md gives the tests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/run/result_file/store.h"
#include "engine/evaluate/control.h"
#include "engine/text/spool.h"

namespace truehit {

struct DiffRequest {
  std::string before;  // the paths of two results in JSON
  std::string after;
  double tolerance = 0;
};

struct DiffOptions {
  double alpha = Settings{}.alpha;
  double tolerance = 0;  // a drift that is accepted, in the figure's own units

  void check() const;  // throws an InputError that names the tolerance
};

struct FigureValue {
  double value = 0;
  Basis basis = Basis::kExact;
};

// A figure that differs by more than chance and the tolerance explain.
struct Move {
  enum class Kind : std::uint8_t {
    kRate,
    kMean,
    kShare,
    kFormula,       // the closed form, where the figure itself stayed
    kDistribution,  // the chance of `at` or less, where the mean stayed
    kDeviation,     // the exact standard deviation, where a table was left out of a result
    kGiven,         // how often the output's `given` holds
  };

  std::string output;
  Kind kind = Kind::kRate;
  FigureValue before;
  FigureValue after;
  bool is_chance = true;
  std::string choice;        // of a share
  double at = 0;             // of a distribution
  bool approximate = false;  // whether an approximate test found the move
  double size = 0;  // in standard deviations of the output, by which people are shown the moves

  double change() const { return after.value - before.value; }
};

// A change to a case or an output that has no size. JSON lists these as `events`.
struct StatusChange {
  enum class Kind : std::uint8_t {
    kError,
    kCutOff,
    kOutputRemoved,
    kKindChanged,
    kValueLost,
    kOutputAdded,
    kErrorGone,
    kErrorRemains,
    kCutOffRemains,  // under the same rule and inputs
  };

  Kind kind = Kind::kError;
  std::string output;  // empty for a change to the whole case
  std::string detail;

  bool fails() const {
    return kind != Kind::kOutputAdded && kind != Kind::kErrorGone && kind != Kind::kErrorRemains &&
           kind != Kind::kCutOffRemains;
  }
};

constexpr std::string_view name_of(Move::Kind kind) {
  switch (kind) {
    case Move::Kind::kRate: return "rate";
    case Move::Kind::kMean: return "mean";
    case Move::Kind::kShare: return "share";
    case Move::Kind::kFormula: return "formula";
    case Move::Kind::kDistribution: return "distribution";
    case Move::Kind::kDeviation: return "sd";
    case Move::Kind::kGiven: return "given";
  }
  return {};
}

constexpr std::string_view name_of(StatusChange::Kind kind) {
  switch (kind) {
    case StatusChange::Kind::kError: return "error";
    case StatusChange::Kind::kCutOff: return "cut_off";
    case StatusChange::Kind::kOutputRemoved: return "output_removed";
    case StatusChange::Kind::kKindChanged: return "kind_changed";
    case StatusChange::Kind::kValueLost: return "value_lost";
    case StatusChange::Kind::kOutputAdded: return "output_added";
    case StatusChange::Kind::kErrorGone: return "error_gone";
    case StatusChange::Kind::kErrorRemains: return "error_remains";
    case StatusChange::Kind::kCutOffRemains: return "cut_off_remains";
  }
  return {};
}

struct InputChange {
  std::string name;
  std::optional<std::string> before;  // as text; nothing where the case does not set the input
  std::optional<std::string> after;
};

struct CaseChange {
  std::string id;
  std::size_t before = 0;  // its place in each of the two results
  std::size_t after = 0;
  std::vector<StatusChange> status_changes;
  std::vector<Move> moves;  // the largest first, in their own units
  std::vector<InputChange> inputs;

  bool fails() const;
};

std::string packed(const CaseChange& change);
void unpack(std::string_view bytes, CaseChange& change);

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

struct DiffResult {
  std::shared_ptr<const ResultStore> before;
  std::shared_ptr<const ResultStore> after;

  DiffOptions options;
  SpooledList<CaseChange> moved;  // those whose status fails, then by their largest move
  SpooledList<CaseChange> noted;  // no figure moved, but an input or a harmless status changed
  // These ids lie in the two results, which a copy of the DiffResult shares.
  std::vector<std::string_view> unchanged;  // every case in both results that did not move
  std::vector<std::string_view> added;
  std::vector<std::string_view> removed;
  std::vector<RuleChange> rules;
  std::uint64_t sampled = 0;     // outputs that were compared by a sample on either side
  std::uint64_t uncompared = 0;  // outputs that had no value to compare

  bool passed() const { return moved.empty() && removed.empty(); }
};

DiffResult diff(const DiffRequest& request, const Settings& settings, const Control& control);

// Cases are matched by id. Only one pair of them is in memory at a time.
DiffResult compare_results(ResultStore earlier, ResultStore later, const DiffOptions& options = {},
                           const Control& control = {});

// For results that are already in memory.
DiffResult compare_results(const Results& earlier, const Results& later,
                           const DiffOptions& options = {}, const Control& control = {});

}  // namespace truehit
