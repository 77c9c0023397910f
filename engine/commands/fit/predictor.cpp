#include "engine/commands/fit/predictor.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>

#include "engine/evaluate/scheduler.h"
#include "engine/scenario/values.h"
#include "engine/text/strings.h"

namespace truehit::fitting {
namespace {

Settings with_budget_share(Settings settings, double share) {
  settings.budget.seconds *= share;
  return settings;
}

}  // namespace

double chance_within(const Chances& chances, Interval values) {
  const auto first = std::ranges::lower_bound(chances.table, values.low, {}, &Outcome::value);
  const auto end = std::ranges::upper_bound(chances.table, values.high, {}, &Outcome::value);
  if (first != end && end - first == std::ssize(chances.table)) return 1;
  double inside = 0;
  for (auto outcome = first; outcome < end; ++outcome) inside += outcome->probability;
  return std::min(inside, 1.0);
}

double chance_of(const Chances& chances, double value) {
  const double slack = std::min(std::abs(value) * 1e-12, 0.25);
  return chance_within(chances, {value - slack, value + slack});
}

Predictor::Predictor(const Hypothesis& hypothesis, const Observations& seen,
                     const Settings& settings, const Control& control, bool always_solve)
    : hypothesis_(hypothesis),
      rule_(*hypothesis.rule),
      seen_(seen),
      settings_(settings),
      evaluator_(settings, control),
      control_(control),
      uses_formula_(!always_solve && seen.kind == OutputKind::kRate &&
                    hypothesis.outcome().formula) {
  const Log& log = seen.log;
  for (std::size_t column = 0; column < log.columns.size(); ++column) {
    const std::optional<std::size_t> index = find_input(rule_, log.columns[column].input);
    if (!index) continue;
    const Input& input = rule_.inputs[*index];
    const auto parse = [&](const std::string& cell) -> std::optional<InputValue> {
      if (cell.empty()) return hypothesis.inputs[*index];
      return parse_input(
          rule_, input,
          input.is_list() ? cell : plain_cell(cell, input.type.kind, log.decimal_mark),
          Fractions::kRefused);
    };
    columns_[*index] = {column, log.parse_cells(log.columns[column], parse)};
  }
  for (const std::size_t input : hypothesis.varied) {
    if (columns_.contains(input)) continue;
    throw InputError(fmt::format("the cases of {} differ in {}, and {} has no column for it.",
                                 backticked(hypothesis.name), backticked(rule_.inputs[input].name),
                                 log.facts.name),
                     "Give it one value with " + setting("set") + ".");
  }
  for (const std::size_t input : hypothesis.changed) {
    if (!columns_.contains(input)) continue;
    throw InputError(
        setting("against", printable(hypothesis.name)) +
        fmt::format(": the log's own column sets {}.", backticked(rule_.inputs[input].name)));
  }
}

Predictor::Predictor(const Predictor& other, double budget_share)
    : hypothesis_(other.hypothesis_),
      rule_(other.rule_),
      seen_(other.seen_),
      settings_(other.settings_),
      evaluator_(with_budget_share(settings_, budget_share), other.control_),
      control_(other.control_),
      uses_formula_(other.uses_formula_),
      has_whole_budget_(false),
      columns_(other.columns_) {}

bool Predictor::has_cell(std::uint32_t row, std::size_t input) const {
  if (!columns_.contains(input)) return false;
  const std::size_t column = columns_.at(input).column;
  return !seen_.log.columns[column].cells[seen_.log.codes[row][column]].text.empty();
}

std::vector<std::uint32_t> Predictor::situations(std::size_t most) const {
  std::vector<std::uint32_t> some(std::min(most, seen_.situations.size()));
  for (std::size_t i = 0; i < some.size(); ++i) {
    some[i] = static_cast<std::uint32_t>(i * seen_.situations.size() / some.size());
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

void Predictor::set_cells(std::uint32_t situation, Inputs& inputs) const {
  const std::span<const std::uint32_t> codes =
      seen_.log.codes[seen_.situations[situation].first_row];
  for (const auto& [input, cells] : columns_) inputs[input] = cells.values[codes[cells.column]];
}

Chances Predictor::chances_in(std::uint32_t situation, Inputs& inputs) const {
  set_cells(situation, inputs);
  const auto in_row = [&](const InputError& error) {
    return std::vector{Diagnostic{.place = {seen_.log.facts.name, seen_.line_of(situation)},
                                  .message = "in this row:",
                                  .related = error.diagnostics()}};
  };
  Chances chances;
  try {
    chances = evaluator_.chances(rule_, inputs, hypothesis_.output, uses_formula_);
  } catch (const UnsolvedError& error) {
    throw UnsolvedError(in_row(error));
  } catch (const InputError& error) {
    throw InputError(in_row(error));
  }
  if (seen_.kind != OutputKind::kShares) return chances;
  for (Outcome& outcome : chances.table) {
    const std::string& word = rule_.symbols[static_cast<Symbol>(outcome.value)];
    outcome.value =
        static_cast<double>(std::ranges::find(seen_.choices, word) - seen_.choices.begin());
  }
  std::ranges::sort(chances.table, {}, &Outcome::value);
  return chances;
}

void Predictor::predict(std::span<const std::uint32_t> situations, const Point& point,
                        const Visit& visit) const {
  const std::size_t chunk_size = uses_formula_ ? 64 : 4;
  const std::size_t chunks = (situations.size() + chunk_size - 1) / chunk_size;
  std::vector<std::exception_ptr> errors(chunks);
  std::atomic<std::size_t> failed_chunk = chunks;
  std::atomic<std::uint64_t> done = 0;
  // A search cannot know how many values of the unknowns it will try.
  const auto measure = [&] {
    return point.empty() ? Progress{"row", done, situations.size()} : Progress{"value", passes_};
  };
  const auto work = [&](std::size_t chunk) {
    if (chunk > failed_chunk) return;  // an earlier error would be the one to report
    Inputs inputs = inputs_at(point);
    const std::size_t first = chunk * chunk_size;
    const std::size_t end = std::min(first + chunk_size, situations.size());
    try {
      for (std::size_t i = first; i < end; ++i) visit(i, chances_in(situations[i], inputs));
    } catch (const InputError&) {
      errors[chunk] = std::current_exception();
      failed_chunk = chunk;
    }
    done += end - first;
    progress_.offer(measure);
  };
  ++passes_;
  chunks == 1 ? work(0) : for_each_index(chunks, work);
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

std::optional<FormulaMismatch> Predictor::cross_check(const Point& point) const {
  constexpr std::size_t kCrossChecks = 12;
  if (!uses_formula_) return std::nullopt;
  Evaluator brief({.threads = 1, .budget = {.seconds = 0.05}}, control_);
  const Quantity rate{hypothesis_.output};
  Inputs inputs = inputs_at(point);
  for (const std::uint32_t situation : situations(kCrossChecks)) {
    const double formula = chance_of(chances_in(situation, inputs), 1);
    try {
      const Reading exact = brief.read(rule_, inputs, {&rate, 1}, {.formula = false}).front();
      if (!exact.is_sound() || exact.range().contains(formula)) continue;
      return FormulaMismatch{seen_.line_of(situation), formula, exact.value};
    } catch (const InputError&) {
      continue;  // the log need not have an input that only another output reads
    }
  }
  return std::nullopt;
}

}  // namespace truehit::fitting
