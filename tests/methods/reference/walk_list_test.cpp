#include <initializer_list>
#include <string>
#include <utility>

#include "engine/text/error.h"
#include "tests/methods/reference/scripted_walk.h"

namespace truehit::test {
namespace {

// A list of digits as one number, with a leading 9 so that its length shows: [0, 3] is 903.
const std::string kDigits = R"(
fn digits(xs) {
  var all = 9
  for x in xs { all = 10 * all + x }
  return all
}
)";

double digits_of(const std::string& list, std::vector<double> rolls = {}) {
  const std::string text = kDigits + "output x = digits(" + list + ")";
  return walk(text, {}, std::move(rolls)).outputs.at(0).value_or(NAN);
}

// The draws that an expression asks for, when it is given `rolls`.
Script rolls_of(const std::string& expression, std::vector<double> rolls) {
  Script script(std::move(rolls));
  walk_trial(rule_from("let x = " + expression + "\noutput y = 1"), {}, script);
  return script;
}

using Numbers = std::vector<double>;

}  // namespace

TEST_CASE("lists are indexed, measured, sorted and grouped") {
  check_values({{"[5, 6, 7][2]", 6},
                {"[[1, 2], [3, 4, 5]][2][3]", 5},
                {"len([[1, 2], [3, 4, 5]])", 2},
                {"len([i for i in 1..0])", 0},
                {R"(["a", "b"][2] == "b")", 1},
                {"4 in [i * i for i in 1..3]", 1},
                {"5 in [i * i for i in 1..3]", 0}});
  CHECK(digits_of("[2 * i for i in 1..5 if i != 3 and i < 5]") == 9248);
  CHECK(digits_of("highest([2, 7, 1, 7, 4], 3)") == 9774);
  CHECK(digits_of("lowest([2, 7, 1, 7, 4], 2)") == 912);
  CHECK(digits_of("highest([2, 7, 1])") == 9721);
  CHECK(digits_of("lowest([2, 7, 1])") == 9127);
  CHECK(digits_of("lowest([2, 7, 1], 1e18)") == 9127);
  CHECK(digits_of("highest([2, 7, 1], 0)") == 9);
  CHECK(digits_of("counts([4, 1, 4, 2, 2, 4, 8])") == 93211);
  CHECK(digits_of("counts([0, -0])") == 92);
  CHECK(digits_of(R"(counts(["b", "a", "b"]))") == 921);
  CHECK(digits_of("counts([i for i in 1..0])") == 9);
}

TEST_CASE("generators filter their elements, and some stop early") {
  check_values({{"sum([1, 2, 4])", 7},
                {"sum(i for i in 1..6 if mod(i, 2) == 0)", 12},
                {"sum([1e16, 1, -1e16])", 0},
                {"min([3, -1, 2])", -1},
                {"max([-3, -1, -2])", -1},
                {"max(10 - i for i in 1..5 if i > 2)", 7},
                {"all([true, false])", 0},
                {"all(i < 4 for i in 1..9 if i < 4)", 1},
                {"all(false for i in 1..0)", 1},
                {"any(i == 2 for i in 1..3 if i != 2)", 0},
                {"all(1 / (2 - i) < 0 for i in 1..2)", 0},
                {"sum(1 / i for i in 0..1 if i > 0)", 1}});
  CHECK(rolls_of("all(chance(i) for i in 1..9)", {1, 1, 0}).asked == Numbers{1, 2, 3});
  CHECK(rolls_of("[dice(10 * i, 6) for i in 1..3 if chance(i)]", {1, 11, 0, 1, 33}).asked ==
        Numbers{1, 10, 2, 3, 30});
  CHECK(rolls_of("[dice(1, 6), dice(2, 6)][dice(3, 1) - 2]", {1, 2, 3}).asked == Numbers{1, 2, 3});
}

TEST_CASE("changing a list changes no copy of it") {
  CHECK(walk(kDigits + R"(
fn bumped(list) { var own = list; own[1] += 1; return own }
var xs = [1, 2, 3]
let before = xs
xs[2] = xs[1] + xs[3]
let other = bumped(xs)
for x in xs { xs[3] -= 1; xs[1] += x }
output before = digits(before)
output other = digits(other)
output xs = digits(xs)
)")
            .outputs == Outputs{9123, 9243, 9940});
  CHECK(walk(kDigits + R"(
let row = [1, 2]
var grid = [row, row]
let first = grid[1]
grid[1][2] += 5
grid[2] = [8]
output row = digits(row) + digits(first)
output top = digits(grid[1])
output bottom = digits(grid[2])
)")
            .outputs == Outputs{2 * 912, 917, 98});
  // The index is drawn once, and before the new element.
  CHECK(walk(kDigits + "var xs = [1, 2]\nxs[dice(1, 2)] += dice(1, 6)\noutput x = digits(xs)", {},
             {2, 5})
            .outputs == Outputs{917});
}

