// Reads what `solve` is asked: a target for a figure, and an input to vary.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/commands/solve/solve.h"
#include "engine/scenario/values.h"
#include "engine/text/error.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

constexpr std::uint64_t kMostWholeValues = 2'000'000;

constexpr auto kSigns = std::to_array<std::string_view>({"<=", ">=", "==", "<", ">", "="});

// "hit" or "kind.torpedo". The choice may also follow a space or a colon, or stand in brackets.
Quantity parse_quantity(const Rule& rule, std::string_view text) {
  const std::size_t split = std::min(text.find_first_of(".:[( "), text.size());
  const std::string_view name = text.substr(0, split);
  Quantity quantity{output_named(rule, name)};
  const Output& output = rule.outputs[quantity.output];
  std::string_view choice = text.substr(split);
  choice.remove_prefix(std::min(choice.find_first_not_of(".:[( \"'"), choice.size()));
  choice = choice.substr(0, choice.find_last_not_of("])\"'") + 1);
  if (output.kind != OutputKind::kShares) {
    if (split == text.size()) return quantity;
    throw InputError(fmt::format("expected a comparison after {}, but got {}.", backticked(name),
                                 backticked(text.substr(split))));
  }
  if (choice.empty()) {
    throw InputError(
        fmt::format("{} is a choice. Say whose share is meant, as in \"{}.{} >= 50%\".",
                    backticked(name), name, printable(rule.symbols[output.choices.front()])));
  }
  quantity.choice = parse_choice(rule, output.choices, choice);
  return quantity;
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

Goal parse_goal(const Rule& rule, std::string_view text) {
  const std::size_t at = std::min(text.find_first_of("<>="), text.size());
  const auto sign = std::ranges::find_if(
      kSigns, [&](std::string_view one) { return text.substr(at).starts_with(one); });
  const std::optional<double> target =
      sign == kSigns.end() ? std::nullopt
                           : parse_number_or_fraction(text.substr(at + sign->size()));
  if (!target) {
    throw InputError(
        "expected an output, one of >= <= > < =, and a number, but got " + backticked(text) + ".",
        "Put it in quotes, as in " + setting("want", "\"hit >= 90%\"") + ".");
  }
  const Quantity quantity = parse_quantity(rule, trimmed(text.substr(0, at)));
  const Output& output = rule.outputs[quantity.output];
  if (output.kind != OutputKind::kMean && (*target < 0 || *target > 1)) {
    throw InputError(fmt::format(
        "{} is a chance, so the target must be from 0 to 1. A percentage needs its % sign.",
        backticked(output.name)));
  }
  return {.text = std::string(text),
          .name = output.name + (quantity.choice ? '.' + rule.symbols[*quantity.choice] : ""),
          .quantity = quantity,
          .kind = output.kind,
          .target = *target,
          .wants_less = sign->starts_with('<'),
          .wants_more = sign->starts_with('>'),
          .is_strict = !sign->ends_with('=')};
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
