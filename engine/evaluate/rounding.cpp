#include "engine/evaluate/rounding.h"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <functional>

#include "engine/methods/reference/reference.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

// Sets this thread's direction of rounding while it lives.
class DirectedRounding {
 public:
  explicit DirectedRounding(int direction) {
    std::feholdexcept(&before_);
    std::fesetround(direction);
  }
  DirectedRounding(const DirectedRounding&) = delete;
  DirectedRounding& operator=(const DirectedRounding&) = delete;
  ~DirectedRounding() { std::fesetenv(&before_); }

 private:
  std::fenv_t before_{};
};

// Moves a number that was rounded when it was read, such as 0.3, by its last bits. Neighbours move
// by different amounts, so that their difference moves too.
void nudge(double& number) {
  const auto bits = std::bit_cast<std::uint64_t>(number);
  if (number == std::floor(number) || std::countr_zero(bits) >= 24) return;
  number = std::bit_cast<double>(bits + 1 + bits % 3);
}

void nudge(Expr& expr) {
  if (expr.kind == ExprKind::kConstant) nudge(expr.number);
  for (Expr& operand : expr.operands) nudge(operand);
}

void nudge(std::vector<Statement>& block) {
  for (Statement& statement : block) {
    nudge(statement.value);
    nudge(statement.body);
    nudge(statement.otherwise);
  }
}

void nudge(Rule& rule, Inputs& inputs) {
  nudge(rule.body);
  for (Function& function : rule.functions) {
    nudge(function.body);
    nudge(function.result);
  }
  for (Output& output : rule.outputs) {
    if (output.formula) nudge(output.formula->value);
  }
  for (Input& input : rule.inputs) {
    if (input.default_value) nudge(input.default_value->value);
  }
  for (std::optional<InputValue>& input : inputs) {
    if (!input) continue;
    nudge(input->scalar);
    for (double& cell : input->cells) nudge(cell);
  }
}

using Recompute = std::function<double(const Rule&, const Inputs&, bool is_nudged)>;

Interval reach_of(const Rule& rule, const Inputs& inputs, double value, const Recompute& again) {
  Interval reach{value, value};
  const auto include = [&](double other) {
    reach = {std::min(reach.low, other), std::max(reach.high, other)};
  };
  try {
    for (const int direction : {FE_DOWNWARD, FE_UPWARD}) {
      const DirectedRounding rounding(direction);
      include(again(rule, inputs, false));
      // 1 - 0.5^2000 is 1 in both directions.
      if (value == 1 && std::fetestexcept(FE_UNDERFLOW) != 0) include(1 - 0x1p-53);
    }
    // No operation rounds in 1 - 0.7 - 0.3, yet all that is left of it is rounding error.
    if (value != 0 && std::abs(value) < 1e-9) {
      Rule other_rule = rule;
      Inputs other_inputs = inputs;
      nudge(other_rule, other_inputs);
      include(again(other_rule, other_inputs, true));
    }
  } catch (const InputError&) {
    return {};  // it is within rounding error of a fault, and so of any value
  }
  return reach;
}

}  // namespace

Interval reach_of_formula(const Rule& rule, const Inputs& inputs, std::size_t output,
                          double value) {
  if (rule.outputs[output].formula->value.kind == ExprKind::kConstant) return {value, value};
  return reach_of(rule, inputs, value, [&](const Rule& version, const Inputs& values, bool) {
    return closed_forms(version, values)[output].value_or(value);
  });
}

Interval reach_of_query(const Rule& rule, const Inputs& inputs, const Query& query, double value) {
  return reach_of(rule, inputs, value,
                  [&](const Rule& version, const Inputs& values, bool is_nudged) {
                    Query asked = query;
                    if (is_nudged) nudge(asked.formula.value);
                    return evaluate_query(version, values, asked);
                  });
}

}  // namespace truehit
