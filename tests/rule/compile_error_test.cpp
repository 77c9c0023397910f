// Each slip is refused at the right place, with advice.
#include "engine/text/error.h"
#include "tests/rule/slips.h"
#include "tests/support/catch.h"
#include "tests/support/rule_text.h"

namespace truehit::test {
namespace {

const std::string kDeclared = R"(input aim: int 0..100
input stance: "guard" | "rush"
input gear: list of { power: int 1..3, slot: "head" | "hand" }
)";

}  // namespace

TEST_CASE("habits from other languages are answered with the rule's way") {
  check_slips(kDeclared, {
                             {"if aim $= 1 { }", "write `==`"},
                             {"let x = aim $= 1", "write `==`"},
                             {"let x = true $&& false", "`and`"},
                             {"let x = true $|| false", "`or`"},
                             {"let x = $!true", "`not`"},
                             {"let x = aim $<> 1", "`!=`"},
                             {"let x = aim $=> 1", "`>=`"},
                             {"let x = aim $% 2", "mod(a, b)"},
                             {"let x = $7%2", "mod(a, b)"},
                             {"let x = $7% 2", "mod(a, b)"},
                             {"let x = aim $^ 2", "pow(a, b)"},
                             {"let x = aim $** 2", "pow(a, b)"},
                             {"$// note", "`#`"},
                             {"let x = true $? 1 : 2", "if C then A else B"},
                             {"let x = 1 < aim $< 3", "a < b and b < c"},
                             {"let x = aim $not in [1]", "not x in"},
                             {"let x = $2d6", "dice(2, 6)"},
                             {"let x = $2aim", "`*`"},
                             {"let x = $aim(2)", "`*`"},
                             {"let x = $.5", "0.5"},
                             {"let x = $1e999", "too large"},
                             {"let x = stance == $“rush”", "plain double quotes"},
                             {"let x = stance == $'rush'", "plain double quotes"},
                             {"let x = stance == $rush", "double quotes"},
                             {"let x = 3 $− 1", "plain minus"},
                             {"let x = $True", "`true`"},
                             {"let x = $random()", "chance(p)"},
                             {"let $é = 1", "unexpected character `é`"},
                             {"for i in 1$..=3 { }", "both ends count"},
                             {"var x = 1\nx $*= 2", "x = x * 2"},
                             {"if true { }\n$elif false { }", "else if"},
                             {"for i in 1..3 { $break }", "condition"},
                             {"fn f(a$: int) = a", "no type"},
                             {"let x = match aim { $_ => 1 }", "else =>"},
                         });
}

TEST_CASE("broken syntax is refused") {
  check_slips(kDeclared, {
                             {"let x = $(1 + 2\nlet y = 3", "never closed"},
                             {"let x = $[1 + 2)", "still open"},
                             {"let x = 1$)", "closes nothing"},
                             {"let x = $\"open\nlet y = 1", "closing"},
                             {"let x = $\"a\x1b[31m\"", "control characters"},
                             {"let x = $\"a\\n\"", "backslash"},
                             {"let x = 1 +$\n 2", "parentheses"},
                             {"let x = 1\n  $+ 2", "parentheses"},
                             {"let x = 1 + $if true then 1 else 2", "parentheses"},
                             {"let x = if true then 1$", "`else`"},
                             {"output x = 1$..3", "pick(1..6)"},
                             {"let x = 1 $2", "end of the line"},
                             {"let $if = 1", "keyword"},
                             {"let $a.b = 1", "dots"},
                             {"$ouput x = 1", "`output`"},
                             {"if true $then x = 1", "block"},
                             {"if true { $output x = 1 }", "top level"},
                             {"while true limit $aim { }", "whole number"},
                             {"while true limit $1000001 { }", "1000000"},
                             {"require aim > 1$", "message"},
                             {"fn f() { let a = 1 $}", "`return`"},
                             {"fn f() { $return 1; let a = 1 }", "last statement"},
                             {"fn f(a) { if a { $return 1 }; return 2 }", "last statement"},
                             {"let x = match aim { else => 1, $2 => 3 }", "last arm"},
                             {"let x = match aim { 1 => 1, $1 => 3, else => 0 }", "already listed"},
                             {"let x = match aim { 1 => 1, $\"a\" => 3 }", "all numbers"},
                             {"let x = match aim { $}", "an arm"},
                         });
}

