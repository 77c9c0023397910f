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

namespace truehit {
namespace {

double size_of_move(const Move& move) {
  return std::abs(move.change());
}

double size_of_change(const CaseChange& change) {
  return std::ranges::any_of(change.events, &Event::fails) ? std::numeric_limits<double>::infinity()
                                                           : size_of_move(change.moves.front());
}

void compare_outputs(CaseChange& change, const diff::Allowance& allowance, Diff& totals) {
  using What = Event::What;
  const CaseResult& before = *change.before;
  const CaseResult& after = *change.after;
  for (const OutputResult& old : before.outputs) {
    const auto now = std::ranges::find(after.outputs, old.name, &OutputResult::name);
    if (now == after.outputs.end()) {
      change.events.push_back({What::kOutputRemoved, old.name});
    } else if (now->kind != old.kind) {
      change.events.push_back({What::kKindChanged, old.name,
                               fmt::format("{} to {}", name_of(old.kind), name_of(now->kind))});
    } else {
      const diff::Compared compared = diff::compare_figures(
          {old, before.trials}, {*now, after.trials}, allowance, change.moves);
      if (compared == diff::Compared::kBySample) ++totals.sampled;
      if (compared == diff::Compared::kNot) ++totals.uncompared;
      if (compared == diff::Compared::kValueLost) {
        change.events.push_back({What::kValueLost, old.name});
      }
    }
  }
  for (const OutputResult& now : after.outputs) {
    if (std::ranges::count(before.outputs, now.name, &OutputResult::name) == 0) {
      change.events.push_back({What::kOutputAdded, now.name});
    }
  }
  // A few trials cut off are a matter of luck, so this takes an exact chance.
  if (after.cut_off_chance && after.is_cut_off() && before.cut_off_chance && !before.is_cut_off()) {
    change.events.push_back({What::kCutOff});
  }
  std::ranges::stable_sort(change.moves, std::greater{}, size_of_move);
}

void compare_cases(CaseChange change, diff::Allowance allowance, Diff& result) {
  // A sample that chose when to stop must hold at every size that it could have stopped at. Each is
  // twice the last, and 2^50 is past the limit on trials.
  constexpr double kMostLooks = 50;
  if (change.before->precision || change.after->precision) allowance.level /= kMostLooks;
  const std::string& error = change.after->error;
  const bool had_error = !change.before->error.empty();
  if (error.empty() && !had_error) {
    compare_outputs(change, allowance, result);
  } else if (error.empty() || !had_error) {
    change.events.push_back({had_error ? Event::What::kErrorGone : Event::What::kError, "", error});
  }
  change.inputs = diff::changed_inputs(change.before->inputs, change.after->inputs);

  if (change.fails()) {
    result.moved.push_back(std::move(change));
    return;
  }
  result.steady.push_back(change.after);
  if (!change.events.empty() || !change.inputs.empty()) result.noted.push_back(std::move(change));
}

void note_rule_change(const ScenarioFacts& before, const ScenarioFacts& after, Diff& result) {
  RuleChange change = diff::changed_lines(before.rule_text, after.rule_text);
  if (change.removed.empty() && change.added.empty()) return;
  auto same = std::ranges::find_if(result.rules, [&](const RuleChange& known) {
    return known.removed == change.removed && known.added == change.added;
  });
  if (same == result.rules.end()) same = result.rules.insert(same, std::move(change));
  same->scenarios.push_back(after.name);
}

}  // namespace

bool CaseChange::fails() const {
  return !moves.empty() || std::ranges::any_of(events, &Event::fails);
}

Diff compare_results(const Results& before, const Results& after, const DiffOptions& options) {
  Diff result{.options = options};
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
    for (const OutputResult& output : old.outputs) tests += diff::most_tests(output);
  }
  for (const CaseResult& old : before.cases) {
    if (unmatched.contains(old.id)) result.removed.push_back(&old);
  }

  const diff::Allowance allowance{options.alpha / std::max(tests, 1.0), options.tolerance};
  for (CaseChange& pair : pairs) compare_cases(std::move(pair), allowance, result);
  std::ranges::stable_sort(result.moved, std::greater{}, size_of_change);

  for (const auto& [old, now] : scenario_pairs) {
    if (old < before.facts.scenarios.size() && now < after.facts.scenarios.size()) {
      note_rule_change(before.facts.scenarios[old], after.facts.scenarios[now], result);
    }
  }
  return result;
}

}  // namespace truehit