// A copy at each change would take 4e8 steps, which is past the limit.
TEST_CASE("an element of a long list is changed without a copy") {
  CHECK(walk(R"(
fn size(list) = len(list)
var xs = [0 for i in 1..20000]
var grid = [xs, xs]
for i in 1..20000 { xs[i] += size(xs); grid[2][i] = xs[i] + size(grid[2]) }
output x = sum(xs)
output y = sum(sum(row) for row in grid)
)")
            .outputs == Outputs{4e8, 8e8});
}

TEST_CASE("a pool, an exploding die, a pick and a deal make the rolls that define them") {
  CHECK(digits_of("pool(3, 6)", {2, 6, 1}) == 9261);
  CHECK(digits_of("pool(0, 6)") == 9);
  CHECK(rolls_of("pool(2, 8)", {1, 1}).seconds == Numbers{8, 8});
  CHECK(walk("output x = explode(6)", {}, {6, 6, 2}).outputs == Outputs{14});
  CHECK(digits_of("pick([[1], [2, 3], [4]])", {2}) == 923);
  CHECK(rolls_of("pick([7, 8, 9])", {3}).seconds == Numbers{3});

  // The deck is 1 1 3 3 3 4, then 1 1 3 3 4, then 1 1 3 3, then 1 3 3.
  CHECK(digits_of("deal(4, [2, 0, 3, 1])", {3, 5, 2, 2}) == 93413);
  const Script dealt = rolls_of("deal(3, [2, 0, 3, 1])", {1, 1, 1});
  CHECK(dealt.asked == Numbers{1, 1, 1});
  CHECK(dealt.seconds == Numbers{6, 5, 4});

  // The weights against those after them are 1 : 7, 0 : 7, 5 : 2, 1 : 1 and 1 : 0.
  const std::string pick = "pick([1, 2, 3, 4, 5, 6], [1, 0, 5, 1, 1, 0])";
  const Script picked = rolls_of(pick, {0, 0, 1, 0, 0});
  CHECK(picked.asked == Numbers{1.0 / 8, 0, 2.0 / 7, 0.5, 0});
  CHECK(picked.seconds == Numbers(5, 0.0));
  CHECK(digits_of("[" + pick + "]", {1}) == 91);
  CHECK(digits_of("[" + pick + "]", {0, 0, 0}) == 93);
  CHECK(digits_of("[" + pick + "]", {0, 0, 1, 1}) == 94);
  CHECK(digits_of("[" + pick + "]", {0, 0, 1, 0, 0}) == 95);
  // From the first to the last, these would add up to 1e16.
  CHECK(rolls_of("pick([1, 2, 3], [1e16, 1, 1])", {0}).asked == Numbers{2 / (1e16 + 2)});
}

TEST_CASE("each misuse of a list is a fault that names its values, before any roll") {
  for (const auto& [text, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"[1, 2][n - 1]", "no element 0 in a list of 2"},
           {"[1, 2][n + 2]", "no element 3 in a list of 2"},
           {"[1, 2][n + 0.5]", "no element 1.5, since an index is a whole number"},
           {"none[n]", "no element 1 in an empty list"},
           {"min(none)", "no least or greatest"},
           {"max(i for i in 1..3 if i < n)", "no least or greatest"},
           {"sum([1e308, n * 1e308])", "is too large"},
           {"highest([1], -n)",
            "the number to keep must be a whole number of 0 or more, but is -1"},
           {"lowest([1], n / 2)", "but is 0.5"},
           {"pool(-n, 0 * n)", "the number of dice or cards must be"},
           {"pool(100000 + n, 6)", "limit of 100000, but is 100001"},
           {"pool(0, 0 * n)", "the number of sides must be a whole number from 1"},
           {"pool(1, 1e9 + n)", "limit of 1000000000"},
           {"explode(n)", "would explode for ever"},
           {"explode(2.5 * n)", "from 2 to the limit"},
           {"pick(none)", "the list is empty"},
           {"pick(none, none)", "the list is empty"},
           {"pick(none, [-n])", "a length of 0, but its weights have a length of 1"},
           {"pick([1, 2, 3], [0, -n, -2 * n])", "weight number 2 is -1"},
           {"pick([1, 2], [0, n - 1])", "every weight is 0"},
           {"pick([1, 2], [1e308, n * 1e308])", "is too large"},
           {"deal(n / 2, [-n])", "the number of dice or cards must be"},
           {"deal(9, [1, n / 2, -n])", "copies of kind 2 must be a whole number from 0"},
           {"deal(3 + n, [1, 2])", "this deals 4, but the deck has only 3"},
           {"deal(n, none)", "this deals 1, but the deck has only 0"}}) {
    INFO(text);
    const std::string failing =
        "input n: int = 1\nlet none = [i for i in 1..0]\nlet x = " + text + "\noutput y = 1";
    CHECK_THROWS_AS(walk(failing), TrialError);
    CHECK_THAT(input_error_of([&] { walk(failing); }),
               ContainsSubstring("test.rule:3:9: ") && ContainsSubstring(message));
  }
  CHECK_THAT(input_error_of([] { walk("var xs = [1]\nxs[1 + 1] = dice(1, 6)\noutput y = 1"); }),
             ContainsSubstring("test.rule:2:1: there is no element 2"));
}