TEST_CASE("a bad declaration of an input is refused") {
  check_slips(kDeclared,
              {
                  {"input x $= 1", "needs a type"},
                  {"input x: $float", "`real`"},
                  {"input x: int $5..1", "empty"},
                  {"input x: int $0.5..1", "whole"},
                  {"input x: real -1$", "`..`"},
                  {"input x: int 0..9 = $10", "int 0..9"},
                  {"input x: int 0.. = $-1", "int 0.."},
                  {"input x: int = $1.5", "outside its type"},
                  {"input x: bool = $1", "its default is a number"},
                  {"input x: \"on\" | \"off\" = $\"of\"", "Did you mean"},
                  {"input x: \"on\" | $\"ON\"", "letter case"},
                  {"input x: bool $within 0..1", "int or a real"},
                  {"input x: real within 0..1 $= 1", "before `within`"},
                  {"input x: real = 1 + $uniform(0, 1)", "depends on a draw"},
                  {"input x: real = $y\ninput y: real", "earlier inputs"},
                  {"input x: real = $x + 1", "earlier inputs"},
                  {"fn f() = y\ninput x: real = $f()\ninput y: real = x", "reads `y`"},
                  {"let a = 1\ninput x: real = $a", "out of reach"},
                  {"input x: list of { a: int } = $[1]", "its default is a list of numbers"},
                  {"input x: list of { a: int, $a: real }", "already a field"},
                  {"input x: list of { a: int 0..1 = $2 }", "outside its type"},
                  {"input x: list of { a: \"p\" | \"q\" = $0 }", "outside its type"},
                  {"input $aim: int", "already an input"},
              });
}

TEST_CASE("names are checked, even in a function that is never called") {
  check_slips(kDeclared,
              {
                  {"let x = $aimm", "Did you mean `aim`?"},
                  {"let x = $flor(1)", "Did you mean `floor`?"},
                  {"fn unused(a) = a + $stanse", "Did you mean `stance`?"},
                  {"fn unused(a) = $pow(a)", "pow(x, y) takes 2 arguments"},
                  {"fn unused(a) { $a = 1; return a }", "cannot change"},
                  {"let x = $min()", "at least 2"},
                  {"fn f(a, b) = a\nlet x = $f(1)", "f(a, b) takes 2"},
                  {"fn f(n) = $f(n - 1)", "cannot call itself"},
                  {"let x = 1\nfn f() = $x", "out of reach"},
                  {"fn f() = 1\nlet x = $f", "parentheses"},
                  {"fn f() = 1\nfn $f() = 2", "already a function"},
                  {"let y = $x\nlet x = 1", "before it is declared"},
                  {"if true { let inner = 1 }\nlet x = $inner", "unknown name"},
                  {"let x = 1\n$x = 2", "var x = "},
                  {"$aim -= 1", "var left = aim"},
                  {"let x = 1\nif true { let $x = 2 }", "shadowed"},
                  {"for $aim in 1..2 { }", "shadowed"},
                  {"let x = 1\ninput $x: int", "taken"},
                  {"output hit = true\nlet x = $hit", "is an output"},
                  {"output hit = true\noutput $hit = false", "already an output"},
                  {"output hit = true\nformula $hot = 1", "Did you mean `hit`?"},
                  {"output hit = true\nformula hit = 1\nformula $hit = 1", "already has"},
                  {"let x = sum($g.pwer for g in gear)", "Did you mean `power`?"},
                  {"let x = $sum(1, 2)", "sum([a, b, c])"},
                  {"input g.power: int\nlet x = sum($g.power for g in gear)", "another name"},
              });
}

TEST_CASE("types are checked") {
  check_slips(kDeclared,
              {
                  {"if $aim { }", "Compare it"},
                  {"let x = true and $1", "must be a bool"},
                  {"output x = 1 given $aim", "must be a bool"},
                  {"let x = any($i for i in 1..2)", "must be a bool"},
                  {"let x = $stance + 1", "`match`"},
                  {"let x = $stance < \"rush\"", "expected a number"},
                  {"let x = $stance == 1", "cannot compare"},
                  {"let x = $aim in [\"a\"]", "cannot compare"},
                  {"let x = 1 in $gear", "any("},
                  {"let x = [1, $\"a\"]", "starts with a number"},
                  {"let x = if true then 1 else $\"a\"", "the first gives a number"},
                  {"let x = match stance { $1 => 1, else => 2 }", "cannot compare"},
                  {"var x = 1\nx = $\"a\"", "holds a number"},
                  {"output x = $gear", "a list of records"},
                  {"for i in $3 { }", "1..n"},
                  {"let a = 1\nlet x = $a.power", "no field"},
                  {"input other: list of { power: real }\nlet x = if true then gear else $other",
                   "other fields"},
                  {"output x = stance\nformula x = $1", "no rate or mean"},
                  {"output x = 1\nformula x = $stance", "is a number"},
              });
}

