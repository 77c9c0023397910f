#include <random>

#include "tests/scenario/duel_scenario.h"
#include "tests/support/catch.h"

namespace truehit::test {

TEST_CASE("a sweep runs in the order written, and its ids do not depend on that order") {
  CHECK(ids_of(duel(R"("sweep": {"aim": [1, 2], "dodge": [8, 0]})")) ==
        Ids{"duel[aim=1,dodge=8]", "duel[aim=1,dodge=0]", "duel[aim=2,dodge=8]",
            "duel[aim=2,dodge=0]"});
  const Scenario turned = duel(R"("sweep": {"dodge": ["8", 0.0], "aim": {"from": 1, "to": 2}})");
  CHECK(ids_of(turned) == Ids{"duel[aim=1,dodge=8]", "duel[aim=2,dodge=8]", "duel[aim=1,dodge=0]",
                              "duel[aim=2,dodge=0]"});
}

TEST_CASE("inputs of every kind can be swept") {
  CHECK(ids_of(duel(R"("sweep": {"hero": {"stance": ["RUSH"], "blind": [true]},
                                 "gear": [[], [{"type": 5}]]})")) ==
        Ids{"duel[gear=[],hero.blind=true,hero.stance=rush]",
            R"(duel[gear=[{"type":5,"stars":0}],hero.blind=true,hero.stance=rush])"});
}

TEST_CASE("inputs that are swept with another add no cases, and stay out of the ids") {
  const Scenario scenario = duel(R"("inputs": {"dodge": 1}, "sweep": {"crit": [0, 1], "aim": {
      "values": [5, 7], "with": {"dodge": {"from": 8, "to": 9}, "hero": {"blind": [true, false]}}}})");
  CHECK(ids_of(scenario) == Ids{"duel[aim=5,crit=0]", "duel[aim=7,crit=0]", "duel[aim=5,crit=1]",
                                "duel[aim=7,crit=1]"});
  CHECK(inputs_of(scenario, 1) == "aim=7 dodge=9 crit=0 hero.blind=false");
  CHECK(inputs_of(scenario, 2) == "aim=5 dodge=8 crit=1 hero.blind=true");
}

TEST_CASE("a later layer chooses among the values that others are swept with") {
  const std::string sweep =
      R"("sweep": {"aim": {"values": [1, 2, 3], "with": {"dodge": [10, 20, 30]}}})";
  const auto set = [&](std::vector<std::string> assignments) {
    const Scenario scenario = duel(sweep, {.assignments = std::move(assignments)});
    Ids inputs;
    for (std::size_t i = 0; i < scenario.case_count(); ++i)
      inputs.push_back(inputs_of(scenario, i));
    return inputs;
  };
  CHECK(set({"aim=2"}) == Ids{"aim=2 dodge=20"});
  CHECK(set({"aim=3,1"}) == Ids{"aim=3 dodge=30", "aim=1 dodge=10"});
  CHECK(set({"aim=2..3", "dodge=5"}) == Ids{"aim=2 dodge=5", "aim=3 dodge=5"});
  CHECK(set({"aim=2", "dodge=5,6"}) == Ids{"aim=2 dodge=5", "aim=2 dodge=6"});
  CHECK_THAT(duel_error(sweep, {.assignments = {"aim=4"}}),
             ContainsSubstring("no values for 4. Choose from 1, 2, 3."));
  CHECK(inputs_of(duel(sweep + R"(, "cases": [{"inputs": {"aim": 3}}])")) == "aim=3 dodge=30");
  CHECK_THAT(duel_error(sweep + R"(, "cases": [{"inputs": {"aim": 4}}])"),
             ContainsSubstring("cases[0]: other inputs are swept with `aim`"));
  CHECK(ids_of(duel(R"("sweep": {"dodge": [1, 2]}, "cases": [{)" + sweep + "}]")).size() == 3);
}

TEST_CASE("a range adds in decimal") {
  CHECK(ids_of(duel(R"("sweep": {"crit": {"from": 0.1, "to": 0.3, "step": "10%"}})")) ==
        Ids{"duel[crit=0.1]", "duel[crit=0.2]", "duel[crit=0.3]"});

  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    const int from = static_cast<int>(random() % 400) - 200;
    const int to = from + static_cast<int>(random() % 300);
    const int step = 1 + static_cast<int>(random() % 40);
    const std::string range = "hp_percent=" + std::to_string(from) + "e-2.." + std::to_string(to) +
                              "e-2:" + std::to_string(step) + "e-2";
    CAPTURE(range);
    // One division of whole numbers is rounded correctly, so it gives the nearest double too.
    std::vector<double> expected;
    for (int hundredths = from; hundredths <= to; hundredths += step) {
      expected.push_back(hundredths / 100.0);
    }
    const Axis axis = duel("", {.assignments = {range}}).entries[0].axes[0];
    std::vector<double> values(axis.size());
    for (std::size_t i = 0; i < axis.size(); ++i) values[i] = axis.value(i).scalar;
    REQUIRE(values == expected);
  }
}

