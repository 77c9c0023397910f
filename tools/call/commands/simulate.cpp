// truehit simulate: writes a log that is rolled from a scenario.
#include "engine/commands/simulate/simulate.h"

#include "engine/commands/fit/log/log.h"
#include "tools/call/options.h"

namespace truehit::call {

void add_simulate(Command& program) {
  Command& command = program.subcommand(
      "simulate", "Write a simulated log, to plan an experiment or to try out fit");
  command.details =
      "Each row is one trial of one of the scenario's cases, as CSV, and is labelled as simulated.";
  command.examples = {{"A thousand attacks, over a grid of stats",
                       "truehit simulate ohr-engine --set aim=10..50 --set dodge=0,20,40"}};

  auto& request = command.make<SimulateRequest>();
  add_path_operand(command, request.subject);
  add_set_option(command, request.subject.set);
  command.setting("--rows N", "Rows to write (default: 1000)",
                  whole_number(request.rows, 1, kMaxLogRows));
  add_settings(command, {kWork, kEncoding});
  add_delivery_option(command, ".csv");
  command.run = [&request](FrontEnd& front) {
    front.deliver(
        [&](std::ostream& out) { simulate(request, front.settings, front.control, out); });
    return kPassed;
  };
}

}  // namespace truehit::call
