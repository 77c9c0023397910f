// A diff as CSV and as JUnit. Neither is ever cut short, so both are written a case at a time.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

#include "engine/report/diff/change_text.h"
#include "engine/report/document/markup.h"
#include "engine/report/reports.h"
#include "engine/text/csv_writer.h"

namespace truehit {
namespace diffing {
namespace {

struct ChangeRow {
  std::string_view id;
  std::string_view status;
  std::string figure;
  const Move* move = nullptr;
  std::string_view detail;
  std::string_view inputs;
};

void for_each_row(const DiffResult& diff, const std::function<void(const ChangeRow&)>& visit) {
  for_each_change(diff, [&](const CaseChange& change) {
    const std::string inputs = inputs_text(change);
    for (const StatusChange& status : change.status_changes) {
      visit({change.id, name_of(status.kind), status.output, nullptr, status.detail, inputs});
    }
    for (const Move& move : change.moves) {
      visit({change.id, "moved", figure_name(move), &move, {}, inputs});
    }
    if (change.status_changes.empty() && change.moves.empty()) {
      visit({.id = change.id, .status = "inputs_changed", .inputs = inputs});
    }
  });
  for (const std::string_view id : diff.added) visit({id, "added"});
  for (const std::string_view id : diff.removed) visit({id, "removed"});
}

void write_rows(std::ostream& out, const DiffResult& diff) {
  CsvWriter csv(out);
  for_each_row(diff, [&](const ChangeRow& row) {
    for (const auto text : {row.id, std::string_view(row.figure), row.detail, row.inputs})
      csv.expect(text);
  });
  for (const char* heading : {"case", "figure", "before", "after", "change", "basis", "status",
                              "detail", "inputs_changed"}) {
    csv.text(heading);
  }
  csv.end_row();
  for_each_row(diff, [&](const ChangeRow& row) {
    csv.text(row.id).text(row.figure);
    if (const Move* move = row.move) {
      csv.number(move->before.value).number(move->after.value).number(move->change());
      csv.text(basis_text(*move));
    } else {
      csv.text("").text("").text("").text("");
    }
    csv.text(row.status).text(row.detail).text(row.inputs).end_row();
  });
}

std::string failure_text(const CaseChange& change) {
  std::vector<std::string> lines;
  lines.reserve(change.status_changes.size() + change.moves.size());
  for (const StatusChange& status : change.status_changes) lines.push_back(status_text(status));
  for (const Move& move : change.moves) {
    const auto [before, after, difference] = move_text(move);
    lines.push_back(fmt::format("{} moved from {} to {} ({})", figure_name(move), before, after,
                                basis_text(move)));
  }
  if (!change.inputs.empty()) lines.push_back("inputs: " + inputs_text(change));
  return fmt::to_string(fmt::join(lines, "\n"));
}

struct JunitSuite {
  std::ostream& out;
  std::string_view suite;

  void open(std::size_t tests, std::size_t failures, std::size_t skipped) const {
    out << fmt::format(
               R"(  <testsuite name="{}" tests="{}" failures="{}" errors="0" skipped="{}">)", suite,
               tests, failures, skipped)
        << '\n';
  }

  // A test that passes has no `element`.
  void test(std::string_view name, std::string_view element = {}, std::string_view why = {}) const {
    using report::markup_text;
    out << "    <testcase classname=\"" << suite << "\" name=\"" << markup_text(name) << '"';
    if (element.empty()) {
      out << "/>\n";
    } else {
      out << fmt::format(">\n      <{0} message=\"{1}\">{2}</{0}>\n    </testcase>\n", element,
                         markup_text(first_line(why)), markup_text(why));
    }
  }

  void close() const { out << "  </testsuite>\n"; }
};

// The cases that fail the checks of the run itself. CI services merge tests that share a name, and
// the suite of the baseline has taken every id.
void write_run_failures(const JunitSuite& suite, const DiffResult& diff, Spelling spelling) {
  const ResultStore& run = *diff.after;
  const Message why =
      "the case fails its own checks; run it without " + setting("baseline") + " to see why";
  suite.open(run.summary.failed, run.summary.failed, 0);
  for (std::size_t place = 0; place < run.size(); ++place) {
    if (run.entry(place).passed) continue;
    const std::string stem = run.entry(place).id + " (run)";
    std::string name = stem;
    for (int uses = 2; run.find(name) || diff.before->find(name); ++uses) {
      name = fmt::format("{} ({})", stem, uses);
    }
    suite.test(name, "failure", why.spelled(spelling));
  }
  suite.close();
}

void write_tests(std::ostream& out, const DiffResult& diff, Spelling spelling) {
  const std::size_t failures = diff.moved.size() + diff.removed.size();
  const std::size_t tests = failures + diff.added.size() + diff.unchanged.size();
  const std::size_t run_failures = diff.after->summary.failed;
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  out << fmt::format(R"(<testsuites name="{}" tests="{}" failures="{}" errors="0">)", kTitle,
                     tests + run_failures, failures + run_failures)
      << '\n';
  const JunitSuite suite{out, "baseline"};
  suite.open(tests, failures, diff.added.size());
  for (const CaseChange& change : diff.moved) {
    suite.test(change.id, "failure", failure_text(change));
  }
  for (const std::string_view id : diff.removed) suite.test(id, "failure", "the case is gone");
  for (const std::string_view id : diff.added) {
    suite.test(id, "skipped", "the baseline lacks this case");
  }
  for (const std::string_view id : diff.unchanged) suite.test(id);
  suite.close();
  if (run_failures > 0) write_run_failures({out, "run"}, diff, spelling);
  out << "</testsuites>\n";
}

}  // namespace
}  // namespace diffing

void write_report(std::ostream& out, const DiffResult& diff, const Format& format,
                  const ReportOptions& options) {
  if (format.name == "csv") return diffing::write_rows(out, diff);
  if (format.name == "junit") return diffing::write_tests(out, diff, options.spelling);
  write_report<DiffResult>(out, diff, format, options);
}

}  // namespace truehit
