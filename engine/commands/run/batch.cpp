#include "engine/commands/run/batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/commands/run/claims.h"
#include "engine/evaluate/evaluation.h"
#include "engine/evaluate/scheduler.h"
#include "engine/evaluate/verdicts.h"
#include "engine/text/error.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

std::vector<Diagnostic> refusal_of(const Scenario& scenario, const Case& source) {
  const Rule& rule = *scenario.rule;
  try {
    Evaluation evaluation(rule, source.inputs);
    evaluation.program();
    evaluation.evaluate_formulas();
    claim_targets(rule, source);
    for (const auto& claim : source.claims) {
      if (claim->is_between_cases()) scenario.counterpart(source, claim->written);
    }
  } catch (const TrialError&) {
    return {};  // it ends this case alone, when its turn comes
  } catch (const InputError& error) {
    return error.diagnostics();
  }
  return {};
}

// Counted before anything is solved, so a test that proves needless still has its share.
std::uint64_t tests_of(const Rule& rule, const Case& source, bool with_exact) {
  std::uint64_t tests = 0;
  for (const auto& claim : source.claims) {
    // The other case of a claim may have trials of its own.
    if (source.trials > 0 || claim->is_between_cases()) tests += count_tests(rule, *claim);
  }
  if (source.trials == 0) return tests;
  for (const Output& output : rule.outputs) tests += count_tests(output, with_exact);
  return tests;
}

// A sweep may be refused a million times for one reason, so only a few are spelled out.
void explain_refusals(const Scenario& scenario, std::span<const std::uint8_t> refused,
                      std::vector<Diagnostic>& faults) {
  constexpr std::size_t kShown = 5;
  std::size_t count = 0;
  for (std::size_t index = 0; index < refused.size(); ++index) {
    if (refused[index] == 0 || ++count > kShown) continue;
    const Case source = scenario.make_case(index);
    Error refusal(refusal_of(scenario, source));
    refusal.add_context(
        printable(fmt::format("{}: case {} cannot be run:", scenario.path, source.id)));
    faults.insert(faults.end(), refusal.diagnostics().begin(), refusal.diagnostics().end());
  }
  if (count > kShown) {
    faults.push_back({{scenario.path},
                      fmt::format("{} of its {} cases cannot be run; the first {} are above", count,
                                  refused.size(), kShown)});
  }
}

std::set<std::size_t> inputs_set_by(const Scenario& scenario) {
  std::set<std::size_t> inputs;
  const auto add = [&](const std::vector<Assignment>& assignments) {
    for (const Assignment& assignment : assignments) inputs.insert(assignment.input);
  };
  add(scenario.assignments);
  add(scenario.overrides);
  for (const CaseEntry& entry : scenario.entries) {
    add(entry.assignments);
    for (const Axis& axis : entry.axes) {
      inputs.insert(axis.input());
      for (const Axis& follower : axis.followers()) inputs.insert(follower.input());
    }
  }
  return inputs;
}

// Adds the name and the choices of an input or a field, and those of the fields inside it.
template <class Declaration>
void add_words(std::string& text, const Rule& rule, const Declaration& declared) {
  text += declared.name;
  for (const Symbol choice : declared.type.choices) text += rule.symbols[choice];
  for (const Field& field : declared.fields) add_words(text, rule, field);
}

}  // namespace

Batch::Batch(std::span<const Scenario> scenarios, const RunOptions& options)
    : scenarios_(scenarios), starts_{0} {
  if (options.precision > 0) trials_ = options.most_trials;
  for (const Scenario& scenario : scenarios) starts_.push_back(size() + scenario.case_count());
  if (!options.sort) return;
  lowest_first_ = options.sort->starts_with('-');
  const std::string figure = options.sort->substr(lowest_first_ ? 1 : 0);
  for (const Scenario& scenario : scenarios) {
    const Rule& rule = *scenario.rule;
    sorted_by_.push_back(reading_setting("sort", [&] {
      Measure measure = parse_measure(rule, figure);
      if (sorted_by_.empty() ||
          measure.is_chance(rule) == sorted_by_.front().is_chance(*scenarios.front().rule)) {
        return measure;
      }
      throw InputError(backticked(figure) + " is a rate in one rule and a number in another.",
                       "Sort each scenario by itself.");
    }));
  }
}

std::string Batch::sort_name() const {
  return sorted_by_.empty() ? "" : measure_name(*scenarios_.front().rule, sorted_by_.front());
}

std::size_t Batch::scenario_of(std::size_t index) const {
  return std::ranges::upper_bound(starts_, index) - starts_.begin() - 1;
}

Batch::Entry Batch::operator[](std::size_t index) const {
  const std::size_t which = scenario_of(index);
  const Scenario& scenario = scenarios_[which];
  Entry entry{index, which, *scenario.rule, scenario.make_case(index - starts_[which]), scenario};
  if (!sorted_by_.empty()) entry.sorted_by = &sorted_by_[which];
  if (trials_) {
    entry.source.trials = *trials_;
    entry.source.trials_are_default = false;
  }
  return entry;
}

Batch::Workload Batch::check(bool with_exact, const std::atomic<bool>& stop,
                             const std::function<void()>& checked) const {
  std::vector<std::uint8_t> refused(size());
  std::atomic<std::uint64_t> tests = 0;
  for_each_index(size(), [&](std::size_t index) {
    if (stop) return;
    const Entry entry = (*this)[index];
    refused[index] = refusal_of(entry.whole, entry.source).empty() ? 0 : 1;
    tests += tests_of(entry.rule, entry.source, with_exact);
    checked();
  });

  Workload workload{.tests = tests};
  std::vector<Diagnostic> faults;
  for (std::size_t which = 0; which < scenarios_.size(); ++which) {
    const Scenario& scenario = scenarios_[which];
    explain_refusals(scenario, std::span(refused).subspan(starts_[which], scenario.case_count()),
                     faults);
    for (const CaseEntry& entry : scenario.entries) {
      workload.trials += static_cast<double>(entry.trials.value_or(kDefaultTrials)) *
                         static_cast<double>(entry.case_count);
    }
  }
  if (!faults.empty()) throw InputError(std::move(faults));
  return workload;
}

ScenarioFacts describe_scenario(const Scenario& scenario) {
  const Rule& rule = *scenario.rule;
  ScenarioFacts facts{scenario.name, scenario.description, rule.name, rule.sources};
  for (const Output& output : rule.outputs) facts.output_help.push_back(output.help);
  for (const CaseEntry& entry : scenario.entries) {
    GroupFacts& group = facts.groups.emplace_back();
    group.name = scenario.entry_id(entry);
    group.cases = entry.case_count;
    for (const Axis& axis : entry.axes) {
      group.axes.push_back({rule.inputs[axis.input()].name, axis.size()});
    }
    facts.case_text += entry.note;
  }
  for (const std::size_t index : inputs_set_by(scenario)) {
    const Input& input = rule.inputs[index];
    facts.inputs.push_back(input.name);
    add_words(facts.case_text, rule, input);
  }
  for (const Output& output : rule.outputs) {
    facts.case_text += output.name;
    for (const Symbol choice : output.choices) facts.case_text += rule.symbols[choice];
  }
  return facts;
}

}  // namespace truehit
