// Closed forms that a caller computes itself, judged in place of a rule's `formula`.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/evaluate/control.h"
#include "engine/evaluate/describe.h"
#include "engine/scenario/scenario.h"

namespace truehit {

class Batch;
class Evaluation;

struct GivenFormula {
  // One that has no input of its name is left out if it is optional, and is otherwise an error.
  // A name that starts dotted inputs, as `target` does `target.hp`, stands for them all.
  struct Parameter {
    std::string name;
    bool is_optional = false;
  };

  // A case, with the inputs that the parameters name. Defaults are filled in.
  struct Point {
    std::string id;
    std::vector<NamedInput> inputs;
  };

  std::string output;
  std::vector<Parameter> parameters;
  // Gives a finite number for each point. It is called before any case is rolled, in their order.
  std::function<std::vector<double>(std::span<const Point>)> values;
};

// Gives each rule that has a formula's output a stand-in for that formula, so that its tests are
// counted. Throws an InputError if no rule has the output, or if one cannot take the formula.
void declare_given_formulas(std::span<const GivenFormula> formulas, std::span<Scenario> scenarios);

// What the formulas come to in every case of a batch.
class GivenValues {
 public:
  GivenValues(std::span<const GivenFormula> formulas, const Batch& batch, const Control& control);

  // For the batch's case `index`, once the rule's own formulas are evaluated.
  void apply(std::size_t index, const Rule& rule, Evaluation& evaluation) const;

 private:
  std::span<const GivenFormula> formulas_;
  std::vector<std::vector<double>> values_;  // of each formula, by case
};

}  // namespace truehit
