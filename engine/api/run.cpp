// Copies the engine's results, which are free to change, into the public ones, which are not.

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "engine/api/call.h"
#include "engine/commands/names.h"
#include "engine/commands/run/run.h"
#include "engine/report/reports.h"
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
    copy.claims.push_back({claim.subject(), std::string(name_of(claim.verdict)), claim.passed()});
  }
  return copy;
}

class Publisher final : public ResultSink {
 public:
  Publisher(Results& results, const std::string& format) : results_(results) {
    reports_.push_back(format_named("json").run_report(json_, {}));
    if (!format.empty()) reports_.push_back(format_named(format).run_report(report_, {}));
  }

  void begin(const RunFacts& facts) override {
    for (const auto& report : reports_) report->begin(facts);
  }

  void add(const CaseResult& result) override {
    for (const auto& report : reports_) report->add(result);
    results_.cases.push_back(published(result));
  }

  void end(const RunSummary& summary) override {
    for (const auto& report : reports_) report->end(summary);
    results_.interrupted = summary.interrupted;
    results_.json = json_.str();
    results_.report = report_.str();
  }

 private:
  Results& results_;
  std::ostringstream json_;
  std::ostringstream report_;
  std::vector<std::unique_ptr<ResultSink>> reports_;
};

}  // namespace

const Output& Case::output(const std::string& name) const {
  const auto found = std::ranges::find(outputs, name, &Output::name);
  if (found != outputs.end()) return *found;
  throw std::out_of_range(printable(id) + " has no output " + backticked(name) + "." +
                          (error.empty() ? "" : " It ended in an error: " + error));
}

Results run(const Run& request, const Options& options) {
  Results results;
  call(options, [&](const Settings& settings, const Control& control) {
    RunRequest inner{.baseline = unless_empty(request.baseline),
                     .tolerance = request.tolerance,
                     .case_name = unless_empty(request.case_name)};
    inner.subject = {request.paths, options.set, options.trials, unless_empty(request.rule)};
    inner.options = {.exact = options.exact,
                     .precision = request.precision,
                     .uncertainty = request.uncertainty,
                     .checkpoint = unless_empty(request.checkpoint),
                     .sort = unless_empty(request.sort),
                     .distribution = request.distribution};
    Publisher publisher(results, options.format);
    const RunResult result = truehit::run(inner, settings, control, publisher);
    results.passed = result.passed();
    if (result.comparison) results.comparison = answer_of(*result.comparison, options);
  });
  return results;
}

Results run_file(const std::filesystem::path& path, const Options& options) {
  return run({{path.string()}}, options);
}

Results run_text(const std::string& scenario, const Options& options) {
  Options with_text = options;
  with_text.files["scenario.json"] = scenario;
  return run_file("scenario.json", with_text);
}

}  // namespace truehit::api
