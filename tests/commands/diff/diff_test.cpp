#include "engine/commands/diff/diff.h"

#include <fmt/format.h>

#include "engine/text/error.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"
#include "tests/support/stored.h"

namespace truehit::test {
namespace {

using Kind = Move::Kind;

// The one move between two one-case rules, with exact values on the sides asked for.
Move only_move(std::string_view old_rule, std::string_view new_rule, bool old_exact,
               bool new_exact) {
  const Results before = stored_run(old_rule, R"("trials": 100000)", old_exact);
  const Results after = stored_run(new_rule, R"("trials": 100000)", new_exact);
  const DiffResult diff = compare_results(before, after);
  REQUIRE(diff.moved.size() == 1);
  REQUIRE(diff.moved.at(0).moves.size() == 1);
  CHECK(diff.moved.at(0).moves[0].before.basis == (old_exact ? Basis::kExact : Basis::kSimulation));
  return diff.moved.at(0).moves[0];
}

TEST_CASE("one case in 300 that moved by 0.1 in its mean is named, and no other", "[long]") {
  const bool exact = GENERATE(true, false);
  const auto members = [](int seed) {
    return fmt::format(
        R"("name": "s", "trials": 200000, "seed": {}, "sweep": {{"k": {{"from": 1, "to": 300}}}})",
        seed);
  };
  const Results before = stored_run("input k: int\noutput x = dice(2, 6) + k", members(1), exact);
  for (const int seed : {1, 2}) {
    const Results after =
        stored_run("input k: int\noutput x = dice(2, 6) + k + (k == 137 and chance(0.1))",
                   members(seed), exact);
    const DiffResult diff = compare_results(before, after);
    REQUIRE(diff.moved.size() == 1);
    CHECK(diff.moved.at(0).id == "s[k=137]");
    CHECK(std::abs(diff.moved.at(0).moves.at(0).change() - 0.1) < (exact ? 1e-9 : 0.04));
    CHECK(diff.unchanged.size() == 299);
  }
}

TEST_CASE("200 reseeded reruns raise at most 21 false alarms at alpha 0.05", "[long]") {
  const bool first_is_exact = GENERATE(true, false);
  const auto roll = [](int seed, bool exact) {
    return stored_run(
        R"(input p: real
        output hit = chance(p)
        output damage = dice(2, 6) given chance(p)
        output jackpot = if chance(0.001) then 1000 else 0
        output drift = normal(0, 1)
        output side = if chance(p) then "a" else "b")",
        fmt::format(R"("trials": 400, "seed": {}, "sweep": {{"p": [0.002, 0.5]}})", seed), exact);
  };
  int alarms = 0;
  Results before = roll(1000, first_is_exact);
  for (int seed = 1; seed <= 200; ++seed) {
    Results after = roll(seed, false);
    if (!compare_results(before, after, {.alpha = 0.05}).passed()) ++alarms;
    if (!first_is_exact) before = std::move(after);
  }
  CHECK(alarms <= 21);
}

TEST_CASE("samples that err in opposite directions stay within the budget") {
  // One seed gives both the same draws, so their counts add up to the trials. A test that took them
  // to be independent would raise an alarm about one time in six.
  int alarms = 0;
  for (int seed = 1; seed <= 200; ++seed) {
    const std::string members = fmt::format(R"("trials": 1000, "seed": {})", seed);
    const Results low = stored_run("output hit = randint(0, 1) == 0", members, false);
    const Results high = stored_run("output hit = randint(0, 1) == 1", members, false);
    REQUIRE(*low.cases[0].outputs[0].hits + *high.cases[0].outputs[0].hits == 1000);
    if (!compare_results(low, high, {.alpha = 0.05}).passed()) ++alarms;
  }
  CHECK(alarms <= 10);
}

TEST_CASE("each kind of figure is compared, whichever side is exact") {
  const bool old_exact = GENERATE(true, false);
  const bool new_exact = GENERATE(true, false);
  const auto move = [&](std::string_view old_rule, std::string_view new_rule) {
    return only_move(old_rule, new_rule, old_exact, new_exact);
  };
  CHECK(move("output x = chance(0.5)", "output x = chance(0.52)").kind == Kind::kRate);
  CHECK(move("output x = dice(1, 6)", "output x = dice(1, 7)").kind == Kind::kMean);
  CHECK(move("output x = dice(2, 6)", "output x = randint(2, 12)").kind == Kind::kDistribution);
  CHECK(move("output x = 1 given chance(0.5)", "output x = 1 given chance(0.6)").kind ==
        Kind::kGiven);
  CHECK(move("output x = 1 given chance(0.5)", "output x = 1 given chance(0)").kind ==
        Kind::kGiven);
}

TEST_CASE("a continuous output's shape is compared by its samples") {
  CHECK(only_move("output x = normal(0, 1)", "output x = normal(0, 1.2)", false, false).kind ==
        Kind::kDistribution);
}

TEST_CASE("a jackpot that never came up is no move from its closed form") {
  const std::string rule = "output x = if chance(1e-9) then 1e6 else 0";
  const Results claimed = stored_run(rule + "\nformula x = 0.001", R"("trials": 0)", false);
  CHECK(compare_results(claimed, stored_run(rule, R"("trials": 1000)", false)).passed());
}

TEST_CASE("a closed form that stayed does not hide rolls that moved") {
  CHECK(only_move("output x = chance(0.5)\nformula x = 0.5",
                  "output x = chance(0.6)\nformula x = 0.5", false, false)
            .kind == Kind::kRate);
}

TEST_CASE("analytic values match within their slack, and within the tolerance") {
  const auto passes = [](std::string_view old_rule, std::string_view new_rule, double tolerance) {
    return compare_results(stored_run(old_rule, R"("trials": 0)"),
                           stored_run(new_rule, R"("trials": 0)"), {.tolerance = tolerance})
        .passed();
  };
  CHECK(passes("output x = chance(0.5)", "output x = chance(0.5 + 1e-11)", 0));
  CHECK_FALSE(passes("output x = chance(0.5)", "output x = chance(0.5 + 1e-8)", 0));
  CHECK_FALSE(passes("output x = chance(1e-12)", "output x = chance(2e-12)", 0));
  CHECK(passes("output x = chance(0.5)", "output x = chance(0.51)", 0.01));
  CHECK_FALSE(passes("output x = chance(0.5)", "output x = chance(0.511)", 0.01));
  CHECK(passes("output x = randint(-3, 3) * 0.1", "output x = randint(-3, 3) / 10", 0));
  CHECK(passes("output x = dice(1, 6)", "output x = dice(1, 6) + 0.01", 0.01));
  CHECK_FALSE(passes("output x = dice(1, 6)", "output x = dice(1, 6) + 0.02", 0.01));
  CHECK_FALSE(passes("output x = chance(0.5)\nformula x = 0.5",
                     "output x = chance(0.5)\nformula x = 0.4", 0));
  CHECK(passes(R"(output x = if chance(0.5) then "a" else "b")",
               R"(output x = if chance(0.5) then "b" else if chance(0) then "c" else "a")", 0));
  CHECK_FALSE(passes(R"(output x = if chance(0.5) then "a" else "b")",
                     R"(output x = if chance(0.5) then "a" else "c")", 0));
}

TEST_CASE("cases are matched by id, and the largest move comes first") {
  const std::string rule = "input p: real\noutput hit = chance(p)";
  const auto results = [&](const std::vector<std::pair<char, double>>& cases) {
    std::string members = R"("name": "s", "trials": 0, "cases": [)";
    for (const auto& [name, p] : cases) {
      members += fmt::format(R"({{"name": "{}", "inputs": {{"p": {}}}}},)", name, p);
    }
    return stored_run(rule, members + "]");
  };
  const Results before = results({{'a', 0.1}, {'b', 0.2}, {'c', 0.3}, {'d', 0.4}});
  const Results after = results({{'e', 0.5}, {'c', 0.3}, {'a', 0.15}, {'b', 0.1}});
  const DiffResult diff = compare_results(before, after);
  REQUIRE(diff.moved.size() == 2);
  CHECK(diff.moved.at(0).id == "s/b");
  CHECK(diff.moved.at(0).inputs.at(0).before == "0.2");
  CHECK(diff.moved.at(0).inputs.at(0).after == "0.1");
  CHECK(diff.added.at(0) == "s/e");
  CHECK(diff.removed.at(0) == "s/d");
  CHECK(diff.rules.empty());

  const Results fewer = results({{'c', 0.3}});
  CHECK(compare_results(fewer, before).passed());
  CHECK_FALSE(compare_results(before, fewer).passed());
}

TEST_CASE("a change that has no size is an event, and only a loss fails") {
  const auto expect = [](const Results& before, const Results& after, StatusChange::Kind kind,
                         bool fails) {
    const DiffResult diff = compare_results(before, after);
    CHECK(diff.passed() != fails);
    CHECK((fails ? diff.moved : diff.noted).at(0).status_changes.at(0).kind == kind);
  };
  const auto results = [](std::string_view rule) { return stored_run(rule, R"("trials": 100)"); };
  const Results one = results("output x = chance(0.5)");
  const Results two = results("output x = chance(0.5)\noutput y = 1");
  const Results faulty = results("output x = 1 / randint(0, 1)");
  expect(one, two, StatusChange::Kind::kOutputAdded, false);
  expect(two, one, StatusChange::Kind::kOutputRemoved, true);
  expect(one, results("output x = randint(0, 1)"), StatusChange::Kind::kKindChanged, true);
  expect(one, faulty, StatusChange::Kind::kError, true);
  expect(faulty, one, StatusChange::Kind::kErrorGone, false);
  expect(one, stored_run("output x = chance(0.5)", R"("trials": 0)", false),
         StatusChange::Kind::kValueLost, true);
  expect(one, results("while chance(0.5) limit 3 { }\noutput x = chance(0.5)"),
         StatusChange::Kind::kCutOff, true);
  expect(faulty, faulty, StatusChange::Kind::kErrorRemains, false);
}

TEST_CASE("a case that is cut off is not called unchanged once its rule or an input has changed") {
  const bool exact = GENERATE(true, false);
  const auto fight = [&](int least, int hp) {
    return stored_run(fmt::format("input hp: int\nvar left = hp\nvar uses = 0\n"
                                  "while left > 0 limit 5 {{ left -= randint({}, 3); uses += 1 }}\n"
                                  "output uses = uses",
                                  least),
                      fmt::format(R"("trials": 100, "inputs": {{"hp": {}}})", hp), exact);
  };
  CHECK_FALSE(compare_results(fight(1, 100), fight(1, 300)).passed());
  CHECK_FALSE(compare_results(fight(1, 100), fight(2, 100)).passed());
  const DiffResult same = compare_results(fight(1, 100), fight(1, 100));
  CHECK(same.passed());
  CHECK(same.noted.at(0).status_changes.at(0).kind == StatusChange::Kind::kCutOffRemains);
}

TEST_CASE("what was impossible or certain has moved once it is not, by however little") {
  const auto results = [](const std::string& chance) {
    return stored_run("output x = chance(" + chance + ")", R"("trials": 0)");
  };
  CHECK_FALSE(compare_results(results("0"), results("1e-17")).passed());
  CHECK_FALSE(compare_results(results("1 - 1e-12"), results("1")).passed());
  CHECK(compare_results(results("0"), results("1e-17"), {.tolerance = 1e-9}).passed());
}

TEST_CASE("changed lines are found in any of a rule's files") {
  const auto changes = [](const std::vector<Source>& old_text,
                          const std::vector<Source>& new_text) {
    Results old = stored_run("output x = 1", R"("trials": 0)");
    Results now = old;
    old.facts.scenarios.at(0).rule_text = old_text;
    now.facts.scenarios.at(0).rule_text = new_text;
    return compare_results(old, now).rules;
  };
  const std::vector<Source> before{{"a.rule", "use \"b\"\none\ntwo"},
                                   {"/x/b.rule", "three\n\nfour"}};
  const std::vector<Source> edited{before[0], {"/y/b.rule", "  three\nfive"}};
  const RuleChange edit = changes(before, edited).at(0);
  CHECK(edit.removed == std::vector<RuleLine>{{"b.rule", 3, "four"}});
  CHECK(edit.added == std::vector<RuleLine>{{"b.rule", 2, "five"}});

  const std::vector<Source> joined{{"c.rule", "three\nfour\none\ntwo"}};
  CHECK(changes(before, joined).at(0).added.empty());
  const std::vector<Source> swapped{{"c.rule", "three\none\nfour\ntwo"}};
  CHECK(changes(joined, swapped).at(0).added.size() == 2);
}

TEST_CASE("diff reads two files, and a copy of its result outlives the original") {
  const TempDir folder;
  const auto saved = [&](const char* name, const char* rule) {
    return folder.write(name, result_json(rule, R"("trials": 0)")).string();
  };
  DiffRequest request{saved("old.json", "output x = chance(0.5)"),
                      saved("new.json", "output x = chance(0.75)")};
  DiffResult copy;
  {
    const DiffResult original = diff(request, {}, {});
    copy = original;
  }
  CHECK(copy.before->at(copy.moved.at(0).before).outputs.at(0).figure.exact == 0.5);
  CHECK(copy.moved.at(0).moves.at(0).change() == 0.25);

  const std::atomic<bool> stop = true;
  CHECK_THROWS_AS(diff(request, {}, {.stop = &stop}), Interrupted);
  request.tolerance = 0.25;
  CHECK(diff(request, {}, {}).passed());
  request.tolerance = -1;
  CHECK_THROWS_WITH(diff(request, {}, {}), ContainsSubstring("`tolerance`: expected a number"));
}

}  // namespace
}  // namespace truehit::test
