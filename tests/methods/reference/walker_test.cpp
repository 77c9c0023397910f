#include <cmath>
#include <initializer_list>
#include <utility>

#include "engine/methods/reference/reference.h"
#include "engine/text/error.h"
#include "tests/methods/reference/scripted_walk.h"
#include "tests/support/catch.h"
#include "tests/support/rule_text.h"

namespace truehit::test {

TEST_CASE("operators bind and associate as documented") {
  check_values({{"2 + 3 * 4", 14},
                {"10 - 4 - 3", 3},
                {"24 / 4 / 2", 3},
                {"-2 * -3 - -1", 7},
                {"true or true and false", 1},
                {"not false and false", 0},
                {"not 1 > 2", 1},
                {"not 3 in [1, 2]", 1},
                {"1 + 1 in 1..1 + 1", 1},
                {"1.5 in 1..2", 1},
                {"if false then 1 else 2 + 3", 5},
                {"if false\n then 1\n else 2", 2},
                {"true + true", 2},
                {"(1 +\n 2)", 3},
                {"\"a\" in []", 0},
                {"(1 <= 1) + (1 >= 1) + (1 < 1) + (1 > 1) + (1 == 1) + (1 != 1)", 3}});
}

TEST_CASE("arithmetic is IEEE double in the order written") {
  check_values({{"1.1%", 0.011},
                {"1e2%", 1},
                {"1E-9", 1e-9},
                {"0.1 + 0.2", 0.30000000000000004},
                {"1e16 + 1 - 1e16", 0},
                {"floor(0.29 * 100)", 28},
                {"0.1 * 10 - 1", 0},
                {"f32(0.1)", 0.100000001490116119384765625},
                {"f32(16777217)", 16777216}});
  CHECK_FALSE(std::signbit(walk("output x = -0").outputs[0].value_or(-1)));
}

TEST_CASE("functions give their documented values") {
  check_values({{"floor(-1.5)", -2},
                {"ceil(-1.5)", -1},
                {"trunc(-1.7)", -1},
                {"abs(-3)", 3},
                {"round(2.5)", 3},
                {"round(-2.5)", -3},
                {"round(0.49999999999999994)", 0},
                {"round_even(2.5)", 2},
                {"round_even(-3.5)", -4},
                {"round_even(2.6)", 3},
                {"round_even(4503599627370497)", 4503599627370497},
                {"sqrt(9)", 3},
                {"pow(2, 10)", 1024},
                {"exp(0)", 1},
                {"log(1)", 0},
                {"erf(10)", 1},
                {"mod(-7, 3)", 2},
                {"mod(7, -3)", -2},
                {"mod(-6, 3)", 0},
                {"mod(5.5, 2)", 1.5},
                {"min(3, 1, 2)", 1},
                {"max(1, 2, 4, 3,)", 4},
                {"clamp(5, 1, 3)", 3},
                {"clamp(0, 1, 3)", 1},
                {"clamp(2, 3, 1)", 1},
                {"sum(i * i for i in -1..3)", 15},
                {"sum(1 for i in 1..0)", 0},
                {"sum(sum(j for j in [i, 10]) for i in [1, 2])", 23},
                {"any(i > 2 for i in [1, 3])", 1},
                {"any(true for i in [])", 0},
                {"match -1 { -1, 5 => 7; else => 8 }", 7},
                {"match 3 { 1..7 => 1, 3.. => 2 }", 1},
                {"match 1 > 2 { true => 1, false => 2 }", 2}});
}

TEST_CASE("draws are made left to right, and only where evaluation goes") {
  const Rule rule = rule_from(R"(
fn both(a, b) = a - b + dice(4, 6)
output a = dice(1, 6) + both(dice(2, 6), dice(3, 6))
output b = (false and chance(9)) or chance(5) or chance(9)
output c = any(chance(i) for i in 6..9)
output d = dice(9, 6) given chance(8)
)");
  Script script({1, 20, 300, 4000, 1, 0, 1, 0});
  CHECK(walk_trial(rule, {}, script).outputs == Outputs{3721, 1, 1, std::nullopt});
  CHECK(script.asked == std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8});
}

