#include "engine/commands/fit/predictor.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "engine/evaluate/evidence.h"
#include "engine/evaluate/scheduler.h"
#include "engine/methods/program/bind.h"
#include "engine/methods/reference/reference.h"
#include "engine/scenario/lookup.h"
#include "engine/scenario/values.h"
#include "engine/text/strings.h"

namespace truehit::fitting {
namespace {

constexpr std::size_t kCrossChecks = 12;

}  // namespace

double Prediction::chance_of(Interval values) const {
  double inside = 0;
  bool is_all = !table.empty();
  for (const Outcome& outcome : table) {
    if (values.contains(outcome.value)) inside += outcome.probability;
    is_all = is_all && values.contains(outcome.value);
  }
  return is_all ? 1 : std::min(inside, 1.0);
}

double Prediction::chance_of(double value) const {
  const double slack = std::min(std::abs(value) * 1e-12, 0.25);
  return chance_of(Interval{value - slack, value + slack});
}

Predictor::Predictor(const Hypothesis& hypothesis, const Observations& seen, SolverGate& solver,
                     bool always_solve)
    : hypothesis_(hypothesis),
      rule_(*hypothesis.rule),
      seen_(seen),
      solver_(solver),
      has_closed_form_(!always_solve && seen.kind == OutputKind::kRate &&
                       rule_.outputs[hypothesis.output].formula),
      column_of_input_(rule_.inputs.size()),
      every_situation_(seen.situations()) {
  std::iota(every_situation_.begin(), every_situation_.end(), 0U);
  const Log& log = seen.log;
  for (std::size_t column = 0; column < log.columns.size(); ++column) {
    const std::optional<std::size_t> index = find_input(rule_, log.columns[column].input);
    if (!index) continue;
    const Input& input = rule_.inputs[*index];
    const auto parse = [&](const std::string& cell) -> std::optional<InputValue> {
      if (cell.empty()) return hypothesis.inputs[*index];
      return parse_input(
          rule_, input,
          input.is_list() ? cell : plain_cell(cell, input.type.kind, log.decimal_mark));
    };
    columns_.push_back({column, *index, log.parse_cells(log.columns[column], parse)});
    column_of_input_[*index] = column;
  }
  for (const std::size_t input : hypothesis.varied) {
    if (column_of_input_[input]) continue;
    throw InputError(fmt::format(
        "the cases of {} differ in {}, and {} has no column for it. Give it one value with --set.",
        backticked(hypothesis.name), backticked(rule_.inputs[input].name), log.facts.name));
  }
  for (const std::size_t input : hypothesis.changed) {
    if (!column_of_input_[input]) continue;
    throw InputError(fmt::format("--against {}: the log's own column sets {}.",
                                 printable(hypothesis.name), backticked(rule_.inputs[input].name)));
  }
}

bool Predictor::has_cell(std::uint32_t row, std::size_t input) const {
  const std::optional<std::size_t> column = column_of_input_[input];
  return column && !seen_.log.columns[*column].cells[seen_.log.codes[row][*column]].text.empty();
}

std::vector<std::uint32_t> Predictor::some_situations(std::size_t most) const {
  std::vector<std::uint32_t> some(std::min(most, seen_.situations()));
  for (std::size_t i = 0; i < some.size(); ++i) {
    some[i] = static_cast<std::uint32_t>(i * seen_.situations() / some.size());
  }
  return some;
}

Inputs Predictor::inputs_at(const Point& point) const {
  Inputs inputs = hypothesis_.inputs;
  for (std::size_t i = 0; i < point.size(); ++i) {
    inputs[hypothesis_.unknowns[i].input] = InputValue{point[i]};
  }
  return inputs;
}

void Predictor::enter(std::uint32_t situation, Inputs& inputs) const {
  const std::span<const std::uint32_t> codes = seen_.log.codes[seen_.in(situation).front().row];
  for (const InputColumn& column : columns_)
    inputs[column.input] = column.values[codes[column.column]];
}

void Predictor::predict_one(const Inputs& inputs, Prediction& prediction) const {
  std::vector<std::uint32_t>& read = prediction.inputs_read;
  read.clear();
  if (has_closed_form_) {
    const double chance = *closed_forms(rule_, inputs, read)[hypothesis_.output];
    prediction.table = {{0, 1 - chance}, {1, chance}};
    // One that has left 0..1 lacks a cap that the rule's draw has.
    if (chance >= 0 && chance <= 1) return;
  }
  const Program program = bind_case(rule_, inputs);
  read.insert(read.end(), program.inputs_read.begin(), program.inputs_read.end());
  const std::atomic<bool> never = false;
  ExactSolution solution = solver_.solve(program, never).value();
  ExactOutput& solved = solution.outputs[hypothesis_.output];
  const auto refuse = [&](std::string_view why) {
    throw InputError(fmt::format("the chance of a value of {} cannot be worked out: {}",
                                 backticked(rule_.outputs[hypothesis_.output].name), why));
  };
  if (!solved.solved()) {
    refuse(solved.unsolved.spelled() +
           (seen_.kind == OutputKind::kRate ? ". Give the output a `formula`." : "."));
  }
  if (solved.given > 0 && solved.table.empty())
    refuse("it is continuous. Round it as the log does.");
  if (solution.cut_off.value_or(0) > kHarmlessCutOff) refuse("a loop's limit cuts trials off.");
  prediction.table = std::move(solved.table);
  if (seen_.kind != OutputKind::kShares) return;
  for (Outcome& outcome : prediction.table) {
    const std::string& word = rule_.symbols[static_cast<Symbol>(outcome.value)];
    outcome.value =
        static_cast<double>(std::ranges::find(seen_.choices, word) - seen_.choices.begin());
  }
}

void Predictor::predict(std::span<const std::uint32_t> situations, const Point& point,
                        const Visit& visit) const {
  const std::size_t chunk_size = has_closed_form_ ? 64 : 4;
  const std::size_t chunks = (situations.size() + chunk_size - 1) / chunk_size;
  std::vector<std::string> errors(chunks);
  std::atomic<std::size_t> failed_chunk = chunks;
  const auto work = [&](std::size_t chunk) {
    if (chunk > failed_chunk) return;  // an earlier error would be the one to report
    Inputs inputs = inputs_at(point);
    Prediction prediction;
    const auto rest = situations.subspan(chunk * chunk_size);
    for (const std::uint32_t situation : rest.first(std::min(chunk_size, rest.size()))) {
      enter(situation, inputs);
      try {
        predict_one(inputs, prediction);
      } catch (const InputError& error) {
        errors[chunk] = fmt::format("{}:{}: in this row:\n{}", seen_.log.facts.name,
                                    seen_.line_of(situation), error.what());
        failed_chunk = chunk;
        return;
      }
      visit(situation, prediction);
    }
  };
  chunks == 1 ? work(0) : for_each_index(chunks, work);
  for (const std::string& error : errors) {
    if (!error.empty()) throw InputError(error);
  }
}

std::optional<FormulaMismatch> Predictor::cross_check(const Point& point) const {
  if (!has_closed_form_) return std::nullopt;
  Inputs inputs = inputs_at(point);
  Prediction prediction;
  for (const std::uint32_t situation : some_situations(kCrossChecks)) {
    enter(situation, inputs);
    predict_one(inputs, prediction);
    const double formula = prediction.chance_of(1.0);
    std::optional<double> exact;
    try {
      exact = solve_exactly(bind_case(rule_, inputs), {.seconds = 0.05})
                  .outputs[hypothesis_.output]
                  .mean;
    } catch (const InputError&) {
      continue;  // such as an input that only another output reads, which the log need not have
    }
    if (exact && std::abs(*exact - formula) > analytic_slack(*exact)) {
      return FormulaMismatch{seen_.line_of(situation), formula, *exact};
    }
  }
  return std::nullopt;
}

}  // namespace truehit::fitting
