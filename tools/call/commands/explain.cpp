// truehit explain: shows how a case's result comes about.
#include "engine/commands/explain/explain.h"

#include "tools/call/options.h"

namespace truehit::call {

void add_explain(Command& program) {
  Command& command = program.subcommand(
      "explain", "Show the defaults that a case uses, and each named term's value or distribution");
  command.examples = {{"One case, and two of its trials",
                       "truehit explain ohr-engine --set aim=20 --set dodge=16 --trace 2"},
                      {"One case of a scenario",
                       "truehit explain scenarios/kancolle/study-cut-ins.json --case torpedo"}};

  auto& request = command.make<ExplainRequest>();
  add_path_operand(command, request.subject);
  add_set_option(command, request.subject.set);
  add_case_option(command, request.case_name);
  command.setting("--trace N", "Also show N trials, step by step",
                  whole_number(request.traces, 0, kMaxTraces));
  add_trials_option(command, "Trials for what cannot be solved (default: 1e6)",
                    request.subject.trials);
  add_settings(command, {kWork, kAlpha, kEncoding});
  add_report_options(command);
  command.run = [&request](FrontEnd& front) {
    return front.report(explain(request, front.settings, front.control));
  };
}

}  // namespace truehit::call
