#include "engine/commands/diff/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <numbers>
#include <span>
#include <sstream>
#include <unordered_map>

#include "engine/commands/diff/figures.h"
#include "engine/commands/names.h"
#include "engine/commands/run/result_file/read.h"
#include "engine/evaluate/describe.h"
#include "engine/text/error.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

// The standard deviation of one trial's value, if a result has it.
std::optional<double> stored_deviation(const OutputResult& output) {
  if (!output.distribution) return std::nullopt;
  const DistributionResult& found = *output.distribution;
  if (!found.exact && !found.sampled) return std::nullopt;
  return (found.exact ? found.exact : found.sampled)->deviation;
}

// A move over the deviation of a trial that is drawn from either side, which has no unit and is at
// most 2. A constant, or a figure with no known spread, is held against its own size.
double size_of_move(const Move& move, const OutputResult& old, const OutputResult& now) {
  const double before = move.before.value;
  const double after = move.after.value;
  const double half = std::abs(after / 2 - before / 2);
  double spread = std::max(std::abs(before), std::abs(after));
  if (half == 0) return 0;
  const std::optional<double> old_deviation = stored_deviation(old);
  const std::optional<double> new_deviation = stored_deviation(now);
  if (move.is_chance) {
    const double pooled = std::clamp(before / 2 + after / 2, 0.0, 1.0);
    spread = std::max(std::sqrt(pooled * (1 - pooled)), half);
  } else if (old_deviation && new_deviation && *old_deviation + *new_deviation > 0) {
    spread = std::hypot(*old_deviation / std::numbers::sqrt2, *new_deviation / std::numbers::sqrt2,
                        half);
  }
  return 2 * (half / spread);
}

double distance_moved(const Move& move) {
  return std::abs(move.change());
}

double size_of_change(const CaseChange& change) {
  const bool is_broken = std::ranges::any_of(change.status_changes, &StatusChange::fails);
  return is_broken ? HUGE_VAL : distance_moved(change.moves.front());
}

void compare_outputs(const diffing::CasePair& cases, CaseChange& change,
                     const diffing::Thresholds& thresholds, DiffResult& totals) {
  using Kind = StatusChange::Kind;
  const auto& [before, after] = cases;
  for (const OutputResult& old : before.outputs) {
    const auto now = std::ranges::find(after.outputs, old.name, &OutputResult::name);
    if (now == after.outputs.end()) {
      change.status_changes.push_back({Kind::kOutputRemoved, old.name});
    } else if (now->kind != old.kind) {
      change.status_changes.push_back(
          {Kind::kKindChanged, old.name,
           fmt::format("{} to {}", name_of(old.kind), name_of(now->kind))});
    } else {
      const std::size_t first = change.moves.size();
      switch (diffing::compare_figures(old, *now, cases, thresholds, change.moves)) {
        case diffing::Compared::kAnalytically: break;
        case diffing::Compared::kBySample: ++totals.sampled; break;
        case diffing::Compared::kNot: ++totals.uncompared; break;
        case diffing::Compared::kValueLost:
          change.status_changes.push_back({Kind::kValueLost, old.name});
      }
      for (Move& move : std::span(change.moves).subspan(first)) {
        move.size = size_of_move(move, old, *now);
      }
    }
  }
  for (const OutputResult& now : after.outputs) {
    if (std::ranges::count(before.outputs, now.name, &OutputResult::name) == 0) {
      change.status_changes.push_back({Kind::kOutputAdded, now.name});
    }
  }
  std::ranges::stable_sort(change.moves, std::greater{}, distance_moved);
}

std::vector<InputChange> changed_inputs(std::span<const NamedInput> before,
                                        std::span<const NamedInput> after) {
  std::vector<InputChange> changes;
  for (const NamedInput& old : before) {
    const auto now = std::ranges::find(after, old.name, &NamedInput::name);
    if (now == after.end()) {
      changes.push_back({old.name, plain_text(old.value), std::nullopt});
    } else if (*now != old) {
      changes.push_back({old.name, plain_text(old.value), plain_text(now->value)});
    }
  }
  for (const NamedInput& now : after) {
    if (std::ranges::count(before, now.name, &NamedInput::name) == 0) {
      changes.push_back({now.name, std::nullopt, plain_text(now.value)});
    }
  }
  return changes;
}

