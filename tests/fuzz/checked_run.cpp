#include "tests/fuzz/checked_run.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "engine/commands/run/result_file/read.h"
#include "engine/text/error.h"

namespace truehit::fuzz {
namespace {

void check_output(const OutputResult& output) {
  if (output.no_exact.spelled().starts_with("the solver failed"))
    throw std::logic_error(output.no_exact.spelled());
  // The t test is misled by a rare, large value, which is why it is marked as approximate.
  if (output.figure.comparison && output.figure.comparison->approximate()) return;
  // A closed form is the input's own word, and may well be wrong.
  const auto is_formulas_fault = [](Mismatch mismatch) {
    return mismatch == Mismatch::kSimulationAndFormula || mismatch == Mismatch::kExactAndFormula;
  };
  if (!std::ranges::all_of(output.mismatches, is_formulas_fault)) {
    throw std::logic_error("the trials and the solver differ on " + output.name);
  }
}

class CheckingSink final : public ResultSink {
 public:
  explicit CheckingSink(ResultSink& report) : report_(report) {}

  void begin(const RunFacts& facts) override { report_.begin(facts); }
  void add(const CaseResult& result) override {
    std::ranges::for_each(result.outputs, check_output);
    report_.add(result);
  }
  void end(const RunSummary& summary) override { report_.end(summary); }

 private:
  ResultSink& report_;
};

}  // namespace

void run_and_check(const Scenario& scenario, const Format& format, const std::atomic<bool>& stop) {
  // At this alpha, even a long campaign has no false alarm.
  const Settings settings{
      .threads = 1, .budget = {.seconds = 0.0005, .megabytes = 1}, .alpha = 1e-12};
  std::ostringstream out;
  const auto report = format.run_report(out, {});
  CheckingSink sink(*report);
  const RunSummary summary = run({&scenario, 1}, {}, settings, {.stop = &stop}, sink);
  if (format.name != "json" || summary.interrupted) return;
  try {
    parse_results("report.json", out.str());
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
}

}  // namespace truehit::fuzz
