#include "engine/commands/explain/explain.h"

#include <algorithm>
#include <numeric>

#include "engine/commands/run/run.h"
#include "engine/evaluate/describe.h"
#include "engine/methods/program/bind.h"
#include "engine/methods/reference/reference.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

void sort_inputs(const Rule& rule, const Inputs& inputs, Explanation& explanation) {
  Inputs read(inputs.size());
  Inputs unread = inputs;
  Inputs defaults(inputs.size());
  for (const std::size_t index : bind_case(rule, inputs).inputs_read) {
    if (inputs[index]) {
      std::swap(read[index], unread[index]);
    } else {
      const bool is_list = rule.inputs[index].is_list();
      defaults[index] = InputValue{is_list ? 0 : effective_input(rule, inputs, index)};
    }
  }
  explanation.inputs = describe_inputs(rule, read);
  explanation.unread = describe_inputs(rule, unread);
  explanation.defaults = describe_inputs(rule, defaults);
}

// Gives the rule an output for each top-level name, and lists all its outputs in written order.
std::vector<std::size_t> expose_terms(Rule& rule) {
  std::vector<std::size_t> order;
  std::vector<Statement> added;
  for (const Statement& statement : rule.body) {
    const ValueKind type = statement.value.type;
    if (statement.kind == StatementKind::kOutput) order.push_back(statement.index);
    if (statement.kind != StatementKind::kDeclare || type >= ValueKind::kList) continue;
    order.push_back(rule.outputs.size());
    Output& output = rule.outputs.emplace_back(Output{.name = statement.text, .at = statement.at});
    output.kind = type == ValueKind::kBool     ? OutputKind::kRate
                  : type == ValueKind::kChoice ? OutputKind::kShares
                                               : OutputKind::kMean;
    if (type == ValueKind::kChoice) {
      output.choices.resize(rule.symbols.size());
      std::iota(output.choices.begin(), output.choices.end(), 0);
    }
    added.push_back({.kind = StatementKind::kOutput,
                     .index = static_cast<std::uint32_t>(order.back()),
                     .at = statement.at,
                     .value = {.kind = ExprKind::kLocal,
                               .type = type,
                               .random = true,
                               .index = statement.index,
                               .at = statement.at}});
  }
  rule.body.insert(rule.body.end(), added.begin(), added.end());
  return order;
}

CaseResult run_alone(const std::shared_ptr<const Rule>& rule, const Case& source) {
  Scenario scenario{.name = source.id,
                    .rule = rule,
                    .seed = source.seed,
                    .entries = {CaseEntry{.trials = source.trials}}};
  for (std::size_t index = 0; index < source.inputs.size(); ++index) {
    if (const auto& value = source.inputs[index]) scenario.assignments.push_back({index, *value});
  }
  CaseResult result = std::move(run({&scenario, 1}).cases.front());
  if (!result.error.empty()) throw TrialError(result.error);
  return result;
}

std::optional<double> take_figure(const Figure& figure, Basis& basis) {
  if (figure.exact || figure.empirical) basis = figure.exact ? Basis::kExact : Basis::kSimulation;
  return figure.exact ? figure.exact : figure.empirical;
}

Term term_of(const OutputResult& output) {
  Term term{.name = output.name, .kind = output.kind, .distribution = output.distribution};
  term.mean = take_figure(output.figure, term.basis);
  for (const Share& share : output.shares) {
    const double chance = take_figure(share.figure, term.basis).value_or(0);
    if (chance > 0) term.shares.push_back({share.choice, chance});
  }
  if (term.basis != Basis::kExact) return term;
  if (term.shares.size() == 1) term.fixed = term.shares.front().choice;
  if (term.kind == OutputKind::kRate && (term.mean == 0 || term.mean == 1)) {
    term.fixed = term.mean == 1;
  }
  if (term.distribution && term.distribution->table.size() == 1) {
    term.fixed = term.distribution->table.front().value;
  }
  return term;
}

}  // namespace

Explanation explain(const Rule& rule, const Case& source, std::size_t traced) {
  try {
    Explanation explanation{.id = source.id};
    sort_inputs(rule, source.inputs, explanation);

    const auto exposed = std::make_shared<Rule>(rule);
    const std::vector<std::size_t> order = expose_terms(*exposed);
    const CaseResult result = run_alone(exposed, source);
    for (const std::size_t index : order) {
      explanation.terms.push_back(term_of(result.outputs[index]));
      explanation.terms.back().is_output = index < rule.outputs.size();
    }
    explanation.trials = result.trials;
    explanation.cut_off = result.is_cut_off();
    explanation.sightings = watch_trials(rule, source, traced);
    return explanation;
  } catch (const InputError& error) {
    throw InputError("in the case " + source.id + ":\n" + error.what());
  }
}

}  // namespace truehit
