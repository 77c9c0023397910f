// Each misuse of a list that the text shows is refused at the right place, with advice.
#include "tests/rule/slips.h"

namespace truehit::test {
namespace {

const std::string kLists = R"(input n: int
input levels: list of int 1..9
input kinds: list of "gun" | "radar"
input ships: list of { hp: int, gear: list of { power: int 1..2 } }
let xs = pool(4, 6)
var ys = [1, 2]
var grid = [[1], [2]]
var fleet = ships
)";

}  // namespace

TEST_CASE("an index is one whole number from 1, and only a list takes one") {
  check_slips(kLists, {
                          {"let x = xs[$0]", "counted from 1"},
                          {"let x = xs[$-1]", "xs[len(xs)]"},
                          {"let x = xs[$1.5]", "no list has an element 1.5."},
                          {"ys[$0] = 1", "counted from 1"},
                          {"grid[1][$0] += 1", "counted from 1"},
                          {"let x = xs[$\"a\"]", "expected a number"},
                          {"let x = xs[1$..3]", "no slices"},
                          {"let x = xs[$:3]", "no slices"},
                          {"let x = grid[1$, 1]", "grid[i][j]"},
                          {"let x = $n[1]", "only a list takes an index"},
                          {"let x = $xs[1][1]", "this is a number"},
                          {"let x = $dice(2, 6)[1]", "pool(n, sides)"},
                          {"let x = $ships[1][1]", "item.power"},
                          {"let x = $xs(1)", "xs[i]"},
                      });
}

TEST_CASE("a list does not stand for one value") {
  check_slips(kLists, {
                          {"let x = $pool(4, 6) + 1", "dice(n, sides)"},
                          {"output x = $pool(3, 6)", "dice(n, sides)"},
                          {"output x = $xs", "sum(xs)"},
                          {"let x = $highest(xs, 1) > 3", "max(xs)"},
                          {"let x = $lowest(xs, 1) > 3", "min(xs)"},
                          {"let x = $deal(1, [4, 48]) > 1", "even of one card"},
                          {"let x = $xs == ys", "xs[i] == ys[i]"},
                          {"let x = $xs != 6", "6 in xs"},
                          {"let x = $ships[1] == ships[2]", "Compare a field"},
                          {"let x = max($xs, 3)", "max(xs)"},
                          {"if $xs { }", "len(xs) > 0"},
                          {"$ys += 1", "a list of numbers"},
                          {"let x = $xs + [1]", "does not make a list longer"},
                          {"let x = $[0] * 8", "[E for i in 1..n]"},
                          {"let x = $xs in grid", "a list of numbers"},
                          {"let x = 1 in $grid", "list of lists"},
                          {"output x = $pick(ships)", "item.power"},
                      });
}

TEST_CASE("a list function says what each argument is") {
  check_slips(kLists, {
                          {"let x = sum(highest($dice(4, 6), 3))", "pool(n, sides)"},
                          {"let x = sum($dice(4, 6))", "pool(n, sides)"},
                          {"for d in $dice(4, 6) { }", "pool(n, sides)"},
                          {"let x = highest($3, xs)", "The list comes first"},
                          {"let x = lowest($ships)", "[x.power for x in xs]"},
                          {"let x = counts($grid)", "a list of lists of numbers"},
                          {"let x = len($n)", "`xs` is a list"},
                          {"let x = deal(5, $52)", "copies of each kind"},
                          {"let x = deal($[4, 48], 5)", "number of cards comes first"},
                          {"let x = pool(3, $[0, 0, 1])", "pick(faces)"},
                          {"let x = pick($1, 6)", "pick(1..6)"},
                          {"let x = $pick(1, 2, 3)", "pick([a, b, c])"},
                          {"let x = pick(xs, $2)", "a weight for each element"},
                          {"let x = pick(ys, [1, $-1])", "cannot be negative"},
                          {"let x = pick([$1..6])", "takes no brackets"},
                          {"let x = $highest()", "1 or 2 arguments"},
                          {"let x = $explode(6, 2)", "takes 1 argument,"},
                          {"let x = min($1)", "min([a, b])"},
                          {"let x = any($xs)", "any(x >= 5 for x in xs)"},
                          {"let x = sum($ships)", "sum(x.power for x in xs)"},
                          {"let x = max($grid)", "max(max(row) for row in xs)"},
                          {"let x = [x for x in xs if $x]", "must be a bool"},
                      });
}

