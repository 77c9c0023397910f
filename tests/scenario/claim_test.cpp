#include <cmath>

#include "tests/scenario/duel_scenario.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

Claim claim_of(const std::string& keys) {
  return *duel("\"claims\": [{" + keys + "}]").claims.at(0);
}

}  // namespace

TEST_CASE("a printed figure stands for all that rounds to it") {
  CHECK(claim_of(R"("of": "hit", "about": "98.6%")").target == Interval{0.9855, 0.9865});
  CHECK(claim_of(R"("of": "hit", "about": "12%")").target == Interval{0.115, 0.125});
  CHECK(claim_of(R"("of": "hit", "about": "0.50")").target == Interval{0.495, 0.505});
  CHECK(claim_of(R"("of": "hit", "about": "0.0%")").target == Interval{-0.0005, 0.0005});
  CHECK(claim_of(R"("of": "damage", "about": "-1.2e3")").target == Interval{-1250, -1150});
}

TEST_CASE("a claim is a figure, an expression or a target") {
  const Claim figure = claim_of(R"("of": "damage", "value": 7, "is": 0.25, "expect": "refuted")");
  CHECK(figure.output == 1);
  CHECK(figure.value == 7.0);
  CHECK(figure.target == Interval{0.25, 0.25});
  CHECK(figure.expect_refuted);
  CHECK_FALSE(figure.expression);

  const Claim expression = claim_of(R"("of": "hit", "is": "aim / 100")");
  CHECK(expression.expression);
  CHECK(expression.written == "aim / 100");
  CHECK_FALSE(expression.expect_refuted);

  CHECK(claim_of(R"("of": "hit", "min": "60%")").target == Interval{0.6, HUGE_VAL});
  CHECK(claim_of(R"("of": " damage ", "min": 6, "max": 8)").target == Interval{6, 8});

  const Scenario shares = duel(R"("claims": [{"of": "kind", "value": "Plain", "max": 1}])");
  CHECK(shares.rule->symbols.at(static_cast<Symbol>(shares.claims[0]->value.value())) == "plain");
}

TEST_CASE("a claim is checked against the rule") {
  const auto [keys, message] = GENERATE(table<std::string, std::string>({
      {R"("of": "hti", "is": 1)",
       "claims[0].of: the rule `duel` has no output `hti`. Did you mean"},
      {R"("is": 1)", "the key `of` is missing"},
      {R"("of": "hit")", "exactly one of"},
      {R"("of": "hit", "is": 1, "min": 0)", "exactly one of"},
      {R"("of": "hit", "is": "aimm / 100")", "in claims[0].is:\nclaim:1:1: "},
      {R"-("of": "hit", "is": "uniform(0, 1)")-", "in claims[0].is:\nclaim:1:1: "},
      {R"("of": "hit", "is": true)", "expected a number, or an expression"},
      {R"("of": "hit", "about": 0.5)", "in double quotes"},
      {R"("of": "hit", "about": "0.1234567890123456789")", "more than 17 digits"},
      {R"("of": "hit", "min": 0.6, "max": 0.5)", "below `min`"},
      {R"("of": "hit", "min": 80)", R"(Did you mean "80%"?)"},
      {R"("of": "hit", "max": 60)", R"(Did you mean "60%"?)"},
      {R"("of": "hit", "value": 1, "is": 1)", "takes no `value`"},
      {R"("of": "hit", "is": 1, "expect": "wrong")", "expected `refuted` or `holds`"},
      {R"("of": "kind", "is": 1)", "whose share"},
      {R"("of": "kind", "value": "guard", "is": 1)", "`guard` is not one of the choices"},
      {R"("of": "damage", "value": "plain", "is": 1)", "value: expected a number"},
  }));
  CHECK_THAT(duel_error("\"claims\": [{" + keys + "}]"), ContainsSubstring(message));
}

}  // namespace truehit::test
