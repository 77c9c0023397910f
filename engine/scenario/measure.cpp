#include "engine/scenario/measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/scenario/values.h"
#include "engine/text/error.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

// A longer sign goes before one that it starts with.
constexpr auto kSigns = std::to_array<Sign>({{"<=", Operator::kLessEqual},
                                             {">=", Operator::kGreaterEqual},
                                             {"==", Operator::kEqual},
                                             {"!=", Operator::kNotEqual},
                                             {"<", Operator::kLess},
                                             {">", Operator::kGreater},
                                             {"=", Operator::kEqual}});

bool has_output(const Rule& rule, std::string_view name) {
  return std::ranges::count(rule.outputs, name, &Output::name) > 0;
}

// A choice may follow a dot, a space or a colon, and stand in brackets or quotes.
std::string_view bare_choice(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(".:[( \"'"), text.size()));
  return text.substr(0, text.find_last_not_of("])\"'") + 1);
}

Query threshold_expression(const Rule& rule, std::string_view text) {
  if (has_output(rule, text) && !find_input(rule, text)) {
    throw InputError(backticked(text) + " is an output, and a threshold may read only inputs.",
                     "To compare two outputs, add their comparison to the rule as an output.");
  }
  if (const std::size_t word = std::min(text.find(" and "), text.find(" or "));
      word != std::string_view::npos && parse_number(text.substr(0, word))) {
    throw InputError("a tail is one comparison, but " + backticked(text) + " goes on.",
                     "For more, add the whole condition to the rule as an output.");
  }
  return compile_amount(rule, {"threshold", std::string(text)});
}

Measure parse_output_or_choice(const Rule& rule, std::string_view text) {
  const std::size_t split = std::min(text.find_first_of(".:[( "), text.size());
  const std::string_view name = text.substr(0, split);
  Measure measure{output_named(rule, name)};
  const Output& output = rule.outputs[measure.output];
  if (output.kind != OutputKind::kShares) {
    if (split == text.size()) return measure;
    throw InputError(fmt::format("expected a comparison after {}, but got {}.", backticked(name),
                                 backticked(text.substr(split))));
  }
  const std::string_view choice = bare_choice(text.substr(split));
  if (choice.empty()) {
    throw InputError(fmt::format("{} is a choice. Say whose share is meant, as in `{}.{}`.",
                                 backticked(name), name,
                                 printable(rule.symbols[output.choices.front()])));
  }
  measure.value = parse_choice(rule, output.choices, choice);
  return measure;
}

// An expression has a frame of its own, as a function does.
Expr threshold_of(Rule& rule, const Tail& tail, const Expr& compared) {
  if (!tail.expression) return {.type = compared.type, .number = tail.threshold, .at = compared.at};
  const Query& query = *tail.expression;
  rule.sources.push_back(query.source);
  rule.functions.push_back(
      {.name = query.source.name, .slots = query.formula.slots, .result = query.formula.value});
  return {.kind = ExprKind::kCall,
          .index = static_cast<std::uint32_t>(rule.functions.size() - 1),
          .at = compared.at};
}

}  // namespace

Query compile_amount(const Rule& rule, Source source) {
  Query query = compile_query(rule, std::move(source));
  if (query.formula.value.type != ValueKind::kBool) return query;
  throw InputError("expected a number, but " + backticked(query.source.text) +
                   " is true or false.");
}

bool has_comparison(std::string_view text) {
  return text.find_first_of("<>=") != std::string_view::npos;
}

std::optional<Sign> leading_sign(std::string_view text) {
  const auto sign =
      std::ranges::find_if(kSigns, [&](const Sign& one) { return text.starts_with(one.text); });
  return sign == kSigns.end() ? std::nullopt : std::optional(*sign);
}

