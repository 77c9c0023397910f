#include "engine/scenario/values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/rule/limits.h"
#include "engine/scenario/list_values.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

template <class Named>
std::size_t index_of_name(const Rule& rule, const std::vector<Named>& things, std::string_view noun,
                          std::string_view name) {
  const auto found = std::ranges::find(things, name, &Named::name);
  if (found != things.end()) return found - things.begin();
  throw InputError(
      fmt::format("the rule {} has no {} {}.", backticked(rule.name), noun, backticked(name)),
      spelling_hint(name, names_in(things)));
}

// Judged on the digits, since a double would round 20.0000000000000001 to a whole number.
std::optional<double> parse_whole(std::string_view text) {
  const std::optional<Fraction> fraction = parse_fraction(text);
  if (!fraction) return std::nullopt;
  const int unit = fraction->denominator.exponent;
  const std::optional<std::int64_t> dividend = to_units(fraction->numerator, unit);
  const std::optional<std::int64_t> divisor = to_units(fraction->denominator, unit);
  if (!dividend || !divisor || *dividend % *divisor != 0) return std::nullopt;
  const std::int64_t whole = *dividend / *divisor;
  if (std::abs(whole) > static_cast<std::int64_t>(kMaxWhole)) return std::nullopt;
  return static_cast<double>(whole);
}

std::optional<double> parse_of_kind(ScalarType::Kind kind, std::string_view text) {
  if (kind == ScalarType::Kind::kBool) return parse_bool(text);
  return kind == ScalarType::Kind::kInt ? parse_whole(text) : parse_number_or_fraction(text);
}

}  // namespace

std::optional<std::size_t> find_input(const Rule& rule, std::string_view name) {
  const auto found = std::ranges::find(rule.inputs, name, &Input::name);
  if (found == rule.inputs.end()) return std::nullopt;
  return found - rule.inputs.begin();
}

std::size_t input_named(const Rule& rule, std::string_view name) {
  return index_of_name(rule, rule.inputs, "input", name);
}

std::size_t output_named(const Rule& rule, std::string_view name) {
  return index_of_name(rule, rule.outputs, "output", name);
}

std::string type_in_words(const Rule& rule, const ScalarType& type) {
  if (type.kind == ScalarType::Kind::kBool) return "true or false";
  if (type.kind == ScalarType::Kind::kChoice) {
    return "a choice such as " + backticked(rule.symbols[type.choices.front()]);
  }
  std::string noun = type.kind == ScalarType::Kind::kInt ? "a whole number" : "a number";
  const auto [low, high] = type.bounds;
  if (std::isinf(low) && std::isinf(high)) return noun;
  if (std::isinf(high)) return fmt::format("{} of at least {}", noun, number_text(low));
  if (std::isinf(low)) return fmt::format("{} of at most {}", noun, number_text(high));
  return fmt::format("{} from {} to {}", noun, number_text(low), number_text(high));
}

std::optional<Symbol> find_choice(const Rule& rule, std::span<const Symbol> choices,
                                  std::string_view text) {
  for (const Symbol choice : choices) {
    if (rule.symbols[choice] == text) return choice;
  }
  const std::string lower = lowered(trimmed(text));
  for (const Symbol choice : choices) {
    if (lowered(rule.symbols[choice]) == lower) return choice;
  }
  return std::nullopt;
}

Symbol parse_choice(const Rule& rule, std::span<const Symbol> choices, std::string_view text) {
  if (const std::optional<Symbol> choice = find_choice(rule, choices, text)) return *choice;
  const std::vector<std::string> names = choice_names(rule, choices);
  std::string hint = spelling_hint(text, names);
  if (hint.empty()) hint = printable(fmt::format("They are {}.", fmt::join(names, ", ")));
  throw InputError(backticked(text) + " is not one of the choices.", hint);
}