TEST_CASE("a loop is cut off only if it wants another pass") {
  const auto counting_to = [](const std::string& n) {
    return walk("var n = 0\nwhile n < " + n + " limit 3 { n += 1 }\noutput n = n");
  };
  CHECK(counting_to("3") == Trial{{3}, false});
  CHECK(counting_to("4") == Trial{{3}, true});
  CHECK(walk("var n = 2\nfor i in 1..n { n += 10 }\noutput n = n").outputs == Outputs{22});
  CHECK(walk("var n = 0\nif dice(1, 3) == 1 { n = 1 }\nelse if dice(1, 3) == 2 { n -= 2 }\n"
             "else { n = 3 }\noutput n = n",
             {}, {2, 2})
            .outputs == Outputs{-2});
}

TEST_CASE("lists and records pass through functions and names") {
  const std::string text = R"(
input gear: list of { power: int, slot: "head" | "hand" } = []
input spare: list of { power: int, slot: "head" | "hand" } = []
fn worth(item) = if item.slot == "hand" then 2 * item.power else item.power
fn total(items) {
  var all = 0
  for item in items { let same = item; all += worth(same) }
  return all
}
fn pair(a) { let both = [a, a + 1]; return both }
let first = pair(10)
let second = pair(sum(n for n in pair(1)))
output total = total(if true then gear else spare)
output pairs = sum(n for n in first) + 100 * sum(n for n in second)
)";
  CHECK(walk(text, {InputValue{.cells = {5, 0, 7, 1}}}).outputs == Outputs{19, 721});
  CHECK(walk(text).outputs == Outputs{0, 721});
}

TEST_CASE("a rule may redefine a function, but not for the rules that it uses") {
  CHECK(walk("fn round(x) = round(x * 10) / 10\noutput x = round(1.26)").outputs == Outputs{1.3});
  const std::string plain = "use \"ohr-engine\"";
  const Rule rule = rule_from("fn min(a, b) = \"no\"\nfn floor(a) = \"no\"\n" + plain);
  CHECK(rule.functions.size() == rule_from(plain).functions.size());
}

TEST_CASE("an input is needed only where it is read") {
  const std::string text = R"(
input wanted: bool = false
# The study does
# not know this.
input secret: real 0..2
fn twice(x) = sum(x for i in 1..2)
input derived: int 0..3 = twice(secret)
output x = if wanted then derived else -1
)";
  CHECK(walk(text).outputs == Outputs{-1});
  CHECK(walk(text, {InputValue{1}, InputValue{1.5}}).outputs == Outputs{3});
  CHECK(walk(text, {InputValue{1}, std::nullopt, InputValue{2}}).outputs == Outputs{2});
  CHECK_THAT(input_error_of([&] { walk(text, {InputValue{1}}); }),
             ContainsSubstring("test.rule:7:33: this case needs the input `secret` (real 0..2)") &&
                 ContainsSubstring("The study does not know this.") &&
                 ContainsSubstring(setting("set", "secret=VALUE").spelled()));
  CHECK_THAT(input_error_of([&] {
               walk(text, {InputValue{1}, InputValue{2}});
             }),
             ContainsSubstring("`derived` comes to 4, which is outside its type, int 0..3"));
  CHECK(effective_input(rule_from(text), {std::nullopt, InputValue{0.5}, std::nullopt}, 2) == 1);
  CHECK_THAT(input_error_of([] { walk("input g: list of { a: int }\nfor i in g { }"); }),
             ContainsSubstring("needs the input `g`"));
}

TEST_CASE("a fault names its values, unless its branch is not taken") {
  for (const auto& [text, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"1 / (2 - 2)", "1 / 0 divides by zero"},
           {"min(1, 1e308 * 10)", "is too large"},
           {"sum(1e308 for i in 1..2)", "is too large"},
           {"f32(1e39)", "is too large"},
           {"sqrt(-1)", "sqrt(-1) needs"},
           {"log(0)", "log(0) needs"},
           {"mod(1, 0)", "mod(1, 0) divides by zero"},
           {"pow(-8, 0.5)", "not a real number"},
           {"randint(3, 2)", "randint(3, 2) draws from an empty range"},
           {"randint(1, 2.5)", "`floor`"},
           {"randint(0, 1e17)", "2^53"},
           {"dice(2e6, 6)", "limit of 1000000 dice"},
           {"dice(1, 0)", "at least one side"},
           {"uniform(1, 0)", "empty range"},
           {"normal(0, -1)", "standard deviation"},
           {"sum(1 for i in 1..2.5)", "1..2.5 needs whole numbers"},
           {"sum(1 for i in 1..2e6)", "limit of 1000000 elements"},
           {"match 1 + 1 { 1 => 0 }", "no arm for 2"}}) {
    INFO(text);
    const std::string failing = "output x = " + text;
    CHECK_THROWS_AS(walk(failing), TrialError);
    CHECK_THAT(input_error_of([&] { walk(failing); }), ContainsSubstring(message));
    CHECK(walk("output x = if true then 1 else " + text).outputs == Outputs{1});
  }
}

