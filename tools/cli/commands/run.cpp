// truehit run: rolls, solves and judges scenarios.
#include "engine/commands/run/run.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <list>

#include "engine/commands/names.h"
#include "engine/report/reports.h"
#include "engine/text/number_format.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/options.h"

namespace truehit::cli {
namespace {

// Sends the results, as they come, to standard output and to each --out file.
// With a baseline, JSON takes the run's results, so that they can be the next baseline, and every
// other format takes the comparison. A terminal's table gets both.
class RunReports final : public ResultSink {
 public:
  RunReports(Console& console, std::optional<std::string> baseline)
      : console_(console), baseline_(std::move(baseline)) {
    console.outlasts_printing = !console.files.empty();
    if (!baseline_ || console.format.name == "json" || console.format.name == "table") {
      sinks_.push_back(console.format.run_report(console.printed, console.printed_options));
    }
    for (auto next = console.files.begin(); next != console.files.end();) {
      const auto out = next++;
      const Format& format = format_of_file(out->path);
      if (baseline_ && format.name != "json") continue;
      // The baseline is the one input that a result may replace.
      if (is_baseline(out->path)) std::erase(console.inputs.outputs, out->path.string());
      sinks_.push_back(format.run_report(out->stream, console.file_options));
      files_.splice(files_.end(), console.files, out);
    }
  }

  void begin(const RunFacts& facts) override {
    allow_slow_stop();
    for (const auto& sink : sinks_) sink->begin(facts);
  }

  void add(const CaseResult& result) override {
    constexpr std::size_t kMostErrors = 5;
    if (!result.error.empty() && first_errors_.size() < kMostErrors) {
      first_errors_.push_back("in the case " + result.id + ":\n" + result.error);
    }
    for (const auto& sink : sinks_) sink->add(result);
  }

  void end(const RunSummary& summary) override {
    console_.bar.erase();
    for (const std::string& error : first_errors_) print_error(error);
    if (summary.errors > first_errors_.size()) {
      print_error("and so on, in " + counted(summary.errors - first_errors_.size(), "more case") +
                  ".");
    }
    for (const auto& sink : sinks_) sink->end(summary);
    console_.printed.flush();
    for (OutFile& out : files_) {
      out.commit(is_baseline(out.path) ? RunResult{summary}.may_replace_baseline()
                                       : !summary.interrupted);
    }
    if (baseline_ && summary.interrupted) {
      write_standard_error("The run was interrupted, so it was not compared with the baseline.\n");
    }
  }

  void add_comparison(const DiffResult& comparison) {
    if (console_.format.name != "json") {
      if (console_.format.name == "table") console_.printed << '\n';
      console_.report(comparison);
      return;
    }
    console_.write_files(comparison);
    ForwardingStream err(write_standard_error);
    write_text(err, document_of(comparison, console_.printed_options), takes_colour(STDERR_FILENO));
    err.flush();
  }

 private:
  bool is_baseline(const std::filesystem::path& path) const {
    std::error_code missing;
    return baseline_ && std::filesystem::equivalent(path, *baseline_, missing);
  }

  Console& console_;
  std::optional<std::string> baseline_;
  std::list<OutFile> files_;  // those that take the results; the console keeps the others
  std::vector<std::unique_ptr<ResultSink>> sinks_;
  std::vector<std::string> first_errors_;
};

// Neither file need exist yet, so their paths are compared.
void refuse_output_on_checkpoint(const std::filesystem::path& checkpoint, const Console& console) {
  const auto place = [](const std::filesystem::path& path) {
    std::error_code unusable;  // which opening it will report
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, unusable), unusable);
  };
  for (const OutFile& out : console.files) {
    if (place(out.path) != place(checkpoint)) continue;
    throw InputError({out.path}, "--out and --checkpoint name the same file.",
                     "Give each its own.");
  }
}

int run_scenarios(RunRequest& request, Console& console) {
  if (console.ranks.are_several() && std::ranges::count(request.subject.paths, "-") > 0) {
    throw InputError("standard input reaches only one rank.", "Save the scenario to a file.");
  }
  if (Worker* worker = console.ranks.worker()) {
    serve(request, console.settings, console.control, *worker);
    return kPassed;
  }
  if (request.options.checkpoint) refuse_output_on_checkpoint(*request.options.checkpoint, console);
  request.options.leader = console.ranks.leader();
  RunReports reports(console, request.baseline);
  const RunResult result = run(request, console.settings, console.control, reports);
  if (result.comparison) reports.add_comparison(*result.comparison);
  console.flush();
  return result.exit_status();
}

}  // namespace

void add_run(Command& program) {
  Command& command = program.subcommand(
      "run", "Roll scenarios, work out their exact values, and check that the two agree");
  command.details =
      "Exits with 0 if every check passed, 1 if one failed, 2 on bad input and 130 if interrupted.";
  command.examples = {
      {"One case of a built-in rule", "truehit run ohr-engine --set aim=20 --set dodge=16"},
      {"A grid of cases, without rolling",
       "truehit run ohr-engine --set aim=10..50:10 --set dodge=0,20,40 --trials 0"},
      {"A folder of scenarios, with the results kept",
       "truehit run scenarios/basics --trials 1e5 --out results.json"}};

  auto& request = command.make<RunRequest>();
  RunOptions& options = request.options;
  command.operand("PATH...",
                  "Give a scenario file, a folder of them, a rule (a built-in name or a .rule "
                  "file), or - for standard input",
                  into(request.subject.paths));
  add_set_option(command, request.subject.set);
  command.option("--rule FILE", "Run the same cases under this rule instead",
                 into(request.subject.rule));
  add_trials_option(command, "Trials for each case, such as 1e9; 0 for analytic values only",
                    request.subject.trials);
  command.setting(
      "--precision X",
      "Roll each case until its intervals are within X either side; only --trials caps it",
      positive_number(options.precision));
  command.option("--checkpoint FILE", "Save progress to FILE, and go on from it if it exists",
                 into(options.checkpoint));
  const auto samplers = std::array{name_of(SamplerKind::kVector), name_of(SamplerKind::kReference)};
  command.choice("--engine NAME", "The sampler, fast or plain", {samplers.begin(), samplers.end()},
                 [&options](const std::string& name) {
                   const bool is_vector = name == name_of(SamplerKind::kVector);
                   options.sampler_kind =
                       is_vector ? SamplerKind::kVector : SamplerKind::kReference;
                 });
  command.flag("--no-exact", "Do not work out exact values", options.exact, false);
  command.flag("--uncertainty",
               "Show how far results move within the ranges of uncertain constants",
               options.uncertainty);
  command.option("--baseline FILE", "Say which cases moved since this earlier JSON result",
                 into(request.baseline));
  add_tolerance_option(command, request.tolerance);
  add_settings(command, {kWork, kAlpha, kConfidence, kEncoding});
  add_report_options(command);
  command.flag("--all", "List every case, where a long sweep or a large batch would be summed up",
               command.shared.every_row);
  command.run = [&request](Console& console) { return run_scenarios(request, console); };
}

}  // namespace truehit::cli
