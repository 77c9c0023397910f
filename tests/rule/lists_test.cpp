// The checked tree of each list form.
#include <array>

#include "engine/rule/compile.h"
#include "engine/text/suggest.h"
#include "tests/support/catch.h"
#include "tests/support/memory_files.h"
#include "tests/support/rule_text.h"

namespace truehit::test {
namespace {

Expr last_value(const std::string& text) {
  return rule_from(text).body.back().value;
}

std::string text_at(const Rule& rule, Position at) {
  return rule.sources[at.source].text.substr(at.offset, at.length);
}

}  // namespace

TEST_CASE("a call of one list is a generator over its elements") {
  const auto [text, kind, type] = GENERATE(table<std::string, ExprKind, ValueKind>({
      {"sum([1, 2])", ExprKind::kSum, ValueKind::kNumber},
      {"any([true])", ExprKind::kAny, ValueKind::kBool},
      {"all([])", ExprKind::kAll, ValueKind::kBool},
      {"min(1..3)", ExprKind::kMin, ValueKind::kNumber},
      {"max([true])", ExprKind::kMax, ValueKind::kNumber},
  }));
  const Expr value = last_value("let before = 0\nlet x = " + text);
  CHECK(value.kind == kind);
  CHECK(value.type == type);
  REQUIRE(value.operands.size() == 2);
  CHECK(value.operands[1].kind == ExprKind::kLocal);
  CHECK(value.operands[1].index == value.index);
  CHECK(value.index == 1);
}

TEST_CASE("a range stays one only where it is walked or searched") {
  CHECK(last_value("let x = sum(1..3)").operands[0].kind == ExprKind::kRange);
  CHECK(last_value("let x = 2 in 1..3").operands[1].kind == ExprKind::kRange);
  CHECK(last_value("for i in 1..3 { }").kind == ExprKind::kRange);
  for (const Expr& list : {last_value("let x = 1..3"), last_value("let x = pick(1..3)").operands[0],
                           last_value("let x = (1..3)[2]").operands[0],
                           last_value("let x = if true then 1..2 else 1..3").operands[2]}) {
    REQUIRE(list.kind == ExprKind::kComprehension);
    CHECK(list.operands[0].kind == ExprKind::kRange);
  }
}

TEST_CASE("an assignment to an element evaluates each index once") {
  const Rule rule = rule_from("var grid = [[1]]\ngrid[randint(1, 1)][1] -= 5");
  const Expr& row = rule.body.back().value;
  REQUIRE(row.kind == ExprKind::kReplace);
  CHECK(text_at(rule, row.at) == "grid[randint(1, 1)]");
  CHECK(row.operands[1].kind == ExprKind::kDraw);
  const Expr& cell = row.operands[2];
  REQUIRE(cell.kind == ExprKind::kReplace);
  CHECK(text_at(rule, cell.at) == "grid[randint(1, 1)][1]");
  CHECK(cell.operands[0].index == row.index);
  CHECK(cell.operands[2].op == Operator::kSubtract);
  CHECK(cell.operands[2].operands[0].index == cell.index);
  CHECK(rule.slots == 3);
}

TEST_CASE("a drawing list function names the kind of its rolls") {
  CHECK(last_value("let x = pick([1, 2], [3, 1])").draw == Draw::kChance);
  for (const char* call : {"pick([1])", "pool(2, 6)", "explode(6)", "deal(1, [2])"}) {
    CHECK(last_value(std::string("let x = ") + call).draw == Draw::kRandint);
  }
}

TEST_CASE("a draw reaches a list through its elements, its length or an index") {
  const auto [text, is_random] = GENERATE(table<std::string, bool>({
      {"let x = sum(highest([i for i in 1..9 if i > 2], 2)) + counts([1])[1]", false},
      {"var xs = [1, 2]\nxs[2] += 1\nlet x = xs[1]", false},
      {"var xs = [1, 2]\nlet y = xs[dice(1, 2)]\nlet x = xs[1]", false},
      {"var xs = [1, 2]\nxs[dice(1, 2)] = 0\nlet x = xs[1]", true},
      {"var xs = [1, 2]\nif chance(0.5) { xs[1] = 0 }\nlet x = xs[1]", true},
      {"let xs = [i for i in 1..3 if chance(0.5)]\nlet x = len(xs)", true},
      {"let xs = 1..dice(1, 6)\nvar n = 0\nfor i in xs { n += 1 }\nlet x = n", true},
      {"let xs = if chance(0.5) then [1] else []\nlet x = len(xs)", true},
      {"fn f() { let d = explode(6); return [1] }\nlet x = f()[1]", true},
      {"var n = 0\nwhile chance(0.5) { n += 1 }\nlet x = n", true},
  }));
  INFO(text);
  CHECK(last_value(text).random == is_random);
}

TEST_CASE("a choice's values follow it into and out of lists") {
  const Rule rule = rule_from(R"(
    fn first(xs) = xs[1]
    var bag = []
    var rows = [["a"], []]
    for i in 1..3 {
      bag = [first(row) for row in rows]
      rows[2][1] = pick(["b", "c"])
    }
    let unused = "d"
    output x = pick(bag))");
  CHECK(choice_names(rule, rule.outputs[0].choices) == std::vector<std::string>{"a", "b", "c"});
}

TEST_CASE("a field's default is a constant, or a formula over the fields before it") {
  const Rule rule = rule_from(R"(
    input hp: int = 5
    input ships: list of {
      hp: int = hp, armor: real = -1, left: int = sum(1..hp)
      gear: list of list of { power: int } = []
    })");
  const Input& ships = rule.inputs[1];
  CHECK(ships.depth == 1);
  CHECK(ships.fields[0].default_formula->value.kind == ExprKind::kInput);
  CHECK(ships.fields[1].default_value == -1);
  CHECK_FALSE(ships.fields[1].default_formula);
  const Formula& left = *ships.fields[2].default_formula;
  const Expr& end = left.value.operands[0].operands[1];
  CHECK(end.kind == ExprKind::kLocal);
  CHECK(end.index == 0);
  CHECK(left.value.index == 2);
  CHECK(left.slots == 3);
  CHECK(ships.fields[3].depth == 2);
  CHECK(ships.fields[3].default_formula->value.kind == ExprKind::kList);
}

TEST_CASE("a number field's default may be a range of one number, as in 0.1.0") {
  const Rule rule = rule_from("input xs: list of { a: int = 2..2, b: real = -0.5..-0.5 }");
  CHECK(rule.inputs[0].fields[0].default_value == 2);
  CHECK(rule.inputs[0].fields[1].default_value == -0.5);
  CHECK_THAT(compile_error("input xs: list of { a: int = 1..2 }"),
             ContainsSubstring("its default is a list"));
}

TEST_CASE("the list forms take no word from a rule") {
  const std::string text = GENERATE(
      as<std::string>{}, "let len = 1; let pool = len([len]); output pick = pick([pool])",
      "var limit = 3\nwhile 0 < limit { limit -= 1 }\nwhile limit < 2 limit 9 { limit += 1 }",
      "var require = [1]; var output = [1]; require[1] = 2; output[1] += 2",
      "require [true][1], \"a list may start a condition\"", "input list: list of { of: int }",
      "for i in if true then 1 else 2..3 { }", "let x = \"a\" in [\"b\", \"c\"]",
      "let xs = [\"b\", \"c\"]\nlet x = \"a\" in xs");
  INFO(text);
  CHECK(compile_error(text) == "no error");
  CHECK(rule_from("while false { }").body[0].index == kNoLimit);
  CHECK(last_value("fn sum(x) = x\nlet y = sum(1)").kind == ExprKind::kCall);
  CHECK(last_value("fn sum(x) = x\nlet y = sum(i for i in 1..2)").kind == ExprKind::kSum);
}

TEST_CASE("a rule's own list function reaches its used files, but not the built-in rules") {
  const std::string main = "fn pick(xs) = 7\nuse \"part\"";
  constexpr std::string_view kPart = "let x = pick([1, 2])";
  const MemoryFiles files({{"part.rule", std::string(kPart)}});
  const Rule own = compile_rule({"main", main}, {}, {.files = &files});
  CHECK(own.body[0].value.kind == ExprKind::kCall);
  CHECK(own.shadowing_functions.empty());

  const std::array built_in{BuiltInRule{"part", kPart}};
  const Rule shipped = compile_rule({"main", main}, {}, {.built_in_rules = built_in});
  CHECK(shipped.body[0].value.kind == ExprKind::kListCall);
  CHECK(names_in(shipped.shadowing_functions) == std::vector<std::string>{"pick"});
}

}  // namespace truehit::test