TEST_CASE("an assignment sweeps with a range or a list") {
  const auto ids = [](const std::string& assignment) {
    return ids_of(duel("", {.assignments = {assignment}}));
  };
  CHECK(ids("aim=10..11") == Ids{"duel[aim=10]", "duel[aim=11]"});
  CHECK(ids("aim=10..19:5") == Ids{"duel[aim=10]", "duel[aim=15]"});
  CHECK(ids("aim=15..10:-5") == Ids{"duel[aim=15]", "duel[aim=10]"});
  CHECK(ids("aim=0, 8") == Ids{"duel[aim=0]", "duel[aim=8]"});
  CHECK(ids("aim=[0, 8]") == Ids{"duel[aim=0]", "duel[aim=8]"});
  CHECK(ids("hero.stance=guard,Rush") == Ids{"duel[hero.stance=guard]", "duel[hero.stance=rush]"});
  CHECK(ids(R"(gear=[{"type": 1}, {"type": 2}])") == Ids{"duel"});
}

TEST_CASE("a fraction is taken wherever a number is") {
  const auto values = [](const Scenario& scenario) {
    const Axis& axis = scenario.entries[0].axes.at(0);
    std::vector<double> found(axis.size());
    for (std::size_t i = 0; i < axis.size(); ++i) found[i] = axis.value(i).scalar;
    return found;
  };
  const auto swept = [&](const std::string& text) {
    return values(duel("", {.assignments = {text}}));
  };
  CHECK(inputs_of(duel(R"("inputs": {"aim": "10/2"})", {.assignments = {"crit=1/5000"}})) ==
        "aim=5 crit=0.0002");
  CHECK(swept("crit=1/8,1/3") == std::vector{0.125, 1.0 / 3});
  CHECK(swept("crit=0..1:1/3") == std::vector{0.0, 1.0 / 3, 2.0 / 3, 1.0});
  CHECK(swept("crit=0.1..80%:1/3") == std::vector{0.1, 13.0 / 30, 23.0 / 30});
  CHECK(swept("crit=1/2.5..1/10:-1/10") == std::vector{0.4, 0.3, 0.2, 0.1});
  CHECK(values(duel(R"("sweep": {"crit": {"from": "1/6", "to": "1/2", "step": "1/6"}})")) ==
        std::vector{1.0 / 6, 1.0 / 3, 0.5});
}

TEST_CASE("a million cases are allowed, and any of them is at hand", "[long]") {
  const Scenario scenario =
      duel(R"("sweep": {"aim": {"from": 1, "to": 1000}, "dodge": {"from": 0, "to": 999}})");
  CHECK(scenario.case_count() == 1'000'000);
  CHECK(inputs_of(scenario, 123'456) == "aim=124 dodge=456");
}

TEST_CASE("a bad sweep is refused") {
  const auto [sweep, message] = GENERATE(table<std::string, std::string>({
      {R"("aim": {"from": 1, "to": 30000}, "dodge": {"from": 1, "to": 30000})",
       "2:10: sweep: too many cases: this makes 900,000,000, and the limit is a million"},
      {R"("crit": {"from": 0, "to": 1, "step": 1e-300})", "the limit is a million"},
      {R"("aim": {"from": 5, "to": 1})", "is empty"},
      {R"("aim": {"from": 1, "to": 5, "step": 0})", "cannot be 0"},
      {R"("aim": {"from": 1, "to": 5, "step": 0.5})", "from 0 to 100000, but found `1.5`"},
      {R"("aim": {"from": 99999, "to": 100001})", "found `100001`"},
      {R"("aim": {"from": 1, "to": 5, "stpe": 2})", "Did you mean `step`?"},
      {R"("aim": {"from": 1})", "the key `to` is missing"},
      {R"("hp_percent": {"from": 1e-30, "to": 5})", "more than 18 digits"},
      {R"("aim": [])", "no case to run"},
      {R"("aim": {"values": [1, 2], "with": {"dodge": [1]}})",
       "each of the 2 of `aim`, but found 1"},
      {R"("aim": {"values": [1], "with": {"aim": [1]}})", "`aim` is swept twice"},
      {R"("aim": {"values": [1], "with": {"dodge": [1]}}, "dodge": [2])", "`dodge` is swept twice"},
      {R"("aim": {"values": [1], "with": {"doge": [1]}})", "Did you mean `dodge`?"},
      {R"("gear": {"values": [[]], "with": {}})", "cannot be swept with a list"},
      {R"("aim": 5)", "expected a list of values, or a range"},
      {R"("aim": [1, -2])", "sweep.aim[1]: expected a whole number"},
      {R"("aim": [1, 1.0])", "two cases have the id `duel[aim=1]`"},
      {R"("hero.blind": {"from": 0, "to": 1})", "expected a list of values, but"},
  }));
  CHECK_THAT(duel_error("\"sweep\": {" + sweep + "}"), ContainsSubstring(message));
}

TEST_CASE("a bad assignment is refused") {
  const auto [assignment, message] = GENERATE(table<std::string, std::string>({
      {"aim", "expected NAME=VALUE"},
      {"aim=", "`set: aim`: expected a whole number from 0 to 100000, but found nothing."},
      {"aim=1/2", "expected a whole number from 0 to 100000, but found `1/2`."},
      {"aim=0..2:1/2", "but found `0.5`"},
      {"crit=1/0", "expected a number from 0 to 1, but found `1/0`."},
      {"crit=1/999999937..1/999999929:1/999999893", "more than 18 digits"},
      {"aim=1..", "expected a number in the range"},
      {"aim=1,000", "commas separate the values of a sweep"},
      {"dodg=1", "no rule of this run has an input `dodg`. Did you mean `dodge`?"},
      {"gear=[{type: 1}]", "`set: gear`: gear:1:3: expected a key"},
  }));
  CHECK_THAT(duel_error("", {.assignments = {assignment}}), ContainsSubstring(message));
}

}  // namespace truehit::test
