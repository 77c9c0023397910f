#include "engine/commands/run/given_formulas.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "engine/commands/run/batch.h"
#include "engine/evaluate/evaluation.h"
#include "engine/methods/reference/reference.h"
#include "engine/scenario/values.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

std::optional<std::size_t> output_of(const Rule& rule, const GivenFormula& formula) {
  const auto found = std::ranges::find(rule.outputs, formula.output, &Output::name);
  if (found == rule.outputs.end()) return std::nullopt;
  return found - rule.outputs.begin();
}

// Failing all else, `target_hp` names `target.hp`, since few languages allow a dot in a name.
std::vector<std::size_t> inputs_named_by(const Rule& rule, const std::string& name) {
  if (const std::optional<std::size_t> input = find_input(rule, name)) return {*input};
  std::vector<std::size_t> group;
  std::vector<std::size_t> joined;
  for (std::size_t input = 0; input < rule.inputs.size(); ++input) {
    std::string own = rule.inputs[input].name;
    if (own.starts_with(name) && own[name.size()] == '.') group.push_back(input);
    std::ranges::replace(own, '.', '_');
    if (own == name) joined.push_back(input);
  }
  return group.empty() && joined.size() == 1 ? joined : group;
}

void declare_given_formula(const GivenFormula& formula, std::size_t index, Rule& rule) {
  Output& output = rule.outputs[index];
  if (output.kind == OutputKind::kShares) {
    throw InputError(
        backticked(output.name) + " is a choice, so it has no rate or mean for a formula to give.",
        "Output a comparison with one of its values.");
  }
  for (const GivenFormula::Parameter& parameter : formula.parameters) {
    if (parameter.is_optional || !inputs_named_by(rule, parameter.name).empty()) continue;
    throw InputError(fmt::format("the rule {} has no input {}.", backticked(rule.name),
                                 backticked(parameter.name)),
                     spelling_hint(parameter.name, names_in(rule.inputs)));
  }
  // With no point in the rule's body, no walk evaluates it.
  output.formula.emplace();
  std::erase_if(rule.formula_points, [&](FormulaPoint point) { return point.output == index; });
}

PlainValue effective_value(const Rule& rule, const Inputs& inputs, std::size_t index) {
  const Input& input = rule.inputs[index];
  return describe_input(rule, input,
                        input.is_list() ? effective_list(rule, inputs, index)
                                        : InputValue{effective_input(rule, inputs, index)});
}

// An input with no value is left out of a group, or where its parameter is optional.
GivenFormula::Point point_of(const GivenFormula& formula, const Batch::Entry& entry) {
  GivenFormula::Point point{entry.source.id};
  const Rule& rule = entry.rule;
  for (const GivenFormula::Parameter& parameter : formula.parameters) {
    for (const std::size_t index : inputs_named_by(rule, parameter.name)) {
      const std::string& name = rule.inputs[index].name;
      const bool is_in_group = name.size() > parameter.name.size();
      try {
        PlainValue value = effective_value(rule, entry.source.inputs, index);
        point.inputs.push_back({is_in_group ? name : parameter.name, std::move(value)});
      } catch (InputError& error) {
        if (is_in_group || parameter.is_optional) continue;
        error.add_context("in the case " + printable(point.id) + ":");
        throw;
      }
    }
  }
  return point;
}

}  // namespace

void declare_given_formulas(std::span<const GivenFormula> formulas, std::span<Scenario> scenarios) {
  for (const GivenFormula& formula : formulas) {
    reading_setting("formulas", formula.output, [&] {
      bool is_used = false;
      for (Scenario& scenario : scenarios) {
        const std::optional<std::size_t> output = output_of(*scenario.rule, formula);
        if (!output) continue;
        auto rule = std::make_shared<Rule>(*scenario.rule);
        declare_given_formula(formula, *output, *rule);
        scenario.rule = std::move(rule);
        is_used = true;
      }
      if (!is_used) output_named(*scenarios.front().rule, formula.output);  // for its error
    });
  }
}

GivenValues::GivenValues(std::span<const GivenFormula> formulas, const Batch& batch,
                         const Control& control)
    : formulas_(formulas), values_(formulas.size(), std::vector<double>(batch.size())) {
  // A caller may have to cross to another thread for each call.
  constexpr std::size_t kCasesAtOnce = 256;
  for (std::size_t which = 0; which < formulas.size(); ++which) {
    const GivenFormula& formula = formulas[which];
    for (std::size_t next = 0; next < batch.size();) {
      control.throw_if_stopped();
      std::vector<std::size_t> cases;
      std::vector<GivenFormula::Point> points;
      for (; next < batch.size() && cases.size() < kCasesAtOnce; ++next) {
        const Batch::Entry entry = batch[next];
        if (!output_of(entry.rule, formula)) continue;
        cases.push_back(next);
        points.push_back(
            reading_setting("formulas", formula.output, [&] { return point_of(formula, entry); }));
      }
      const std::vector<double> values = formula.values(points);
      for (std::size_t i = 0; i < cases.size(); ++i) values_[which][cases[i]] = values.at(i) + 0.0;
    }
  }
}

void GivenValues::apply(std::size_t index, const Rule& rule, Evaluation& evaluation) const {
  for (std::size_t which = 0; which < formulas_.size(); ++which) {
    const std::optional<std::size_t> output = output_of(rule, formulas_[which]);
    if (output) evaluation.set_formula(*output, values_[which][index]);
  }
}

}  // namespace truehit
