// Reads what `solve` is asked: a target for a figure, and an input to vary.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/commands/solve/solve.h"
#include "engine/scenario/measure.h"
#include "engine/scenario/values.h"
#include "engine/text/error.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

constexpr std::uint64_t kMostWholeValues = 2'000'000;

// Where the first sign of a comparison stands, outside the brackets of a `chance`, or else the end.
std::size_t find_sign(std::string_view text) {
  const bool is_chance = trimmed(text).starts_with("chance");
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_chance) depth += int{text[at] == '('} - int{text[at] == ')'};
    if (depth <= 0 && has_comparison(text.substr(at, 1))) return at;
  }
  return text.size();
}

Goal parse_goal(const std::shared_ptr<const Rule>& rule, std::string_view text) {
  const std::size_t at = find_sign(text);
  const std::optional<Sign> sign = leading_sign(text.substr(at));
  const std::string_view rest = sign ? text.substr(at + sign->text.size()) : "";
  const std::optional<double> target = parse_number_or_fraction(rest);
  if (!sign || !target) {
    const Message quotes = "Put it in quotes, as in " + setting("want", "\"hit >= 90%\"") + ".";
    const Message several = "Give each target a " + setting("want") +
                            " of its own, and write a share of trials as in " +
                            setting("want", "\"chance(rounds <= 8) >= 90%\"") + ".";
    throw InputError(
        "expected an output, one of >= <= > < =, and a number, but got " + backticked(text) + ".",
        has_comparison(rest) || text.starts_with("chance") ? several : quotes);
  }
  const Measure measure = parse_measure(*rule, text.substr(0, at));
  Goal goal{
      .text = std::string(text),
      .name = measure_name(*rule, measure),
      .rule = measure.tail ? std::make_shared<const Rule>(rule_of_share(*rule, measure)) : rule,
      .quantity = {measure.output},
      .kind = measure.is_chance(*rule) ? OutputKind::kRate : OutputKind::kMean,
      .target = *target,
      .wants_less = sign->text.starts_with('<'),
      .wants_more = sign->text.starts_with('>'),
      .is_strict = !sign->text.ends_with('=')};
  if (measure.value) goal.quantity.choice = static_cast<Symbol>(*measure.value);
  if (goal.kind != OutputKind::kMean && (*target < 0 || *target > 1)) {
    throw InputError(fmt::format(
        "{} is a chance, so the target must be from 0 to 1. A percentage needs its % sign.",
        backticked(goal.name)));
  }
  return goal;
}

Interval narrowed(const Rule& rule, const Input& input, std::string_view range) {
  const std::size_t dots = range.find("..");
  if (dots == std::string_view::npos) {
    throw InputError(fmt::format("expected a range such as {}=0..100, but got {}.", input.name,
                                 backticked(range)));
  }
  const auto end = [&](std::string_view text, double declared) {
    return trimmed(text).empty() ? declared : parse_input(rule, input, trimmed(text)).scalar;
  };
  const Interval bounds{end(range.substr(0, dots), input.type.bounds.low),
                        end(range.substr(dots + 2), input.type.bounds.high)};
  if (bounds.low > bounds.high) {
    throw InputError("the range " + backticked(range) + " is empty. Put its low end first.");
  }
  return bounds;
}

}  // namespace

std::vector<Goal> parse_goals(const std::shared_ptr<const Rule>& rule, std::string_view text) {
  constexpr std::size_t kMostGoals = 20;
  std::vector<Goal> goals;
  for (;;) {
    // A choice may have the word in its name, but no number has.
    const std::size_t end = text.find(kGoalSeparator, find_sign(text));
    goals.push_back(parse_goal(rule, text.substr(0, end)));
    if (end == std::string_view::npos) return goals;
    text.remove_prefix(end + kGoalSeparator.size());
    if (goals.size() == kMostGoals) {
      throw InputError(fmt::format("there are more than {} targets, the limit.", kMostGoals));
    }
  }
}

std::string_view domain_name(std::string_view text) {
  return trimmed(text.substr(0, text.find('=')));
}

Domain parse_domain(const Rule& rule, std::string_view text) {
  const std::string_view name = domain_name(text);
  const std::size_t index = input_named(rule, name);
  const Input& input = rule.inputs[index];
  if (input.is_list()) {
    throw InputError(backticked(name) + " is a list. Name a number, bool or choice.");
  }
  Domain domain{index, input.name, input.type, input.type.bounds};
  Interval& bounds = domain.bounds;
  if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
    if (!domain.is_number()) {
      throw InputError(backticked(name) + " takes no range: all its values are tried.");
    }
    bounds = narrowed(rule, input, text.substr(equals + 1));
  } else if (!domain.is_number()) {
    const bool is_bool = input.type.kind == ScalarType::Kind::kBool;
    bounds = {0, is_bool ? 1 : static_cast<double>(input.type.choices.size() - 1)};
  }
  if (std::isinf(bounds.low) || std::isinf(bounds.high)) {
    throw InputError(backticked(name) + " has no end to search to.",
                     "Give a range, as in " + setting("for", input.name + "=0..100") + ".");
  }
  if (!domain.is_real() && bounds.high - bounds.low >= kMostWholeValues) {
    throw InputError(
        fmt::format("every whole number is tried, and the limit is {} of them.",
                    count_text(kMostWholeValues)),
        "Give a narrower range, as in " + setting("for", input.name + "=0..1000") + ".");
  }
  return domain;
}

}  // namespace truehit