// Trials that are cut off hide what a change did to them, so equal figures prove nothing. Under the
// same rule and inputs nothing can have changed, and whether a few trials are cut off is luck.
void judge_cut_off(const diffing::CasePair& cases, CaseChange& change, bool rule_changed) {
  const auto& [before, after] = cases;
  if (!after.is_cut_off()) return;
  const bool is_new = after.cut_off_chance && before.cut_off_chance && !before.is_cut_off();
  const bool may_hide = is_new || rule_changed || !change.inputs.empty();
  change.status_changes.push_back(
      {may_hide ? StatusChange::Kind::kCutOff : StatusChange::Kind::kCutOffRemains});
}

// The places of one case in the two results.
struct Match {
  std::size_t before;
  std::size_t after;
};

void compare_cases(Match match, diffing::Thresholds thresholds, bool rule_changed,
                   DiffResult& result) {
  const diffing::CasePair cases{result.before->at(match.before), result.after->at(match.after)};
  CaseChange change{cases.after.id, match.before, match.after};
  // A sample that was rolled to a precision could have stopped at any look, so the level is split
  // among all of them. A look doubles the trials, and 2^50 is past their limit.
  constexpr double kMostLooks = 50;
  if (cases.before.precision || cases.after.precision) thresholds.level /= kMostLooks;
  const std::string& error = cases.after.error;
  const bool had_error = !cases.before.error.empty();
  change.inputs = changed_inputs(cases.before.inputs, cases.after.inputs);
  using Kind = StatusChange::Kind;
  if (!error.empty()) {
    change.status_changes.push_back({had_error ? Kind::kErrorRemains : Kind::kError, "", error});
  } else if (had_error) {
    change.status_changes.push_back({Kind::kErrorGone});
  } else {
    compare_outputs(cases, change, thresholds, result);
    judge_cut_off(cases, change, rule_changed);
  }

  if (change.fails()) {
    result.moved.push_back(change, size_of_change(change));
    return;
  }
  result.unchanged.emplace_back(result.after->entry(match.after).id);
  if (!change.status_changes.empty() || !change.inputs.empty()) result.noted.push_back(change);
}

std::vector<RuleLine> lines_of(std::span<const Source> sources) {
  std::vector<RuleLine> lines;
  for (const Source& source : sources) {
    const std::string file = std::filesystem::path(source.name).filename().string();
    std::istringstream text(source.text);
    std::size_t number = 0;
    for (std::string line; std::getline(text, line);) {
      ++number;
      if (!trimmed(line).empty()) lines.push_back({file, number, std::string(trimmed(line))});
    }
  }
  return lines;
}

std::vector<RuleLine> lines_without(const std::vector<RuleLine>& lines,
                                    const std::vector<RuleLine>& others) {
  std::unordered_map<std::string_view, std::ptrdiff_t> spare;
  for (const RuleLine& line : others) ++spare[line.text];
  std::vector<RuleLine> left;
  for (const RuleLine& line : lines) {
    if (--spare[line.text] < 0) left.push_back(line);
  }
  return left;
}

// Compares all of a rule's files as one text, so a line that only moved to another file is no
// change. Lines that only changed places are listed if nothing else changed. Blank lines and
// indentation do not count.
RuleChange changed_lines(std::span<const Source> before, std::span<const Source> after) {
  std::vector<RuleLine> old = lines_of(before);
  std::vector<RuleLine> now = lines_of(after);
  while (!old.empty() && !now.empty() && old.back().text == now.back().text) {
    old.pop_back();
    now.pop_back();
  }
  const auto first = std::ranges::mismatch(old, now, {}, &RuleLine::text, &RuleLine::text);
  old.erase(old.begin(), first.in1);
  now.erase(now.begin(), first.in2);

  RuleChange change{.removed = lines_without(old, now), .added = lines_without(now, old)};
  if (change.removed.empty() && change.added.empty()) return {.removed = old, .added = now};
  return change;
}

