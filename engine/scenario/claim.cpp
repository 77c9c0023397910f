#include "engine/scenario/claim.h"

#include <fmt/format.h>

#include "engine/scenario/keys.h"
#include "engine/scenario/values.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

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

void read_bounds(JsonValue json, bool is_share, Claim& claim) {
  claim.kind = Claim::Kind::kBounds;
  const auto read_bound = [&](JsonValue bound) {
    if (is_share && bound.number() > 1) {
      bound.fail("a rate is never above 1.",
                 "Did you mean \"" + number_text(bound.number()) + "%\"?");
    }
    return bound.number();
  };
  if (const std::optional<JsonValue> min = json.find("min")) claim.target.low = read_bound(*min);
  const std::optional<JsonValue> max = json.find("max");
  if (!max) return;
  claim.target.high = read_bound(*max);
  if (claim.target.low > claim.target.high) max->fail("`max` is below `min`.", "Swap them.");
}

bool read_expect_refuted(JsonValue expect) {
  const std::string verdict = lowered(trimmed(expect.text()));
  if (verdict != "refuted" && verdict != "holds") expect.fail_expecting("`refuted` or `holds`");
  return verdict == "refuted";
}

Claim read_claim(const Rule& rule, JsonValue json) {
  check_keys(json, {"of", "value", "is", "about", "min", "max", "expect"});
  const JsonValue of = json.at("of");
  const std::string_view name = trimmed(of.string());
  Claim claim{.output = of.locating([&] { return output_named(rule, name); }),
              .note = read_remarks(json)};
  const Output& output = rule.outputs[claim.output];
  claim.value = read_claimed_value(rule, output, json);

  const std::optional<JsonValue> is = json.find("is");
  const std::optional<JsonValue> about = json.find("about");
  const bool bounded = json.find("min") || json.find("max");
  if (int{is.has_value()} + int{about.has_value()} + int{bounded} != 1) {
    json.fail("a claim needs exactly one of `is`, `about` and a target (`min`, `max` or both).");
  }
  if (is) read_is(rule, *is, claim);
  if (about) read_about(*about, claim);
  if (bounded) read_bounds(json, output.kind == OutputKind::kRate || claim.value, claim);

  if (const std::optional<JsonValue> expect = json.find("expect")) {
    claim.expect_refuted = read_expect_refuted(*expect);
  }
  return claim;
}

}  // namespace

Claims read_claims(const Rule& rule, JsonValue object) {
  Claims claims;
  if (const std::optional<JsonValue> list = object.find("claims")) {
    for (const JsonValue claim : list->elements()) {
      claims.push_back(std::make_shared<const Claim>(read_claim(rule, claim)));
    }
  }
  return claims;
}

}  // namespace truehit
