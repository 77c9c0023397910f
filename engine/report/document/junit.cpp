// A document's checks as JUnit XML, which CI services show as tests.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ostream>
#include <span>

#include "engine/report/document/document.h"
#include "engine/report/document/markup.h"

namespace truehit {
namespace {

using report::markup_text;

std::string junit_attributes(const std::string& name, std::span<const JunitCheck> checks) {
  const auto count = [&](JunitCheck::Outcome outcome) {
    return std::ranges::count(checks, outcome, &JunitCheck::outcome);
  };
  return fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}" skipped="{}")",
                     markup_text(name), checks.size(), count(JunitCheck::Outcome::kFailed),
                     count(JunitCheck::Outcome::kError), count(JunitCheck::Outcome::kSkipped));
}

void write_test_case(std::ostream& out, const JunitCheck& check) {
  constexpr std::array<std::string_view, 4> kElements{"", "failure", "error", "skipped"};
  out << fmt::format(R"(    <testcase classname="{}" name="{}")", markup_text(check.suite),
                     markup_text(check.name));
  if (check.outcome == JunitCheck::Outcome::kPassed) {
    out << "/>\n";
    return;
  }
  // Some services show the attribute, and others the content.
  out << fmt::format(">\n      <{0} message=\"{1}\">{2}</{0}>\n    </testcase>\n",
                     kElements.at(static_cast<std::size_t>(check.outcome)),
                     markup_text(first_line(check.message)), markup_text(check.message));
}

}  // namespace

void write_junit(std::ostream& out, const Document& document) {
  const JunitCheck verdict{"truehit", document.title,
                           document.verdict.tone == Tone::kBad ? JunitCheck::Outcome::kFailed
                                                               : JunitCheck::Outcome::kPassed,
                           document.summary};
  std::span<const JunitCheck> rest = document.checks;
  if (rest.empty()) rest = {&verdict, 1};

  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  out << "<testsuites " << junit_attributes(document.title, rest) << ">\n";
  while (!rest.empty()) {
    const std::string& name = rest.front().suite;
    const std::span<const JunitCheck> suite(
        rest.begin(),
        std::ranges::find_if(rest, [&](const JunitCheck& c) { return c.suite != name; }));
    out << "  <testsuite " << junit_attributes(name, suite) << ">\n";
    for (const JunitCheck& check : suite) write_test_case(out, check);
    out << "  </testsuite>\n";
    rest = rest.subspan(suite.size());
  }
  out << "</testsuites>\n";
}

}  // namespace truehit
