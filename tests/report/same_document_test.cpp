// The terminal, Markdown and HTML are read back, and must say the same of generated runs.
#include <algorithm>
#include <boost/random/mersenne_twister.hpp>
#include <regex>
#include <sstream>

#include "engine/report/formats.h"
#include "tests/support/catch.h"

namespace truehit {
namespace {

using Phrases = std::vector<std::string>;

// A run, with what its reports must show, worked out apart from them.
class GeneratedRun {
 public:
  explicit GeneratedRun(unsigned seed) : random_(seed) {
    for (std::size_t scenarios = 1 + random_() % 3; scenarios > 0; --scenarios) add_scenario();
  }

  std::string written(std::string_view format) const {
    std::ostringstream out;
    const auto sink = format_named(format).run_report(out, {});
    RunSummary summary;
    sink->begin(facts_);
    for (const CaseResult& result : cases_) {
      sink->add(result);
      summary.add(result);
    }
    sink->end(summary);
    return out.str();
  }

  Phrases rows;   // each exact value, then its verdict
  Phrases notes;  // every note has a number of its own
  int agreeing = 0;

 private:
  bool one_in(unsigned times) { return random_() % times == 0; }
  std::string new_note() { return notes.emplace_back("note" + std::to_string(notes.size())); }

  void add_scenario() {
    const std::string name = "s" + std::to_string(facts_.scenarios.size());
    ScenarioFacts scenario{.name = name, .description = new_note()};
    const std::size_t outputs = 1 + random_() % 3;
    for (std::size_t group = 0, groups = 1 + random_() % 5; group < groups; ++group) {
      CaseResult result{.id = groups == 1 ? name : name + "/c" + std::to_string(group),
                        .scenario = facts_.scenarios.size(),
                        .group = group,
                        .note = one_in(3) ? new_note() : "",
                        .trials = 1000};
      if (one_in(6)) {
        result.error = new_note();
      } else {
        result.cut_off = one_in(4) ? 500 : 0;
        while (result.outputs.size() < outputs) add_output(result);
      }
      scenario.groups.push_back({result.id});
      cases_.push_back(result);
    }
    facts_.scenarios.push_back(scenario);
    facts_.cases = cases_.size();
  }

  void add_output(CaseResult& result) {
    const std::size_t percent = 10 + random_() % 80;
    OutputResult output{.name = "o" + std::to_string(result.outputs.size()), .n = 1000};
    output.figure.exact = static_cast<double>(percent) / 100;
    std::string verdict = "unchecked";
    if (one_in(4)) {
      output.verdict = Verdict::kDiffers;
      verdict = "DIFFERS";
    } else if (!one_in(4)) {
      output.verdict = Verdict::kAgrees;
      verdict = "agrees";
    }
    if (result.cut_off > 0 && verdict != "DIFFERS") verdict = "CUT OFF";
    agreeing += verdict == "agrees" ? 1 : 0;
    rows.push_back(std::to_string(percent) + ".000% " + verdict);
    if (one_in(4)) output.no_exact = new_note();
    if (one_in(4)) {
      result.claims.push_back({.of = output.name, .min = 0, .note = new_note()});
      if (one_in(2)) result.claims.back().verdict = ClaimVerdict::kHolds;
    }
    result.outputs.push_back(output);
  }

  boost::random::mt19937 random_;
  RunFacts facts_{.confidence = 0.95};
  std::vector<CaseResult> cases_;
};

// The words of a report, without its markup or its line breaks.
std::string plain_words(std::string text) {
  if (const std::size_t start = text.find("<main>"); start != std::string::npos) {
    text = text.substr(start, text.find("</main>") - start);
  }
  static const std::regex markup(R"((<[^>]*>|[|*\s])+)");
  return std::regex_replace(text, markup, " ");
}

Phrases matches_in(const std::string& text, const std::regex& pattern) {
  return {std::sregex_token_iterator(text.begin(), text.end(), pattern), {}};
}

Phrases in_any_order(Phrases phrases) {
  std::ranges::sort(phrases);
  return phrases;
}

}  // namespace

TEST_CASE("the terminal, Markdown and HTML give the same rows, remarks and verdict") {
  static const std::regex row(R"(\d+\.000% (agrees|DIFFERS|unchecked|CUT OFF))");
  static const std::regex note(R"(note\d+)");
  static const std::regex remark(R"((FAILED:? |ERROR: )?(claim \w+: o\d|a loop's limit|note\d+))");
  static const std::regex verdict(R"((Passed \d+|FAILED \d+ of \d+) cases?[^.]*\.)");
  static const std::regex agreeing(R"((\d+) (outputs? )?agree)");
  const GeneratedRun run(GENERATE(range(0U, 40U)));
  const std::string terminal = plain_words(run.written("table"));
  for (const char* format : {"table", "markdown", "html"}) {
    const std::string text = plain_words(run.written(format));
    INFO(format << ": " << text);
    CHECK(matches_in(text, row) == run.rows);
    Phrases notes = in_any_order(matches_in(text, note));
    notes.erase(std::unique(notes.begin(), notes.end()), notes.end());
    CHECK(notes == in_any_order(run.notes));
    CHECK(in_any_order(matches_in(text, remark)) == in_any_order(matches_in(terminal, remark)));
    const Phrases verdicts = matches_in(text, verdict);
    REQUIRE(verdicts.size() == 1);
    CHECK(verdicts == matches_in(terminal, verdict));
    std::smatch count;
    CHECK((std::regex_search(verdicts[0], count, agreeing) ? std::stoi(count[1]) : 0) ==
          run.agreeing);
  }
  CHECK(std::ssize(matches_in(run.written("csv"), std::regex(",agrees,"))) == run.agreeing);
}

}  // namespace truehit
