#include "tools/call/call.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/text/given_files.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit::call {
namespace {

using nlohmann::json;

Diagnostic refusal_of(const Call& call) {
  try {
    perform(call);
  } catch (const InputError& error) {
    return error.diagnostics().front();
  }
  FAIL("the call was not refused");
  return {};
}

// Copies a sample, or a folder of them, into the call's memory.
void give_sample(Call& call, const std::filesystem::path& sample, const std::string& name) {
  const std::filesystem::path path = test::source_dir() / "scenarios/samples" / sample;
  if (disk().kind(path) == Files::Kind::kFile) {
    call.files[name] = disk().read(path, {1 << 24, "a sample"});
    return;
  }
  for (const auto& inner : disk().list(path)) {
    give_sample(call, sample / inner.filename(), name + '/' + inner.filename().string());
  }
}

const Call kDie{.command = "run",
                .arguments = {{"path", {"die.rule"}}, {"set", {"sides=4,6"}}, {"trials", {"0"}}},
                .files = {{"die.rule", "input sides: int\noutput roll = dice(1, sides)\n"}}};

TEST_CASE("a call runs a rule in memory, and writes each format on demand") {
  const Reply reply = perform(kDie);
  CHECK(reply.passed());
  const json cases = json::parse(reply.written("json"))["cases"];
  CHECK(cases[0]["outputs"]["roll"]["exact"].get<double>() == Approx(2.5));
  CHECK(cases[1]["outputs"]["roll"]["exact"].get<double>() == Approx(3.5));
  for (const std::string& format : format_names()) {
    CAPTURE(format);
    CHECK_THAT(reply.written(format), Catch::Contains("die"));
  }
}

TEST_CASE("a call with a baseline fails if a case moved, and keeps both reports") {
  Call later = kDie;
  later.files["old.json"] = perform(kDie).written("json");
  later.arguments["baseline"] = {"old.json"};
  CHECK(perform(later).passed());
  later.files["die.rule"] = "input sides: int\noutput roll = dice(2, sides)\n";
  const Reply reply = perform(later);
  CHECK(reply.status == kFailed);
  CHECK(json::parse(reply.written("json"))["cases"].size() == 2);
  CHECK_THAT(reply.written("markdown"), Catch::Contains("in 2 of 2 cases"));
}

TEST_CASE("a run judges a function that the caller gives, in every case") {
  const double offset = GENERATE(1.0, 2.0);
  const auto means = [&](std::span<const GivenFormula::Point> points) {
    std::vector<double> values(points.size());
    std::ranges::transform(points, values.begin(), [&](const GivenFormula::Point& point) {
      return (std::get<double>(std::get<ScalarValue>(point.inputs.at(0).value)) + offset) / 2;
    });
    return values;
  };
  Call call = kDie;
  call.prepare_run = [&](RunRequest& request) {
    request.options.formulas = {{"roll", {{"sides"}}, means}};
  };
  const RunSummary summary = perform(call).results->summary;
  CHECK((offset == 1 ? summary.agree : summary.differ) == 2);
}

TEST_CASE("a flag is true or false") {
  Call call = kDie;
  call.arguments["no_exact"] = {"false"};
  CHECK(perform(call).results->cases[0].outputs[0].figure.exact);
  call.arguments["no_exact"] = {"true"};
  CHECK_FALSE(perform(call).results->cases[0].outputs[0].figure.exact);
}

TEST_CASE("a faulty argument is named") {
  const auto [key, values, setting] = GENERATE(
      table<std::string, Words, std::string>({{"exact_budget", {"-1"}, "exact-budget"},
                                              {"seed", Words{"1", "2"}, "seed"},
                                              {"no_exact", {"yes"}, "no-exact"},
                                              {"engine", {"fast"}, "engine"},
                                              {"rule", {""}, "rule"},
                                              {"path", {std::string("die.rule\0x", 10)}, "path"},
                                              {"path", {}, "path"}}));
  Call call = kDie;
  call.arguments[key] = values;
  CHECK(refusal_of(call).setting == setting);
}

TEST_CASE("an unknown command or argument gets the nearest name") {
  CHECK_THAT(refusal_of({"import ohrr"}).hint.spelled(), Catch::Contains("`ohr`"));
  CHECK(refusal_of({"import"}).message == "a command is missing.");
  CHECK_THAT(refusal_of({"run", {{"trails", {"1"}}}}).hint.spelled(), Catch::Contains("`trials`"));
  CHECK(refusal_of({"run", {{"out", {"a.json"}}}}).message == "there is no argument `out`.");
}

TEST_CASE("an importer reads a game in memory, and its scenario runs") {
  Call call{"import ohr", {{"game", {"game.rpg"}}, {"hero", {"Bob"}}}};
  give_sample(call, "towel.rpg", "game.rpg");
  const Reply imported = perform(call);
  CHECK_THAT(imported.notes.back().spelled(), Catch::StartsWith("Imported "));
  const Call run{"run", {{"path", {"a.json"}}, {"trials", {"0"}}}, {{"a.json", *imported.text}}};
  CHECK_THAT(perform(run).results->cases.at(0).id, Catch::Contains("Bob"));
  call.arguments["list"] = {"true"};
  CHECK_THAT(perform(call).written("html"), Catch::Contains("Bob"));
}

TEST_CASE("battle logs are found in a folder in memory, and a fit refuses strikes left out") {
  Call call{"import kancolle-log",
            {{"path", {"logs"}}, {"master", {"start2"}}, {"data", {"tables"}}, {"all", {"true"}}}};
  give_sample(call, "night-export.csv", "logs/old/night.csv");
  give_sample(call, "start2.txt", "start2");
  give_sample(call, "tables", "tables");
  const Reply strikes = perform(call);
  CHECK(strikes.passed());
  const Call fit{"fit",
                 {{"path", {"kancolle-night-logged"}}, {"log", {"a.csv"}}, {"outcome", {"seen"}}},
                 {{"a.csv", *strikes.text}}};
  CHECK(refusal_of(fit).hint == "Add " + setting("where", "left_out=") + " to fit the others.");
}

TEST_CASE("given files make the folders that they lie in, and no others") {
  const std::map<std::string, std::string> given{
      {"mem/a/1", ""}, {"mem/a/2", ""}, {"mem/a.txt", ""}, {"./mem/b", ""}};
  const GivenFiles files(given);
  using Paths = std::vector<std::filesystem::path>;
  CHECK(files.list("mem/") == Paths{"mem/a", "mem/a.txt", "mem/b"});
  CHECK(files.kind("./mem/a") == Files::Kind::kFolder);
  CHECK(files.kind("mem/b") == Files::Kind::kFile);
  CHECK(files.kind("me") == Files::Kind::kMissing);
  CHECK_THROWS_AS(files.list("mem/c"), InputError);
}

}  // namespace
}  // namespace truehit::call
