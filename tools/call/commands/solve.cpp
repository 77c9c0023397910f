// truehit solve: finds the values of an input at which a target is met.
#include "engine/commands/solve/solve.h"

#include "tools/call/options.h"

namespace truehit::call {

void add_solve(Command& program) {
  Command& command =
      program.subcommand("solve", "Find the values of an input at which an output meets a target");
  command.details =
      "Exits with 1 if no value does, or if the rule's formula is wrong at the answer.";
  command.examples = {
      {"The Aim that hits nine times in ten",
       R"(truehit solve ohr-engine --set dodge=40 --for aim=0..999 --want "hit >= 90%")"},
      {"The chance at which a wager breaks even",
       R"(truehit solve wager --set gain=3 --set risk=1 --for p --want "value = 0")"}};

  auto& request = command.make<SolveRequest>();
  add_path_operand(command, request.subject);
  command
      .option("--for NAME[=LOW..HIGH]",
              "Name the input to vary, by default over its declared range", into(request.vary))
      .is_required = true;
  Argument& want = command.option(
      "--want TARGET",
      R"-(Give a target in quotes, such as "hit >= 90%" or "chance(rounds <= 8) >= 90%")-",
      [&request](const std::string& typed) {
        request.want.append(request.want.empty() ? "" : kGoalSeparator) += typed;
      });
  want.is_required = true;
  want.repeats = Argument::Repeats::kAllCount;
  add_set_option(command, request.subject.set);
  add_case_option(command, request.case_name);
  command.flag("--no-formula", "Search on exact values, even where there is a formula",
               request.formula, false);
  add_trials_option(command, "Trials at each value that cannot be solved (default: 1e5)",
                    request.subject.trials);
  add_settings(command, {kWork, kAlpha, kEncoding});
  add_report_options(command);
  command.run = [&request](FrontEnd& front) {
    return front.report(solve(request, front.settings, front.control));
  };
}

}  // namespace truehit::call
