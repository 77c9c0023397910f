#include "engine/scenario/sweep.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "engine/scenario/keys.h"
#include "engine/scenario/scenario.h"
#include "engine/scenario/values.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

bool is_numeric(const Input& input) {
  return !input.is_list() &&
         (input.type.kind == ScalarType::Kind::kInt || input.type.kind == ScalarType::Kind::kReal);
}

// An end or the step of a range: numerator / denominator exactly, and `value` as a double.
struct RangePart {
  Decimal numerator;
  std::int64_t denominator;
  double value;
};

// units * factor. Throws an InputError if `units` is missing, or the product has over 18 digits.
std::int64_t checked_product(std::optional<std::int64_t> units, std::int64_t factor = 1) {
  if (units && std::abs(*units) <= 999'999'999'999'999'999 / factor) return *units * factor;
  throw InputError("this range needs more than 18 digits.", "Round its ends and its step.");
}

RangePart parse_range_part(const Rule& rule, const Input& input, std::string_view text) {
  check_percent_sign(rule, input.name, input.type, text);
  const std::optional<double> value = parse_number_or_fraction(text);
  if (!value) {
    throw InputError(fmt::format("expected a number in the range, but found {}.",
                                 text.empty() ? "nothing" : backticked(text)));
  }
  auto [numerator, denominator] = *parse_fraction(text);
  numerator.exponent -= denominator.exponent;
  return {numerator, checked_product(to_units(denominator, denominator.exponent)), *value};
}

ExactRange exact_range(const RangePart& from, const RangePart& to, const RangePart& step) {
  if (step.value == 0) throw InputError("the step of a range cannot be 0.");
  const double steps = (to.value - from.value) / step.value;
  if (steps < 0) {
    throw InputError(
        fmt::format("the range from {} to {} in steps of {} is empty.", number_text(from.value),
                    number_text(to.value), number_text(step.value)),
        "Swap its ends.");
  }
  check_case_count(std::floor(steps) + 1);

  // The unit is the last decimal place that a numerator needs, over the least common denominator.
  int exponent = std::numeric_limits<int>::max();
  std::int64_t common = 1;
  for (const RangePart* part : {&from, &to, &step}) {
    const std::string& digits = part->numerator.digits;
    common = checked_product(common / std::gcd(common, part->denominator), part->denominator);
    if (digits.empty()) continue;
    const std::size_t zeros = digits.size() - digits.find_last_not_of('0') - 1;
    exponent = std::min(exponent, part->numerator.exponent + static_cast<int>(zeros));
  }
  const auto units = [&](const RangePart& part) {
    return checked_product(to_units(part.numerator, exponent), common / part.denominator);
  };
  const std::int64_t whole_steps = (units(to) - units(from)) / units(step);
  const auto size = static_cast<std::size_t>(std::max<std::int64_t>(whole_steps, 0)) + 1;
  if (common == 1 || exponent >= 0) return {units(from), units(step), exponent, common, size};
  // With the power of ten in the denominator, each value is rounded only once.
  return {units(from), units(step), 0, checked_product(to_units({.digits = "1"}, exponent), common),
          size};
}

Axis range_axis(const Rule& rule, std::size_t index, std::string_view from, std::string_view to,
                std::string_view step) {
  const Input& input = rule.inputs[index];
  const RangePart first = parse_range_part(rule, input, from);
  const RangePart last = parse_range_part(rule, input, to);
  const ExactRange range = exact_range(first, last, parse_range_part(rule, input, step));
  // If the first two values are whole and both ends are in bounds, so are all the rest.
  for (const std::size_t i : {std::size_t{0}, std::size_t{1}, range.size - 1}) {
    if (i < range.size) parse_input(rule, input, number_text(range[i]));
  }
  return {index, range};
}

Axis read_range(const Rule& rule, std::size_t input, JsonValue range) {
  check_keys(range, {"from", "to", "step"});
  const auto number = [](JsonValue json) {
    json.number();  // for its error
    return json.text();
  };
  const std::string_view from = number(range.at("from"));
  const std::string_view to = number(range.at("to"));
  const std::string_view step = range.find("step") ? number(range.at("step")) : "1";
  return range.locating([&] { return range_axis(rule, input, from, to, step); });
}

Axis parse_listed(const Rule& rule, std::size_t index, std::string_view text) {
  const Input& input = rule.inputs[index];
  std::vector<InputValue> values;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const std::string_view item = trimmed(text.substr(start, end - start));
    if (is_numeric(input) && item.size() > 1 && item[0] == '0' && is_digit(item[1])) {
      throw InputError("commas separate the values of a sweep.", "Write a number as 1000 or 1.05.");
    }
    values.push_back(parse_input(rule, input, item));
    start = end + 1;
  }
  return {index, std::move(values)};
}

