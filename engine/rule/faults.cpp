#include "engine/rule/faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/rule/limits.h"
#include "engine/rule/vocabulary.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

constexpr auto kLongestLoop = static_cast<double>(kMaxLoopLimit);

bool is_whole(double value) {
  return std::isfinite(value) && value == std::floor(value);
}

bool is_safe_whole(double value) {
  return is_whole(value) && std::abs(value) <= kMaxWhole;
}

std::string spelled(Operator op, double a, double b) {
  if (const auto* infix = look_up(rule::kInfixes, &rule::Infix::op, op)) {
    return fmt::format("{} {} {}", number_text(a), infix->symbol, number_text(b));
  }
  const auto* function = look_up(rule::kPrimitives, &rule::Primitive::meaning, rule::Meaning(op));
  return fmt::format("{}({}{})", function != nullptr ? function->name : "", number_text(a),
                     is_unary(op) ? "" : ", " + number_text(b));
}

std::string_view why_not_finite(Operator op, double a, double b) {
  if ((op == Operator::kDivide || op == Operator::kMod) && b == 0) return "divides by zero";
  if (op == Operator::kSqrt) return "needs a number that is not negative";
  if (op == Operator::kLog) return "needs a number above 0";
  if (op == Operator::kPow && a == 0) return "divides by zero";
  if (op == Operator::kPow && a < 0 && !is_whole(b)) return "is not a real number";
  return "is too large to hold";
}

constexpr std::string_view kNeedsWhole = "needs whole numbers. Round with `floor`.";
constexpr std::string_view kPastWhole = "is past the limit of 2^53 on whole numbers.";

std::string why_no_draw(Draw draw, double a, double b) {
  if (draw == Draw::kNormal && b < 0) return "needs a standard deviation that is not negative.";
  if (draw != Draw::kNormal && draw != Draw::kUniform && !(is_whole(a) && is_whole(b))) {
    return std::string(kNeedsWhole);
  }
  if (draw == Draw::kDice) {
    if (a < 0) return "needs a number of dice that is not negative.";
    if (b < 1) return "needs dice with at least one side.";
    if (a > kLongestLoop) return fmt::format("is past the limit of {} dice.", kMaxLoopLimit);
  } else if (draw != Draw::kNormal && a > b) {
    return "draws from an empty range. The low end comes first.";
  }
  if (draw == Draw::kDice || draw == Draw::kRandint) return std::string(kPastWhole);
  return "can give numbers too large to hold.";
}

}  // namespace

bool can_draw(Draw draw, double a, double b) {
  switch (draw) {
    case Draw::kChance: return true;
    case Draw::kRandint: return is_safe_whole(a) && is_safe_whole(b) && a <= b && b - a < kMaxWhole;
    case Draw::kDice:
      // In integers, since the product as a double could round down to the limit.
      return is_whole(a) && is_safe_whole(b) && a >= 0 && a <= kLongestLoop && b >= 1 &&
             static_cast<std::int64_t>(b) <=
                 static_cast<std::int64_t>(kMaxWhole) / static_cast<std::int64_t>(std::max(a, 1.0));
    case Draw::kUniform: return a <= b && std::isfinite(b - a);
    case Draw::kNormal: return b >= 0 && std::isfinite(std::abs(a) + 40 * b);
  }
  return false;
}

bool can_walk(double low, double high) {
  return is_safe_whole(low) && is_safe_whole(high) && high - low < kLongestLoop;
}

bool fits(const ScalarType& type, double value) {
  switch (type.kind) {
    case ScalarType::Kind::kBool: return value == 0 || value == 1;
    case ScalarType::Kind::kInt: return is_whole(value) && type.bounds.contains(value);
    case ScalarType::Kind::kReal: return std::isfinite(value) && type.bounds.contains(value);
    case ScalarType::Kind::kChoice:
      return std::ranges::any_of(type.choices, [&](Symbol choice) { return choice == value; });
  }
  return false;
}

std::string type_text(const Rule& rule, const ScalarType& type) {
  if (type.kind == ScalarType::Kind::kBool) return "bool";
  std::string text;
  if (type.kind == ScalarType::Kind::kChoice) {
    for (const Symbol choice : type.choices) {
      text += fmt::format("{}\"{}\"", text.empty() ? "" : " | ", rule.symbols[choice]);
    }
    return text;
  }
  text = type.kind == ScalarType::Kind::kInt ? "int" : "real";
  if (type.bounds == Interval{}) return text;
  return text + ' ' + range_text(type.bounds.low, type.bounds.high);
}

std::string not_finite_message(const Rule& rule, Position at, Operator op, double a, double b) {
  return located(rule, at, fmt::format("{} {}.", spelled(op, a, b), why_not_finite(op, a, b)));
}

std::string bad_draw_message(const Rule& rule, Position at, Draw draw, double a, double b) {
  const auto* entry = look_up(rule::kPrimitives, &rule::Primitive::meaning, rule::Meaning(draw));
  return located(rule, at,
                 fmt::format("{}({}, {}) {}", entry->name, number_text(a), number_text(b),
                             why_no_draw(draw, a, b)));
}

std::string bad_range_message(const Rule& rule, Position at, double low, double high) {
  std::string why = fmt::format("is past the limit of {} elements.", kMaxLoopLimit);
  if (!is_safe_whole(low) || !is_safe_whole(high)) why = kPastWhole;
  if (!is_whole(low) || !is_whole(high)) why = kNeedsWhole;
  return located(rule, at,
                 fmt::format("the range {}..{} {}", number_text(low), number_text(high), why));
}

std::string no_arm_message(const Rule& rule, Position at, double value) {
  return located(
      rule, at,
      fmt::format("this match has no arm for {}. Add one, or `else => ...`.", number_text(value)));
}

std::string missing_input_message(const Rule& rule, Position read_at, const Input& input) {
  std::string message =
      located(rule, read_at,
              fmt::format("this case needs the input `{}` ({}), which has no default.", input.name,
                          input.is_list() ? "a list" : type_text(rule, input.type)));
  std::string help = input.help;
  std::ranges::replace(help, '\n', ' ');
  if (!help.empty()) message += fmt::format("\n{}: {}", input.name, printable(help));
  return message +
         fmt::format("\nSet it with --set {}=VALUE, or in the scenario's \"inputs\".", input.name);
}

std::string bad_default_message(const Rule& rule, const Input& input, double value) {
  const std::string given =
      input.type.kind == ScalarType::Kind::kChoice
          ? fmt::format("\"{}\"", rule.symbols.at(static_cast<std::size_t>(value)))
          : number_text(value);
  return located(rule, input.default_value ? input.default_value->value.at : input.at,
                 fmt::format("the default of `{}` comes to {}, which is outside its type, {}. Set "
                             "the input, or change its default.",
                             input.name, given, type_text(rule, input.type)));
}

std::string unmet_requirement_message(const Rule& rule, const Statement& requirement) {
  return located(rule, requirement.at, requirement.text);
}

std::string too_many_operations_message(const Rule& rule, Position at) {
  return located(rule, at,
                 fmt::format("a trial is past the limit of {} operations, once calls and loops are "
                             "written out. Shorten the loops, or name a repeated call with `let`.",
                             kMaxOperations));
}

std::string too_many_steps_message(const Rule& rule, Position at) {
  return located(rule, at,
                 fmt::format("working this out is past the limit of {} steps. Shorten the loops, "
                             "or name a repeated call with `let`.",
                             kMaxWalkSteps));
}

}  // namespace truehit
