#include "engine/commands/diff/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <unordered_map>

#include "engine/commands/diff/causes.h"
#include "engine/commands/diff/figures.h"
#include "engine/commands/names.h"
#include "engine/commands/run/result_file/read.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

double size_of_move(const Move& move) {
  return std::abs(move.change());
}

double size_of_change(const CaseChange& change) {
  return std::ranges::any_of(change.status_changes, &StatusChange::fails)
             ? std::numeric_limits<double>::infinity()
             : size_of_move(change.moves.front());
}

void compare_outputs(CaseChange& change, const diffing::Thresholds& thresholds,
                     DiffResult& totals) {
  using Kind = StatusChange::Kind;
  const CaseResult& before = *change.before;
  const CaseResult& after = *change.after;
  for (const OutputResult& old : before.outputs) {
    const auto now = std::ranges::find(after.outputs, old.name, &OutputResult::name);
    if (now == after.outputs.end()) {
      change.status_changes.push_back({Kind::kOutputRemoved, old.name});
    } else if (now->kind != old.kind) {
      change.status_changes.push_back(
          {Kind::kKindChanged, old.name,
           fmt::format("{} to {}", name_of(old.kind), name_of(now->kind))});
    } else {
      const diffing::Compared compared = diffing::compare_figures(
          {old, before.trials}, {*now, after.trials}, thresholds, change.moves);
      if (compared == diffing::Compared::kBySample) ++totals.sampled;
      if (compared == diffing::Compared::kNot) ++totals.uncompared;
      if (compared == diffing::Compared::kValueLost) {
        change.status_changes.push_back({Kind::kValueLost, old.name});
      }
    }
  }
  for (const OutputResult& now : after.outputs) {
    if (std::ranges::count(before.outputs, now.name, &OutputResult::name) == 0) {
      change.status_changes.push_back({Kind::kOutputAdded, now.name});
    }
  }
  // Whether a few sampled trials are cut off is luck, so only exact chances are compared.
  if (after.cut_off_chance && after.is_cut_off() && before.cut_off_chance && !before.is_cut_off()) {
    change.status_changes.push_back({Kind::kCutOff});
  }
  std::ranges::stable_sort(change.moves, std::greater{}, size_of_move);
}

void compare_cases(CaseChange change, diffing::Thresholds thresholds, DiffResult& result) {
  // A sample that was rolled to a precision could have stopped at any look, so the level is split
  // among all of them. A look doubles the trials, and 2^50 is past their limit.
  constexpr double kMostLooks = 50;
  if (change.before->precision || change.after->precision) thresholds.level /= kMostLooks;
  const std::string& error = change.after->error;
  const bool had_error = !change.before->error.empty();
  if (error.empty() && !had_error) {
    compare_outputs(change, thresholds, result);
  } else if (error.empty() || !had_error) {
    change.status_changes.push_back(
        {had_error ? StatusChange::Kind::kErrorGone : StatusChange::Kind::kError, "", error});
  }
  change.inputs = diffing::changed_inputs(change.before->inputs, change.after->inputs);

  if (change.fails()) {
    result.moved.push_back(std::move(change));
    return;
  }
  result.unchanged.push_back(change.after);
  if (!change.status_changes.empty() || !change.inputs.empty())
    result.noted.push_back(std::move(change));
}

void note_rule_change(const ScenarioFacts& before, const ScenarioFacts& after, DiffResult& result) {
  RuleChange change = diffing::changed_lines(before.rule_text, after.rule_text);
  if (change.removed.empty() && change.added.empty()) return;
  auto same = std::ranges::find_if(result.rules, [&](const RuleChange& known) {
    return known.removed == change.removed && known.added == change.added;
  });
  if (same == result.rules.end()) same = result.rules.insert(same, std::move(change));
  same->scenarios.push_back(after.name);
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
  Results before = read_results(request.before, control.loader(settings));
  control.throw_if_stopped();
  Results after = read_results(request.after, control.loader(settings));
  return compare_results(std::move(before), std::move(after), options, control);
}

DiffResult compare_results(Results earlier, Results later, const DiffOptions& options,
                           const Control& control) {
  DiffResult result{.before = std::make_shared<const Results>(std::move(earlier)),
                    .after = std::make_shared<const Results>(std::move(later)),
                    .options = options};
  const Results& before = *result.before;
  const Results& after = *result.after;
  std::unordered_map<std::string_view, const CaseResult*> unmatched;
  for (const CaseResult& old : before.cases) unmatched.emplace(old.id, &old);

  std::vector<CaseChange> pairs;
  std::set<std::pair<std::size_t, std::size_t>> scenario_pairs;
  double tests = 0;
  for (const CaseResult& now : after.cases) {
    const auto match = unmatched.extract(now.id);
    if (match.empty()) {
      result.added.push_back(&now);
      continue;
    }
    const CaseResult& old = *match.mapped();
    pairs.push_back({&old, &now});
    scenario_pairs.emplace(old.scenario, now.scenario);
    for (const OutputResult& output : old.outputs) tests += diffing::most_tests(output);
  }
  for (const CaseResult& old : before.cases) {
    if (unmatched.contains(old.id)) result.removed.push_back(&old);
  }

  const diffing::Thresholds thresholds{options.alpha / std::max(tests, 1.0), options.tolerance};
  ProgressReporter progress(control);
  for (std::size_t done = 0; done < pairs.size(); ++done) {
    control.throw_if_stopped();
    progress.offer([&] { return Progress{"case", done, pairs.size()}; });
    compare_cases(std::move(pairs[done]), thresholds, result);
  }
  std::ranges::stable_sort(result.moved, std::greater{}, size_of_change);

  for (const auto& [old, now] : scenario_pairs) {
    if (old < before.facts.scenarios.size() && now < after.facts.scenarios.size()) {
      note_rule_change(before.facts.scenarios[old], after.facts.scenarios[now], result);
    }
  }
  return result;
}

}  // namespace truehit
