#include "engine/report/run/scenario_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/report/run/size_budget.h"
#include "engine/report/run/findings.h"
#include "engine/text/number_format.h"

namespace truehit::report {
namespace {

constexpr std::uint64_t kSmallestGrid = 13;  // cases, as are the others
constexpr std::uint64_t kLongSweep = 41;
constexpr std::uint64_t kLongList = 201;
constexpr std::uint64_t kPicksInDigest = 11;
constexpr std::uint64_t kFailuresInDigest = 10;
constexpr std::uint64_t kMostHeld = 1000;

std::string trials_text(std::uint64_t trials) {
  if (trials == 0) return "no trials";
  return trials == 1 ? "1 trial" : rough_count_text(static_cast<double>(trials)) + " trials";
}

}  // namespace

ScenarioSection::ScenarioSection(Page& page, const ScenarioFacts& scenario, double confidence,
                                 bool every_row)
    : page_(page), scenario_(scenario), every_row_(every_row), rows_(scenario.name, confidence) {
  std::uint64_t rows = 0;
  for (const GroupFacts& group : scenario.groups) {
    cases_ += group.cases;
    rows += group.cases < kLongSweep ? group.cases : kPicksInDigest;
  }
  cases_left_ = cases_;
  is_long_list_ = rows >= kLongList;
}

void ScenarioSection::print_heading(const CaseResult& first) {
  usual_trials_ = first.trials;
  std::vector<std::string> facts;
  const std::string& rule = scenario_.rule_name;
  if (!rule.empty() && rule != scenario_.name) facts.push_back(rule);
  if (first.precision && cases_ > 1) {
    usual_trials_ = 0;  // so each case gives its own
    facts.push_back(fmt::format("to within {}", first.precision->target));
  } else if (first.error.empty()) {  // or its trials never ran
    facts.push_back(trials_text(first.trials) + (cases_ > 1 && first.trials != 0 ? " a case" : ""));
  }
  const std::string remark = facts.empty() ? "" : fmt::format("({})", fmt::join(facts, ", "));
  page_.heading({scenario_.name, Tone::kStrong}, {remark, Tone::kFaint});
  if (!scenario_.description.empty()) page_.paragraph({scenario_.description});
  page_.flush();
}

void ScenarioSection::open_digest(const CaseResult& first) {
  if (is_long_list_) {
    digest_ = Digest{.cases = cases_};
    return;
  }
  const GroupFacts& group = scenario_.groups[first.group];
  if (group.cases < kSmallestGrid) return;
  std::optional<SweepGrid> grid = SweepGrid::for_group(group, first);
  if (!grid && group.cases < kLongSweep) return;
  digest_ = Digest{case_label(group.name, scenario_.name), group.cases, std::move(grid)};
}

void ScenarioSection::add_to_digest(const CaseResult& result) {
  Digest& digest = *digest_;
  if (digest.grid) {
    digest.grid->add(result);
  } else if (is_even_pick(digest.counts.cases, digest.cases, kPicksInDigest) ||
             (!result.passed() && digest.counts.failed < kFailuresInDigest)) {
    rows_.add(result);
    ++digest.rows;
  }
  digest.counts.add(result);
  for (const OutputResult& output : result.outputs) {
    if (digest.no_exact.empty()) digest.no_exact = output.no_exact.spelled();
    if (output.kind != OutputKind::kMean && output.figure.comparison) {
      digest.resolution =
          std::max(digest.resolution, output.figure.comparison->resolution.value_or(0));
    }
  }
}

void ScenarioSection::close_digest() {
  if (!digest_) return;
  const Digest& digest = *digest_;
  if (digest.grid) {
    rows_.print(page_);
    digest.grid->print(page_, digest.label);
  }
  std::string text = counted(digest.counts.cases, "case");
  const std::uint64_t shown = digest.grid ? digest.grid->cases_shown() : digest.rows;
  if (shown < digest.counts.cases) text = fmt::format("{} shown of {}", shown, text);
  const auto trials = static_cast<double>(usual_trials_) * static_cast<double>(digest.counts.cases);
  if (digest.counts.trials != trials)
    text += ", " + rough_count_text(digest.counts.trials) + " trials in all";
  text += ": " + summary_counts(digest.counts);
  if (digest.resolution > 0) text += "; resolution " + percent_text(digest.resolution, 0);
  const StyledText line{text + ". --all lists each.",
                        digest.counts.failed == 0 ? Tone::kFaint : Tone::kBad};
  rows_.add_note(line);
  if (!digest.no_exact.empty()) {
    rows_.add_note({"some have no exact value: " + digest.no_exact, Tone::kFaint});
  }
  if (digest.grid) rows_.print(page_);
  digest_.reset();
}

void ScenarioSection::add(const CaseResult& result) {
  if (cases_left_-- == cases_) print_heading(result);
  if (group_ != result.group && !every_row_) {
    if (!is_long_list_) close_digest();
    if (!digest_) open_digest(result);
    group_ = result.group;
  }
  if (digest_) {
    add_to_digest(result);
    return;
  }
  rows_.add(result);
  if (result.trials != usual_trials_ && result.error.empty()) {
    rows_.add_note({"  " + trials_text(result.trials), Tone::kFaint});
  }
  if (result.precision && !result.precision->reached) {
    rows_.add_note({"  short of the precision asked for", Tone::kDoubtful});
  }
  if (++held_cases_ % kMostHeld == 0) rows_.print(page_);
}

void ScenarioSection::finish() {
  close_digest();
  rows_.print(page_);
  page_.line();
  page_.flush();
}

}  // namespace truehit::report
