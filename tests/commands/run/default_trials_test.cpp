// The default number of trials, where a loop with no limit makes them long.
#include <sstream>

#include "engine/commands/run/result_file/read.h"
#include "engine/report/reports.h"
#include "tests/support/catch.h"
#include "tests/support/memory_files.h"
#include "tests/support/paths.h"
#include "tests/support/run_scenario.h"

namespace truehit::test {
namespace {

constexpr std::string_view kGrind = R"(input odds: int 1..100000 = 300
input luck: real = 1 within 1..2
var tries = 1
while not chance(luck / odds) { tries += 1 }
output tries = tries)";

const Settings kBrief{.trial_seconds = 0.002};

CaseResult grind_case(std::string_view members = {}, RunOptions options = {},
                      const Settings& settings = kBrief) {
  options.exact = false;
  return run_scenario(kGrind, members, options, settings).cases.back();
}

}  // namespace

TEST_CASE("default trials are lowered by their length, and are then an ordinary sample") {
  const RunOptions options{.sampler_kind = GENERATE(SamplerKind::kVector, SamplerKind::kReference)};
  const Settings settings{.trial_seconds = 0.01};
  const CaseResult lowered = grind_case({}, options, settings);
  CHECK(lowered.trials_lowered);
  CHECK(grind_case(R"("inputs": {"odds": 3000})", options, settings).trials < lowered.trials / 3);

  const CaseResult set = grind_case(R"("trials": )" + std::to_string(lowered.trials), options);
  CHECK_FALSE(set.trials_lowered);
  CHECK(set.trials == lowered.trials);
  CHECK(set.outputs == lowered.outputs);
}

TEST_CASE("trials that are set, or that are short, or whose loops have limits, are not lowered") {
  CHECK(grind_case(R"("trials": 70000, "cases": [{}])").trials == 70'000);
  CHECK(grind_case(R"("cases": [{}, {"trials": 70000}])").trials == 70'000);
  CHECK_FALSE(grind_case({}, {.precision = 10}).trials_lowered);
  CHECK(run_scenario("output x = explode(20) > 9").cases[0].trials == kDefaultTrials);
  const char* const limited = "var n = 0\nwhile chance(1%) limit 9 { n += 1 }\noutput x = n > 0";
  CHECK(run_scenario(limited, {}, {}, {.trial_seconds = 1e-9}).cases[0].trials == kDefaultTrials);
}

TEST_CASE("lowered trials are the same on any threads, in a batch, and from a checkpoint") {
  const CaseResult alone = grind_case(R"("sweep": {"odds": [300]})");
  CHECK(grind_case(R"("sweep": {"odds": [200, 300]})", {},
                   {.threads = 3, .trial_seconds = kBrief.trial_seconds}) == alone);

  const TempDir folder;
  const RunOptions saved{.checkpoint = folder.path() / "saved"};
  CHECK(grind_case(R"("sweep": {"odds": [300]})", saved) == alone);
  // A later release may count the work otherwise.
  for (const double seconds : {kBrief.trial_seconds, 1e-4, 0.1}) {
    CHECK(grind_case(R"("sweep": {"odds": [300]})", saved, {.trial_seconds = seconds}) == alone);
  }
}

TEST_CASE("every command says in every format that it lowered its default trials") {
  const MemoryFiles files({{"grind.rule", std::string(kGrind)}});
  const Control control{.files = &files};
  const Settings unsolved{.budget = {.seconds = 1e-9}, .trial_seconds = kBrief.trial_seconds};
  const Subject subject{{"grind.rule"}};
  const ExplainResult explained = explain({subject}, unsolved, control);
  const SolveResult solved = solve({subject, {}, "odds=300..302", "tries > 9"}, unsolved, control);
  for (const std::string& name : format_names()) {
    CAPTURE(name);
    const Format& format = format_named(name);
    std::array<std::ostringstream, 3> reports;
    run({subject}, unsolved, control, *format.run_report(reports[0], {}));
    write_report(reports[1], explained, format, {});
    write_report(reports[2], solved, format, {});
    for (const std::ostringstream& report : reports) {
      CHECK_THAT(report.str(), ContainsSubstring(name == "json" ? "trials_lowered" : "lowered"));
    }
    if (name == "json") CHECK(parse_results("r.json", reports[0].str()).cases[0].trials_lowered);
  }

  const Subject set{{"grind.rule"}, {}, 20'000};
  CHECK(explain({set}, unsolved, control).cases[0].trials == 20'000);
  CHECK_FALSE(solve({set, {}, "odds=300..301", "tries > 9"}, unsolved, control)
                  .answers[0]
                  .trials_lowered_to);
  CHECK(grind_case({}, {.uncertainty = true}).uncertainty.value().trials_lowered_to);
}

}  // namespace truehit::test
