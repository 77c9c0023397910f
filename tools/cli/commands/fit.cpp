// truehit fit: tests a rule against a log, and estimates its constants.
#include "engine/commands/fit/fit.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "engine/report/fit/fit_report.h"
#include "engine/text/error.h"
#include "engine/text/files.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "tools/cli/command.h"
#include "tools/cli/one_scenario.h"
#include "tools/cli/reports.h"
#include "tools/cli/targets.h"

namespace truehit::cli {
namespace {

struct FitRequest {
  std::string path;
  std::string log_path;
  Overrides overrides;
  HypothesisRequest hypotheses;
  LogRequest log;
  FitOptions options;
  ReportRequest report;
};

bool names_scenario(const std::string& path) {
  try {
    return path != "-" && !load_scenarios({&path, 1}, {}).empty();
  } catch (const InputError&) {
    return false;
  }
}

Scenario scenario_to_fit(const FitRequest& request) {
  try {
    return load_one_scenario(request.path, request.overrides);
  } catch (const InputError&) {
    if (!names_scenario(request.log_path) || names_scenario(request.path)) throw;
    throw InputError(
        fmt::format("the rule or scenario comes before the log. Try: truehit fit {} {}",
                    printable(request.log_path), printable(request.path)));
  }
}

// A header may hold an equals sign, and so may a value. An input's name cannot.
Target into_pairs(LogRequest::Pairs& pairs, bool splits_at_last) {
  return [&pairs, splits_at_last](const std::string& typed) {
    const std::size_t equals = splits_at_last ? typed.rfind('=') : typed.find('=');
    if (equals == std::string::npos) {
      throw InputError(
          fmt::format("expected a column, then `=` and a value, but got {}.", backticked(typed)));
    }
    pairs.emplace_back(trimmed(typed.substr(0, equals)), trimmed(typed.substr(equals + 1)));
  };
}

void warn_of_idle_settings(const Scenario& scenario, const Log& log) {
  for (const Assignment& assignment : scenario.overrides) {
    const std::string& name = scenario.rule->inputs[assignment.input].name;
    const auto column = std::ranges::find(log.columns, name, &LogColumn::input);
    if (column == log.columns.end()) continue;
    if (std::ranges::count(column->cells, "", &LogColumn::Cell::text) > 0) continue;
    print_warning(
        fmt::format("--set {} has no effect, since every row of the log has its own. To "
                    "ignore that column, add --column '{}='",
                    name, column->header));
  }
}

// A fit does not know how many passes it will need, so it only counts them.
FitResult fit_showing_progress(std::span<const Hypothesis> hypotheses, const Log& log,
                               FitOptions options) {
  struct ProgressLine {
    bool is_shown = is_terminal(STDERR_FILENO);
    ~ProgressLine() { write_standard_error(is_shown ? "\r\x1b[K" : ""); }
  } line;
  options.progress = [&](std::uint64_t passes) {
    if (!line.is_shown || passes % 32 != 31) return;
    write_standard_error(fmt::format("\rFitting: {} values tried", count_text(passes + 1)));
  };
  return fit_log(hypotheses, log, options);
}

int carry_out(FitRequest& request) {
  const Scenario scenario = scenario_to_fit(request);
  const std::vector<Hypothesis> hypotheses = make_hypotheses(scenario, request.hypotheses);
  const bool is_piped = request.log_path == "-";
  const std::filesystem::path log_file = is_piped ? "/dev/stdin" : request.log_path;
  std::vector<std::filesystem::path> inputs{log_file};
  for (const Hypothesis& each : hypotheses) add_input_files(inputs, each.scenario_path, *each.rule);
  Reports reports(request.report, inputs);

  ask_for_columns(hypotheses, request.log);
  const Log log = read_log(is_piped ? "standard input" : request.log_path,
                           read_bytes(log_file, {kMaxLogBytes, "a log"}), request.log);
  warn_of_idle_settings(scenario, log);
  const FitResult result = fit_showing_progress(hypotheses, log, request.options);
  reports.write(fit_document(result), [&](std::ostream& out) { write_fit_json(out, result); });
  return result.fit.refuted ? kFailed : kPassed;
}

Argument repeatable(Argument argument) {
  argument.repeatable = true;
  return argument;
}

std::vector<Argument> fit_arguments(FitRequest& request) {
  LogRequest& log = request.log;
  return {
      subject_operand(request.path),
      {.name = "LOG",
       .help = "Give the log: CSV, TSV or JSON Lines, or - for standard input",
       .target = into(request.log_path),
       .required = true},
      {"--outcome", "NAME", "The output that the log records, if the rule has several",
       into(request.hypotheses.outcome)},
      repeatable({"--unknown", "NAME[=LOW..HIGH]", "Estimate this input",
                  into(request.hypotheses.unknowns)}),
      repeatable({"--against", "RIVAL",
                  "Compare with a rule, a scenario or NAME=VALUE, or several joined by ;",
                  into(request.hypotheses.against)}),
      repeatable(
          {"--by", "COLUMN", "Also test each group of rows that share a value", into(log.by)}),
      repeatable({"--where", "COLUMN=VALUE", "Use only the rows with this value",
                  into_pairs(log.where, false)}),
      repeatable({"--column", "HEADER=INPUT",
                  "Read a column as an input, the outcome or trials; HEADER= ignores it",
                  into_pairs(log.renamed, true)}),
      repeatable({"--set", "NAME=VALUE", "Set an input that the log lacks",
                  into(request.overrides.assignments)}),
      {"--encoding",
       "NAME",
       "The log's encoding, if it is not Unicode and is misread",
       [&](const std::string& name) {
         log.encoding = name == "shift-jis" ? Encoding::kShiftJis : Encoding::kWindows1252;
       },
       {"shift-jis", "windows-1252"}},
      {"--decimal",
       "MARK",
       "The log's decimal mark, if its numbers do not show it",
       [&](const std::string& name) {
         log.decimal_mark = name == "point" ? DecimalMark::kPoint : DecimalMark::kComma;
       },
       {"point", "comma"}},
      {"--exact", "", "Solve each row exactly, even where the rule has a closed form",
       switch_to(request.options.exact)},
      {"--alpha", "P", "The chance that a true formula is refuted (default: 0.001)",
       proper_fraction(request.options.alpha)},
      confidence_option(request.options.confidence),
      threads_option(request.options.threads),
      format_option(request.report),
      out_option(request.report),
  };
}

}  // namespace

Command fit_command() {
  const auto request = std::make_shared<FitRequest>();
  return {.name = "fit",
          .summary = "Test a rule against a log of real attempts, and estimate its constants",
          .details =
              "Exits with 1 if the log refutes the formula, with its unknowns fitted, and with 2 "
              "on bad input.",
          .arguments = fit_arguments(*request),
          .examples =
              {{"A log to try it on",
                "truehit simulate ohr-engine --set aim=10..50 --set dodge=0,20,40 --out log.csv"},
               {"Test the rule, in all and for each Dodge",
                "truehit fit ohr-engine log.csv --outcome hit --by dodge"},
               {"Can the log tell it from another rule?",
                "truehit fit ohr-engine log.csv --outcome hit --against ohr-wiki"}},
          .run = [request] { return carry_out(*request); }};
}

}  // namespace truehit::cli