// "[1,2],[3,4]". Any other text is left to be read, or refused, as one list.
std::optional<Axis> parse_lists(const Rule& rule, std::size_t input, std::string_view text) {
  std::optional<JsonDocument> all;
  try {
    // The added bracket stands before the first column.
    all.emplace(rule.inputs[input].name, fmt::format("[{}]", text), SIZE_MAX, LineAndColumn{1, 0});
  } catch (const InputError&) {
    return std::nullopt;
  }
  const std::vector<JsonValue> lists = all->root().elements();
  const auto is_list = [](JsonValue each) { return each.is(JsonKind::kList); };
  if (lists.size() < 2 || !std::ranges::all_of(lists, is_list)) return std::nullopt;
  return read_axis(rule, input, all->root());
}

}  // namespace

void Axis::lead(std::vector<Axis> followers) {
  followers_ = std::move(followers);
  std::map<double, std::size_t> places;
  for (std::size_t i = 0; i < size(); ++i) places.emplace(value(i).scalar, i);
  places_ = std::make_shared<const std::map<double, std::size_t>>(std::move(places));
}

bool Axis::has(const InputValue& wanted) const {
  if (leads()) return places_->contains(wanted.scalar);
  for (std::size_t i = 0; i < size(); ++i) {
    if (value(i) == wanted) return true;
  }
  return false;
}

void Axis::drop_follower(std::size_t input) {
  std::erase_if(followers_, [&](const Axis& follower) { return follower.input() == input; });
}

Axis Axis::narrowed_to(const Rule& rule, const Axis& wanted) const {
  const Input& declared = rule.inputs[input_];
  std::vector<std::size_t> places;
  places.reserve(wanted.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto found = places_->find(wanted.value(i).scalar);
    if (found == places_->end()) {
      constexpr std::size_t kShown = 20;
      std::vector<std::string> known(std::min(size(), kShown));
      for (std::size_t k = 0; k < known.size(); ++k) {
        known[k] = input_text(rule, declared, value(k));
      }
      throw InputError(
          fmt::format("other inputs are swept with {}, and they have no values for {}.",
                      backticked(declared.name), input_text(rule, declared, wanted.value(i))),
          fmt::format("Choose from {}{}", fmt::join(known, ", "), size() > kShown ? ", ..." : "."));
    }
    places.push_back(found->second);
  }
  const auto part_of = [&](const Axis& axis) {
    std::vector<InputValue> values(places.size());
    std::ranges::transform(places, values.begin(), [&](std::size_t i) { return axis.value(i); });
    return Axis(axis.input(), std::move(values));
  };
  std::vector<Axis> followers;
  followers.reserve(followers_.size());
  for (const Axis& follower : followers_) followers.push_back(part_of(follower));
  Axis narrowed = part_of(*this);
  narrowed.lead(std::move(followers));
  return narrowed;
}

Axis read_axis(const Rule& rule, std::size_t input, JsonValue json) {
  const bool numeric = is_numeric(rule.inputs[input]);
  if (numeric && json.is(JsonKind::kObject)) return read_range(rule, input, json);
  if (!json.is(JsonKind::kList)) {
    json.fail_expecting(numeric ? R"(a list of values, or a range such as {"from": 1, "to": 9})"
                                : "a list of values");
  }
  const std::vector<JsonValue> elements = json.elements();
  if (elements.empty()) json.fail("this list is empty, so there would be no case to run.");
  std::vector<InputValue> values;
  values.reserve(elements.size());
  for (const JsonValue element : elements) {
    if (rule.inputs[input].is_list() && !element.is(JsonKind::kList)) {
      element.fail(
          "expected a list, since each value of a sweep is the whole of the input.",
          "To set one list, move it to `inputs`. To sweep several, write [[1, 2], [3, 4]].");
    }
    values.push_back(read_input(rule, rule.inputs[input], element));
  }
  return {input, std::move(values)};
}

std::optional<Axis> parse_axis(const Rule& rule, std::size_t input, std::string_view text) {
  const Input& declared = rule.inputs[input];
  if (declared.is_list()) return parse_lists(rule, input, text);
  if (find_choice(rule, declared.type.choices, text)) return std::nullopt;
  if (text.starts_with('[') && text.ends_with(']') && text.size() > 2) {
    return read_axis(rule, input, JsonDocument(declared.name, std::string(text)).root());
  }
  if (text.find(',') != std::string_view::npos) return parse_listed(rule, input, text);

  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos || !is_numeric(declared)) return std::nullopt;
  const std::string_view rest = text.substr(dots + 2);
  const std::size_t colon = rest.find(':');
  return range_axis(rule, input, text.substr(0, dots), rest.substr(0, colon),
                    colon == std::string_view::npos ? "1" : rest.substr(colon + 1));
}

}  // namespace truehit
