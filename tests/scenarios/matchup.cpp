#include "tests/scenarios/matchup.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

#include "engine/methods/program/bind.h"
#include "engine/methods/reference/reference.h"
#include "engine/rule/faults.h"
#include "engine/scenario/values.h"

namespace truehit::test {
namespace {

template <typename T>
T present(const std::optional<T>& value, std::string_view name) {
  if (!value) {
    throw std::logic_error("nothing for " + std::string(name));
  }
  return *value;
}

}  // namespace

Matchup& Matchup::set(std::string_view input, double value) {
  const std::size_t index = present(find_input(*rule_, input), input);
  if (!fits(rule_->inputs[index].type, value)) {
    throw std::logic_error(std::string(input) + " cannot be " + std::to_string(value));
  }
  inputs_[index] = InputValue{value, {}};
  solution_.clear();
  return *this;
}

Matchup& Matchup::set(std::string_view input, std::string_view text) {
  const std::size_t index = present(find_input(*rule_, input), input);
  inputs_[index] = parse_input(*rule_, rule_->inputs[index], text);
  solution_.clear();
  return *this;
}

double Matchup::formula(std::string_view output) const {
  return present(closed_forms(*rule_, inputs_).at(output_index(output)), output);
}

double Matchup::exact(std::string_view output) {
  return present(solved(output).mean, output);
}

double Matchup::share(std::string_view output, std::string_view choice) {
  const auto symbol = std::ranges::find(rule_->symbols, choice);
  if (symbol == rule_->symbols.end()) {
    throw std::logic_error("no choice " + std::string(choice));
  }
  return solved(output).probability(static_cast<double>(symbol - rule_->symbols.begin()));
}

double Matchup::distance(std::string_view output, const Chances& expected) {
  std::map<double, double> difference(expected.begin(), expected.end());
  for (const Outcome& outcome : solved(output).table) {
    difference[outcome.value] -= outcome.probability;
  }
  double largest = 0;
  for (const auto& [value, gap] : difference) {
    largest = std::max(largest, std::abs(gap));
  }
  return largest;
}

std::string Matchup::describe() const {
  std::string text = rule_->name;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    if (const std::optional<InputValue>& value = inputs_[i]) {
      const Input& input = rule_->inputs[i];
      text += " --set '" + input.name + "=" + input_text(*rule_, input, *value) + "'";
    }
  }
  return text;
}

std::size_t Matchup::output_index(std::string_view output) const {
  const auto found = std::ranges::find(rule_->outputs, output, &Output::name);
  return static_cast<std::size_t>(found - rule_->outputs.begin());
}

const ExactOutput& Matchup::solved(std::string_view output) {
  if (solution_.empty()) {
    solution_ = solve_exactly(bind_case(*rule_, inputs_)).outputs;
  }
  const ExactOutput& result = solution_.at(output_index(output));
  if (!result.solved()) {
    throw std::logic_error(std::string(output) + " is unsolved: " + result.unsolved.spelled());
  }
  return result;
}

}  // namespace truehit::test
