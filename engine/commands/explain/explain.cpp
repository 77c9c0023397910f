#include "engine/commands/explain/explain.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <numeric>
#include <utility>

#include "engine/commands/subject.h"
#include "engine/evaluate/evaluator.h"
#include "engine/evaluate/scheduler.h"
#include "engine/evaluate/verdicts.h"
#include "engine/methods/reference/reference.h"
#include "engine/text/error.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

// Behind each term that is not solved, unless the subject gives its own number.
constexpr std::uint64_t kExplainTrials = 1'000'000;

void classify_inputs(const Rule& rule, const Inputs& inputs, Explanation& explanation) {
  Inputs read(inputs.size());
  Inputs unread = inputs;
  Inputs defaults(inputs.size());
  Evaluation evaluation(rule, inputs);
  for (const std::size_t index : evaluation.program().inputs_read) {
    if (inputs[index]) {
      std::swap(read[index], unread[index]);
    } else if (rule.inputs[index].is_list()) {
      defaults[index] = effective_list(rule, inputs, index);
    } else {
      defaults[index] = InputValue{effective_input(rule, inputs, index)};
    }
  }
  explanation.inputs = describe_inputs(rule, read);
  explanation.unread = describe_inputs(rule, unread);
  explanation.defaults = describe_inputs(rule, defaults);
}

// Stands among the outputs for a name that holds a list or a record.
constexpr std::size_t kListTerm = std::numeric_limits<std::size_t>::max();

// Gives the rule an output for each top-level scalar, and lists all its outputs in written order.
std::vector<std::size_t> expose_terms(Rule& rule) {
  std::vector<std::size_t> order;
  std::vector<Statement> added;
  for (const Statement& statement : rule.body) {
    const ValueKind type = statement.value.type;
    if (statement.kind == StatementKind::kOutput) order.push_back(statement.index);
    if (statement.kind != StatementKind::kDeclare) continue;
    if (!is_scalar(type)) {
      order.push_back(kListTerm);
      continue;
    }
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

Term term_of(const OutputResult& output) {
  Term term{.name = output.name, .kind = output.kind, .distribution = output.distribution};
  // A formula is only a claim about the rule. It is finer than a sample, until that refutes it.
  Figure figure = output.figure;
  const Mismatch refutation =
      figure.exact ? Mismatch::kExactAndFormula : Mismatch::kSimulationAndFormula;
  if (std::ranges::count(output.mismatches, refutation) > 0) {
    term.refuted_formula = std::exchange(figure.formula, std::nullopt);
  }
  if (output.given_chance == 0) figure = {};
  term.mean = figure.best();
  term.basis = figure.basis();
  term.is_rounded = output.figure.rounded_formula;
  term.differs = output.verdict == Verdict::kDiffers;
  for (const Share& share : output.shares) {
    term.basis = share.figure.basis();
    if (share.figure.best() > 0) term.shares.push_back(share);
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

Explanation explain_case(Evaluator& evaluator, const Rule& rule, const Case& source, Levels levels,
                         Methods rolling, unsigned traces, const Control& control) {
  Explanation explanation{.id = source.id};
  classify_inputs(rule, source.inputs, explanation);

  Rule exposed = rule;
  const std::vector<std::size_t> order = expose_terms(exposed);
  Evaluation evaluation(exposed, source.inputs);
  evaluation.evaluate_formulas();
  evaluator.solve_exactly(evaluation);
  rolling.key = stream_key(source.seed, source.id);
  evaluator.roll(evaluation, rolling);
  explanation.trials = evaluation.tally().trials;
  explanation.trials_lowered = explanation.trials < rolling.trials;
  explanation.cut_off = evaluation.cut_off().biases();
  explanation.cut_off_advice = evaluation.cut_off().advice;

  unsigned tests = 0;
  for (const Output& output : exposed.outputs) tests += count_tests(output, true);
  levels.test /= tests;
  const std::vector<OutputResult> outputs = evaluation.judge_outputs(levels);
  // A name's value must not stand beside an output of that name whose `given` withholds it.
  const auto is_withheld = [&](const std::string& name) {
    return std::ranges::any_of(outputs, [&](const OutputResult& output) {
      return output.name == name &&
             (output.given_chance ? output.given_chance == 0 : source.trials > 0 && output.n == 0);
    });
  };
  explanation.traced = trace_trials(rule, source, traces, control);
  auto list = explanation.traced.lists.begin();
  for (const std::size_t index : order) {
    if (index == kListTerm) {
      (list++)->terms_above = explanation.terms.size();
      continue;
    }
    if (index >= rule.outputs.size() && is_withheld(outputs[index].name)) continue;
    explanation.terms.push_back(term_of(outputs[index]));
    explanation.terms.back().is_output = index < rule.outputs.size();
  }
  return explanation;
}

}  // namespace

ExplainResult explain(const ExplainRequest& request, const Settings& settings,
                      const Control& control) {
  if (request.traces > kMaxTraces) {
    throw InputError(setting("trace") + " is past the limit of " + count_text(kMaxTraces) + ".");
  }
  Subject subject = request.subject;
  subject.trials = subject.trials.value_or(kExplainTrials);
  const std::vector<ChosenCase> cases =
      choose_cases(load_subject(subject, settings, control), request.case_name);
  const Levels levels{settings.alpha / static_cast<double>(cases.size()), 1 - settings.confidence};

  Evaluator evaluator(settings, control);
  ProgressReporter reporter(control);
  ExplainResult result;
  std::atomic<std::uint64_t> trials_done = 0;
  const auto rolled = [&](std::uint64_t trials) {
    trials_done += trials;
    reporter.offer([&] {
      Progress progress{"case", result.cases.size(), cases.size()};
      const double all = static_cast<double>(*subject.trials) * static_cast<double>(cases.size());
      if (all > 0) progress.fraction = static_cast<double>(trials_done) / all;
      return progress;
    });
  };
  const Methods rolling{.trials = *subject.trials,
                        .rolled = rolled,
                        .seconds = request.subject.trials ? 0 : settings.trial_seconds};
  with_threads(settings.thread_count(), [&] {
    for (const ChosenCase& chosen : cases) {
      within("in the case " + printable(chosen.source.id) + ":", [&] {
        result.cases.push_back(explain_case(evaluator, *chosen.rule, chosen.source, levels, rolling,
                                            request.traces, control));
      });
      rolled(0);
    }
  });
  return result;
}

}  // namespace truehit
