#include "engine/scenario/claim.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/scenario/keys.h"
#include "engine/scenario/values.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit {
namespace {

std::optional<double> read_claimed_value(const Rule& rule, const Output& output, JsonValue claim) {
  const std::optional<JsonValue> value = claim.find("value");
  if (!value) {
    if (output.kind != OutputKind::kShares) return std::nullopt;
    claim.fail(backticked(output.name) + " is a choice.",
               fmt::format(R"(Say whose share is meant, as in "value": "{}".)",
                           printable(rule.symbols[output.choices.front()])));
  }
  if (output.kind == OutputKind::kRate) {
    value->fail_at_key(backticked(output.name) + " is a rate, so it takes no `value`.",
                       "To claim a figure, use `is`.");
  }
  if (output.kind == OutputKind::kMean) return value->number();
  if (!value->is_scalar()) value->fail_expecting("one of the output's choices");
  return value->locating([&] { return parse_choice(rule, output.choices, value->text()); });
}

void read_is(const Rule& rule, JsonValue is, Claim& claim) {
  claim.kind = Claim::Kind::kIs;
  claim.written = is.text();
  if (const std::optional<double> number = parse_number(is.text())) {
    claim.target = {*number, *number};
    return;
  }
  if (!is.is(JsonKind::kString)) is.fail_expecting("a number, or an expression in a string");
  claim.expression = is.locating([&] { return compile_query(rule, {"claim", claim.written}); });
}

// A printed figure stands for all that lies within half a unit of its last digit.
void read_about(JsonValue about, Claim& claim) {
  claim.kind = Claim::Kind::kAbout;
  claim.written = about.text();
  // Only a string keeps its trailing zeros through other programs, and they say how exact it is.
  const bool usable = about.is(JsonKind::kString) && parse_number(about.text());
  if (!usable) about.fail_expecting("a printed figure in double quotes, such as \"98.6%\"");
  const Decimal figure = *parse_decimal(about.text());
  const int tenth = figure.exponent - 1;
  const std::optional<std::int64_t> tenths = to_units(figure, tenth);
  if (!tenths) about.fail("this figure has more than 17 digits.", "Use `is` for an exact value.");
  claim.target = {from_units(*tenths - 5, tenth), from_units(*tenths + 5, tenth)};
}

void read_bounds(const Rule& rule, JsonValue json, Claim& claim) {
  claim.kind = Claim::Kind::kBounds;
  const auto read_bound = [&](JsonValue bound, double& end, std::optional<Query>& expression) {
    if (bound.is(JsonKind::kString) && !parse_number_or_fraction(bound.text())) {
      expression = bound.locating([&] {
        return compile_amount(rule, {"claim", std::string(bound.text())});
      });
      return;
    }
    end = bound.number();
    if (claim.is_chance(rule) && end > 1) {
      bound.fail("a rate is never above 1.", "Did you mean \"" + number_text(end) + "%\"?");
    }
  };
  if (const std::optional<JsonValue> min = json.find("min")) {
    read_bound(*min, claim.target.low, claim.min_expression);
  }
  const std::optional<JsonValue> max = json.find("max");
  if (!max) return;
  read_bound(*max, claim.target.high, claim.max_expression);
  if (claim.target.low > claim.target.high) max->fail("`max` is below `min`.", "Swap them.");
}

// The names that a claim's `above` or `below` may have, and the one that it may not.
struct CaseNames {
  std::span<const std::string> all;
  std::string_view own;
};

std::string read_other_case(JsonValue other, CaseNames names) {
  std::string name(other.is(JsonKind::kNumber) ? other.text() : other.string());
  const auto [first, last] = std::equal_range(names.all.begin(), names.all.end(), name);
  if (first == last) {
    other.fail("this scenario has no case " + backticked(name) + ".",
               parse_number(name)  ? "For a bound, use `min` or `max`."
               : names.all.empty() ? "List the cases under `cases`, each with a `name`."
                                   : spelling_hint(name, names.all));
  }
  if (last - first > 1) other.fail("several cases have this name.", "Give each its own.");
  if (name == names.own || names.all.size() == 1) {
    other.fail("a case is never above or below itself.", "Name another case.");
  }
  return name;
}

Measure read_measure(const Rule& rule, JsonValue json) {
  const JsonValue of = json.at("of");
  const std::string_view text = trimmed(of.string());
  const bool is_output = std::ranges::count(rule.outputs, text, &Output::name) > 0;
  if (is_output || text.find_first_of("<>=.(") == std::string_view::npos) {
    const std::size_t output = of.locating([&] { return output_named(rule, text); });
    return {output, read_claimed_value(rule, rule.outputs[output], json)};
  }
  if (const std::optional<JsonValue> value = json.find("value")) {
    value->fail_at_key("`of` names a share already, so the claim takes no `value`.", "Remove one.");
  }
  return of.locating([&] { return parse_measure(rule, text); });
}

bool read_expect_refuted(JsonValue expect) {
  const std::string verdict = lowered(trimmed(expect.text()));
  if (verdict != "refuted" && verdict != "holds") expect.fail_expecting("`refuted` or `holds`");
  return verdict == "refuted";
}

Claim read_claim(const Rule& rule, JsonValue json, CaseNames names) {
  check_keys(json, {"of", "value", "is", "about", "min", "max", "above", "below", "expect"});
  Claim claim{read_measure(rule, json)};
  claim.note = read_remarks(json);

  const std::optional<JsonValue> is = json.find("is");
  const std::optional<JsonValue> about = json.find("about");
  const std::optional<JsonValue> above = json.find("above");
  const std::optional<JsonValue> below = json.find("below");
  const bool bounded = json.find("min") || json.find("max");
  const std::array forms{is.has_value(), about.has_value(), above.has_value(), below.has_value(),
                         bounded};
  if (std::ranges::count(forms, true) != 1) {
    json.fail(
        "a claim needs exactly one of `is`, `about`, `above`, `below` and a target (`min`, `max` "
        "or both).");
  }
  if (is) read_is(rule, *is, claim);
  if (about) read_about(*about, claim);
  if (bounded) read_bounds(rule, json, claim);
  if (above || below) {
    claim.kind = above ? Claim::Kind::kAbove : Claim::Kind::kBelow;
    claim.written = read_other_case(above ? *above : *below, names);
  }

  if (const std::optional<JsonValue> expect = json.find("expect")) {
    claim.expect_refuted = read_expect_refuted(*expect);
  }
  return claim;
}

}  // namespace

Claims read_claims(const Rule& rule, JsonValue object, std::span<const std::string> cases,
                   std::string_view own) {
  Claims claims;
  if (const std::optional<JsonValue> list = object.find("claims")) {
    for (const JsonValue claim : list->elements()) {
      claims.push_back(std::make_shared<const Claim>(read_claim(rule, claim, {cases, own})));
    }
  }
  return claims;
}

}  // namespace truehit
