#include "engine/methods/reference/needs.h"

#include <string>
#include <variant>

#include "engine/methods/reference/walker.h"
#include "tests/methods/reference/scripted_walk.h"
#include "tests/support/rule_generator.h"

namespace truehit::test {
namespace {

// Walked, its 10^12 passes would be refused at the limit on steps.
std::string around(const std::string& body) {
  return "input p: real = 0.25\ninput unset: int\nvar total = 0\nvar odds = 1\nvar hits = 0\n"
         "fn decay(k) = pow(0.9, k)\nfor i in 1..1e6 { for j in 1..1e6 {\n" +
         body + "\n} }\nlet mean = total / 1e6\noutput x = hits + mean\nformula x = 4 * p";
}

// The closed forms, or the error.
template <class Walk>
std::variant<Outputs, std::string> outcome_of(const Walk& walk) {
  try {
    return walk();
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace

TEST_CASE("a formula does not walk a loop that it does not read") {
  const std::string body = GENERATE(
      "hits += chance(p)", "let q = min(1, p + i / 100)\nhits += chance(q)",
      "total += i * j\nhits += chance(p)", "odds = odds * 0.9\nhits += chance(odds)",
      "if mod(j, 2) == 0 and i > 3 { hits = 0 } else { total -= sqrt(j) }\nhits += chance(p)",
      "let q = decay(j) / i", "require j <= 1e6, \"too many\"", "if p > 1 { total += unset }",
      "total += match j { 1 => 5, else => 2 }", "total += sum(1 / k for k in 1..j)",
      "var k = 0\nwhile k < j { k += 1\nhits += chance(p) }",
      "var k = j\nwhile k != 1 limit 50 { k = floor(k / 2) }");
  CAPTURE(body);
  CHECK(forms_of(around(body)) == Outputs{1});
}

TEST_CASE(
    "a formula does not walk a generator, a function or another formula that it does not read") {
  const std::string endless = "sum(sum(j for j in 1..1e6) for i in 1..1e6)";
  CHECK(forms_of("let a = " + endless + "\noutput x = a\nformula x = 2") == Outputs{2});
  CHECK(forms_of("fn f() { var t = 0\nfor i in 1..1e6 { for j in 1..1e6 { t += j } }\nreturn t }\n"
                 "let a = f()\noutput x = a\nformula x = 2") == Outputs{2});
  const std::string both = "output x = 1\noutput y = 1\nformula x = 2\nformula y = ";
  CHECK(closed_forms(rule_from(both + endless), {}, nullptr, nullptr, 0).at(0) == 2);
  const Rule faulty = rule_from(both + "sum(1 / (i - 7) for i in 1..1e6)");
  CHECK_THROWS_AS(closed_forms(faulty, {}, nullptr, nullptr, 0), TrialError);
}

TEST_CASE("a formula walks the long loops that it reads, however indirectly") {
  CHECK(forms_of(R"(
var a = 0
var b = 0
var unread = 0
var last = 0
for i in 1..50000 {
  if b > 49990 { last += 1 }
  b = a
  a = i
  unread += i
}
output x = unread
formula x = last
)") == Outputs{8});  // pass i sees b = i - 2
}

TEST_CASE("a long loop that no formula reads still refuses a case and fails") {
  const auto [body, message] = GENERATE(table<std::string, std::string>({
      {"require i != 40000, \"not that one\"", "not that one"},
      {"total += i\nrequire total < 1e9, \"too much\"", "too much"},
      {"let q = checked(i)", "past the end"},
      {"let q = 1 / (i - 40000)", "1 / 0"},
      {"total = total * 2 + 1", "test.rule:6"},
      {"let q = sqrt(40000 - i)", "sqrt"},
      {"let q = [1, 2, 3][ceil(i / 10000)]", "test.rule:6"},
      {"let q = match i { 1..39999 => 1 }", "40000"},
      {"if i == 40000 { total = unset }", "unset"},
      {"for j in 1..(if i == 40000 then 0.5 else 0) { let q = chance(0.5) }", "0.5"},
      {"var k = 0\nwhile k < 1 { k += 1\nif i == 40000 { k = 0 } }", "test.rule:7"},
  }));
  CAPTURE(body);
  const std::string rule =
      "input unset: int\nfn checked(k) { require k < 40000, \"past the end\"\nreturn k }\n"
      "var total = 0\nfor i in 1..50000 {\n" +
      body + "\n}\noutput x = 1\nformula x = 1";
  CHECK_THAT(input_error_of([&] { forms_of(rule); }), ContainsSubstring(message));
}

TEST_CASE("the inputs that decide whether a skipped loop could fail count as read") {
  const Rule rule = rule_from(
      "input a: int = 1\ninput b: int = a\nfor i in 1..50000 { let q = i / b }\n"
      "output x = 1\nformula x = 1");
  std::vector<std::uint32_t> read;
  closed_forms(rule, Inputs(2), &read);
  CHECK(std::ranges::count(read, 0U) > 0);
  CHECK(std::ranges::count(read, 1U) > 0);
}

// Generated rules have no formula, so each gets one for each top-level name in turn. With their
// draws made constant, all their loops and faults are in the walk's way.
TEST_CASE("leaving out what is needless changes no formula and no error of a generated rule",
          "[long]") {
  const auto settle = [](auto& self, Expr& expr) -> void {
    for (Expr& operand : expr.operands) self(self, operand);
    expr.random = false;
    if (expr.kind == ExprKind::kDraw) {
      expr = {.type = expr.type, .number = 1, .at = expr.at};
    } else if (expr.kind == ExprKind::kListCall && traits(expr.list_function).draws) {
      throw std::domain_error("a list is drawn");
    }
  };
  const auto settle_all = [&](auto& self, std::vector<Statement>& block) -> void {
    for (Statement& statement : block) {
      settle(settle, statement.value);
      if (statement.kind == StatementKind::kWhile) statement.index = std::min(statement.index, 99U);
      self(self, statement.body);
      self(self, statement.otherwise);
    }
  };
  std::size_t left_out = 0;
  std::size_t errors = 0;
  for (std::uint64_t seed = 0; seed < rules_to_try(3000); ++seed) {
    const std::string text = generate_rule(seed, {.statements = 2 + static_cast<int>(seed % 5)});
    Rule rule = rule_from(text);
    try {
      settle_all(settle_all, rule.body);
      for (Function& function : rule.functions) {
        settle_all(settle_all, function.body);
        settle(settle, function.result);
      }
    } catch (const std::domain_error&) {
      continue;
    }
    const Inputs inputs = generated_inputs(rule);
    rule.formula_points = {{0, static_cast<std::uint32_t>(rule.body.size())}};
    for (const Statement& named : rule.body) {
      if (named.kind != StatementKind::kDeclare || !is_scalar(named.value.type)) continue;
      CAPTURE(seed, text, named.text);
      rule.outputs[0].formula = {{.kind = ExprKind::kLocal, .index = named.index}};
      const reference::Needless needless = reference::find_needless(rule, inputs, 0, nullptr);
      const auto whole = outcome_of([&] { return reference::Walker(rule, inputs).closed_forms(); });
      const auto part = outcome_of(
          [&] { return reference::Walker(rule, inputs, {.needless = &needless}).closed_forms(); });
      REQUIRE((part == whole));
      left_out += needless.statements.size();
      errors += whole.index();
    }
  }
  CHECK(left_out > 1000);
  CHECK(errors > 10);
}

}  // namespace truehit::test