void check_percent_sign(const Rule& rule, std::string_view name, const ScalarType& type,
                        std::string_view text) {
  text = trimmed(text);
  if (!text.ends_with('%')) return;
  const auto refuse = [&](std::string_view reason, const std::string& hint) {
    throw InputError(fmt::format("{} {}, so it counts points and does not take {}.",
                                 backticked(name), reason, backticked(text)),
                     hint);
  };
  const bool is_named_percent = name.find("percent") != std::string_view::npos;
  const std::optional<double> share = parse_number(text);
  // In a user's own rule, such a number may be a factor, for which 150% is right.
  const bool is_out_of_100 = rule.sources.front().built_in &&
                             type.kind == ScalarType::Kind::kReal && type.bounds.low == 0 &&
                             type.bounds.high == 100;
  if (is_out_of_100 && share) {
    refuse("runs from 0 to 100",
           fmt::format("Write {0} for {0} out of 100, or {1} if you do mean {1} out of 100.",
                       printable(trimmed(text.substr(0, text.size() - 1))), number_text(*share)));
  }
  if (is_named_percent) refuse("has `percent` in its name", "Leave out the % sign.");
  if (type.kind == ScalarType::Kind::kInt) refuse("is an `int`", std::string(kPointsHint));
}

double parse_scalar(const Rule& rule, std::string_view name, const ScalarType& type,
                    std::string_view text, Fractions fractions) {
  if (type.kind == ScalarType::Kind::kChoice) return parse_choice(rule, type.choices, text);
  check_percent_sign(rule, name, type, text);
  const bool is_refused =
      fractions == Fractions::kRefused && text.find('/') != std::string_view::npos;
  const std::optional<double> value = is_refused ? std::nullopt : parse_of_kind(type.kind, text);
  if (value && type.bounds.contains(*value)) return *value;

  std::string hint;
  if (value && type.kind == ScalarType::Kind::kReal && type.bounds.high == 1 && *value > 1 &&
      *value <= 100) {
    hint = fmt::format("For a percentage, write \"{}%\".", number_text(*value));
  } else if (!value && text.find(',') != std::string_view::npos) {
    hint = "A number has a point for decimals, and no commas.";
  }
  throw InputError(fmt::format("expected {}, but found {}.", type_in_words(rule, type),
                               text.empty() ? "nothing" : backticked(text)),
                   hint);
}

double read_scalar(const Rule& rule, std::string_view name, const ScalarType& type,
                   JsonValue json) {
  if (!json.is_scalar()) json.fail_expecting(type_in_words(rule, type));
  return json.locating([&] { return parse_scalar(rule, name, type, json.text()); });
}

InputValue parse_input(const Rule& rule, const Input& input, std::string_view text,
                       Fractions fractions) {
  if (input.is_list()) return {.cells = parse_list(rule, input, text)};
  return {parse_scalar(rule, input.name, input.type, text, fractions)};
}

InputValue read_input(const Rule& rule, const Input& input, JsonValue json) {
  if (input.is_list()) return {.cells = read_list(rule, input, json)};
  return {read_scalar(rule, input.name, input.type, json)};
}

std::optional<InputValue> written_default(const Input& input) {
  if (!input.default_value) return std::nullopt;
  const Expr& value = input.default_value->value;
  if (value.kind == ExprKind::kConstant) return InputValue{value.number};
  if (std::optional<std::vector<double>> cells = written_list(value)) {
    return InputValue{.cells = std::move(*cells)};
  }
  return std::nullopt;
}

std::string scalar_text(const Rule& rule, const ScalarType& type, double value) {
  if (type.kind == ScalarType::Kind::kBool) return value != 0 ? "true" : "false";
  if (type.kind == ScalarType::Kind::kChoice) return rule.symbols[static_cast<Symbol>(value)];
  return number_text(value);
}

std::string input_text(const Rule& rule, const Input& input, const InputValue& value) {
  return input.is_list() ? list_text(rule, input, value.cells)
                         : scalar_text(rule, input.type, value.scalar);
}

}  // namespace truehit
