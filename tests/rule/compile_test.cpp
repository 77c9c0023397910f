#include "engine/rule/compile.h"

#include <algorithm>

#include "tests/support/catch.h"
#include "tests/support/paths.h"
#include "tests/support/rule_text.h"

namespace truehit::test {
namespace {

std::vector<std::string> choices_of(const Rule& rule, std::size_t output) {
  std::vector<std::string> names;
  for (const Symbol choice : rule.outputs[output].choices) names.push_back(rule.symbols[choice]);
  std::ranges::sort(names);
  return names;
}

bool last_output_is_random(const std::string& text) {
  return rule_from(text).body.back().value.random;
}

}  // namespace

TEST_CASE("inputs keep their types, ranges and help") {
  const Rule rule = rule_from(R"(# A duel.
#
# With two paragraphs.

# Not this one.

# The chance to hit,
#   in percent.
input hero.aim: int 0..100 = 80  # nor this
input mod.if.in: real -50%..1.1% = 0 within -0.25..
input debt: int ..-1
input stance: "guard"
  | "rush"
input gear: list of {
  type: int
  worn: bool = true, slot: "head" | "hand" = "hand",
  bonus: real = -2.5
} = []
# Whether it lands.
output hit = true
)");
  CHECK(rule.name == "test");
  CHECK(rule.help == "A duel.\n\nWith two paragraphs.");
  REQUIRE(rule.inputs.size() == 5);
  CHECK(rule.inputs[0].help == "The chance to hit,\nin percent.");
  CHECK(rule.inputs[0].type.bounds == Interval{0, 100});
  CHECK(rule.inputs[1].name == "mod.if.in");
  CHECK(rule.inputs[1].help.empty());
  CHECK(rule.inputs[1].type.bounds == Interval{-0.5, 0.011});
  CHECK(rule.inputs[1].within == Interval{.low = -0.25});
  CHECK(rule.inputs[2].type.bounds == Interval{.high = -1});
  CHECK_FALSE(rule.inputs[2].default_value);
  CHECK(rule.symbols[rule.inputs[3].type.choices.at(1)] == "rush");
  const std::vector<Field>& fields = rule.inputs[4].fields;
  REQUIRE(fields.size() == 4);
  CHECK_FALSE(fields[0].default_value);
  CHECK(fields[1].default_value == 1);
  CHECK(fields[2].default_value == fields[2].type.choices[1]);
  CHECK(fields[3].default_value == -2.5);
  CHECK(rule.outputs[0].help == "Whether it lands.");
}

TEST_CASE("text reads the same however it was saved or pasted") {
  const Rule rule =
      rule_from("\ufeff# Help\r\n\r\n# Aim\r\ninput\u00a0aim:\u3000int\r\n\toutput x = aim;\r\n");
  CHECK(rule.help == "Help");
  CHECK(rule.inputs.at(0).help == "Aim");
  CHECK(rule.outputs.size() == 1);
  CHECK(rule_from("").body.empty());
}

TEST_CASE("an output's kind follows from all that it can be") {
  const Rule rule = rule_from(R"(
fn swap(s) = if s == "a" then "d" else s
var state = "a"
var earlier = "z"
var count = chance(0.5)
while state != "c" limit 5 {
  earlier = state
  state = match dice(1, 2) { 1 => "b", else => "c" }
  count += chance(0.5)
}
output earlier = earlier
output swapped = swap(state) given count > 0
output count = count
output done = state == "c"
)");
  CHECK(choices_of(rule, 0) == std::vector<std::string>{"a", "b", "c", "z"});
  CHECK(choices_of(rule, 1) == std::vector<std::string>{"a", "b", "c", "d"});
  CHECK(rule.outputs[1].kind == OutputKind::kShares);
  CHECK(rule.outputs[1].conditional);
  CHECK(rule.outputs[2].kind == OutputKind::kMean);
  CHECK(rule.outputs[3].kind == OutputKind::kRate);
}

TEST_CASE("only what a draw can reach is random") {
  CHECK_FALSE(last_output_is_random("var v = 0; for i in 1..3 { v += i }; output x = v"));
  CHECK_FALSE(last_output_is_random("fn f(a) = a; let d = f(dice(1, 6)); output x = f(1)"));
  CHECK(last_output_is_random("fn f(a) = a; let d = f(1); output x = f(dice(1, 6))"));
  CHECK(last_output_is_random("var v = 0; while chance(0.5) limit 9 { v = 1 }; output x = v"));
  CHECK(last_output_is_random("var v = 0; if chance(0.5) {} else if true { v = 1 }; output x = v"));
  // A var that lives inside a branch does not depend on whether the branch is taken.
  CHECK_NOTHROW(rule_from("if chance(0.5) { var n = 0; n += 1; require n == 1, \"no\" }"));
}

TEST_CASE("a function may be written for more choices than it is given") {
  CHECK_NOTHROW(rule_from(R"(
input mine: "line" | "top"
input theirs: "line" | "either"
fn split(formation) = formation in ["top", "either"]
fn size(type) = match type { "DD" => 1, "BB" => 2 }
let mode = "easy"
output x = split(mine) + split(theirs) + size("DD") + (mode == "hard")
)"));
}

TEST_CASE("a match without else is accepted when it has no gap, or none that can be proved") {
  CHECK_NOTHROW(rule_from(R"(
input n: int 0..9
input p: real
output a = match n { 5.. => 1, 0, 1 => 2, 1.5..4.5 => 3 }
output b = match p { ..0 => 1, 0..1 => 2, 0.5.. => 3 }
output c = match dice(1, 6) { 1 => 1 }
)"));
}

TEST_CASE("words that are not reserved can be names") {
  CHECK_NOTHROW(rule_from(R"(
input limit: int = 1
let min = min(1, 2)
let given = true
var output = 0
for use in 1..limit { output += use }
while output < limit limit 3 { output = limit }
output any = any(sum > min for sum in [1, 2]) given given
output match = 1
)"));
}

TEST_CASE("use includes each file once, from beside the file that names it") {
  const TempDir folder;
  folder.write("lib/base.rule", "input aim: int\nuse \"left\"");
  folder.write("lib/left.rule", "use \"base.rule\"\nfn left() = aim");
  folder.write("lib/right.rule", "use \"../lib/base\"\nlet right = aim\nuse \"../main\"");
  folder.write("main.rule", "use \"lib/left\"\nuse \"lib/right\"\noutput x = left() + right");
  const Rule rule = load_rule("main.rule", folder.path());
  CHECK(rule.name == "main");
  CHECK(rule.sources.size() == 4);
  CHECK(rule.inputs.size() == 1);
  CHECK(rule.outputs.size() == 1);

  folder.write("bad.rule", "\nlet x = nothing");
  const auto error_using = [&](const std::string& name) {
    return input_error_of([&] { compile_rule({"top", "use \"" + name + "\""}, folder.path()); });
  };
  CHECK_THAT(error_using("bad"), ContainsSubstring("bad.rule:2:9: unknown name"));
  CHECK_THAT(error_using("lib/lefd"),
             ContainsSubstring("top:1:1") && ContainsSubstring("Did you mean `lib/left`?"));
  CHECK_THAT(error_using("lib"), ContainsSubstring("no file"));
}

TEST_CASE("every built-in rule compiles, by name and through use") {
  REQUIRE_FALSE(built_in_rules().empty());
  for (const BuiltInRule& built_in : built_in_rules()) {
    const std::string name(built_in.name);
    CHECK(load_rule(name).outputs.size() == rule_from("use \"" + name + "\"").outputs.size());
  }
  CHECK_THAT(input_error_of([] { load_rule("wagr"); }), ContainsSubstring("Did you mean `wager`?"));
}

TEST_CASE("a used file's functions may have names that are the rule's inputs") {
  const TempDir folder;
  folder.write("part.rule", "fn twice(x) {\nlet top = 2 * x\nreturn top\n}");
  folder.write("outer.rule", "let x = 1");
  const auto error_of = [&](const std::string& rest) {
    return input_error_of([&] {
      compile_rule({"main", "input x: int\ninput top: int\n" + rest}, folder.path());
    });
  };
  CHECK(error_of("use \"part\"\noutput y = twice(x + top)") == "no error");
  CHECK_THAT(error_of("use \"outer\"\noutput y = x"), ContainsSubstring("shadowed"));
  CHECK_THAT(error_of("fn own(x) = x\noutput y = x"), ContainsSubstring("shadowed"));
}

TEST_CASE("a user's copy of a released rule compiles with today's parts") {
  for (const char* name :
       {"ohr-engine", "ohr-fight", "kancolle-night-hit", "kancolle-night-attack"}) {
    const std::string text =
        read_file(source_dir() / "schemas/checkpoint-1" / (name + std::string(".rule")));
    CHECK(compile_error(text) == "no error");
  }
}

TEST_CASE("a query sees only the inputs, and makes no draw") {
  const Rule rule = rule_from("input aim: int\ninput stance: \"guard\" | \"rush\"\nlet hidden = 1");
  const auto error_of = [&](const std::string& text) {
    return input_error_of([&] { compile_query(rule, {"claim", text}); });
  };
  CHECK(error_of("aim / 100 + (stance == \"rush\")") == "no error");
  CHECK_THAT(error_of("1 + hidden"), ContainsSubstring("claim:1:5: unknown name"));
  CHECK_THAT(error_of("dice(1, 6)"), ContainsSubstring("depends on a draw"));
  CHECK_THAT(error_of("stance"), ContainsSubstring("expected a number"));
  CHECK_THAT(error_of("stance == \"rsh\""), ContainsSubstring("Did you mean `rush`?"));
  CHECK_THAT(error_of("1 2"), ContainsSubstring("the end of the expression"));
  CHECK_THAT(error_of(""), ContainsSubstring("expected a value"));
}

}  // namespace truehit::test
