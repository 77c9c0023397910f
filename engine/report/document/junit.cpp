// A document's checks as JUnit XML, which CI services show as tests.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <ostream>
#include <span>

#include "engine/report/document/document.h"
#include "engine/report/document/markup.h"

namespace truehit {
namespace {

using report::markup_text;

// The totals that <testsuites> and <testsuite> share. The schema of Jenkins' xUnit plugin allows
// `skipped` only on <testsuite>.
std::string junit_attributes(const std::string& name, std::span<const JunitCheck> checks) {
  return fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}")", markup_text(name),
                     checks.size(),
                     std::ranges::count(checks, JunitCheck::Outcome::kFailed, &JunitCheck::outcome),
                     std::ranges::count(checks, JunitCheck::Outcome::kError, &JunitCheck::outcome));
}

// CI services merge tests that share a name, and so can hide a failure. A name that another suite
// has taken gets its own suite's name after it, and one that is still taken gets a number.
void make_names_unique(std::vector<JunitCheck>& checks) {
  struct Taken {
    std::string_view suite;
    int uses = 1;
  };
  std::map<std::string, Taken> taken;
  for (JunitCheck& check : checks) {
    const auto first = taken.find(check.name);
    if (first != taken.end() && first->second.suite != check.suite) {
      check.name += " (" + check.suite + ')';
    }
    const std::string stem = check.name;
    while (!taken.try_emplace(check.name, Taken{check.suite}).second) {
      check.name = fmt::format("{} ({})", stem, ++taken.at(stem).uses);
    }
  }
}

void write_test_case(std::ostream& out, const JunitCheck& check) {
  constexpr std::array<std::string_view, 4> kElements{"", "failure", "error", "skipped"};
  out << fmt::format(R"(    <testcase classname="{}" name="{}")", markup_text(check.suite),
                     markup_text(check.name));
  if (check.outcome == JunitCheck::Outcome::kPassed && check.output.empty()) {
    out << "/>\n";
    return;
  }
  out << ">\n";
  if (check.outcome != JunitCheck::Outcome::kPassed) {
    // Some services show the attribute, and others the content.
    out << fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n",
                       kElements.at(static_cast<std::size_t>(check.outcome)),
                       markup_text(first_line(check.message)), markup_text(check.message));
  }
  if (!check.output.empty()) {
    out << "      <system-out>" << markup_text(check.output) << "</system-out>\n";
  }
  out << "    </testcase>\n";
}

}  // namespace

void write_junit(std::ostream& out, const Document& document) {
  const JunitCheck verdict{"truehit", document.title,
                           document.verdict.tone == Tone::kBad ? JunitCheck::Outcome::kFailed
                                                               : JunitCheck::Outcome::kPassed,
                           document.summary};
  std::vector<JunitCheck> checks = document.checks.empty() ? std::vector{verdict} : document.checks;
  make_names_unique(checks);
  std::span<const JunitCheck> rest = checks;

  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  out << "<testsuites " << junit_attributes(document.title, rest) << ">\n";
  while (!rest.empty()) {
    const std::string& name = rest.front().suite;
    const std::span<const JunitCheck> suite(
        rest.begin(),
        std::ranges::find_if(rest, [&](const JunitCheck& c) { return c.suite != name; }));
    out << "  <testsuite " << junit_attributes(name, suite) << " skipped=\""
        << std::ranges::count(suite, JunitCheck::Outcome::kSkipped, &JunitCheck::outcome)
        << "\">\n";
    for (const JunitCheck& check : suite) write_test_case(out, check);
    out << "  </testsuite>\n";
    rest = rest.subspan(suite.size());
  }
  out << "</testsuites>\n";
}

}  // namespace truehit