TEST_CASE("a string that a choice can never be is refused") {
  check_slips(
      kDeclared,
      {
          {"let x = stance == $\"rsh\"", "Did you mean `rush`?"},
          {"let x = $\"Rush\" != stance", "Did you mean `rush`?"},
          {"let x = stance in [\"guard\", $\"hide\"]", "`guard` or `rush`"},
          {"let x = match stance { $\"rsh\" => 1, else => 2 }", "Did you mean `rush`?"},
          {"let x = $match stance { \"rsh\" => 1, \"guard\" => 2 }", "Did you mean `rush`?"},
          {"let x = any(g.slot == $\"hnd\" for g in gear)", "Did you mean `hand`?"},
          {"fn f(s) = s == $\"rsh\"\nlet x = f(stance)", "Did you mean `rush`?"},
          {"var s = \"point\"\nwhile s != $\"wim\" limit 9 { s = \"win\" }", "Did you mean `win`?"},
      });
}

TEST_CASE("a match with a gap that can be proved is refused") {
  check_slips(
      kDeclared,
      {
          {"let x = $match stance { \"rush\" => 1 }", "no arm for \"guard\""},
          {"let x = $match aim > 1 { true => 1 }", "no arm for `false`"},
          {"let x = $match aim { 0..49 => 1, 51.. => 2 }", "no arm for 50."},
          {"let x = $match aim { ..99.5 => 1 }", "no arm for 100."},
          {"let x = sum($match g.power { 1, 3 => 1 } for g in gear)", "no arm for 2."},
          {"input p: real 0..3\nlet x = $match p { 0..1 => 1, 2..3 => 2 }", "no arm for 1.5."},
          {"input n: int\nlet x = $match n { 0.. => 1 }", "no arm for -1."},
          {"var s = \"a\"\nfor i in 1..2 { let x = $match s { \"a\" => 1 }; s = \"b\" }", "\"b\""},
      });
}

TEST_CASE("no draw may reach a formula or a requirement") {
  check_slips(
      "output x = 1\n",
      {
          {"formula x = 1 + $dice(1, 6)", "depends on a draw"},
          {"let d = dice(1, 6)\nlet e = d + 1\nformula x = 2 * $e", "depends on a draw"},
          {"fn f() { let d = dice(1, 6); return 1 }\nformula x = $f()", "depends on a draw"},
          {"var v = 0\nif chance(0.5) { v = 1 }\nformula x = $v", "depends on a draw"},
          {"var v = 0\nfor i in 1..dice(1, 6) { v += 1 }\nformula x = $v", "depends on a draw"},
          {"var a = 0; var b = 0; var c = 0\n"
           "for i in 1..3 { a = b; b = c; c = dice(1, 6) }\nformula x = $a",
           "depends on a draw"},
          {"require $chance(0.5), \"no\"", "`given`"},
          {"fn f(a) { require $a > 0, \"no\"; return a }\nlet y = f(1) + f(dice(1, 6))", "`given`"},
      });
}

TEST_CASE("an error in a function also shows the call that led there") {
  const std::string text = "fn twice(a) = a * 2\nlet x = twice(1) + twice(\"no\")";
  CHECK(compile_error(text) ==
        "test.rule:1:15: expected a number, but this is a choice.\n"
        "  fn twice(a) = a * 2\n"
        "                ^\n"
        "test.rule:2:20: in this call:\n"
        "  let x = twice(1) + twice(\"no\")\n"
        "                     ^~~~~~~~~~~\n"
        "Turn it into one with `match`, or compare it with `==` or `in`.");
  try {
    rule_from(text);
    FAIL("no error");
  } catch (const InputError& error) {
    const Diagnostic& diagnostic = error.diagnostics().at(0);
    CHECK(diagnostic.message == "expected a number, but this is a choice.");
    CHECK(diagnostic.hint.spelled().starts_with("Turn it into one"));
    CHECK(diagnostic.place.column == 15);
    const Place& call = diagnostic.related.at(0).place;
    CHECK(call == Place{"test.rule", 2, 20, 11, call.excerpt});
  }
}

}  // namespace truehit::test