// Gives whether there is one.
bool note_rule_change(const ScenarioFacts& before, const ScenarioFacts& after, DiffResult& result) {
  RuleChange change = changed_lines(before.rule_text, after.rule_text);
  if (change.removed.empty() && change.added.empty()) return false;
  auto same = std::ranges::find_if(result.rules, [&](const RuleChange& known) {
    return known.removed == change.removed && known.added == change.added;
  });
  if (same == result.rules.end()) same = result.rules.insert(same, std::move(change));
  same->scenarios.push_back(after.name);
  return true;
}

}  // namespace

bool CaseChange::fails() const {
  return !moves.empty() || std::ranges::any_of(status_changes, &StatusChange::fails);
}

void DiffOptions::check() const {
  if (std::isfinite(tolerance) && tolerance >= 0) return;
  throw InputError(std::vector{
      Diagnostic{.message = fmt::format("expected a number of 0 or more, but found {}.", tolerance),
                 .hint = "Try 0.001.",
                 .setting = "tolerance"}});
}

DiffResult diff(const DiffRequest& request, const Settings& settings, const Control& control) {
  settings.check();
  const DiffOptions options{settings.alpha, request.tolerance};
  options.check();
  ResultStore before = read_result_store(request.before, control.loader(settings), control);
  ResultStore after = read_result_store(request.after, control.loader(settings), control);
  return compare_results(std::move(before), std::move(after), options, control);
}

DiffResult compare_results(const Results& earlier, const Results& later, const DiffOptions& options,
                           const Control& control) {
  return compare_results(ResultStore(earlier), ResultStore(later), options, control);
}

DiffResult compare_results(ResultStore earlier, ResultStore later, const DiffOptions& options,
                           const Control& control) {
  DiffResult result{.before = std::make_shared<const ResultStore>(std::move(earlier)),
                    .after = std::make_shared<const ResultStore>(std::move(later)),
                    .options = options};
  const ResultStore& before = *result.before;
  const ResultStore& after = *result.after;
  const auto scenarios_of = [&](Match match) {
    return std::pair(before.entry(match.before).scenario, after.entry(match.after).scenario);
  };

  // Alpha is split among the tests of all the pairs, so none is judged until all are counted.
  std::vector<Match> pairs;
  std::map<std::pair<std::size_t, std::size_t>, bool> rule_changed;  // by the pair of scenarios
  double tests = 0;
  for (std::size_t now = 0; now < after.size(); ++now) {
    control.throw_if_stopped();
    const std::optional<std::size_t> old = before.find(after.entry(now).id);
    if (!old) {
      result.added.emplace_back(after.entry(now).id);
      continue;
    }
    pairs.push_back({*old, now});
    rule_changed.try_emplace(scenarios_of(pairs.back()), false);
    for (const OutputResult& output : before.at(*old).outputs) tests += diffing::most_tests(output);
  }
  for (std::size_t old = 0; old < before.size(); ++old) {
    if (!after.find(before.entry(old).id)) result.removed.emplace_back(before.entry(old).id);
  }

  for (auto& [scenarios, changed] : rule_changed) {
    const auto [old, now] = scenarios;
    if (old < before.facts.scenarios.size() && now < after.facts.scenarios.size()) {
      changed = note_rule_change(before.facts.scenarios[old], after.facts.scenarios[now], result);
    }
  }

  const diffing::Thresholds thresholds{options.alpha / std::max(tests, 1.0), options.tolerance};
  ProgressReporter progress(control);
  for (std::size_t done = 0; done < pairs.size(); ++done) {
    control.throw_if_stopped();
    progress.offer([&] { return Progress{"case", done, pairs.size()}; });
    compare_cases(pairs[done], thresholds, rule_changed.at(scenarios_of(pairs[done])), result);
  }
  result.moved.sort_by_rank();
  return result;
}

}  // namespace truehit
