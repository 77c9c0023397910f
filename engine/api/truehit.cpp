// Copies the engine's results, which are free to change, into the public ones, which are not.
#include "engine/api/include/truehit/truehit.h"

#include <algorithm>
#include <array>
#include <sstream>
#include <stdexcept>

#include "engine/commands/names.h"
#include "engine/commands/run/result_file/write.h"
#include "engine/commands/run/run.h"
#include "engine/scenario/load.h"
#include "engine/text/decode.h"
#include "engine/text/strings.h"

namespace truehit::api {
namespace {

Figure published(const truehit::Figure& figure) {
  Figure copy{.empirical = figure.empirical, .exact = figure.exact, .formula = figure.formula};
  if (figure.interval) copy.interval = Interval{figure.interval->low, figure.interval->high};
  return copy;
}

Output published(const OutputResult& output) {
  Output copy{.name = output.name,
              .kind = std::string(name_of(output.kind)),
              .verdict = std::string(name_of(output.verdict)),
              .n = output.n,
              .figure = published(output.figure)};
  for (const truehit::Share& share : output.shares) {
    copy.shares.push_back({share.choice, published(share.figure)});
  }
  return copy;
}

Case published(const CaseResult& result) {
  Case copy{
      .id = result.id, .passed = result.passed(), .trials = result.trials, .error = result.error};
  for (const OutputResult& output : result.outputs) copy.outputs.push_back(published(output));
  for (const ClaimResult& claim : result.claims) {
    copy.claims.push_back({claim.of, std::string(name_of(claim.verdict)), claim.passed()});
  }
  return copy;
}

class Publisher : public ResultSink {
 public:
  explicit Publisher(Results& results) : results_(results) {}

  void begin(const RunFacts& facts) override { report_->begin(facts); }

  void add(const CaseResult& result) override {
    report_->add(result);
    results_.cases.push_back(published(result));
  }

  void end(const RunSummary& summary) override {
    report_->end(summary);
    results_.passed = summary.passed();
    results_.json = std::move(json_).str();
  }

 private:
  Results& results_;
  std::ostringstream json_;
  std::unique_ptr<ResultSink> report_ = json_report(json_);
};

Overrides overrides_of(const Options& options) {
  // The engine trusts this number, since the command line checks it as it reads it.
  if (options.trials) parse_trials(std::to_string(*options.trials));
  return {.assignments = options.set, .trials = options.trials, .seed = options.seed};
}

Results run_all(std::span<const Scenario> scenarios, const Options& options) {
  const Settings settings{
      .threads = options.threads, .alpha = options.alpha, .confidence = options.confidence};
  Results results;
  Publisher publisher(results);
  run(scenarios, {.exact = options.exact}, settings, {}, publisher);
  return results;
}

}  // namespace

const Output& Case::output(const std::string& name) const {
  const auto found = std::ranges::find(outputs, name, &Output::name);
  if (found != outputs.end()) return *found;
  throw std::out_of_range(printable(id) + " has no output " + backticked(name) + "." +
                          (error.empty() ? "" : " It ended in an error: " + error));
}

Results run_file(const std::filesystem::path& path, const Options& options) {
  return run_all(load_scenarios(std::array{path.string()}, overrides_of(options)), options);
}

Results run_text(const std::string& scenario, const Options& options) {
  return run_all(
      std::array{parse_scenario(decode_text(scenario), "scenario.json", overrides_of(options))},
      options);
}

}  // namespace truehit::api