Measure parse_comparison(const Rule& rule, std::string_view text) {
  const std::size_t at = std::min(text.find_first_of("<>=!"), text.size());
  const std::optional<Sign> sign = leading_sign(text.substr(at));
  const std::string_view name = trimmed(text.substr(0, at));
  const std::string_view threshold = sign ? trimmed(text.substr(at + sign->text.size())) : "";
  if (!sign || threshold.empty() || name.empty() || parse_number(name) ||
      threshold.starts_with('<') || threshold.starts_with('>')) {
    throw InputError("expected an output, one of < <= > >= == !=, and a number, but got " +
                         backticked(text) + ".",
                     "Write one comparison with the output first, as in `rounds <= 8`.");
  }
  if (name.find('(') != std::string_view::npos) {
    throw InputError("expected an output's name, but got " + backticked(name) + ".",
                     "A share of trials is written as in `chance(rounds <= 8)`.");
  }
  Measure measure{output_named(rule, name)};
  const Output& output = rule.outputs[measure.output];
  Tail tail{.comparison = sign->comparison,
            .text = fmt::format("{} {}", traits(sign->comparison).name, threshold)};
  switch (output.kind) {
    case OutputKind::kRate:
      throw InputError(backticked(name) + " is true or false, so it is a share already.",
                       "Name it alone, with no comparison.");
    case OutputKind::kShares:
      if (tail.comparison != Operator::kEqual && tail.comparison != Operator::kNotEqual) {
        throw InputError(backticked(name) + " is a choice, which has no order.", "Use == or !=.");
      }
      tail.threshold = parse_choice(rule, output.choices, bare_choice(threshold));
      break;
    case OutputKind::kMean:
      if (const std::optional<double> number = parse_number_or_fraction(threshold)) {
        tail.threshold = *number;
      } else {
        tail.expression = threshold_expression(rule, threshold);
      }
      break;
  }
  measure.tail = std::move(tail);
  return measure;
}

Measure parse_measure(const Rule& rule, std::string_view text) {
  constexpr std::string_view kChance = "chance";
  text = trimmed(text);
  const std::string_view call = trimmed(text.substr(std::min(kChance.size(), text.size())));
  if (text.starts_with(kChance) && call.starts_with('(') && call.ends_with(')') &&
      (has_comparison(call) || !has_output(rule, kChance))) {
    const std::string_view inner = trimmed(call.substr(1, call.size() - 2));
    Measure share =
        has_comparison(inner) ? parse_comparison(rule, inner) : parse_output_or_choice(rule, inner);
    if (share.is_chance(rule)) return share;
    throw InputError(backticked(inner) + " is a number, so it has no chance.",
                     fmt::format("Compare it, as in `chance({} <= 8)`.", inner));
  }
  return has_comparison(text) ? parse_comparison(rule, text) : parse_output_or_choice(rule, text);
}

std::string measure_name(const Rule& rule, const Measure& measure) {
  const Output& output = rule.outputs[measure.output];
  if (measure.tail) return fmt::format("chance({} {})", output.name, measure.tail->text);
  if (!measure.value) return output.name;
  if (output.kind == OutputKind::kShares) {
    return output.name + '.' + rule.symbols[static_cast<Symbol>(*measure.value)];
  }
  return fmt::format("chance({} == {})", output.name, number_text(*measure.value));
}

Rule rule_of_share(Rule rule, const Measure& share) {
  const Tail tail = share.tail.value_or(Tail{Operator::kEqual, share.value.value_or(0)});
  Expr& value =
      std::ranges::find_if(rule.body, [&](const Statement& statement) {
        return statement.kind == StatementKind::kOutput && statement.index == share.output;
      })->value;
  Expr comparison{.kind = ExprKind::kOperation,
                  .type = ValueKind::kBool,
                  .op = tail.comparison,
                  .random = value.random,
                  .at = value.at};
  comparison.operands = {value, threshold_of(rule, tail, value)};
  value = std::move(comparison);

  Output& output = rule.outputs[share.output];
  output.kind = OutputKind::kRate;
  output.choices.clear();
  output.formula.reset();
  std::erase_if(rule.formula_points,
                [&](const FormulaPoint& point) { return point.output == share.output; });
  return rule;
}

}  // namespace truehit
