// Walks a rule's text with draws that the test chooses.
#pragma once

#include <cmath>
#include <initializer_list>
#include <utility>

#include "engine/methods/reference/reference.h"
#include "tests/support/catch.h"
#include "tests/support/rule_text.h"

namespace truehit::test {

using Outputs = std::vector<std::optional<double>>;

// Gives the listed values in turn, and notes each draw's arguments.
struct Script : DrawSource {
  explicit Script(std::vector<double> to_give = {}) : values(std::move(to_give)) {}

  double draw(const Expr& /*site*/, double a, double b) override {
    asked.push_back(a);
    seconds.push_back(b);
    return values.at(asked.size() - 1);
  }

  std::vector<double> values;
  std::vector<double> asked;
  std::vector<double> seconds;
};

inline Trial walk(const std::string& text, Inputs inputs = {}, std::vector<double> draws = {}) {
  const Rule rule = rule_from(text);
  inputs.resize(rule.inputs.size());
  Script script(std::move(draws));
  Trial trial = walk_trial(rule, inputs, script);
  CHECK(script.asked.size() == script.values.size());
  return trial;
}

inline Outputs forms_of(const std::string& text) {
  const Rule rule = rule_from(text);
  return closed_forms(rule, Inputs(rule.inputs.size()));
}

inline void check_values(std::initializer_list<std::pair<std::string, double>> cases) {
  for (const auto& [text, expected] : cases) {
    INFO(text);
    CHECK(walk("output x = " + text).outputs.at(0).value_or(NAN) == expected);
  }
}

}  // namespace truehit::test