TEST_CASE("other languages' ways with lists are answered with the rule's") {
  check_slips(kLists, {
                          {"let x = $xs.length", "len(xs)"},
                          {"let x = $levels.length", "len(xs)"},
                          {"let x = $ships[1].gear.size", "len(xs)"},
                          {"let x = $ships.hp", "[x.hp for x in xs]"},
                          {"let x = $ships[1].gear[1].pwer", "Did you mean `power`?"},
                          {"let x = $xs.sum()", "Write sum(xs)."},
                          {"let x = $sorted(xs)", "lowest(xs)"},
                          {"let x = $count(xs)", "add up a test"},
                          {"let x = $higest(xs)", "Did you mean `highest`?"},
                          {"$ys.append(3)", "xs[i] = E"},
                          {"let x = len(d $for d in xs)", "square brackets"},
                          {"let x = [1 $if n > 0 else 2]", "if C then A else B"},
                          {"let x = [d for d in xs if d > 1 $else 0]", "has no `else`"},
                          {"let x = [a for a in xs $for b in ys]", "only one `for`"},
                          {"let x = [a for a$, b in xs]", "one name"},
                          {"let x = if n > 0 then xs else $1..3", "parentheses"},
                      });
}

TEST_CASE("only a var's elements change, and only to their own type") {
  check_slips(kLists, {
                          {"$xs[1] = 2", "never changes"},
                          {"$levels[1] += 2", "Copy it into a `var`"},
                          {"fn f(zs) { $zs[1] = 0; return zs }", "Copy it into a `var`"},
                          {"$fleet[1].hp -= 3", "var hp = [x.hp for x in fleet]"},
                          {"ys[1] = $\"a\"", "it replaces a number"},
                          {"grid[1] = $3", "it replaces a list of numbers"},
                          {"fleet[1] = $ships[1].gear[1]", "with other fields"},
                          {"ys = $grid", "holds a list of numbers"},
                          {"var e = []\ne = [1]\ne = $[\"a\"]", "holds a list of numbers"},
                          {"let x = [[], [1], $[\"a\"]]", "already has a list of numbers"},
                          {"let x = [1, $[]]", "starts with a number"},
                      });
}

TEST_CASE("a list's choices and bounds are known through its elements") {
  check_slips(kLists, {
                          {"let x = kinds[1] == $\"gnu\"", "Did you mean `gun`?"},
                          {"let x = $\"radr\" in kinds", "Did you mean `radar`?"},
                          {"let x = $\"c\" in [pick([\"a\", \"b\"]) for i in 1..3]", "`a` or `b`"},
                          {"let x = $match pick(kinds) { \"gun\" => 1 }", "no arm for \"radar\"."},
                          {"let x = $match ships[1].gear[n].power { 1 => 1 }", "no arm for 2."},
                      });
}

TEST_CASE("a default fits its list or field, and reads only what comes before it") {
  check_slips(kLists, {
                          {"input x: list $int", "list of int"},
                          {"input x: list of int $within 0..1", "int or a real"},
                          {"input x: list of int = $3", "its default is a number"},
                          {"input x: list of bool = $[1]", "its default is a list of numbers"},
                          {"input x: list of list of int 0..6 = [[1], [$7]]", "int 0..6"},
                          {"input x: list of \"a\" | \"b\" = $[\"c\"]", "`a` or `b`"},
                          {"input x: list of int = $pool(3, 6)", "depends on a draw"},
                          {"input x: list of { hp: int } = $ships", "with other fields"},
                          {"input x: list of { a: int = $b, b: int }", "not an earlier field"},
                          {"input x: list of { a: int = $dice(1, 6) }", "depends on a draw"},
                          {"input x: list of { a: int, b: bool = $a }", "its default is a number"},
                          {"input x: list of { a: list of int = $0 }", "its default is a number"},
                          {"input x: list of { a: int = $len(x) }", "only use earlier inputs"},
                          {"input x: list of { g: list of { a: int = $y } }\ninput y: int",
                           "only use earlier inputs"},
                      });
}

TEST_CASE("lists nest only so deep, however they are made") {
  CHECK(compile_error("let a0 = 1\n" + numbered_copies("let a@ = [a$]\n", 8)) == "no error");
  CHECK(compile_error("input x: " + numbered_copies("list of ", 8) + "int") == "no error");
  const std::string text =
      GENERATE("let a0 = 1\n" + numbered_copies("let a@ = [a$]\n", 9),
               "input x: " + numbered_copies("list of ", 9) + "int",
               "input x: " + numbered_copies("list of { a: ", 9) + "int" + std::string(9, '}'),
               "var a = [1]\na" + numbered_copies("[1]", 100'000) + " = 1",
               std::string("var a = []\nwhile true { a = [a] }"));
  CHECK_THAT(compile_error(text), ContainsSubstring("the limit of 8 lists inside one another"));
}

}  // namespace truehit::test
