// truehit run: rolls, solves and judges scenarios.
#include "engine/commands/run/run.h"

#include <array>

#include "engine/commands/names.h"
#include "tools/call/options.h"

namespace truehit::call {

void add_run(Command& program) {
  Command& command = program.subcommand(
      "run", "Roll scenarios, work out their exact values, and check that the two agree");
  command.details =
      "Exits with 0 if every check passed, 1 if one failed, 2 on bad input and 130 if interrupted.";
  command.examples = {
      {"One case of a built-in rule", "truehit run ohr-engine --set aim=20 --set dodge=16"},
      {"A grid of cases, without rolling",
       "truehit run ohr-engine --set aim=10..50:10 --set dodge=0,20,40 --trials 0"},
      {"Which aim math hits most often",
       "truehit run ohr-wiki --set aim=20 --set dodge=30 --set aim_math=normal,poor,bad --sort "
       "hit"},
      {"A folder of scenarios, with the results kept",
       "truehit run scenarios/basics --trials 1e5 --out results.json"}};

  auto& request = command.make<RunRequest>();
  RunOptions& options = request.options;
  command.operand("PATH...",
                  "Give a scenario file, a folder of them, a rule (a built-in name or a .rule "
                  "file), or - for standard input",
                  into(request.subject.paths));
  add_set_option(command, request.subject.set);
  add_case_option(command, request.case_name);
  command.option(
      "--sort OUTPUT",
      R"-(Rank the cases by a figure, such as hit or "chance(rounds <= 8)"; -rounds for lowest first)-",
      into(options.sort));
  command.flag("--distribution", "Give the chance of each value of a number, and of at least that",
               options.distribution);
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
  command.run = [&request](FrontEnd& front) { return front.run(request); };
}

}  // namespace truehit::call