TEST_CASE("lists past the limits are refused") {
  const auto error_of = [](const std::string& list) {
    return input_error_of([&] { walk("output x = len(" + list + ")"); });
  };
  check_values({{"len([i for i in 1..200000 if i > 100000])", 100'000}});
  CHECK_THAT(error_of("[i for i in 1..100001]"), ContainsSubstring("limit of 100000 elements"));
  CHECK_THAT(error_of("[[j for j in 1..100000] for i in 1..100000]"),
             ContainsSubstring("limit of 1000000 operations"));
  CHECK_THAT(error_of("[[[k for k in 1..1] for j in 1..1000] for i in 1..1000]"),
             ContainsSubstring("limit of 1000000 operations"));
}

TEST_CASE("a loop with no limit runs until its condition fails, or the steps run out") {
  CHECK(walk("var n = 0\nwhile n <= 1000000 { n += 1 }\noutput n = n") ==
        Trial{{1'000'001}, false});
  CHECK_THAT(input_error_of([] {
               walk("let xs = [i for i in 1..1000]\nwhile 0 in xs or true { }\noutput n = 1");
             }),
             ContainsSubstring("limit of 50000000 steps"));
}

TEST_CASE("list inputs are read from their cells, with the defaults of their fields") {
  const std::string text = kDigits + R"(
input bonus: int = 1
input grid: list of list of int = [[bonus], [2, 3]]
input ships: list of {
  guns: list of int,
  hp: int 0..9 = sum(guns) + bonus,
  shots: list of int 0..9 = [hp, 2 * hp],
  crew: list of { level: int, pay: int = level + bonus } = []
} = []
output grid = sum(digits(row) for row in grid)
output hp = digits([ship.hp for ship in ships])
output shots = sum(digits(ship.shots) for ship in ships)
output pay = sum(sum(hand.pay for hand in ship.crew) for ship in ships)
)";
  CHECK(walk(text).outputs == Outputs{91 + 923, 9, 0, 0});
  const InputValue grid{.cells = {0, 3, 4, 5, 6}};
  const InputValue ships{.cells = {2, 1, 2, kLeftOut, kLeftOut, 0,  // hp 4, and shots 4 and 8
                                   0, 7, 1, 5, 2, 10, kLeftOut, 20, 300}};
  CHECK(walk(text, {std::nullopt, grid, ships}).outputs ==
        Outputs{9 + 9456, 947, 948 + 95, 11 + 300});

  CHECK_THAT(input_error_of([&] {
               walk(text, {InputValue{2}, grid, ships});
             }),
             ContainsSubstring("the default of `shots` comes to 10, which is outside its type"));
  CHECK_THAT(input_error_of([&] {
               walk(text, {InputValue{7}, grid, ships});
             }),
             ContainsSubstring("the default of `hp` comes to 10"));
  CHECK_THAT(input_error_of([] {
               walk("input xs: list of int 1..3 = [i for i in 1..4]\noutput x = len(xs)");
             }),
             ContainsSubstring("the default of `xs` comes to 4"));
}

TEST_CASE("closed forms and claims use lists") {
  CHECK(forms_of(R"(
var weights = [1, 2, 1]
weights[3] += 4
var tally = [0, 0, 0]
let picked = pick([1, 2, 3], weights)
tally[picked] += 1
output last = tally[3] == 1
formula last = weights[3] / sum(weights)
)") == Outputs{5.0 / 8});
  const Rule rule = rule_from("input xs: list of real\noutput x = 1");
  const Query claim = compile_query(rule, {"claim", "max(xs) - lowest(xs)[2] + len(xs)"});
  CHECK(evaluate_query(rule, {InputValue{.cells = {7, 0.5, 2}}}, claim) == 8);
}

}  // namespace truehit::test
