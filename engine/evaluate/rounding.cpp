#include "engine/evaluate/rounding.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>

#include "engine/methods/reference/reference.h"
#include "engine/text/error.h"

namespace truehit {
namespace {

// A number of few bits, such as 0.75, is taken to be free of rounding.
bool has_few_bits(double number) {
  return std::countr_zero(std::bit_cast<std::uint64_t>(number)) >= 24;
}

// The sides of a result on which the true value may lie.
struct Sides {
  bool below = false;
  bool above = false;
};

Sides side_of(double error) {
  return {error<0, error> 0};
}

// The C library does not say how it rounded. It is plain where a function has all but reached 0 or
// 1, since the true value is on the side that it came from.
Sides library_sides(Operator op, double a, double b, double result) {
  if (a == 0 || (op == Operator::kLog && a == 1)) return {};
  if (result == 0) return side_of(std::copysign(1.0, result));
  if (std::abs(result) != 1) return {!has_few_bits(result), !has_few_bits(result)};
  if (op == Operator::kPow) return side_of(result * std::log(std::abs(a)) * b);
  return side_of(op == Operator::kErf ? -a : op == Operator::kExp ? a : 0);
}

// The error of a sum is found by Knuth's two-sum, and that of a product by a fused multiply-add.
Sides true_sides(Operator op, double a, double b, double result) {
  if (op == Operator::kAdd || op == Operator::kSubtract) {
    const double added = op == Operator::kAdd ? b : -b;
    const double taken = result - a;
    return side_of((a - (result - taken)) + (added - taken));
  }
  if (op == Operator::kMultiply || op == Operator::kDivide) {
    if (result == 0) return side_of(a == 0 || b == 0 ? 0 : std::copysign(1.0, result));
    if (op == Operator::kMultiply) return side_of(std::fma(a, b, -result));
    return side_of(std::fma(-result, b, a) * std::copysign(1.0, b));
  }
  if (op == Operator::kSqrt) return side_of(std::fma(-result, result, a));
  const bool is_library =
      op == Operator::kPow || op == Operator::kExp || op == Operator::kLog || op == Operator::kErf;
  return is_library ? library_sides(op, a, b, result) : Sides{};
}

// Moves a number that was rounded when it was read, such as 0.3, by its last bits. Neighbours move
// by different amounts, so that their difference moves too.
void nudge(double& number) {
  const auto bits = std::bit_cast<std::uint64_t>(number);
  if (number == std::floor(number) || has_few_bits(number)) return;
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

void nudge(std::vector<Field>& fields) {
  for (Field& field : fields) {
    if (field.default_formula) nudge(field.default_formula->value);
    nudge(field.fields);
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
    nudge(input.fields);
  }
  for (std::optional<InputValue>& input : inputs) {
    if (!input) continue;
    nudge(input->scalar);
    for (double& cell : input->cells) nudge(cell);
  }
}

// Without a Reround, it is given the rule and the inputs with their numbers nudged.
using Recompute = std::function<double(const Rule&, const Inputs&, const Reround*)>;

Interval reach_of(const Rule& rule, const Inputs& inputs, double value, const Recompute& again) {
  Interval reach{value, value};
  const auto include = [&](double other) {
    reach = {std::min(reach.low, other), std::max(reach.high, other)};
  };
  try {
    for (const double towards : {-HUGE_VAL, HUGE_VAL}) {
      const Reround directed = [&](Operator op, double a, double b, double result) {
        const Sides sides = true_sides(op, a, b, result);
        // 1 - 0.5^2000 is 1 in both directions.
        if (value == 1 && result == 0 && (sides.below || sides.above)) include(1 - 0x1p-53);
        return (towards < 0 ? sides.below : sides.above) ? std::nextafter(result, towards) : result;
      };
      include(again(rule, inputs, &directed));
    }
    // No operation rounds in 1 - 0.7 - 0.3, yet all that is left of it is rounding error.
    if (value != 0 && std::abs(value) < 1e-9) {
      Rule other_rule = rule;
      Inputs other_inputs = inputs;
      nudge(other_rule, other_inputs);
      include(again(other_rule, other_inputs, nullptr));
    }
  } catch (const InputError&) {
    return {};  // it is within rounding error of a fault, and so of any value
  }
  return reach;
}

// A formula that the caller computed cannot be worked out again, so its value stands as it is. Only
// a 1 or a 0 may be no more than the nearest double to a chance.
Interval reach_of_given(double value) {
  if (value == 1) return {1 - 0x1p-53, 1};
  return {value, value == 0 ? std::numeric_limits<double>::denorm_min() : value};
}

}  // namespace

Interval reach_of_formula(const Rule& rule, const Inputs& inputs, std::size_t output,
                          double value) {
  if (std::ranges::count(rule.formula_points, output, &FormulaPoint::output) == 0) {
    return reach_of_given(value);
  }
  if (rule.outputs[output].formula->value.kind == ExprKind::kConstant) return {value, value};
  return reach_of(
      rule, inputs, value, [&](const Rule& version, const Inputs& values, const Reround* reround) {
        return closed_forms(version, values, nullptr, reround, output)[output].value_or(value);
      });
}

Interval reach_of_query(const Rule& rule, const Inputs& inputs, const Query& query, double value) {
  return reach_of(rule, inputs, value,
                  [&](const Rule& version, const Inputs& values, const Reround* reround) {
                    Query asked = query;
                    if (reround == nullptr) nudge(asked.formula.value);
                    return evaluate_query(version, values, asked, reround);
                  });
}

}  // namespace truehit
