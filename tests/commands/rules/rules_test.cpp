#include "engine/commands/rules/rules.h"

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "engine/methods/exact/solver.h"
#include "engine/methods/program/bind.h"
#include "engine/methods/reference/reference.h"
#include "engine/report/reports.h"
#include "engine/scenario/values.h"
#include "engine/text/error.h"
#include "tests/support/catch.h"
#include "tests/support/memory_files.h"
#include "tests/support/rule_text.h"

namespace truehit::test {
namespace {

using Texts = std::map<std::string, std::string>;

RulesResult with_source(const std::string& name, Texts texts = {}) {
  const MemoryFiles files(std::move(texts));
  return rules({.name = name, .source = true}, {}, {.files = &files});
}

// The inputs and outputs, with their types, defaults and help.
std::string description(const Rule& rule) {
  std::ostringstream json;
  write_json(json, RulesResult{.rule = rule}, {});
  return json.str();
}

// Sets each input that has no default to a value of its type.
Inputs some_inputs(const Rule& rule) {
  Inputs inputs;
  for (const Input& input : rule.inputs) {
    if (input.name.ends_with(".ships")) {
      inputs.emplace_back(parse_input(rule, input, R"([{"level": 20, "luck": 20, "firepower": 20,
          "torpedo": 20, "armour": 20, "evasion": 20, "hp": 20}])"));
      continue;
    }
    const ScalarType& type = input.type;
    double value = std::clamp(type.bounds.high <= 1 ? 0.5 : 20, type.bounds.low, type.bounds.high);
    if (type.kind == ScalarType::Kind::kBool) value = 1;
    if (type.kind == ScalarType::Kind::kChoice) value = type.choices.front();
    inputs.push_back(input.default_value ? std::nullopt : std::optional(InputValue{value}));
  }
  return inputs;
}

// Each output's formula, exact mean and exact table.
std::vector<std::optional<double>> exact_values(const Rule& rule) {
  const Inputs inputs = some_inputs(rule);
  std::vector<std::optional<double>> values = closed_forms(rule, inputs);
  for (const ExactOutput& output : solve_exactly(bind_case(rule, inputs)).outputs) {
    REQUIRE(output.solved());
    values.push_back(output.mean);
    for (const auto& [value, chance] : output.table) values.insert(values.end(), {value, chance});
  }
  return values;
}

// Compiles the source with no other file in reach, and holds it against the rule.
Rule same_rule(const RulesResult& result) {
  INFO(result.source.value());
  Rule copy = rule_from(result.source.value());
  copy.name = result.rule.value().name;
  CHECK(copy.sources.size() == 1);
  CHECK(description(copy) == description(result.rule.value()));
  CHECK(exact_values(copy) == exact_values(result.rule.value()));
  return copy;
}

std::vector<std::optional<double>> one_trial(const Rule& rule) {
  return walk_trial(rule, some_inputs(rule), *make_reference_draws({})).outputs;
}

}  // namespace

TEST_CASE("the source of every built-in rule is the same rule") {
  const RulesResult all = rules({}, {}, {});
  REQUIRE(all.built_in.size() == built_in_rules().size());
  for (const Rule& rule : all.built_in) {
    INFO(rule.name);
    same_rule(with_source(rule.name));
  }
}

TEST_CASE("a used file keeps a built-in function that the rule redefines") {
  const Rule copy = same_rule(with_source(
      "whole", {{"whole.rule",
                 "let early = round(2.5)\nfn round(x) = floor(x)\nfn own_round(x) = 100\n"
                 "use \"part\"; output a = half(5)\noutput b = round(2.5)\noutput c = early\n"
                 "output d = own_round(0)"},
                {"part.rule", "fn half(x) = round(x / 2)"}}));
  CHECK(one_trial(copy) == std::vector<std::optional<double>>{3, 2, 3, 100});
}

TEST_CASE("a used file's redefinition reaches the rule, but not the next used file") {
  const Rule copy =
      same_rule(with_source("main", {{"main.rule", "use \"a\"; use \"b\"\noutput y = abs(-1)"},
                                     {"a.rule", "fn abs(x) = 7"},
                                     {"b.rule", "output x = abs(-1)"}}));
  CHECK(one_trial(copy) == std::vector<std::optional<double>>{1, 7});
}

TEST_CASE("a source keeps its statements and its help, wherever a use stands") {
  const std::string main = GENERATE(
      as<std::string>(), "use \"part\"\noutput x = f()",
      "\n\n  use \"part\"\n# Of x.\noutput x = f()", "# The rule.\nuse \"part\"\noutput x = f()",
      "# The rule.\n\n# Not of x.\nuse \"part\"; output x = f()",
      "use \"part\" # Not of x.\noutput x = f()", "use \"part\";; # Not of x.\noutput x = f()",
      "use \"part\"\n# Not of x.\nuse \"part.rule\"\noutput x = f()",
      "# Of x.\noutput x = 1; use \"part\"",
      "use\"part\"; use \"main\"; use \"part\"; output x = f()",
      "use \"lib/inner\"\nuse \"part\"\noutput x = f() + g",
      "var use = 1\nuse = 2\n# use \"part\"\noutput x = use",
      "\u3000use \"odd \\\"name\\\"\"\noutput x = 1", "use \"wager\"\noutput x = 1");
  same_rule(with_source(
      "main", {{"main.rule", main},
               {"part.rule",
                "# Of n.\ninput n: int = 6\nfn f() = dice(2, n)\noutput z = f()\n# Of nothing."},
               {"lib/inner.rule", "use \"../part\"\nlet g = f()"},
               {"odd \"name\".rule", "input m: int = 1"}}));
}

TEST_CASE("the comments around a used file name it without a semicolon") {
  const Texts texts = {{"main.rule", "use \"a;#\"; use \"b\" ; # Why.\noutput x = 1"},
                       {"a;#.rule", "let a = 1"},
                       {"b.rule", "let b = 1"}};
  CHECK_THAT(with_source("main", texts).source.value(),
             ContainsSubstring("# ---- use \"a;#\" ----") &&
                 ContainsSubstring("# ---- use \"b\" # Why. ----") &&
                 ContainsSubstring("# ---- end of use \"b\" ----"));
}

TEST_CASE("a rule that no single file can hold is refused with the reason") {
  const Texts texts = {
      {"main.rule", "use \"part\"\ninput stance: \"guard\" | \"rush\"\noutput x = hides(stance)"},
      {"part.rule", "fn hides(s) = s == \"hide\""}};
  CHECK_THAT(input_error_of([&] { with_source("main", texts); }),
             ContainsSubstring("cannot be written as one file") &&
                 ContainsSubstring("\"hide\" is not one of the possible choices"));
}

TEST_CASE("a missing rule's neighbours are found through the caller's files") {
  struct Listed : Files {
    std::vector<std::filesystem::path> list(const std::filesystem::path& folder) const override {
      return {folder / "skirmish.rule"};
    }
  };
  const Listed files{};
  CHECK_THAT(input_error_of([&] { rules({.name = "skirmsh"}, {}, {.files = &files}); }),
             ContainsSubstring("Did you mean `skirmish`?"));
}

TEST_CASE("a source cannot be had without a rule's name") {
  CHECK_THAT(input_error_of([] { rules({.source = true}, {}, {}); }),
             ContainsSubstring("needs a rule"));
}

}  // namespace truehit::test