TEST_CASE("a requirement refuses the case with its own message") {
  const std::string text = "fn f(a) { require a > 0, \"a \\\"must\\\" be positive\"; return a }\n";
  CHECK(walk(text + "output x = f(1)").outputs == Outputs{1});
  CHECK_THAT(input_error_of([&] { walk(text + "output x = f(0)"); }),
             ContainsSubstring("test.rule:1:11: a \"must\" be positive"));
}

TEST_CASE("closed forms run what no draw reaches, and see a var as it is where they stand") {
  CHECK(forms_of(R"(
input unset: int
var fixed = 0
var rolled = 0
formula late = fixed
for i in 1..4 {
  fixed += i
  rolled += dice(unset, 6)
  if rolled > 3 { rolled = 1 / 0 }
}
output early = rolled
formula early = fixed
output none = unset
fixed = 99
output late = rolled
)") == Outputs{10, std::nullopt, 0});
}

TEST_CASE("a long closed form is worked out, and an endless one is refused") {
  CHECK(forms_of("output x = 1\nformula x = sum(clamp(i, 0, 1e9) for i in 1..65536)") ==
        Outputs{65536.0 * 65537 / 2});
  CHECK_THAT(input_error_of([] {
               forms_of("output x = 1\nformula x = sum(sum(1 for j in 1..1e6) for i in 1..1e6)");
             }),
             ContainsSubstring("limit of 50000000 steps"));
  CHECK_THAT(
      input_error_of([] {
        walk("fn f0() = 1\n" + numbered_copies("fn f@() = f$() + f$()\n", 60) + "output x = f60()");
      }),
      ContainsSubstring("limit of 50000000 steps"));
}

TEST_CASE("only the lists that are still in use count towards the limit on memory") {
  const std::string thousand = "fn f0() = [" + numbered_copies("1,", 1000) + "]\n";
  const std::string dropped = numbered_copies("fn f@() { let a = f$(); return f$() }\n", 11);
  CHECK(walk(thousand + dropped + "output x = 1 in f11()").outputs == Outputs{1});
  CHECK_THAT(input_error_of([&] { walk(thousand + numbered_copies("let a@ = f0()\n", 1001)); }),
             ContainsSubstring("limit of 1000000 operations"));
}

TEST_CASE("the tallest trees can be walked") {
  CHECK(walk("output x = 1" + numbered_copies("+1", 990)).outputs == Outputs{991});
  CHECK(walk("fn f0() = 7\n" + numbered_copies("fn f@() = f$()\n", 990) + "output x = f990()")
            .outputs == Outputs{7});
  CHECK(
      walk("input a0: int = 7\n" + numbered_copies("input a@: int = a$\n", 990) + "output x = a990")
          .outputs == Outputs{7});
}

TEST_CASE("a query's faults are shown in the text where they are") {
  const Rule rule = rule_from("input aim: int\ninput inverse: real = 1 / aim");
  const auto value_of = [&](const std::string& text, const std::optional<InputValue>& aim) {
    return evaluate_query(rule, {aim, std::nullopt}, compile_query(rule, {"claim", text}));
  };
  CHECK(value_of("sum(inverse for i in 1..3)", InputValue{4}) == 0.75);
  CHECK_THAT(input_error_of([&] { value_of("2 / aim", InputValue{0}); }),
             ContainsSubstring("claim:1:1: 2 / 0"));
  CHECK_THAT(input_error_of([&] { value_of("inverse", InputValue{0}); }),
             ContainsSubstring("test.rule:2:23: 1 / 0"));
  CHECK_THAT(input_error_of([&] { value_of("aim", std::nullopt); }),
             ContainsSubstring("claim:1:1: this case needs"));
}

}  // namespace truehit::test
