#include "engine/commands/simulate/simulate.h"

#include "engine/commands/fit/hypothesis.h"
#include "engine/methods/reference/reference.h"
#include "engine/scenario/values.h"
#include "engine/text/csv_writer.h"
#include "engine/text/numbers.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

std::string simulated_header(const Rule& rule, const Output& output) {
  const std::string key = column_key(output.name);
  const bool is_taken = key == kTrialsColumn || key == kSimulatedColumn ||
                        find_name(names_in(rule.inputs), output.name);
  return (is_taken ? std::string(kOutputPrefix) : "") + output.name;
}

Trial simulated_trial(const Rule& rule, const Case& rolled, DrawSource& draws) {
  try {
    Trial trial = walk_trial(rule, rolled.inputs, draws);
    if (trial.cut_off)
      throw InputError("a loop's limit cut a trial off, which would bias the log.");
    return trial;
  } catch (Error& error) {
    error.add_context("in the case " + rolled.id + ":");
    throw;
  }
}

}  // namespace

void simulate(const SimulateRequest& request, const Settings& settings, const Control& control,
              std::ostream& out) {
  const std::uint64_t rows = request.rows;
  if (rows < 1 || rows > kMaxLogRows) {
    throw InputError(setting("rows") + ": expected a whole number from 1 to " +
                     count_text(kMaxLogRows) + ".");
  }
  const Scenario scenario = load_one_scenario(request.subject, settings, control);
  const Rule& rule = *scenario.rule;
  const fitting::Hypothesis shared = fitting::hypothesis_of(scenario);
  CsvWriter csv(out);
  for (const std::string& symbol : rule.symbols) csv.expect(symbol);
  std::vector<std::size_t> columns;
  for (std::size_t input = 0; input < rule.inputs.size(); ++input) {
    if (shared.varied.contains(input) ||
        (shared.inputs[input] && !rule.inputs[input].default_value)) {
      columns.push_back(input);
      csv.text(rule.inputs[input].name);
    }
  }
  for (const Output& output : rule.outputs) csv.text(simulated_header(rule, output));
  csv.text(kSimulatedColumn).end_row();

  const auto draws = make_reference_draws(stream_key(scenario.seed, scenario.name));
  const std::size_t cases = scenario.case_count();
  const auto any_case = [&] {
    const auto last = static_cast<double>(cases - 1);
    return static_cast<std::size_t>(draws->draw({.draw = Draw::kRandint}, 0, last));
  };
  ProgressReporter progress(control);
  for (std::uint64_t row = 0; row < rows; ++row) {
    control.throw_if_stopped();
    progress.offer([&] { return Progress{"row", row, rows}; });
    const Case rolled = scenario.make_case(row < rows - rows % cases ? row % cases : any_case());
    const Trial trial = simulated_trial(rule, rolled, *draws);
    for (const std::size_t input : columns) {
      const std::optional<InputValue>& value = rolled.inputs[input];
      csv.text(value ? input_text(rule, rule.inputs[input], *value) : "");
    }
    for (std::size_t output = 0; output < rule.outputs.size(); ++output) {
      const std::optional<double> value = trial.outputs[output];
      const bool is_choice = value && rule.outputs[output].kind == OutputKind::kShares;
      is_choice ? csv.text(rule.symbols[static_cast<Symbol>(*value)]) : csv.number(value);
    }
    csv.text("truehit").end_row();
  }
}

}  // namespace truehit
